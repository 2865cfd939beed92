//! Slide tiles together until one is 2048.

mod board;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use super::Entry;
use super::openspiel::OpenSpiel;

pub static ENTRY: Entry = Entry::of::<OpenSpiel<rules::TwentyFortyEight>>(None);
