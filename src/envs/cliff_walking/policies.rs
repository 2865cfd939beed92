use super::rules::CliffWalking;
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies};
use crate::envs::openspiel::{OpenSpiel, Sight};

const RIGHT: u8 = 0;
const UP: u8 = 1;
const DOWN: u8 = 3;

impl HasPolicies for OpenSpiel<CliffWalking> {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        OpenSpiel::RANDOM,
        BuiltInPolicy {
            name: "safe",
            summary: "goes round by the top row",
            choose: |sight, _| along_row(sight, 0).into(),
            explain: |_| Explanation::without_plan("It keeps as far from the cliff as it can."),
        },
        BuiltInPolicy {
            name: "shortest",
            summary: "walks along the edge",
            choose: |sight, _| along_row(sight, sight.rules.spiel.height - 2).into(),
            explain: |_| Explanation::without_plan("It never slips, so the edge costs it nothing."),
        },
    ];
}

/// The next move of a walk up to `lowest_row`, along it, and down the last column.
fn along_row(sight: &Sight<CliffWalking>, lowest_row: u8) -> u8 {
    match sight.seen() {
        [_, column] if column == sight.rules.spiel.width - 1 => DOWN,
        [row, _] if row > lowest_row => UP,
        _ => RIGHT,
    }
}
