//! Learn, for a world that fits in a table.

use serde::{Deserialize, Serialize};

use super::kept::Mark;
use super::{LearnMessage, Trainer};
use crate::engine::Agent;
use crate::lab::learn::{AgentFile, Algorithm, CurvePoint, SETTINGS, Settings};
use crate::record::{Link, Record, View};
use crate::ui::saved::Saved;
use crate::ui::shell::{Message, Outbox, Task};
use crate::ui::world::Draft;

/// A label, the milliseconds between beats, and the updates in each.
pub const LEARNING_SPEEDS: [(&str, u32, u64); 6] = [
    ("2/s", 500, 1),
    ("10/s", 100, 1),
    ("60/s", 50, 3),
    ("300/s", 50, 15),
    ("3,000/s", 50, 150),
    ("flat out", 50, u64::MAX),
];
const BEATS_BETWEEN_SAVES: u32 = 50;
const MOST_EARLIER_RUNS: usize = 5;
/// After an edit a learner is trained again as far as it had come, but no further than is quick.
const MOST_REDONE_EPISODES: u64 = 20_000;

pub struct TableLearn {
    pub trainer: Trainer,
    /// The learner's seed. Each restart takes the next.
    pub run: u64,
    pub(super) has_begun: bool,
    /// It is `None` until this run has been saved.
    pub(super) saved_at: Option<Mark>,
    /// The parameters of the link that has just been opened.
    pub(super) linked: Option<Vec<(String, String)>>,
    beats: u32,
    /// Until a speed is picked, each algorithm has its usual one.
    chosen_speed: Option<usize>,
    pub is_running: bool,
    pub earlier_runs: Vec<EarlierRun>,
    /// Whether the curve shows what exploring earned, in place of the greedy policy's return.
    pub shows_exploring: bool,
    pub is_editing: bool,
    /// Which half of the table the map shows, where there is a key. `None` follows the learner.
    pub has_key: Option<bool>,
    /// Whether GRPO's latest group takes the place of the map. With `None` it does so while the learner rests.
    pub shows_group: Option<bool>,
    /// Whether the visitor has pressed Train or Step since the run, or the lesson's step, began.
    pub was_trained: bool,
    /// Whether an edit trains the learner again by itself. While a lesson has a task open, that is the student's job.
    pub retrains: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct EarlierRun {
    pub run: u64,
    pub name: String,
    pub curve: Vec<CurvePoint>,
}

impl TableLearn {
    pub fn new(record: &Record) -> Option<Self> {
        let trainer =
            Trainer::new(record, Algorithm::QLearning, Task("learner"), |reply| LearnMessage::Replied(reply).into())?;
        Some(Self {
            trainer,
            run: 0,
            has_begun: false,
            saved_at: None,
            linked: None,
            beats: 0,
            chosen_speed: None,
            is_running: false,
            earlier_runs: Vec::new(),
            shows_exploring: true,
            is_editing: false,
            has_key: None,
            shows_group: None,
            was_trained: false,
            retrains: true,
        })
    }

    pub fn keep_in_step(&mut self, draft: &Draft, saved: &Saved, out: &mut Outbox) -> Link {
        // What the visitor has trained is saved before an edit changes its world.
        if self.was_trained && (draft.record != self.trainer.record || (!self.is_running && self.trainer.is_idle())) {
            self.save(out);
        }
        let linked = self.linked.take();
        let reach = if self.has_begun && self.retrains { self.trainer.reach() } else { 0 };
        let has_moved = self.trainer.move_to(&draft.record);
        if self.trainer.refusal.is_some() {
            self.is_running = false;
        }
        if has_moved || self.trainer.refusal.is_some() {
            self.earlier_runs.clear();
        }
        if has_moved || !self.has_begun {
            let is_solving = self.trainer.algorithm == Algorithm::ValueIteration && reach > 0;
            self.trainer.begin(self.run, if is_solving { u64::MAX } else { reach.min(MOST_REDONE_EPISODES) });
            (self.has_begun, self.was_trained, self.saved_at) = (true, self.is_running, None);
            if let Some(extras) = linked.or_else(|| has_moved.then(|| self.extras())) {
                self.restore(&extras, saved);
            }
        }
        Link { extras: self.extras(), ..Link::to(View::Learn, draft.record.clone()) }
    }

    pub fn update(&mut self, message: LearnMessage, draft: &Draft, out: &mut Outbox) {
        if matches!(message, LearnMessage::PickAlgorithm(_) | LearnMessage::Restart | LearnMessage::Resume(_))
            && self.was_trained
        {
            self.save(out);
        }
        match message {
            LearnMessage::PickAlgorithm(algorithm) => {
                self.restart();
                self.trainer.algorithm = algorithm;
                self.trainer.pause();
            }
            LearnMessage::Set(setting, text) => {
                let mut settings = self.trainer.settings;
                if setting.read(&mut settings, &text).is_ok() {
                    // A finished value iteration has nothing to wait for, so it solves the new problem at once.
                    let was_solved =
                        self.trainer.algorithm == Algorithm::ValueIteration && self.trainer.is_solving_or_over();
                    // A table that has blown up cannot be mended, so new settings get a new run.
                    if !was_solved && self.trainer.current().is_some_and(|snapshot| snapshot.halt.is_some()) {
                        self.restart();
                    }
                    self.trainer.set_settings(settings);
                    if was_solved && self.retrains {
                        self.trainer.begin(self.run, u64::MAX);
                    }
                }
            }
            LearnMessage::Step => {
                (self.is_running, self.has_key, self.shows_group, self.was_trained) = (false, None, None, true);
                self.trainer.advance(1, true);
            }
            LearnMessage::Weigh(..)
            | LearnMessage::Trained(_)
            | LearnMessage::OpenAgent(_)
            | LearnMessage::OpenLoss => {}
            LearnMessage::ToggleRunning => {
                self.was_trained = true;
                self.set_running(!self.is_running);
            }
            LearnMessage::SetSpeed(speed) => {
                self.chosen_speed = Some(speed);
                self.trainer.pause();
            }
            LearnMessage::Restart => self.restart(),
            LearnMessage::ClearRuns => self.earlier_runs.clear(),
            LearnMessage::ShowExploring(shows) => self.shows_exploring = shows,
            LearnMessage::ShowWorld(is_editing) => self.is_editing = is_editing,
            LearnMessage::ShowKey(has_key) => self.has_key = Some(has_key),
            LearnMessage::ShowGroup(shows) => self.shows_group = Some(shows),
            LearnMessage::Enter(view) => {
                if let Some(Ok(link)) = self.agent().map(|agent| Link::with_agent(view, &draft.record, agent)) {
                    out.send(Message::Go(link.write()));
                }
            }
            LearnMessage::Save => {
                if let Some(snapshot) = self.trainer.current() {
                    let name = format!("{}-{}.agent.json", draft.record.env.id(), self.trainer.algorithm.id());
                    out.download(name, AgentFile::write(&draft.record.env, &self.trainer.world, &snapshot.memory));
                }
            }
            LearnMessage::Resume(memory) => {
                self.retire();
                (self.run, self.is_running, self.was_trained) = (self.run.wrapping_add(1), false, false);
                self.saved_at = None;
                self.trainer.resume(*memory, self.run, 0);
            }
            LearnMessage::Replied(reply) => {
                if !self.trainer.receive(reply, out) || self.trainer.is_over() {
                    self.is_running = false;
                }
            }
        }
    }

    pub fn beat(&mut self, out: &mut Outbox) {
        if self.is_running {
            self.beats += 1;
            if self.beats.is_multiple_of(BEATS_BETWEEN_SAVES) {
                self.save(out);
            }
            self.trainer.advance(LEARNING_SPEEDS[self.speed()].2, false);
        }
    }

    pub fn beat_ms(&self) -> Option<u32> {
        self.is_running.then(|| LEARNING_SPEEDS[self.speed()].1)
    }

    pub fn agent(&self) -> Option<Agent> {
        self.trainer.current().map(|snapshot| snapshot.memory.knowledge.policy.as_slice().into())
    }

    pub fn speed(&self) -> usize {
        self.chosen_speed.unwrap_or(usual_speed(self.trainer.algorithm))
    }

    pub fn pause(&mut self) {
        self.set_running(false);
    }

    fn set_running(&mut self, is_running: bool) {
        self.is_running = is_running;
        self.trainer.pause();
    }

    /// The next call of `keep_in_step` begins the new run.
    fn restart(&mut self) {
        if self.retire() {
            self.run = self.run.wrapping_add(1);
        }
        self.has_begun = false;
    }

    /// Keeps the present run's curve, if it has one.
    pub(super) fn retire(&mut self) -> bool {
        let Some(snapshot) = self.trainer.current().filter(|snapshot| !snapshot.curve.is_empty()) else { return false };
        self.earlier_runs.drain(..self.earlier_runs.len().saturating_sub(MOST_EARLIER_RUNS - 1));
        self.earlier_runs.push(EarlierRun { run: self.run, name: self.run_name(), curve: snapshot.curve.clone() });
        true
    }

    /// The algorithm, and its settings that are not the usual ones.
    pub fn run_name(&self) -> String {
        let Trainer { algorithm, settings, .. } = self.trainer;
        let own = SETTINGS.iter().filter(|setting| setting.algorithms.contains(&algorithm));
        let changed =
            own.filter(|setting| setting.get(settings) != setting.get(Settings::usual_for(&self.trainer.world)));
        let changed = changed.map(|setting| {
            format!(", {} {}", setting.title.split(',').next().unwrap_or_default(), setting.get(settings))
        });
        algorithm.title().to_owned() + &changed.collect::<String>()
    }
}

/// A speed at which the updates can be followed, and yet the learner gets somewhere within seconds.
fn usual_speed(algorithm: Algorithm) -> usize {
    match algorithm {
        Algorithm::ValueIteration => 0,
        Algorithm::Grpo => 1,
        _ => 3,
    }
}
