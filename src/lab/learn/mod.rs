//! Solving and learning a world that fits in a table.

mod agent_file;
mod curve;
mod grpo;
mod learner;

mod route;
mod settings;
mod snapshot;

mod tactics;
mod temporal_difference;
#[cfg(test)]
mod tests;
mod training;
mod value_iteration;
mod yardsticks;

pub use agent_file::AgentFile;
pub use curve::CurvePoint;
pub use grpo::{GroupUpdate, PASSES, RolloutSummary};
pub use learner::{Halt, Knowledge, Working};
pub use settings::{Algorithm, SETTINGS, Setting, Settings};
pub use snapshot::{Memory, Snapshot};

pub use tactics::TacticTraining;
pub use temporal_difference::StepUpdate;
pub use training::{MAX_EPISODES, Training};
pub use value_iteration::SweepUpdate;
pub use yardsticks::{Mark, Yardsticks, gaming, gaming_in_words};
