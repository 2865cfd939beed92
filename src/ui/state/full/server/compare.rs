//! Compare on a server. It runs only when asked, and keeps the episodes' results, which may never come again.

use std::collections::BTreeMap;

use super::ServerMessage;
use crate::backend::Entry;
use crate::engine::{Error, quoted, with_commas};
use crate::eval::{Evaluation, PolicyReport, Report, ServerRun};
use crate::record::{MAX_RECORD_BYTES, Record};
use crate::ui::state::full::{FullEffect, Task};
use crate::ui::state::{Message, Outbox, PlayerChoice, State};
use crate::ui::work::{Fault, Scored, ServerJob};

const MOST_EPISODES: u64 = 10_000;

#[derive(Default)]
pub struct ServerCompare {
    pub env: Option<&'static Entry>,
    pub episodes_text: String,
    pub has_code: bool,
    /// Whether the code plays without the random policy beside it.
    pub is_code_alone: bool,
    pub has_model: bool,
    pub is_running: bool,
    /// The set-up and the number of episodes that the report is for.
    pub plan: Option<(Record, u64)>,
    pub report: Report,
    pub sessions: usize,
    /// How many episodes failed, and why the latest did.
    pub failures: Option<(usize, Error)>,
    pub code_fault: Option<Fault>,
    run: Option<ServerRun>,
    /// By episode and player, with the size of each.
    records: BTreeMap<(u64, usize), (usize, Record)>,
}

#[derive(Clone)]
pub enum ServerCompareMessage {
    SetEpisodes(String),
    NextSeed,
    ToggleRandom,
    ToggleCode,
    ToggleModel,
    Run,
    Cancel,
    /// The run has this many sessions.
    Started(usize),
    /// Episodes of the player at this position.
    Played(usize, Vec<Scored>),
    /// An episode failed, and has no score.
    Failed(Error),
    Ended(Result<(), Error>),
    CodeFailed(Fault),
    Watch {
        player: usize,
        episode: u64,
    },
    ExportCsv,
    ExportRecords,
}

impl From<ServerCompareMessage> for Message {
    fn from(message: ServerCompareMessage) -> Self {
        ServerMessage::Compare(message).into()
    }
}

impl ServerCompare {
    pub(super) fn new(env: Option<&'static Entry>) -> Self {
        Self { env, episodes_text: "100".into(), ..Self::default() }
    }

    pub fn episodes(&self) -> Result<u64, Error> {
        let count = self
            .episodes_text
            .replace([',', ' ', '_'], "")
            .parse()
            .ok()
            .filter(|count| (1..=MOST_EPISODES).contains(count));
        let (most, text) = (with_commas(MOST_EPISODES), quoted(&self.episodes_text));
        count.ok_or_else(|| Error::new(format!("episodes must be a whole number from 1 to {most}, not {text}")))
    }

    /// Once the records are too large for a file, only those that the table points to are added.
    fn add(&mut self, player: usize, played: Vec<Scored>) {
        let Some(run) = &mut self.run else { return };
        for (episode, score, record) in played {
            run.add(player, episode, score);
            self.records.extend(record.map(|record| ((episode, player), (record.to_json().len(), record))));
        }
        self.report = run.report();
        let mut room = MAX_RECORD_BYTES;
        self.records.retain(|&(episode, player), (bytes, _)| {
            let is_shown = |own: &PolicyReport| {
                [Some(own.best_episode), Some(own.worst_episode), own.first_failed_episode].contains(&Some(episode))
            };
            room = room.saturating_sub(*bytes + 100);
            room > 0 || run.is_waiting(episode) || self.report.policies.get(player).is_some_and(is_shown)
        });
    }

    fn export_records(&self, name: String, out: &mut Outbox) {
        let (mut text, mut count) = (String::new(), 0);
        let players = &self.report.policies;
        let is_scored = |episode: u64| self.run.as_ref().is_some_and(|run| !run.is_waiting(episode));
        for ((_, player), (_, record)) in self.records.iter().filter(|((episode, _), _)| is_scored(*episode)) {
            let line = record.line_of(&players[*player].policy);
            if text.len() + line.len() > MAX_RECORD_BYTES {
                break;
            }
            (text, count) = (text + &line, count + 1);
        }
        out.download(name, text);
        let all = self.report.episodes() * players.len() as u64;
        if count < all {
            let [count, all] = [count, all].map(with_commas);
            out.send(Message::Inform(format!(
                "Exported {count} of {all} records. The page keeps the first ones, and those that stand out."
            )));
        }
    }
}

impl State {
    pub(super) fn update_server_compare(&mut self, message: ServerCompareMessage, out: &mut Outbox) {
        let compare = &mut self.full.server.compare;
        let file_name =
            |setup: &Record, extension| format!("{}-compare-{}.{extension}", setup.env.file_name(), setup.seed);
        match message {
            ServerCompareMessage::SetEpisodes(text) => compare.episodes_text = text,
            ServerCompareMessage::NextSeed => {
                if let Some(link) = &mut self.setup {
                    link.record.seed = link.record.seed.wrapping_add(1);
                    let hash = link.write();
                    self.replace_address(hash, out);
                }
            }
            ServerCompareMessage::ToggleRandom => compare.is_code_alone ^= true,
            ServerCompareMessage::ToggleCode => compare.has_code ^= true,
            ServerCompareMessage::ToggleModel => {
                compare.has_model ^= true;
                self.full.server.stop_runs(out);
            }
            ServerCompareMessage::Run => {
                self.run_server_compare(out).unwrap_or_else(|error| out.report("The evaluation did not start", error))
            }
            ServerCompareMessage::Cancel => self.full.server.stop_runs(out),
            ServerCompareMessage::Watch { player, episode } => {
                out.messages.extend(
                    compare
                        .records
                        .get(&(episode, player))
                        .map(|(_, record)| ServerMessage::Show(record.clone()).into()),
                );
            }
            ServerCompareMessage::ExportCsv => {
                compare
                    .plan
                    .iter()
                    .for_each(|(setup, _)| out.download(file_name(setup, "csv"), compare.report.csv_of(setup)));
            }
            ServerCompareMessage::ExportRecords => {
                compare.plan.iter().for_each(|(setup, _)| compare.export_records(file_name(setup, "jsonl"), out))
            }
            _ if !compare.is_running => {}
            ServerCompareMessage::Started(sessions) => compare.sessions = sessions,
            ServerCompareMessage::Played(player, played) => compare.add(player, played),
            ServerCompareMessage::Failed(error) => {
                compare.failures = Some((compare.failures.as_ref().map_or(1, |(count, _)| count + 1), error));
            }
            ServerCompareMessage::Ended(outcome) => {
                compare.is_running = false;
                outcome.unwrap_or_else(|error| out.report("The evaluation stopped", error));
            }
            ServerCompareMessage::CodeFailed(fault) => (compare.is_running, compare.code_fault) = (false, Some(fault)),
        }
    }

    fn run_server_compare(&mut self, out: &mut Outbox) -> Result<(), Error> {
        self.apply_server_options(out)?;
        let (Some(link), Some(connection)) = (&self.setup, self.full.server.connection.clone()) else { return Ok(()) };
        let compare = &mut self.full.server.compare;
        let evaluation = Evaluation::new(link.record.clone(), compare.episodes()?, Vec::new())?;
        let code = compare.has_code.then(|| self.full.editor.code(link.record.env).to_owned());
        let has_random = code.is_none() || !compare.is_code_alone;
        let names = has_random
            .then_some("random")
            .into_iter()
            .chain(code.as_ref().map(|_| PlayerChoice::Code.id()))
            .map(String::from);
        *compare = ServerCompare {
            episodes_text: compare.episodes_text.clone(),
            has_code: compare.has_code,
            is_code_alone: compare.is_code_alone,
            is_running: true,
            plan: Some((link.record.clone(), evaluation.episodes)),
            run: Some(ServerRun::new(names.collect())),
            ..ServerCompare::new(compare.env)
        };
        out.effect(FullEffect::OnServer(
            Task::ServerRun,
            Box::new(ServerJob::Compare { connection, evaluation, has_random, code }),
        ));
        Ok(())
    }
}
