//! Learns any environment that has a finite set of actions, with a small network. `ppo.rs` is the learner itself.

mod actions;
mod actor;
mod adam;
mod agent;
mod agent_file;
mod features;
mod lanes;
mod lookup;
mod network;
mod ppo;
mod progress;
mod rollout;
mod run;
#[cfg(test)]
mod tests;

pub use agent::{Agent, NETWORK_NAME};
pub use agent_file::Opened;
pub use lanes::Arena;
pub use ppo::standard_scores;
pub use progress::Figures;
pub use run::{Run, Stop, USUAL_SECONDS};
