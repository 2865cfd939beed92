//! A class's hand-ins: policies, which Compare ranks, or environments, which Check reports on. They are graded one
//! after another.

mod csv;
mod grading;
mod kept;
mod row;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;

use grading::{Grading, Whereabouts, grade};

use crate::engine::{Error, counted};
use crate::files::python::HandIn;
use crate::lab::eval::Evaluation;
use crate::lab::player::Scoring;
use crate::record::{Link, Record, View};
use crate::ui::build::BuildMessage;
use crate::ui::compare::has_changed;
use crate::ui::results::ResultsMessage;
use crate::ui::saved::{Kind, SavedMessage, Whole, report_damaged};
use crate::ui::shell::{Command, Event, Feature, Features, Message, Outbox, State, Task};

pub use row::{Grade, Marks, Row};

const GRADING: Task = Task("grading");
pub const CLASS_EPISODES: [u64; 2] = [100, 1000];

pub struct Class {
    /// The view that it belongs to, and the set-up that its rows were played with.
    pub link: Link,
    pub episodes: u64,
    scoring: Scoring,
    /// See `Features::source_of`.
    source: Option<u64>,
    pub hand_ins: Vec<HandIn>,
    /// How many of the hand-ins have their rows.
    pub graded: usize,
    /// The best first, and those without a result last.
    pub rows: Vec<Row>,
    pub is_running: bool,
    /// Where the policies play, as it was when the first did.
    environment: Option<Whereabouts>,
    is_waiting: bool,
}

#[derive(Clone)]
pub enum ClassMessage {
    /// The link is that of Compare or Check. Bringing the files is the request to run them. They join a class that
    /// is open there.
    Open(Box<Link>, Vec<HandIn>),
    /// Go on after Cancel, or else start again.
    Run,
    Cancel,
    SetEpisodes(u64),
    Graded(Vec<Row>),

    /// Open this hand-in in the editor.
    Edit(usize),
    Export,
    Close,
}

impl Class {
    pub fn is_in(&self, link: &Link) -> bool {
        (&self.link.record.env, self.link.view) == (&link.record.env, link.view)
    }

    /// Equal results share a rank.
    pub fn rank_of(&self, row: &Row) -> Option<usize> {
        row.scores().map(|_| 1 + self.rows.iter().filter(|other| other.demerit() < row.demerit()).count())
    }

    /// The hand-in's name, and the policy's.
    pub fn name_of(&self, row: &Row) -> String {
        let name = &self.hand_ins[row.hand_in].name;
        row.policy.as_ref().map_or_else(|| name.clone(), |policy| format!("{name}: {policy}"))
    }

    pub fn status(&self) -> String {
        let (all, Record { seed, .. }) = (counted(self.hand_ins.len(), "hand-in"), &self.link.record);
        match self.hand_ins.get(self.graded) {
            Some(next) if self.is_running => format!("{} of {all}: {}", self.graded + 1, next.name),
            Some(_) => format!("Stopped after {} of {all}", self.graded),
            None if self.link.view == View::Check => format!("Checked {all}"),
            None => format!("{all}, on the same {} with seed {seed}", counted(self.episodes as usize, "episode")),
        }
    }

    fn add(&mut self, rows: Vec<Row>) {
        for mut row in rows {
            row.notes.extend_from_slice(&self.hand_ins[self.graded].notes);
            self.rows.push(row);
        }
        self.rows.sort_by(|one, other| one.demerit().total_cmp(&other.demerit()));
        (self.graded, self.is_waiting) = (self.graded + 1, false);
        self.is_running &= self.graded < self.hand_ins.len();
    }

    /// Whether the set-up in view is no longer the one that the marks are for.
    pub fn is_out_of_date(&self, here: &Link, features: &Features) -> bool {
        let is_same = here.record == self.link.record && features.compare.setup.scoring == self.scoring;
        here.view == View::Compare && (!is_same || has_changed(self.source, features.source_of(&here.record.env)))
    }

    fn new(link: Link, hand_ins: Vec<HandIn>, episodes: u64, state: &State, out: &mut Outbox) -> Self {
        out.cancel(GRADING);
        let (scoring, source) =
            (state.features.compare.setup.scoring.clone(), state.features.source_of(&link.record.env));
        let class = Self {
            link,
            episodes,
            scoring,
            source,
            hand_ins,
            graded: 0,
            rows: Vec::new(),
            is_running: true,
            environment: None,
            is_waiting: false,
        };
        out.send(SavedMessage::Point(kept::SLOT.into(), None));
        class.save(out);
        class
    }

    /// Goes on with the hand-ins that are left, or else starts again. The marks so far then stay among the saved work.
    fn run(&mut self, episodes: u64, state: &State, out: &mut Outbox) {
        let Some(here) = state.setup.as_ref().filter(|here| self.is_in(here)) else { return };
        if self.graded < self.hand_ins.len() && episodes == self.episodes && !self.is_out_of_date(here, &state.features)
        {
            self.is_running = true;
        } else {
            *self = Self::new(here.clone(), std::mem::take(&mut self.hand_ins), episodes, state, out);
        }
    }

    /// They play the same episodes as the others did.
    fn add_late(&mut self, hand_ins: Vec<HandIn>, out: &mut Outbox) {
        for mut hand_in in hand_ins {
            let same_name = |other: &&HandIn| other.name == hand_in.name;
            if self.hand_ins.iter().filter(same_name).any(|other| other.work == hand_in.work) {
                continue;
            }
            if self.hand_ins.iter().any(|other| same_name(&other)) {
                hand_in.notes.push("It was handed in again.".into());
            }
            self.hand_ins.push(hand_in);
        }
        self.is_running = self.graded < self.hand_ins.len();
        self.save(out);
    }

    fn plan(&mut self, state: &State) -> Result<Grading, Error> {
        if self.link.view == View::Check {
            return Ok(Grading::Environment);
        }
        let env = &self.link.record.env;
        if self.environment.is_none() && has_changed(self.source, state.features.source_of(env)) {
            return Err(Error::new(
                "the environment has changed since the others played it; press Run to grade them all again",
            ));
        }
        let environment = if env.has_rules() {
            Whereabouts::BuiltIn
        } else if env.has_code() {
            self.environment.get_or_insert_with(|| Whereabouts::Python(state.features.build.project.clone())).clone()
        } else {
            let connection = state.features.server.connection.clone();
            Whereabouts::Server(connection.ok_or_else(|| Error::new("connect to the server, then press Run"))?)
        };
        let evaluation = Evaluation::new(self.link.record.clone(), self.episodes, self.scoring.clone())?.into();
        Ok(Grading::Policies { evaluation, environment })
    }

    fn export(&self, out: &mut Outbox) {
        out.download(format!("{}-class-{}.csv", self.link.record.env.file_name(), self.link.view.id()), self.csv());
    }

    fn stop(&mut self, out: &mut Outbox) {
        (self.is_running, self.is_waiting) = (false, false);
        out.cancel(GRADING);
    }
}

impl Feature for Option<Class> {
    type Message = ClassMessage;

    fn update(&mut self, message: ClassMessage, state: &State, out: &mut Outbox) {
        match (message, self.as_mut()) {
            (ClassMessage::Open(link, hand_ins), class) => {
                match class.filter(|class| class.is_in(&link)) {
                    Some(class) => class.add_late(hand_ins, out),
                    None => *self = Some(Class::new(*link, hand_ins, CLASS_EPISODES[0], state, out)),
                }
                out.send(Command::ClearNotice);
            }
            (ClassMessage::Run, Some(class)) => class.run(class.episodes, state, out),
            (ClassMessage::SetEpisodes(episodes), Some(class)) if episodes != class.episodes => {
                class.run(episodes, state, out)
            }
            (ClassMessage::Cancel, Some(class)) => class.stop(out),
            (ClassMessage::Graded(rows), Some(class)) if class.is_waiting => {
                class.add(rows);
                class.save(out);
            }
            (ClassMessage::Edit(position), Some(class)) => {
                if let Ok(project) = class.hand_ins[position].work.clone() {
                    out.send(BuildMessage::Open(project, Vec::new()));
                }
            }
            (ClassMessage::Export, Some(class)) => class.export(out),
            (ClassMessage::Close, _) => {
                out.cancel(GRADING);
                out.send(SavedMessage::Point(kept::SLOT.into(), None));
                out.send(Message::Inform("The class is closed. Its marks are under Saved.".into()));
                *self = None;
            }
            _ => {}
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        let open = || state.features.saved.in_slot(kept::SLOT);
        match event {
            Event::Started => *self = open().and_then(|(_, work)| Class::read(work)),
            Event::WorkChanged(_) if open().is_none() => {
                out.cancel(GRADING);
                *self = None;
            }
            Event::OpenWork(Whole { id, work, .. }) if work.kind == Kind::Class => {
                let Some(class) = Class::read(work) else { return report_damaged(work, out) };
                out.send(SavedMessage::Point(kept::SLOT.into(), Some(id.clone())));
                out.send(ResultsMessage::Close);
                out.send(Message::Go(self.insert(class).saved_link().write()));
            }
            Event::DownloadWork(Whole { work, .. }) if work.kind == Kind::Class => match Class::read(work) {
                Some(class) => class.export(out),
                None => report_damaged(work, out),
            },
            _ => {}
        }
    }

    /// Starts on the next hand-in. Strangers' code never runs out of sight of the button that stops it.
    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let Some(class) = self.as_mut().filter(|class| class.is_running) else { return };
        if !state.setup.as_ref().is_some_and(|here| class.is_in(here)) {
            return class.stop(out);
        }
        if std::mem::replace(&mut class.is_waiting, true) {
            return;
        }
        let hand_in = class.graded;
        let project = match class.hand_ins[hand_in].work.clone() {
            Ok(project) => project,
            Err(cause) => return out.send(ClassMessage::Graded(vec![Row::new(hand_in, Grade::Failure(cause))])),
        };
        match class.plan(state) {
            Ok(grading) => out.spawn(GRADING, async move |outside| {
                ClassMessage::Graded(grade(hand_in, &project, &grading, outside).await)
            }),
            Err(error) => {
                class.stop(out);
                out.report("The class was not graded", error);
            }
        }
    }
}
