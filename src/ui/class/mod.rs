//! A class's hand-ins: policies, which Compare ranks, or environments, which Check reports on. They are graded one
//! after another.

mod grading;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;

use grading::{Grade, Grading, Marks, Whereabouts, grade};

use crate::engine::{Error, counted};
use crate::files::python::HandIn;
use crate::lab::eval::{Evaluation, PolicyReport, as_text, csv_of_rows};
use crate::lab::player::Scoring;
use crate::record::{Link, Record, View};
use crate::ui::build::BuildMessage;
use crate::ui::shell::{Command, Feature, Outbox, State, Task};

const GRADING: Task = Task("grading");
pub const CLASS_EPISODES: [u64; 2] = [100, 1000];

pub struct Class {
    /// The view that it belongs to, and the set-up that its rows were played with.
    pub link: Link,
    pub episodes: u64,
    scoring: Scoring,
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

pub struct Row {
    pub name: String,
    /// The position of its hand-in.
    pub hand_in: usize,
    pub grade: Grade,
}

#[derive(Clone)]
pub enum ClassMessage {
    /// The link is that of Compare or Check. Bringing the files is the request to run them.
    Open(Box<Link>, Vec<HandIn>),
    /// Go on after Cancel, or else start again.
    Run,
    Cancel,
    SetEpisodes(u64),
    Graded(Vec<(Option<String>, Grade)>),

    /// Open this hand-in in the editor.
    Edit(usize),
    Export,
    Close,
}

impl Row {
    pub fn scores(&self) -> Option<&PolicyReport> {
        self.marks().map(|marks| &marks.figures)
    }

    pub fn marks(&self) -> Option<&Marks> {
        if let Grade::Scores(marks) = &self.grade { Some(marks) } else { None }
    }

    /// Lower is better.
    fn demerit(&self) -> f64 {
        match &self.grade {
            Grade::Scores(marks) => -marks.figures.mean_return,
            Grade::Findings(report) if report.lost.is_some() => f64::MAX,
            Grade::Findings(report) => (100 * report.error_count() + report.findings().count()) as f64,
            Grade::Failure(_) => f64::INFINITY,
        }
    }
}

impl Class {
    pub fn is_in(&self, link: &Link) -> bool {
        (&self.link.record.env, self.link.view) == (&link.record.env, link.view)
    }

    /// Equal results share a rank.
    pub fn rank_of(&self, row: &Row) -> Option<usize> {
        row.scores().map(|_| 1 + self.rows.iter().filter(|other| other.demerit() < row.demerit()).count())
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

    fn add(&mut self, grades: Vec<(Option<String>, Grade)>) {
        let file = &self.hand_ins[self.graded].name;
        for (policy, grade) in grades {
            let name = policy.map_or(file.clone(), |policy| format!("{file}: {policy}"));
            self.rows.push(Row { name, hand_in: self.graded, grade });
        }
        self.rows.sort_by(|one, other| one.demerit().total_cmp(&other.demerit()));
        (self.graded, self.is_waiting) = (self.graded + 1, false);
        self.is_running &= self.graded < self.hand_ins.len();
    }

    fn run(&mut self, episodes: u64, scoring: Scoring, state: &State, out: &mut Outbox) {
        let Some(here) = state.setup.as_ref().filter(|here| self.is_in(here)) else { return };
        self.stop(out);
        let is_same = episodes == self.episodes && here.record == self.link.record && scoring == self.scoring;
        if self.graded == self.hand_ins.len() || !is_same {
            (self.rows, self.graded, self.environment) = (Vec::new(), 0, None);
        }
        (self.link, self.episodes, self.scoring, self.is_running) = (here.clone(), episodes, scoring, true);
    }

    /// Where and what the policies play.
    fn plan(&mut self, state: &State) -> Result<(Whereabouts, Evaluation), Error> {
        let env = &self.link.record.env;
        let environment = if env.has_rules() {
            Whereabouts::BuiltIn
        } else if env.has_code() {
            self.environment.get_or_insert_with(|| Whereabouts::Python(state.features.build.project.clone())).clone()
        } else {
            let connection = state.features.server.connection.clone();
            Whereabouts::Server(connection.ok_or_else(|| Error::new("connect to the server, then press Run"))?)
        };
        Ok((environment, Evaluation::new(self.link.record.clone(), self.episodes, self.scoring.clone())?))
    }

    fn stop(&mut self, out: &mut Outbox) {
        (self.is_running, self.is_waiting) = (false, false);
        out.cancel(GRADING);
    }

    fn csv(&self) -> String {
        let cells = |row: &Row| -> Vec<(&str, String)> {
            let (report, problem) = match &row.grade {
                Grade::Findings(report) => (Some(report), report.lost.as_ref().map(Error::to_string)),
                Grade::Failure(cause) => (None, Some(cause.clone())),
                Grade::Scores(marks) => (None, Some(marks.remarks().join(" "))),
            };
            let figure = |of: fn(&PolicyReport) -> Option<f64>| {
                row.scores().and_then(of).map(|figure| figure.to_string()).unwrap_or_default()
            };
            let findings = |is_warning| {
                let own = report
                    .into_iter()
                    .flat_map(|report| report.findings())
                    .filter(move |(_, own)| own.is_warning == is_warning);
                own.map(|(check, _)| check.advice().id).collect::<Vec<_>>().join(" ")
            };
            let accounts = report.into_iter().flat_map(|report| report.findings()).map(|(_, own)| own.account.as_str());
            let Record { env, seed, options, .. } = &self.link.record;
            let results = match self.link.view {
                View::Check => vec![
                    ("passed", report.map(|report| report.passed().count().to_string()).unwrap_or_default()),
                    ("errors", findings(false)),
                    ("warnings", findings(true)),
                    ("findings", as_text(&accounts.collect::<Vec<_>>().join(" "))),
                ],
                _ => vec![
                    ("rank", self.rank_of(row).map(|rank| rank.to_string()).unwrap_or_default()),
                    ("mean_return", figure(|own| Some(own.mean_return))),
                    ("mean_return_low", figure(|own| Some(own.mean_return_interval[0]))),
                    ("mean_return_high", figure(|own| Some(own.mean_return_interval[1]))),
                    ("success_rate", figure(|own| own.success_rate)),
                    ("success_rate_low", figure(|own| Some(own.success_rate_interval?[0]))),
                    ("success_rate_high", figure(|own| Some(own.success_rate_interval?[1]))),
                    ("mean_steps", figure(|own| Some(own.mean_steps))),
                    ("episodes", row.scores().map_or(self.episodes, |own| own.episodes).to_string()),
                    ("env", as_text(env.id())),
                    ("seed", seed.to_string()),
                    ("options", serde_json::Value::from(options.to_object()).to_string()),
                ],
            };
            [vec![("name", as_text(&row.name))], results, vec![("problem", as_text(&problem.unwrap_or_default()))]]
                .concat()
        };
        let rows: Vec<Vec<(&str, String)>> = self.rows.iter().map(cells).collect();
        let headings = rows.iter().take(1).map(|row| row.iter().map(|(name, _)| name.to_string()).collect());
        let values = rows.iter().map(|row| row.iter().map(|(_, value)| value.clone()).collect());
        csv_of_rows(headings.chain(values).collect::<Vec<_>>().iter())
    }
}

impl Feature for Option<Class> {
    type Message = ClassMessage;

    fn update(&mut self, message: ClassMessage, state: &State, out: &mut Outbox) {
        let scoring = state.features.compare.setup.scoring.clone();
        match (message, self.as_mut()) {
            (ClassMessage::Open(link, hand_ins), _) => {
                out.cancel(GRADING);
                *self = Some(Class {
                    link: *link,
                    episodes: CLASS_EPISODES[0],
                    scoring,
                    hand_ins,
                    graded: 0,
                    rows: Vec::new(),
                    is_running: true,
                    environment: None,
                    is_waiting: false,
                });
                out.send(Command::ClearNotice);
            }
            (ClassMessage::Run, Some(class)) => class.run(class.episodes, scoring, state, out),
            (ClassMessage::SetEpisodes(episodes), Some(class)) => class.run(episodes, scoring, state, out),
            (ClassMessage::Cancel, Some(class)) => class.stop(out),
            (ClassMessage::Graded(grades), Some(class)) if class.is_waiting => class.add(grades),
            (ClassMessage::Edit(position), Some(class)) => {
                if let Ok(project) = class.hand_ins[position].work.clone() {
                    out.send(BuildMessage::Open(project, Vec::new()));
                }
            }
            (ClassMessage::Export, Some(class)) => {
                let name = format!("{}-class-{}.csv", class.link.record.env.file_name(), class.link.view.id());
                out.download(name, class.csv());
            }
            (ClassMessage::Close, _) => {
                out.cancel(GRADING);
                *self = None;
            }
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
        let grading = match (class.hand_ins[class.graded].work.clone(), class.plan(state)) {
            (Err(error), _) => return out.send(ClassMessage::Graded(vec![(None, Grade::Failure(error.to_string()))])),
            (Ok(project), _) if class.link.view == View::Check => Grading::Environment(project),
            (Ok(project), Ok((environment, evaluation))) => {
                Grading::Policy { code: project.main_code().into(), evaluation: evaluation.into(), environment }
            }
            (Ok(_), Err(error)) => {
                class.stop(out);
                return out.report("The class was not graded", error);
            }
        };
        out.spawn(GRADING, async |outside| ClassMessage::Graded(grade(grading, outside).await));
    }
}
