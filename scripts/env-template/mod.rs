//! Walk along a line to a target.

mod policies;
mod rules;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use super::Entry;

pub static ENTRY: Entry = Entry::of::<rules::Rules>(None);
