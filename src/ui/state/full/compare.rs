//! Compare: policies on the same episodes. It runs again whenever its set-up changes.

use super::compare_setup::read_episodes;
use super::{Draft, FullEffect, Setup, Task};
use crate::backend::Entry;
use crate::engine::{Agent, Error, with_commas};
use crate::eval::Report;
use crate::json::{Object, Policy, read_seed};
use crate::record::{Link, View, number_or_text};
use crate::ui::state::{Message, Outbox, address};
use crate::ui::work::{Fault, Goal, Job, Reply};

pub struct Compare {
    pub setup: Setup,
    /// A learned agent that is on offer, with the options of its world.
    agent: Option<(Agent, Object)>,
    /// Whether a model is entered. This is not in the link, which must never start a model.
    pub has_model: bool,
    /// The visitor's code, as it was when the run began. It is not in the link either.
    pub code: Option<String>,
    pub code_fault: Option<Fault>,
    /// The set-up that the report is for.
    link: Option<Link>,
    pub report: Report,
    pub seconds: f64,
    pub is_running: bool,
    /// How many runs have been started.
    pub(super) runs: u64,
    /// Whether a worker is finding an episode or writing the records.
    pub is_exporting: bool,
    /// The field being typed in, and its text.
    pub typing: Option<(Number, String)>,
    /// Why the latest number typed was not taken.
    pub refusal: Option<Error>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Number {
    Episodes,
    Seed,
}

#[derive(Clone)]
pub enum CompareMessage {
    Toggle(Policy),
    ToggleModel,
    SetEpisodes(u64),
    Type(Number, String),
    Commit,
    NextSeed,
    /// Run again, with this code of the visitor's or without any.
    Run(Option<String>),
    Cancel,
    /// Open an episode of the player at this position in the report.
    Watch {
        player: usize,
        episode: u64,
    },
    ExportCsv,
    ExportRecords,
    Heard(Reply),
}

impl Compare {
    pub fn new(env: &Entry) -> Self {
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
            is_running: false,
            runs: 0,
            is_exporting: false,
            typing: None,
            refusal: None,
        }
    }

    /// A link that names no set-up, as from another view's tab, returns to the one that was left.
    pub fn follow(&mut self, link: &Link, draft: &mut Draft) -> Result<(), Error> {
        let agent =
            link.agent.clone().map(|agent| (agent, link.record.world().map(|world| world.options).unwrap_or_default()));
        let left = self.link.as_ref().filter(|_| link.extras.is_empty() && link.record.seed == 0);
        if let Some(left) = left {
            draft.record.seed = left.record.seed;
            if agent.is_some() && agent != self.agent {
                self.setup.policies.retain(|policy| policy.agent.is_none());
                self.setup.policies.extend(link.agent.as_ref().and_then(|agent| link.record.env.agent_policy(agent)));
                self.agent = agent;
            }
            return Ok(());
        }
        (self.setup, self.agent) = (Setup::all(link.record.env, link.agent.as_ref()), agent);
        Setup::read(link).map(|setup| self.setup = setup)
    }

    pub fn keep_in_step(&mut self, draft: &Draft, out: &mut Outbox) -> Link {
        let is_new_world = self.link.as_ref().is_none_or(|link| link.record.options != draft.record.options);
        let fits = |home: &Object| draft.record.world().is_ok_and(|world| world.options == *home);
        if self.agent.take_if(|(_, home)| is_new_world && !fits(home)).is_some() {
            self.setup.policies.retain(|policy| policy.agent.is_none());
            if self.setup.policies.is_empty() {
                self.setup.policies = draft.record.env.policies.clone();
            }
            out.send(Message::Inform("The learned agent was taken out, since it was trained on another world.".into()));
        }
        let link = Link {
            agent: self.agent.as_ref().map(|(agent, _)| agent.clone()),
            extras: self.setup.extras(),
            ..Link::to(View::Compare, draft.record.clone())
        };
        if self.link.as_ref() != Some(&link) {
            self.link = Some(link.clone());
            self.run(out);
        }
        link
    }

    pub fn update(&mut self, message: CompareMessage, draft: &mut Draft, out: &mut Outbox) {
        self.refusal.take_if(|_| !matches!(message, CompareMessage::Heard(_) | CompareMessage::Commit));
        match message {
            CompareMessage::Toggle(policy) => {
                let mut policies = self.offered(draft.record.env);
                policies.retain(|other| self.setup.policies.contains(other) != (*other == policy));
                self.setup.policies = if policies.is_empty() { vec![policy] } else { policies };
            }
            CompareMessage::ToggleModel => self.has_model = !self.has_model,
            CompareMessage::SetEpisodes(episodes) => (self.setup.episodes, self.typing) = (episodes, None),
            CompareMessage::Type(number, text) => self.typing = Some((number, text)),
            CompareMessage::Commit => {
                let committed = match self.typing.clone() {
                    Some((Number::Episodes, text)) => {
                        read_episodes(&text).map(|episodes| self.setup.episodes = episodes)
                    }
                    Some((Number::Seed, text)) => {
                        read_seed(&number_or_text(&text)).map(|seed| draft.record.seed = seed)
                    }
                    None => Ok(()),
                };
                // Refused text stays in its field, to be mended.
                self.typing.take_if(|_| committed.is_ok());
                self.refusal = committed.err();
            }
            CompareMessage::NextSeed => (draft.record.seed, self.typing) = (draft.record.seed.wrapping_add(1), None),
            CompareMessage::Run(code) => {
                self.code = code;
                self.run(out);
            }
            CompareMessage::Cancel => self.stop(out),
            CompareMessage::Watch { player, episode } => self.export(Goal::FindEpisode { player, episode }, out),
            CompareMessage::ExportCsv => {
                self.link
                    .iter()
                    .for_each(|link| out.download(file_name(link, "csv"), self.report.csv_of(&link.record)));
            }
            CompareMessage::ExportRecords => self.export(Goal::ExportRecords { episodes: self.report.episodes() }, out),
            CompareMessage::Heard(reply) => self.hear(reply, out),
        }
    }

    /// The policies that can be entered.
    pub fn offered(&self, env: &Entry) -> Vec<Policy> {
        env.policies_with(self.agent.as_ref().map(|(agent, _)| agent))
    }

    fn run(&mut self, out: &mut Outbox) {
        self.end_export(out);
        self.runs += 1;
        (self.report, self.seconds, self.code_fault, self.is_running) = (Report::default(), 0.0, None, true);
        self.start(Task::Evaluation, Goal::Compare, out);
    }

    fn export(&mut self, goal: Goal, out: &mut Outbox) {
        self.is_exporting = true;
        self.start(Task::Export, goal, out);
    }

    /// A worker never looks for another job while it evaluates, so each job gets a new worker.
    fn start(&self, task: Task, goal: Goal, out: &mut Outbox) {
        let Some(link) = &self.link else { return };
        let list = address::long_list(&link.record).and_then(|list| serde_json::to_string(&**list).ok());
        out.effect(FullEffect::Cancel(task));
        out.effect(FullEffect::Work(
            task,
            Box::new(Job::Evaluate { link: address::write(link), list, code: self.code.clone(), goal }),
        ));
    }

    fn stop(&mut self, out: &mut Outbox) {
        self.is_running = false;
        out.effect(FullEffect::Cancel(Task::Evaluation));
    }

    fn end_export(&mut self, out: &mut Outbox) {
        self.is_exporting = false;
        out.effect(FullEffect::Cancel(Task::Export));
    }

    fn hear(&mut self, reply: Reply, out: &mut Outbox) {
        if !matches!(reply, Reply::Progress { .. }) {
            self.end_export(out);
        }
        match reply {
            Reply::Progress { report, seconds } if self.is_running => {
                if report.episodes() == self.setup.episodes {
                    self.stop(out);
                }
                (self.report, self.seconds) = (report, seconds);
            }
            Reply::Episode { link } => out.send(Message::Go(link)),
            Reply::Records { text, count, all } => {
                let Some(link) = &self.link else { return };
                out.download(file_name(link, "jsonl"), text);
                if count < all {
                    let [count, all] = [count, all].map(with_commas);
                    let why = "which is as much as this page can open. The command “eval --records” writes them all";
                    out.send(Message::Inform(format!("Exported the first {count} of {all} records, {why}.")));
                }
            }
            Reply::CodeFailed(fault) => {
                self.stop(out);
                self.code_fault = Some(fault);
            }
            Reply::Failed(cause) => {
                self.stop(out);
                out.report("The evaluation stopped", Error::new(cause));
            }
            Reply::Progress { .. } | Reply::Learned { .. } => {}
        }
    }
}

fn file_name(link: &Link, extension: &str) -> String {
    format!("{}-compare-{}.{extension}", link.record.env.id(), link.record.seed)
}
