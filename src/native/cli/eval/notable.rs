//! The records of the episodes that a table points to.

use std::collections::BTreeMap;

use crate::lab::eval::Tally;
use crate::record::Record;

/// In the order of [`Tally::notable`].
const KINDS: [&str; 3] = ["best", "worst", "failed"];

/// They are kept by their player and their number.
#[derive(Default)]
pub struct Notable(BTreeMap<(usize, u64), Record>);

impl Notable {
    /// `tally` has the episode already.
    pub fn offer(&mut self, player: usize, number: u64, record: Record, tally: &Tally) {
        self.0.insert((player, number), record);
        self.0.retain(|&(player, number), _| tally.notable(player).contains(&Some(number)));
    }

    /// Each with its player's name and its kind.
    pub fn named(&self, tally: &Tally) -> Vec<([String; 2], Record)> {
        let of_player = |player: usize| {
            let named = move |(kind, number): (&str, Option<u64>)| {
                Some(([tally.seats[player].name.clone(), kind.into()], self.0.get(&(player, number?))?.clone()))
            };
            KINDS.into_iter().zip(tally.notable(player)).filter_map(named)
        };
        (0..tally.seats.len()).flat_map(of_player).collect()
    }
}
