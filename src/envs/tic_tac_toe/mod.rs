//! Three in a row.

mod policies;
mod rules;
mod table;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use super::Entry;
use super::openspiel::OpenSpiel;

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::TicTacToe>>(None).with_sheet(table::sheet);
