//! The one loop that lets any players play an evaluation's episodes, on any backend.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use futures_util::StreamExt;
use futures_util::lock::Mutex;
use futures_util::stream::FuturesUnordered;

use super::{EXCEPTIONS_WASTED, Evaluation, Seat, Tally};
use crate::backend::{Backend, Session, Start};
use crate::engine::json::{Policy, StepResult};
use crate::lab::llm::{Client, Dialogue, Journal, ModelPlayer, RolloutResult, Transport};
use crate::lab::player::{CODE_NAME, Code, Failure, Outcome, Player, Scored, Scoring, floor, play_out};
use crate::record::Record;

/// A player that fails this many rollouts in a row is stopped, since whatever it needs is down.
const MOST_FAILURES_IN_A_ROW: u32 = 20;

#[derive(Clone, Copy)]
pub enum Entrant<'a> {
    Policy(&'a Policy),
    Code(&'a dyn Code),
    Model(Model<'a>),
}

#[derive(Clone, Copy)]
pub struct Model<'a> {
    pub client: &'a Client,
    pub transport: &'a dyn Transport,
    pub rollouts_per_example: u64,
    pub at_a_time: usize,
    pub journal: Option<&'a dyn Journal>,
}

/// One episode as one player played it.
pub struct Rollout {
    /// The player's position among the entrants.
    pub player: usize,
    /// A player's rollouts are numbered example by example, from 0.
    pub number: u64,
    /// It is whole only in a run that keeps records.
    pub record: Record,
    pub outcome: Outcome,
    /// What a model said, and was told.
    pub dialogue: Option<Dialogue>,
}

pub struct Runner<'a> {
    evaluation: &'a Evaluation,
    backend: &'a dyn Backend,
    entrants: Vec<(Entrant<'a>, Standing)>,
    /// Whether policies' rollouts need their actions.
    keeps_records: bool,
    /// It is measured when the first player gives up.
    floor: Mutex<Option<Result<f64, Failure>>>,
}

/// How a player's run is going.
#[derive(Default)]
struct Standing {
    under_way: Cell<usize>,
    failures_in_a_row: Cell<u32>,
    stop: RefCell<Option<Failure>>,
}

impl Rollout {
    /// The line of a results file for a model's rollout. `caveats` are the server's.
    pub fn to_result(&self, model: Model, scoring: &Scoring, caveats: &[String]) -> RolloutResult {
        let place = [self.number / model.rollouts_per_example, self.number % model.rollouts_per_example];
        let own = [model.client.caveat(), scoring.exceptions_waste_turns.then_some(EXCEPTIONS_WASTED)];
        let caveats = caveats.iter().cloned().chain(own.into_iter().flatten().map(String::from));
        RolloutResult::new(place, self.record.clone(), self.dialogue.as_ref(), &self.outcome, &model.client.settings)
            .of_run(scoring, caveats)
    }
}

impl Entrant<'_> {
    /// The players' seats in a tally.
    pub fn seats(entrants: &[Self]) -> Vec<Seat> {
        let policies = || {
            entrants.iter().filter_map(|other| if let Self::Policy(policy) = other { Some(&policy.name) } else { None })
        };
        let seat = |entrant: &Self| match entrant {
            Self::Policy(policy) => Seat::new(&policy.name, 1),
            Self::Code(code) => Seat::new(code.name(), 1),
            Self::Model(model) => {
                Seat::new(&name_of_model(&model.client.settings.model, policies()), model.rollouts_per_example)
            }
        };
        entrants.iter().map(seat).collect()
    }
}

/// A report tells players apart by name, so a model's must differ from the others'.
pub fn name_of_model<'a>(model: &str, mut policies: impl Iterator<Item = &'a String>) -> String {
    if model == CODE_NAME || policies.any(|name| name == model) { format!("{model} (model)") } else { model.into() }
}

impl<'a> Runner<'a> {
    pub fn new(
        evaluation: &'a Evaluation,
        backend: &'a dyn Backend,
        entrants: &[Entrant<'a>],
        keeps_records: bool,
    ) -> Self {
        let entrants = entrants.iter().map(|&entrant| (entrant, Standing::default())).collect();
        Self { evaluation, backend, entrants, keeps_records, floor: None.into() }
    }

    pub fn empty_tally(&self) -> Tally {
        let entrants: Vec<Entrant> = self.entrants.iter().map(|(entrant, _)| *entrant).collect();
        let mut tally = self.evaluation.tally(Entrant::seats(&entrants));
        tally.heeds_seed = self.backend.heeds_seed();
        tally
    }

    /// Plays these examples, apart from the rollouts for whose player and number `is_done` holds. Each rollout is added to
    /// `tally` as it ends, and is then handed to `on_rollout`, whose error ends the run.
    ///
    /// `tally` may have further seats after the entrants', which are filled elsewhere.
    ///
    /// Rollouts start in order, with the players taking turns. So a run that is cut short has the same examples of each.
    pub async fn play<E>(
        &self,
        examples: Range<u64>,
        is_done: &dyn Fn(usize, u64) -> bool,
        tally: &mut Tally,
        mut on_rollout: impl FnMut(Rollout, &Tally) -> Result<(), E>,
    ) -> Result<(), E> {
        let tries: Vec<u64> = tally.seats[..self.entrants.len()].iter().map(|seat| seat.rollouts).collect();
        let of_example = |example: u64| {
            let numbers = move |(player, &tries): (usize, &u64)| {
                (example * tries..(example + 1) * tries).map(move |number| (example, player, number))
            };
            tries.iter().enumerate().flat_map(numbers)
        };
        let examples = examples.take_while(|_| (0..tries.len()).any(|player| !self.is_stopped(player)));
        let mut queue =
            examples.flat_map(of_example).filter(|&(_, player, number)| !is_done(player, number)).peekable();
        let (mut starts, mut under_way) = (self.evaluation.starts(), FuturesUnordered::new());
        loop {
            while let Some((example, player, number)) =
                queue.next_if(|&(_, player, _)| self.is_stopped(player) || self.has_room(player, under_way.len()))
            {
                if !self.is_stopped(player) {
                    self.entrants[player].1.under_way.update(|count| count + 1);
                    under_way.push(self.rollout(player, number, starts.start(example)));
                }
            }
            let Some(rollout) = under_way.next().await else { return Ok(()) };
            self.note(&rollout, tally);
            on_rollout(rollout, tally)?;
        }
    }

    /// Applies the floor, if `scored` is a forfeit.
    pub async fn settled(&self, mut scored: Scored) -> Outcome {
        if scored.gave_up {
            let mut known = self.floor.lock().await;
            let measured = match known.clone() {
                Some(measured) => measured,
                None => {
                    floor(&self.evaluation.setup.env, self.backend, &self.evaluation.tasks, &self.evaluation.scoring)
                        .await
                }
            };
            scored.lower_to(known.insert(measured).clone()?);
        }
        Ok(scored)
    }

    fn is_stopped(&self, player: usize) -> bool {
        self.entrants[player].1.stop.borrow().is_some()
    }

    fn has_room(&self, player: usize, sessions_in_use: usize) -> bool {
        let (entrant, standing) = &self.entrants[player];
        let lanes = match entrant {
            // A policy never waits for a game in this process.
            Entrant::Policy(_) if self.evaluation.local.is_some() => 1,
            Entrant::Policy(_) => usize::MAX,
            Entrant::Code(code) => code.lanes(),
            Entrant::Model(model) => model.at_a_time,
        };
        standing.under_way.get() < lanes && sessions_in_use < self.backend.most_sessions()
    }

    fn note(&self, Rollout { player, number, outcome, .. }: &Rollout, tally: &mut Tally) {
        let (entrant, standing) = &self.entrants[*player];
        standing.under_way.update(|count| count - 1);
        standing.failures_in_a_row.update(|count| if outcome.is_ok() { 0 } else { count + 1 });
        if let Err(failure) = outcome
            && (failure.cause.stops_player() || standing.failures_in_a_row.get() >= MOST_FAILURES_IN_A_ROW)
        {
            standing.stop.borrow_mut().get_or_insert_with(|| failure.clone());
            if let Entrant::Model(model) = entrant {
                model.client.stop();
            }
        }
        tally.add(*player, *number, outcome);
        if standing.under_way.get() == 0 {
            tally.seats[*player].stop = standing.stop.borrow().clone();
        }
    }

    async fn rollout(&self, player: usize, number: u64, start: Start) -> Rollout {
        let (mut record, mut dialogue) = (self.evaluation.record(start.clone(), Vec::new()), None);
        let outcome = match self.backend.reset(&start).await {
            Ok(mut session) => {
                let outcome = self.play_session(player, number, &mut *session, &mut record, &mut dialogue).await;
                record.results = session.results();
                outcome
            }
            Err(error) => {
                record.results = Some(vec![StepResult::of_failed_reset(&error.to_string())]);
                Err(error.into())
            }
        };
        // The session is free again by now, and the floor's episodes may have it.
        let outcome = match outcome {
            Ok(scored) => self.settled(scored).await,
            failed => failed,
        };
        Rollout { player, number, record, outcome, dialogue }
    }

    async fn play_session(
        &self,
        player: usize,
        number: u64,
        session: &mut dyn Session,
        record: &mut Record,
        dialogue: &mut Option<Dialogue>,
    ) -> Outcome {
        let mut play = async |session: &mut dyn Session, own: &mut dyn Player| {
            play_out(session, own, &self.evaluation.scoring, &mut record.actions, &|| self.is_stopped(player)).await
        };
        match self.entrants[player].0 {
            Entrant::Policy(mut policy) => {
                self.try_typed(policy, session);
                play(session, &mut policy).await
            }
            Entrant::Code(code) => play(session, &mut *code.player()).await,
            Entrant::Model(Model { client, transport, journal, .. }) => {
                let journal = journal.map(|journal| (journal, number));
                let mut model = ModelPlayer { journal, ..ModelPlayer::new(session, client, transport) };
                let outcome = play(session, &mut model).await;
                *dialogue = Some(model.dialogue);
                outcome
            }
        }
    }

    /// Plays as far as it can in the game's own types, unless the actions are wanted. An error changes nothing, so the
    /// usual loop goes on from there.
    fn try_typed(&self, policy: &Policy, session: &mut dyn Session) {
        if let Some(episode) = session.local().filter(|_| !self.keeps_records) {
            let _ = policy.play_out(episode, None, &mut Default::default());
        }
    }
}
