//! The episode on Learn's board. A game is played there and then by the latest agent. An environment that runs elsewhere
//! shows the episodes that training has played.

use crate::engine::Ending;
use crate::engine::json::Policy;
use crate::record::{Record, Timeline};

/// While it learns, an episode that has gone on this long makes way for one of a better agent.
const MOST_STEPS_WHILE_LEARNING: usize = 30;
const BEATS_AT_THE_END: u32 = 3;
const MOST_RECORDS: usize = 12;
/// How many episodes are played in search of one that is lost, and how long each may be.
const TRIES: u64 = 30;
const LONGEST_TRY: usize = 2000;

pub struct Showing {
    pub timeline: Option<Timeline>,
    /// Whether it plays on to its end, although training has stopped.
    pub is_playing: bool,
    /// How many episodes have been shown.
    pub count: u32,
    beats_at_the_end: u32,
    /// The latest is last.
    records: Vec<Record>,
}

impl Showing {
    pub fn new(setup: &Record) -> Self {
        let timeline = setup.env.has_rules().then(|| Timeline::open(setup).ok()).flatten();
        Self { timeline, is_playing: false, count: 0, beats_at_the_end: 0, records: Vec::new() }
    }

    pub fn offer(&mut self, record: Option<Record>) {
        self.records.extend(record);
        self.records.drain(..self.records.len().saturating_sub(MOST_RECORDS));
    }

    pub fn can_play(&self, setup: &Record) -> bool {
        setup.env.has_rules() || !self.records.is_empty()
    }

    pub fn toggle(&mut self, setup: &Record) {
        if !std::mem::take(&mut self.is_playing) {
            self.start(setup);
        }
    }

    /// Shows another episode from its reset.
    pub fn start(&mut self, setup: &Record) {
        self.count += 1;
        let own = setup.env.has_rules().then(|| Record { seed: self.count.into(), ..setup.clone() });
        let timeline = own.as_ref().or(self.records.last()).and_then(|record| Timeline::open_at(record, Some(0)).ok());
        (self.is_playing, self.timeline, self.beats_at_the_end) = (timeline.is_some(), timeline, 0);
    }

    pub fn beat(&mut self, setup: &Record, policy: Option<&Policy>, is_learning: bool) {
        let is_stale = |timeline: &Timeline| {
            timeline.cursor() >= MOST_STEPS_WHILE_LEARNING || self.beats_at_the_end >= BEATS_AT_THE_END
        };
        if is_learning && self.timeline.as_ref().is_none_or(is_stale) {
            return self.start(setup);
        }
        let Some((timeline, policy)) = self.timeline.as_mut().zip(policy) else { return };
        if !advance(timeline, policy) {
            (self.is_playing, self.beats_at_the_end) = (false, self.beats_at_the_end + 1);
        }
    }

    /// An episode of the agent's that is no success.
    pub fn lost_episode(&self, setup: &Record, policy: &Policy) -> Option<Record> {
        let is_lost =
            |record: &Record| record.session().is_ok_and(|end| end.episode.progress().ending != Some(Ending::Solved));
        let played = |seed| {
            let mut timeline = Timeline::open(&Record { seed, ..setup.clone() }).ok()?;
            while timeline.cursor() < LONGEST_TRY && advance(&mut timeline, policy) {}
            Some(timeline.record().clone())
        };
        self.records.iter().rev().cloned().chain((0..TRIES).filter_map(played)).find(is_lost)
    }
}

/// Returns false if the episode can go no further.
fn advance(timeline: &mut Timeline, policy: &Policy) -> bool {
    if timeline.next_action().is_some() {
        timeline.seek(timeline.cursor() + 1);
        return true;
    }
    timeline.env().has_rules() && timeline.now().choice(policy).is_some_and(|action| timeline.act(&action).is_ok())
}
