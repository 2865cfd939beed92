//! Walk a square grid to its goal.

mod grid;
mod policies;
mod rules;
#[cfg(test)]
mod tests;
mod types;
#[cfg(feature = "web")]
mod view;

use super::Entry;

pub static ENTRY: Entry = Entry::of::<rules::GridWorld>();
