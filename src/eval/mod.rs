//! Plays several players on the same episodes, and says how they differ.
//! The commands and the page's workers run this same code, and get the same numbers.

mod evaluation;
mod exact_sum;
mod examples;
mod histogram;
mod on_server;
mod report;
mod runner;
mod scoreboard;
mod statistics;
mod table;
mod tally;
#[cfg(test)]
mod tests;

pub use evaluation::Evaluation;
pub use examples::{Example, Examples, PairedGap};
pub use on_server::{SUCCESS_ON_A_SERVER, ServerRun, USUAL_SESSIONS, play_on_server};
pub use report::{Difference, Estimate, PolicyReport, Report};
pub use runner::{Runner, check_finite};
pub use scoreboard::{Challenger, Scoreboard};
pub use table::{Cell, as_text, csv_of_rows, pass_rates};
pub use tally::{BATCH, Tally};
