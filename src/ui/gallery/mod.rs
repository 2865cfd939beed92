//! The home page's state: each game's best policy, playing one episode after another.

#[cfg(feature = "web")]
pub mod view;

use crate::engine::json::Options;
use crate::envs::built_in;
use crate::envs::registry::{Handle, Poster};
use crate::record::{Record, Timeline};
use crate::ui::shell::Fresh;

pub const BEAT_MS: u32 = 650;
const BEATS_ON_THE_ENDING: u32 = 3;
const MOST_STEPS: usize = 300;

pub struct Gallery {
    pub previews: Vec<Preview>,
    pub is_paused: bool,
    beats: usize,
}

pub struct Preview {
    pub timeline: Timeline,
    beats_since_ending: u32,
}

impl Gallery {
    pub fn new(is_paused: bool, fresh: &mut Fresh) -> Self {
        Self { previews: built_in().iter().filter_map(|env| Preview::new(env, fresh)).collect(), is_paused, beats: 0 }
    }

    /// How many steps of a poster's episode are in view.
    pub fn steps_of(&self, poster: Poster) -> usize {
        (1 + self.beats % (poster.steps + BEATS_ON_THE_ENDING as usize)).min(poster.steps)
    }

    pub fn beat(&mut self, fresh: &mut Fresh) {
        self.beats += 1;
        for preview in &mut self.previews {
            preview.step();
            let is_stale =
                preview.beats_since_ending > BEATS_ON_THE_ENDING || preview.timeline.step_count() > MOST_STEPS;
            if is_stale && let Some(next) = Preview::new(preview.timeline.env(), fresh) {
                *preview = next;
            }
        }
    }
}

impl Preview {
    fn new(env: &Handle, fresh: &mut Fresh) -> Option<Self> {
        if env.poster.is_some() {
            return None;
        }
        let options = Options::of_json(env.card_options);
        let timeline = Timeline::open(&Record::new(env, fresh.seed(), options)).ok()?;
        let mut preview = Self { timeline, beats_since_ending: 0 };
        preview.step();
        Some(preview)
    }

    fn step(&mut self) {
        let action = self.timeline.env().best_policy().and_then(|policy| self.timeline.now().choice(policy));
        if action.is_none_or(|action| self.timeline.act(&action).is_err()) {
            self.beats_since_ending += 1;
        }
    }
}
