//! Plays several players on the same episodes, and says how they differ. The commands and the page run this same code,
//! and get the same numbers: a [`Runner`] yields outcomes, a [`Tally`] adds them up, and a [`Report`] has the figures.

mod comparison;
mod evaluation;
mod exact_sum;
mod histogram;
mod learning;
mod learning_report;
#[cfg(test)]
mod learning_tests;
mod notes;
mod player_tally;
mod python_loop;
mod report;
mod runner;
mod sample;
mod starts;
mod statistics;
mod table;
mod tally;
#[cfg(test)]
mod tally_tests;
#[cfg(test)]
mod tests;

pub use comparison::{Comparison, Contrast, SavedRun};
pub use evaluation::{Evaluation, conditions};
pub use learning::{Advantages, Group, GroupSummary};
pub use learning_report::Finding;
pub use notes::{EXCEPTIONS_WASTED, Hints};
pub use player_tally::BATCH;
pub use python_loop::Batches;
pub use report::{Counts, Difference, Gap, PolicyReport, Report, TaskReport};
pub use runner::{Entrant, Model, Rollout, Runner, name_of_model};
pub use starts::Starts;
pub use statistics::{Estimate, mean_interval};
pub use table::{Cell, as_text, csv_of_rows, number};
pub use tally::{Seat, Tally};
