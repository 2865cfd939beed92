//! Solving and learning a world that fits in a table.

mod arena;
mod curve;
mod grpo;
mod learner;
mod model;
mod settings;
mod snapshot;
mod temporal_difference;
#[cfg(test)]
mod tests;
mod training;
mod value_iteration;

pub use arena::{Arena, arena};
pub use curve::CurvePoint;
pub use grpo::{GroupUpdate, PASSES};
pub use learner::{Halt, ILLEGAL, Knowledge, Working};
pub use settings::{Algorithm, SETTINGS, Setting, Settings};
pub use snapshot::{Memory, Snapshot};
pub use temporal_difference::StepUpdate;
pub use training::{MAX_EPISODES, Training};
pub use value_iteration::SweepUpdate;
