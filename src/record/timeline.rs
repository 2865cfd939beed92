use serde_json::Value;

use super::Record;
use crate::engine::Error;
use crate::engine::json::AnyEpisode;
use crate::envs::registry::Handle;

/// A record with the episode as it stood after each step, and a cursor on one of them.
#[derive(Clone)]
pub struct Timeline {
    record: Record,
    /// The episode after the reset, and after each action.
    moments: Vec<AnyEpisode>,
    cursor: usize,
}

/// An episode that another has taken the place of.
pub struct Replaced {
    pub record: Record,
    pub total_reward: f64,
}

/// A record that could not be played to its end.
pub struct Broken {
    pub error: Error,
    /// The steps before the fault, unless the reset itself failed.
    pub playable: Option<Box<Timeline>>,
}

impl Timeline {
    /// The cursor starts on the last step.
    pub fn open(record: &Record) -> Result<Self, Broken> {
        let (mut actions, mut moments) = (Vec::new(), Vec::new());
        let outcome = record.play(|action, episode| {
            actions.extend(action);
            moments.push(episode.clone());
        });
        let mut options = record.options.clone();
        options.retain(&|_, value| !value.is_null());
        let timeline = Self {
            cursor: actions.len(),
            record: Record { options, actions, results: record.results.clone(), env: record.env.clone(), ..*record },
            moments,
        };
        match outcome {
            Ok(_) => Ok(timeline),
            Err(error) => Err(Broken { error, playable: (!timeline.moments.is_empty()).then(|| Box::new(timeline)) }),
        }
    }

    /// As [`Timeline::open`], with the cursor on the step `at` if one is given.
    pub fn open_at(record: &Record, at: Option<usize>) -> Result<Self, Broken> {
        let mut timeline = Self::open(record)?;
        timeline.seek(at.unwrap_or(usize::MAX));
        Ok(timeline)
    }

    /// Acts at the cursor. The recorded action only steps forward. Any other cuts off the later steps, and the record
    /// as it was is then returned. An error changes nothing.
    pub fn act(&mut self, action: &Value) -> Result<Option<Replaced>, Error> {
        let mut next = self.now().clone();
        let action = self.env().step(&mut next, action)?;
        let mut replaced = None;
        if Some(&action) != self.next_action() {
            replaced = self.cut();
            self.record.actions.push(action);
            self.moments.push(next);
        }
        self.cursor += 1;
        Ok(replaced)
    }

    /// Cuts off the steps after the cursor. If there were any, it returns the record as it was.
    pub fn cut(&mut self) -> Option<Replaced> {
        let replaced = self.next_action().map(|_| self.whole());
        self.record.actions.truncate(self.cursor);
        self.moments.truncate(self.cursor + 1);
        replaced
    }

    pub fn whole(&self) -> Replaced {
        Replaced { record: self.record.clone(), total_reward: self.moments[self.step_count()].progress().total_reward }
    }

    pub fn seek(&mut self, step: usize) {
        self.cursor = step.min(self.step_count());
    }

    pub fn env(&self) -> &Handle {
        &self.record.env
    }

    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn moments(&self) -> &[AnyEpisode] {
        &self.moments
    }

    pub fn now(&self) -> &AnyEpisode {
        &self.moments[self.cursor]
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn step_count(&self) -> usize {
        self.record.actions.len()
    }

    /// The recorded action that follows the cursor, or `None` at the last step.
    pub fn next_action(&self) -> Option<&Value> {
        self.record.actions.get(self.cursor)
    }

    /// The step in view, if it is not the last.
    pub fn rewound_to(&self) -> Option<usize> {
        self.next_action().map(|_| self.cursor)
    }
}
