//! Move a paddle under a falling ball.

mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use super::Entry;
use super::openspiel::OpenSpiel;

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::Catch>>(None).with_sheet(table::sheet);
