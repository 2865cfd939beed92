//! Solving and learning a world that fits in a table.

mod curve;
mod grpo;
mod learner;
mod mdp;
mod route;
mod settings;
mod snapshot;
mod tabular_env;
mod tactics;
mod temporal_difference;
#[cfg(test)]
mod tests;
mod training;
mod value_iteration;

pub use curve::CurvePoint;
pub use grpo::{GroupUpdate, PASSES, RolloutSummary};
pub use learner::{Halt, ILLEGAL, Knowledge, Working};
pub use settings::{Algorithm, SETTINGS, Setting, Settings};
pub use snapshot::{Memory, Snapshot};
pub use tabular_env::{TabularEnv, tabular_env};
pub use tactics::{Signal, Tactic, TacticTraining, Tactics};
pub use temporal_difference::StepUpdate;
pub use training::{MAX_EPISODES, Training};
pub use value_iteration::SweepUpdate;
