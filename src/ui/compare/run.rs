//! One run in Compare: what it was to play, what it has found, and what a model in it has cost.

use std::collections::HashMap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::job::KeptRecord;
use super::{News, Plan};
use crate::backend::python::Fault;
use crate::engine::{Error, with_commas};
use crate::lab::eval::{PolicyReport, Report};
use crate::lab::llm::{Client, Reply, RolloutResult};
use crate::record::{Link, Record};
use crate::ui::lists::ListsMessage;
use crate::ui::results::{Rollouts, RolloutsMessage};
use crate::ui::saved::Saved;
use crate::ui::shell::{Command, Message, Outbox, address};

pub struct Run {
    pub plan: Plan,
    pub report: Report,
    pub seconds: f64,
    /// While it runs, the number that its job's news carry.
    pub job: Option<u64>,
    /// How many sessions its server had room for.
    pub sessions: Option<usize>,
    /// A worker's run keeps none, since it can play any episode again.
    pub(super) records: Vec<KeptRecord>,
    pub paid: Option<Paid>,
}

/// A model's part of a run.
#[derive(Default)]
pub struct Paid {
    pub id: String,
    pub results: Vec<RolloutResult>,
    pub usage: Usage,
    /// It is `None` until the run has been started in this visit.
    pub client: Option<Rc<Client>>,
    /// The replies in the rollouts that are not finished, by their keys in the journal.
    pub replies: HashMap<String, Reply>,
    /// It is `None` for a run from format 1.
    pub endpoint: Option<UsedEndpoint>,
}

/// All that is kept of an endpoint. Its key never is, and nor is its query, which may hold one.
#[derive(Clone, Serialize, Deserialize)]
pub struct UsedEndpoint {
    pub address: String,
    pub needs_key: bool,
}

/// Every reply counts, also those of rollouts that were stopped or that failed.
#[derive(Default, Serialize, Deserialize)]
pub struct Usage {
    pub turns: u64,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

impl Run {
    pub fn new(plan: Plan, paid: Option<Paid>) -> Self {
        Self { plan, report: Report::default(), seconds: 0.0, job: None, sessions: None, records: Vec::new(), paid }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_some()
    }

    /// Whether it needs neither a connection nor a model. It then runs in a worker, without being asked.
    pub fn is_free(&self) -> bool {
        self.plan.setup.env.has_rules() && self.paid.is_none()
    }

    /// How many episodes every player that is still in has finished.
    pub fn finished(&self) -> u64 {
        let counts = || self.report.counts.iter();
        let still_in = counts().filter(|own| own.stop.is_none()).map(|own| own.finished()).min();
        still_in.or_else(|| counts().map(|own| own.finished()).max()).unwrap_or(0)
    }

    /// Why the visitor's code was stopped, if it was its own fault.
    pub fn code_fault(&self) -> Option<&Fault> {
        self.report.counts.iter().find_map(|counts| counts.stop.as_ref()?.fault.as_deref())
    }

    /// What bears on the model's score, as sentences.
    pub fn caveats(&self) -> Vec<&String> {
        let mut caveats: Vec<&String> =
            self.paid.iter().flat_map(|paid| &paid.results).flat_map(|result| &result.caveats).collect();
        caveats.sort();
        caveats.dedup();
        caveats
    }

    pub(super) fn receive(&mut self, news: News, saved: &Saved, out: &mut Outbox) {
        match news {
            News::Sessions(count) => self.sessions = Some(count),
            News::StartedOver => self.records.clear(),
            News::Progress { report, seconds, records } => {
                (self.report, self.seconds) = (report, seconds);
                self.records.extend(records);
                let figures: Vec<_> =
                    self.report.counts.iter().map(|counts| self.report.figures_of(&counts.policy)).collect();
                let points_to = |own: &PolicyReport, number| {
                    [Some(own.best_episode), Some(own.worst_episode), own.first_failed_episode].contains(&Some(number))
                };
                self.records.retain(|kept| {
                    kept.is_early || figures[kept.player].is_some_and(|own| points_to(own, kept.number))
                });
            }
            News::Turn(key, reply) => {
                let Some(paid) = &mut self.paid else { return };
                paid.usage.turns += 1;
                paid.usage.prompt_tokens += u64::from(reply.tokens.prompt_tokens);
                paid.usage.completion_tokens += u64::from(reply.tokens.completion_tokens);
                paid.keep_reply(key, *reply, out);
                self.store(saved.get(self.id()).is_none(), out);
            }
            News::Result(result) => {
                if let Some(paid) = &mut self.paid {
                    paid.keep_result(*result, out);
                }
                if saved.get(self.id()).is_some() {
                    self.store(false, out);
                }
            }
            News::Retrying(_) => {}
            News::Ended(outcome) => {
                self.job = None;
                outcome.unwrap_or_else(|error| out.report("The evaluation stopped", error));
            }
        }
    }

    /// Opens a kept episode of the player at this position.
    pub(super) fn watch(&self, player: usize, episode: u64, out: &mut Outbox) {
        if let Some(paid) = self.paid.as_ref().filter(|_| player == 0) {
            let rollouts = Rollouts::new("From Compare".into(), paid.results.clone());
            return out.send(RolloutsMessage::Show(rollouts.at_example(episode).into()));
        }
        let Some(KeptRecord { record, .. }) =
            self.records.iter().find(|kept| (kept.player, kept.number) == (player, episode))
        else {
            return out.report("This episode cannot be opened", Error::new("it was not kept"));
        };
        match self.plan.policies.get(player - usize::from(self.paid.is_some())).filter(|_| record.env.has_rules()) {
            Some(policy) => {
                if let Some(list) = address::long_list(record) {
                    out.send(ListsMessage::Hold(list.clone()));
                }
                out.send(Message::Go(address::write(&Link::to_play_of(record.clone(), policy))));
            }
            None => out.send(Command::show(record)),
        }
    }

    /// Exports the records that it keeps. A model's are in its results.
    pub(super) fn export_kept(&self, out: &mut Outbox) {
        let (names, mut kept) =
            (self.plan.names(), self.records.iter().filter(|kept| kept.is_early).collect::<Vec<_>>());
        kept.sort_by_key(|kept| (kept.number, kept.player));
        let text = kept.iter().map(|kept| kept.record.line_of(&names[kept.player])).collect();
        self.download_records(text, kept.len() as u64, out);
    }

    /// `text` has `count` records.
    pub(super) fn download_records(&self, text: String, count: u64, out: &mut Outbox) {
        out.download(self.file_name("compare", "jsonl"), text);
        let all = self.report.counts.iter().skip(self.paid.is_some().into()).map(|counts| counts.scored).sum();
        if count < all {
            let [count, all] = [count, all].map(with_commas);
            let why = "which is as much as this page keeps. The command “eval --records” writes them all";
            out.send(Message::Inform(format!("Exported the first {count} of {all} records, {why}.")));
        }
    }

    pub(super) fn file_name(&self, kind: &str, extension: &str) -> String {
        let Record { env, seed, .. } = &self.plan.setup;
        format!("{}-{kind}-{seed}.{extension}", env.file_name())
    }
}
