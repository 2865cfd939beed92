//! A run of Compare that mostly waits, for a server, for Python or for a model. It runs on the page's own thread.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::rc::Rc;

use futures_util::FutureExt;
use serde_json::json;

use crate::backend::Backend;
use crate::backend::python::PythonEnvironment;
use crate::backend::remote::{Connection, USUAL_SESSIONS, Usage};
use crate::engine::Error;
use crate::engine::json::Policy;
use crate::files::documents::MAX_RECORD_BYTES;
use crate::files::python::is_python;
use crate::lab::eval::{Batches, Entrant, Evaluation, Model, Report, Rollout, Runner, Seat, Tally, name_of_model};
use crate::lab::llm::{Client, Journal, Reply, RolloutResult, Settings};
use crate::lab::player::{CODE_NAME, Failure, Scoring};
use crate::record::Record;
use crate::ui::work::{Outside, REPORT_EVERY_MS, Telling};

/// How many of a model's rollouts are under way at once.
const AT_A_TIME: usize = 4;
/// A record has its player's name added when it is exported.
const NAME_BYTES: usize = 100;

/// All that decides a run's figures. The model is the first player, and the code the last.
#[derive(Clone, PartialEq)]
pub struct Plan {
    pub setup: Record,
    pub episodes: u64,
    pub scoring: Scoring,
    pub model: Option<Settings>,
    pub policies: Vec<Policy>,
    pub code: Option<String>,
    /// See `Features::source_of`.
    pub source: Option<u64>,
}

pub struct Comparing {
    pub plan: Plan,
    pub connection: Option<Rc<Connection>>,
    pub client: Option<Rc<Client>>,
    /// The model's rollouts that are finished already.
    pub earlier: Vec<RolloutResult>,
    /// Its replies in the rollouts that are not, by their keys in the journal.
    pub replies: HashMap<String, Reply>,
}

struct PageJournal<'a> {
    replies: &'a HashMap<String, Reply>,
    send: &'a dyn Fn(News),
}

impl Journal for PageJournal<'_> {
    fn reply(&self, key: &str) -> Option<Reply> {
        self.replies.get(key).cloned()
    }

    fn keep(&self, key: String, reply: &Reply) {
        (self.send)(News::Turn(key, reply.clone().into()));
    }
}

#[derive(Clone)]
pub enum News {
    /// The server has room for this many sessions.
    Sessions(usize),
    /// The records are those that have come since the last report.
    Progress {
        report: Report,
        seconds: f64,
        records: Vec<KeptRecord>,
    },
    /// The records so far are of a run that had to start again.
    StartedOver,
    /// A model's reply, with its key in the journal.
    Turn(String, Box<Reply>),
    Retrying(Failure),
    /// A model's rollout has ended.
    Result(Box<RolloutResult>),
    Ended(Result<(), Error>),
}

/// An episode that might never come again.
#[derive(Clone)]
pub struct KeptRecord {
    pub player: usize,
    pub number: u64,
    pub record: Record,
    /// Whether it is among the first, which fit a file. Any other is kept only while the table points to it.
    pub is_early: bool,
}

/// Passes a run's figures and records on to the page.
struct Reporter<'a> {
    evaluation: &'a Evaluation,
    send: &'a dyn Fn(News),
    clock: &'a dyn Fn() -> f64,
    started: f64,
    report_at: f64,
    records: Vec<KeptRecord>,
    room: usize,
}

impl Plan {
    pub fn evaluation(&self) -> Result<Evaluation, Error> {
        Evaluation::new(self.setup.clone(), self.episodes, self.scoring.clone())
    }

    pub fn names(&self) -> Vec<String> {
        let policies = self.policies.iter().map(|policy| &policy.name);
        let model = self.model.as_ref().map(|settings| name_of_model(&settings.model, policies.clone()));
        model.into_iter().chain(policies.cloned()).chain(self.code.as_ref().map(|_| CODE_NAME.into())).collect()
    }

    fn empty_tally(&self, evaluation: &Evaluation) -> Tally {
        evaluation.tally(self.names().iter().map(|name| Seat::new(name, 1)).collect())
    }

    /// The figures of a stored run, from its model's `results`. Policies play again if that needs no server.
    pub fn recount(&self, results: &[RolloutResult]) -> Result<(Report, Vec<KeptRecord>), Error> {
        let evaluation = self.evaluation()?;
        let mut tally = self.empty_tally(&evaluation);
        let mut records = Vec::new();
        for result in results {
            let scored = result.scored(Some(&self.scoring.success))?;
            // A forfeit on a server that was stored without a floor has no score until the run goes on.
            let scored =
                scored.filter(|scored| !scored.gave_up || scored.floor.is_some() || evaluation.local.is_some());
            let Some(mut scored) = scored else { continue };
            if let Some(local) = &evaluation.local {
                let Some(Ok(settled)) = Runner::new(&evaluation, local, &[], false).settled(scored).now_or_never()
                else {
                    continue;
                };
                scored = settled;
            }
            tally.add(0, result.example, &Ok(scored));
        }
        if let Some(local) = &evaluation.local {
            let entrants: Vec<Entrant> = self.policies.iter().map(Entrant::Policy).collect();
            let runner = Runner::new(&evaluation, local, &entrants, true);
            let played: HashSet<u64> = results.iter().map(|result| result.example).collect();
            let on_rollout = |Rollout { player, number, record, outcome, .. }, _: &Tally| {
                tally.add(player + 1, number, &outcome);
                records.push(KeptRecord { player: player + 1, number, record, is_early: true });
                Ok::<_, Infallible>(())
            };
            runner
                .play(0..self.episodes, &|_, number| !played.contains(&number), &mut runner.empty_tally(), on_rollout)
                .now_or_never();
        }
        Ok((evaluation.report(&tally), records))
    }
}

impl Comparing {
    pub async fn run(&self, outside: &dyn Outside, send: &dyn Fn(News)) -> Result<(), Error> {
        let (evaluation, transport) = (self.plan.evaluation()?, outside.transport());
        let clock = || 1000.0 * transport.now();
        let mut reporter = Reporter::new(&evaluation, &clock, send);
        let mut tally = self.plan.empty_tally(&evaluation);
        let has_code_played = self.play_inside(&evaluation, &mut tally, &mut reporter).await;
        let code = self.plan.code.as_deref().filter(|_| !has_code_played).map(|code| outside.code(code));
        let telling = Telling { transport: &*transport, on_retry: &|failure| send(News::Retrying(failure)) };
        let journal = PageJournal { replies: &self.replies, send };
        let model = self.client.as_deref().map(|client| Model {
            client,
            transport: &telling,
            rollouts_per_example: 1,
            at_a_time: AT_A_TIME,
            journal: Some(&journal),
        });
        let policies = self.plan.policies.iter().map(Entrant::Policy);
        let entrants: Vec<Entrant> =
            model.map(Entrant::Model).into_iter().chain(policies).chain(code.as_deref().map(Entrant::Code)).collect();

        let remote = match &self.connection {
            Some(connection) => Some(connection.backend(&evaluation.setup.options, self.usage(connection)).await?),
            None => None,
        };
        if let Some(remote) = &remote {
            send(News::Sessions(remote.session_count()));
        }
        let local = evaluation.local.as_ref().map(|local| local as &dyn Backend);
        let backend = remote
            .as_ref()
            .map(|remote| remote as &dyn Backend)
            .or(local)
            .ok_or_else(|| Error::new("connect to the server first"))?;
        tally.heeds_seed = backend.heeds_seed();
        let runner = Runner::new(&evaluation, backend, &entrants, true);
        let mut finished = HashSet::new();
        for result in &self.earlier {
            let Some(scored) = result.scored(Some(&evaluation.scoring.success))? else { continue };
            tally.add(
                0,
                result.example,
                &if scored.floor.is_some() { Ok(scored) } else { runner.settled(scored).await },
            );
            finished.insert(result.example);
        }
        let is_done =
            |player: usize, number| matches!(entrants[player], Entrant::Model(_)) && finished.contains(&number);
        let caveats: Vec<String> = self.connection.iter().flat_map(|connection| connection.caveats()).collect();
        let on_rollout = |rollout: Rollout, tally: &Tally| {
            if let Entrant::Model(model) = entrants[rollout.player] {
                send(News::Result(rollout.to_result(model, &evaluation.scoring, &caveats).into()));
                reporter.report(tally);
            } else {
                if rollout.outcome.is_ok() {
                    reporter.keep(rollout.player, rollout.number, rollout.record);
                }
                reporter.report_if_due(tally);
            }
            Ok::<_, Infallible>(())
        };
        let Ok(()) = runner.play(0..evaluation.episodes, &is_done, &mut tally, on_rollout).await;
        reporter.report(&tally);
        backend.close().await;
        Ok(())
    }

    fn usage(&self, connection: &Connection) -> Usage {
        // One interpreter gains nothing from more sessions than there are players who wait for others.
        let is_interpreter = PythonEnvironment::behind(connection).is_some();
        let most = if !is_interpreter {
            USUAL_SESSIONS
        } else if self.client.is_some() {
            AT_A_TIME + 1
        } else {
            1
        };
        Usage { most_sessions: most.min(self.plan.episodes as usize * self.plan.names().len()), ..Usage::USUAL }
    }

    /// Lets a Python policy play all its episodes in a Python environment's own interpreter. Returns whether it could.
    async fn play_inside(&self, evaluation: &Evaluation, tally: &mut Tally, reporter: &mut Reporter<'_>) -> bool {
        let environment = self.connection.as_deref().filter(|own| own.replays()).and_then(PythonEnvironment::behind);
        let Some((environment, code)) = environment.zip(self.plan.code.as_deref().filter(|code| is_python(code)))
        else {
            return false;
        };
        let (player, empty) = (tally.seats.len() - 1, tally.clone());
        let load = json!({"do": "load_policy", "code": code});
        let has_played = environment.play(&load, evaluation, player, tally, reporter).await;
        if !has_played {
            *tally = empty;
            *reporter = Reporter::new(reporter.evaluation, reporter.clock, reporter.send);
            (reporter.send)(News::StartedOver);
        }
        has_played
    }
}

impl Batches for Reporter<'_> {
    fn wants_records(&self) -> bool {
        true
    }

    fn receive(&mut self, records: Vec<(u64, Record)>, tally: &Tally) -> bool {
        for (number, record) in records {
            self.keep(tally.seats.len() - 1, number, record);
        }
        self.report_if_due(tally);
        true
    }
}

impl<'a> Reporter<'a> {
    fn new(evaluation: &'a Evaluation, clock: &'a dyn Fn() -> f64, send: &'a dyn Fn(News)) -> Self {
        Self { evaluation, send, clock, started: clock(), report_at: 0.0, records: Vec::new(), room: MAX_RECORD_BYTES }
    }

    fn keep(&mut self, player: usize, number: u64, record: Record) {
        if self.room > 0 {
            self.room = self.room.saturating_sub(record.to_json().len() + NAME_BYTES);
        }
        self.records.push(KeptRecord { player, number, record, is_early: self.room > 0 });
    }

    fn report_if_due(&mut self, tally: &Tally) {
        if (self.clock)() >= self.report_at {
            self.report(tally);
        }
    }

    fn report(&mut self, tally: &Tally) {
        let (report, records) = (self.evaluation.report(tally), std::mem::take(&mut self.records));
        (self.send)(News::Progress { report, seconds: ((self.clock)() - self.started) / 1000.0, records });
        self.report_at = (self.clock)() + REPORT_EVERY_MS;
    }
}
