//! Compare: policies on the same episodes. It runs again whenever its set-up changes.

mod charts;
mod results;
mod setup;
mod view;

use serde_json::{Value, json};
use yew::Callback;

pub use results::{guest_style, table_and_verdicts};
pub use setup::Setup;

use super::code::Fault;
use super::draft::Draft;
use super::jobs::{Job, Reply};
use super::worker::Worker;
use crate::engine::{Agent, Error, Player};
use crate::envs::Entry;
use crate::lab::compare::{PolicyReport, Report};
use crate::lab::with_commas;
use crate::protocol::{Object, read_seed};
use crate::record::{Link, View, number_or_text};
use crate::ui::bridge::ToPage;
use crate::ui::files::{download, download_csv};

pub struct Compare {
    setup: Setup,
    /// With the options of its world.
    agent: Option<(Agent, Object)>,
    /// Not in the link, which must never start a model.
    pub has_model: bool,
    /// The student's, as it was when the run began. Not in the link either.
    code: Option<String>,
    code_fault: Option<Fault>,
    /// What the report is of.
    link: Option<Link>,
    report: Report,
    seconds: f64,
    /// Present while the episodes are being played.
    worker: Option<Worker>,
    /// Finds an episode or writes the records.
    errand: Option<Worker>,
    /// The field being typed in, and its text.
    typing: Option<(Number, String)>,
    /// Why the latest number typed was not taken.
    refusal: Option<Error>,
    dispatch: Callback<CompareMessage>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Episodes,
    Seed,
}

#[derive(Clone)]
pub enum CompareMessage {
    Toggle(Player),
    ToggleModel,
    SetEpisodes(u64),
    Type(Number, String),
    Commit,
    NextSeed,
    /// With this code, or without any.
    Run(Option<String>),
    Cancel,
    Watch {
        entrant: usize,
        episode: u64,
    },
    ExportCsv,
    ExportRecords,
    Heard(Reply),
}

impl Compare {
    pub fn new(env: &Entry, dispatch: Callback<CompareMessage>) -> Self {
        let (setup, report) = (Setup::all(env, None), Report::default());
        Self {
            setup,
            agent: None,
            has_model: false,
            code: None,
            code_fault: None,
            link: None,
            report,
            seconds: 0.0,
            worker: None,
            errand: None,
            typing: None,
            refusal: None,
            dispatch,
        }
    }

    /// A link that names no set-up, as from another view's tab, returns to the one that was left.
    pub fn follow(&mut self, link: &Link, draft: &mut Draft) -> Result<(), Error> {
        let world = link.record.world().map(|world| world.options).unwrap_or_default();
        let agent = link.agent.clone().map(|agent| (agent, world));
        let left = self.link.as_ref().filter(|_| link.extras.is_empty() && link.record.seed == 0);
        if let Some(left) = left {
            draft.record.seed = left.record.seed;
            if agent.is_some() && agent != self.agent {
                self.setup.players.retain(|player| !matches!(player, Player::Agent(_)));
                self.setup.players.extend(link.agent.clone().map(Player::Agent));
                self.agent = agent;
            }
            return Ok(());
        }
        (self.setup, self.agent) = (Setup::all(link.record.env, link.agent.as_ref()), agent);
        Setup::read(link).map(|setup| self.setup = setup)
    }

    pub fn keep_in_step(&mut self, draft: &Draft) -> Link {
        let is_new_world = self.link.as_ref().is_none_or(|link| link.record.options != draft.record.options);
        let fits = |home: &Object| draft.record.world().is_ok_and(|world| world.options == *home);
        if self.agent.take_if(|(_, home)| is_new_world && !fits(home)).is_some() {
            self.setup.players.retain(|player| !matches!(player, Player::Agent(_)));
            if self.setup.players.is_empty() {
                self.setup.players = draft.record.env.players(None);
            }
            ToPage::Inform("The learned agent was taken out, since it was trained on another world.".into()).send();
        }
        let link = Link {
            agent: self.agent.as_ref().map(|(agent, _)| agent.clone()),
            extras: self.setup.extras(draft.record.env),
            ..Link::to(View::Compare, draft.record.clone())
        };
        if self.link.as_ref() != Some(&link) {
            self.link = Some(link.clone());
            self.run();
        }
        link
    }

    pub fn update(&mut self, message: CompareMessage, draft: &mut Draft) {
        self.refusal.take_if(|_| !matches!(message, CompareMessage::Heard(_) | CompareMessage::Commit));
        match message {
            CompareMessage::Toggle(player) => {
                let mut players = draft.record.env.players(self.agent.as_ref().map(|(agent, _)| agent));
                players.retain(|other| self.setup.players.contains(other) != (*other == player));
                self.setup.players = if players.is_empty() { vec![player] } else { players };
            }
            CompareMessage::ToggleModel => self.has_model = !self.has_model,
            CompareMessage::SetEpisodes(episodes) => (self.setup.episodes, self.typing) = (episodes, None),
            CompareMessage::Type(number, text) => self.typing = Some((number, text)),
            CompareMessage::Commit => {
                let committed = match self.typing.take() {
                    Some((Number::Episodes, text)) => {
                        setup::read_episodes(&text).map(|episodes| self.setup.episodes = episodes)
                    }
                    Some((Number::Seed, text)) => {
                        read_seed(&number_or_text(&text)).map(|seed| draft.record.seed = seed)
                    }
                    None => Ok(()),
                };
                self.refusal = committed.err().or(self.refusal.take());
            }
            CompareMessage::NextSeed => draft.record.seed = draft.record.seed.wrapping_add(1),
            CompareMessage::Run(code) => {
                self.code = code;
                self.run();
            }
            CompareMessage::Cancel => self.worker = None,
            CompareMessage::Watch { entrant, episode } => {
                let needs_code = entrant == self.setup.players.len();
                self.errand = self.start(needs_code, |link| Job::FindEpisode { link, entrant, episode })
            }
            CompareMessage::ExportCsv => {
                self.link
                    .iter()
                    .for_each(|link| download_csv(&file_name(link, "csv"), &link.record.csv_of(&self.report)));
            }
            CompareMessage::ExportRecords => self.errand = self.start(true, |link| Job::ExportRecords { link }),
            CompareMessage::Heard(reply) => self.hear(reply),
        }
    }

    fn run(&mut self) {
        (self.report, self.seconds, self.errand) = (Report::default(), 0.0, None);
        self.worker = self.start(true, |link| Job::Compare { link });
        self.code_fault = None;
    }

    /// For a lesson to check, once the run is complete.
    pub fn facts(&self) -> Value {
        if self.report.episodes() < self.setup.episodes {
            return Value::Null;
        }
        let by_policy = |figure: fn(&PolicyReport) -> f64| -> Value {
            self.report.policies.iter().map(|policy| (policy.policy.clone(), figure(policy))).collect()
        };
        let ranking = self.report.ranking();
        json!({
            "episodes": self.report.episodes(),
            "success_rate": by_policy(|policy| policy.success_rate),
            "mean_return": by_policy(|policy| policy.mean_return),
            "is_clear": !ranking.is_empty() && ranking.iter().all(|pair| pair.mean_return.is_beyond_noise),
        })
    }

    fn start(&self, needs_code: bool, job: impl FnOnce(String) -> Job) -> Option<Worker> {
        let job = job(self.link.as_ref()?.write());
        let job = match self.code.clone().filter(|_| needs_code) {
            Some(code) => Job::WithCode(code, Box::new(job)),
            None => job,
        };
        Some(Worker::doing(&job, self.dispatch.reform(CompareMessage::Heard)))
    }

    fn hear(&mut self, reply: Reply) {
        if !matches!(reply, Reply::Progress { .. }) {
            self.errand = None;
        }
        match reply {
            Reply::Progress { report, seconds } if self.worker.is_some() => {
                self.worker.take_if(|_| report.episodes() == self.setup.episodes);
                (self.report, self.seconds) = (report, seconds);
            }
            Reply::Episode { link } => ToPage::Go(link).send(),
            Reply::Records { text, count } => {
                self.link.iter().for_each(|link| download(&file_name(link, "jsonl"), &text));
                let (count, all) = (count as u64, self.setup.episodes * self.report.policies.len() as u64);
                if count < all {
                    let [count, all] = [count, all].map(with_commas);
                    let why = "which is as much as this page can open. The command “eval --records” writes them all";
                    ToPage::Inform(format!("Exported the first {count} of {all} records, {why}.")).send();
                }
            }
            Reply::CodeFailed(fault) => (self.worker, self.code_fault) = (None, Some(fault)),
            Reply::Failed(cause) => {
                self.worker = None;
                ToPage::Problem("The evaluation stopped".into(), cause).send();
            }
            _ => {}
        }
    }
}

fn file_name(link: &Link, extension: &str) -> String {
    format!("{}-compare-{}.{extension}", link.record.env.id(), link.record.seed)
}
