//! What the features' background work shares. Jobs for workers and their replies travel as JSON, and a link stands for
//! each set-up. The clock and the visitor's code are handed in, so the tests run the same jobs natively.

mod outside;

mod telling;

pub use outside::{Outside, PolicyFile, ReadFile};
pub use telling::Telling;

use serde::{Deserialize, Serialize};

use crate::lab::eval::Report;
use crate::lab::learn::{Memory, Settings, Snapshot, Yardsticks};
use crate::ui::learn::Trained;

/// How often a run shows its figures so far.
pub const REPORT_EVERY_MS: f64 = 100.0;

/// Returns milliseconds since any fixed moment.
pub type Clock = fn() -> f64;

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// `code` is the visitor's, which plays as the last of Compare's players.
    Evaluate {
        link: String,
        /// The list that `link` names by its key, as JSON.
        list: Option<String>,
        /// The file of an agent that no link can hold. It plays after the policies.
        agent: Option<String>,
        code: Option<String>,
        goal: Goal,
    },
    Learn(LearningJob),
    /// Train the agent that has this file.
    Train {
        agent: String,
        seed: u64,
    },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Goal {
    Compare,
    /// Find one episode of the player at this position among the entrants.
    FindEpisode {
        player: usize,
        episode: u64,
    },
    /// Write the records of this many episodes, which is fewer than the link's after Cancel.
    ExportRecords {
        episodes: u64,
    },
}

#[derive(Serialize, Deserialize)]
pub enum LearningJob {
    /// Starts a run, and takes it towards the episode `until` at once.
    Begin {
        link: String,
        memory: Memory,
        seed: u64,
        until: u64,
    },
    Advance {
        settings: Settings,
        updates: u64,
        until: u64,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    Progress {
        report: Report,
        seconds: f64,
    },
    Episode {
        link: String,
    },
    Records {
        text: String,
        /// How many records `text` has.
        count: u64,
    },
    /// The first reply of a run has the names of the states, and what the built-in policies earn.
    Learned {
        snapshot: Box<Snapshot>,
        about_world: Option<(Vec<String>, Yardsticks)>,
    },
    Trained(Trained),
    Failed(String),
}

/// Finds a chunk of work that takes a few milliseconds, so that the clock is read neither often nor late.
pub struct Pace {
    pub chunk: u64,
    clock: Clock,
    started: f64,
    elapsed: f64,
}

impl Pace {
    pub fn new(clock: Clock) -> Self {
        Self { chunk: 1, clock, started: clock(), elapsed: 0.0 }
    }

    /// Call it after each chunk. It returns the milliseconds since the start.
    pub fn lap(&mut self) -> f64 {
        let elapsed = (self.clock)() - self.started;
        if elapsed - std::mem::replace(&mut self.elapsed, elapsed) < 3.0 {
            self.chunk = (2 * self.chunk).min(1 << 20);
        }
        elapsed
    }
}
