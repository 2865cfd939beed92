//! What has been played since the last update.

use std::ops::Range;

use crate::engine::Input;

/// Observations as a learner takes them, each with the actions that are legal in it.
#[derive(Default)]
pub struct Frames {
    /// A frame is made by adding to these two, and then calling [`Frames::close`].
    pub inputs: Vec<Input>,
    pub legal: Vec<u16>,
    ends: Vec<[usize; 2]>,
}

#[derive(Default)]
pub struct Rollout {
    pub frames: Frames,
    /// What the agent took each frame to be worth, in the unit of the rewards.
    pub values: Vec<f32>,
    pub steps: Vec<Step>,
    /// The number and the return of each episode that has ended.
    pub returns: Vec<(u64, f64)>,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub episode: u64,
    pub frame: usize,
    pub action: u16,
    /// The probability with which the action was taken.
    pub chance: f32,
    pub reward: f32,
    /// The frame that it led to, unless the rules ended the episode. One that was only cut off has a future to value.
    pub next: Option<usize>,
}

impl Frames {
    /// Returns the frame's number.
    pub fn close(&mut self) -> usize {
        self.ends.push([self.inputs.len(), self.legal.len()]);
        self.ends.len() - 1
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn inputs(&self, frame: usize) -> &[Input] {
        &self.inputs[self.range(frame, 0)]
    }

    pub fn legal(&self, frame: usize) -> &[u16] {
        &self.legal[self.range(frame, 1)]
    }

    fn range(&self, frame: usize, part: usize) -> Range<usize> {
        frame.checked_sub(1).map_or(0, |before| self.ends[before][part])..self.ends[frame][part]
    }
}

impl Rollout {
    pub fn clear(&mut self) {
        self.frames.inputs.clear();
        self.frames.legal.clear();
        self.frames.ends.clear();
        self.values.clear();
        self.steps.clear();
        self.returns.clear();
    }
}
