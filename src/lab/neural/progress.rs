//! How far a run has come, and when it has stopped improving.

use serde::{Deserialize, Serialize};

use crate::lab::learn::{Mark, Yardsticks};

/// A point of the curve takes in at least this many episodes.
const FEWEST_EPISODES: u64 = 32;
/// It also lies this much further on than the one before, so that a long run has hardly more points than a short one.
const SPACING: f64 = 1.05;
/// Until something has been learned, a reward may be rare and yet be found.
const PATIENCE_AT_FIRST: u64 = 10;
/// The learning rate falls at each stall, and the run ends at this one.
const LAST_STALL: i32 = 3;
const FALL_AT_A_STALL: f64 = 0.4;

#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Progress {
    pub steps: u64,
    pub episodes: u64,
    /// What it earned as it learned, by the number of steps. Each episode was new to it when it played it.
    pub curve: Vec<Mark>,
    pub yardsticks: Yardsticks,
}

/// What some episodes earned.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Figures {
    pub episodes: u64,
    pub mean_return: f64,
    squares: f64,
    wins: u64,
    /// How many of them said whether they were won.
    told: u64,
}

impl Figures {
    pub fn add(&mut self, earned: f64, is_solved: Option<bool>) {
        let deviation = earned - self.mean_return;
        self.episodes += 1;
        self.mean_return += deviation / self.episodes as f64;
        self.squares += deviation * (earned - self.mean_return);
        self.wins += u64::from(is_solved == Some(true));
        self.told += u64::from(is_solved.is_some());
    }

    pub fn standard_error(&self) -> f64 {
        (self.squares / (self.episodes * self.episodes.saturating_sub(1)).max(1) as f64).sqrt()
    }

    /// `None` unless every episode said.
    pub fn success_rate(&self) -> Option<f64> {
        (self.told == self.episodes && self.told > 0).then(|| self.wins as f64 / self.told as f64)
    }
}

impl Progress {
    /// Makes `window` a point of the curve, if one is due. Returns whether it did.
    pub(super) fn mark(&mut self, window: &Figures) -> bool {
        let is_due = window.episodes >= FEWEST_EPISODES
            && self.curve.last().is_none_or(|last| self.steps as f64 >= SPACING * last.at as f64);
        self.curve.extend(is_due.then(|| Mark {
            at: self.steps,
            mean_return: window.mean_return,
            success: window.success_rate(),
        }));
        is_due
    }

    pub(super) fn is_sound(&self) -> bool {
        self.steps.max(self.episodes) < 1 << 50
    }
}

/// Watches the curve for the time at which it levels off.
pub struct Plateau {
    /// The fewest steps that it waits for an improvement.
    patience: u64,
    first: Option<Figures>,
    has_learned: bool,
    best: f64,
    /// The step of the latest improvement or stall.
    since: u64,
    stalls: i32,
}

impl Plateau {
    pub fn new(patience: u64, steps: u64) -> Self {
        Self {
            patience,
            first: None,
            has_learned: steps > PATIENCE_AT_FIRST * patience,
            best: f64::MIN,
            since: steps,
            stalls: 0,
        }
    }

    pub fn note(&mut self, steps: u64, latest: &Figures) {
        let first = *self.first.get_or_insert(*latest);
        let gain = latest.mean_return - first.mean_return;
        self.has_learned |= gain > 4.0 * latest.standard_error().hypot(first.standard_error());
        let patience = if self.has_learned { self.patience } else { PATIENCE_AT_FIRST * self.patience };
        if latest.mean_return - latest.standard_error() > self.best + gain.abs() / 100.0 {
            (self.best, self.since) = (latest.mean_return, steps);
        } else if steps - self.since > patience.max(self.since / 3) {
            (self.since, self.stalls, self.has_learned) = (steps, self.stalls + 1, true);
        }
    }

    /// The share of the learning rate that is to be used now.
    pub fn share_of_rate(&self) -> f64 {
        FALL_AT_A_STALL.powi(self.stalls)
    }

    pub fn is_reached(&self) -> bool {
        self.stalls >= LAST_STALL
    }
}
