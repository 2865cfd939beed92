//! Saved rollouts, to page through beside the board.

use crate::engine::{Error, counted};
use crate::envs::built_in;
use crate::lab::llm::{RolloutResult, read_results};
use crate::record::{MAX_RECORDS_IN_PAGE, Timeline};
use crate::ui::open::lines_of;
use crate::ui::play::{PlayMessage, PlayerChoice};
use crate::ui::shell::{Command, Feature, Outbox, State};

#[derive(Clone)]
pub struct Rollouts {
    pub name: String,
    /// They are sorted by example, then by rollout. There is always at least one.
    pub results: Vec<RolloutResult>,
    /// What was left out of the file.
    pub damage: Option<String>,
    /// The `termination_reason` of the rollouts to list.
    pub filter: Option<String>,
    pub position: usize,
}

#[derive(Clone)]
pub enum RolloutsMessage {
    /// Browse these, from their current one on.
    Show(Box<Rollouts>),
    Filter(Option<String>),
    Open(usize),
}

impl Feature for Option<Rollouts> {
    type Message = RolloutsMessage;

    /// From one rollout to the next, the history does not grow.
    fn update(&mut self, message: RolloutsMessage, state: &State, out: &mut Outbox) {
        let open = self.as_ref().map(|rollouts| &rollouts.current().record);
        let is_browsing = state
            .play_in_view()
            .is_some_and(|play| play.player == PlayerChoice::SavedRollout && Some(play.timeline.record()) == open);
        let position = match message {
            RolloutsMessage::Show(rollouts) => self.insert(*rollouts).position,
            RolloutsMessage::Filter(reason) => self.as_mut().map_or(0, |rollouts| rollouts.filter_by(reason)),
            RolloutsMessage::Open(position) => position,
        };
        let Some(result) = self.as_mut().and_then(|rollouts| rollouts.select(position)) else { return };
        match Timeline::open_at(&result.record, Some(0)) {
            Ok(timeline) => {
                out.send(Command::Show { timeline: timeline.into(), is_new_entry: !is_browsing });
                out.send(PlayMessage::SetPlayer(PlayerChoice::SavedRollout));
                out.send(Command::ClearNotice);
            }
            Err(broken) => out.report("This rollout cannot be replayed", broken.error),
        }
    }
}

impl Rollouts {
    /// A damaged line, such as the last after a kill, does not affect the others.
    pub fn read(name: String, text: &str) -> Result<Self, Error> {
        let (mut results, mut faults) = (Vec::new(), Vec::new());
        for (line, result) in read_results(built_in(), lines_of(text)) {
            match result.and_then(|result| result.record.session().map(|_| result)) {
                Ok(result) => results.push(result),
                Err(error) => faults.push(error.at(&format!("line {line}"))),
            }
            if results.len() > MAX_RECORDS_IN_PAGE {
                return Err(Error::new(format!("it holds more than {MAX_RECORDS_IN_PAGE} rollouts")));
            }
        }
        if results.is_empty() {
            return Err(faults.into_iter().next().unwrap_or_else(|| Error::new("it is empty")));
        }
        let damage = faults.first().map(|first| format!("{}, such as {first}", counted(faults.len(), "line")));
        Ok(Self { damage, ..Self::new(name, results) })
    }

    pub fn new(name: String, mut results: Vec<RolloutResult>) -> Self {
        results.sort_by_key(|result| (result.example, result.rollout));
        Self { name, results, damage: None, filter: None, position: 0 }
    }

    pub fn current(&self) -> &RolloutResult {
        &self.results[self.position]
    }

    /// Makes the first rollout of this example the current one.
    pub fn at_example(self, example: u64) -> Self {
        Self { position: self.results.iter().position(|result| result.example == example).unwrap_or(0), ..self }
    }

    /// Returns the position of the first rollout that passes.
    fn filter_by(&mut self, reason: Option<String>) -> usize {
        self.filter = reason;
        self.listed().first().copied().unwrap_or(0)
    }

    fn select(&mut self, position: usize) -> Option<&RolloutResult> {
        self.results.get(position).inspect(|_| self.position = position)
    }

    /// The positions of the rollouts that pass the filter.
    pub fn listed(&self) -> Vec<usize> {
        let passes =
            |position: &usize| self.filter.iter().all(|reason| self.results[*position].termination_reason == *reason);
        (0..self.results.len()).filter(passes).collect()
    }
}
