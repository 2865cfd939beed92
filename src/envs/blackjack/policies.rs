use super::rules::{Blackjack, HIT, STAND, Seen};
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies};
use crate::envs::openspiel::OpenSpiel;

impl HasPolicies for OpenSpiel<Blackjack> {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        OpenSpiel::RANDOM,
        BuiltInPolicy {
            name: "hit_below_17",
            summary: "plays as the dealer must",
            choose: |sight, _| if sight.seen().total < 17 { HIT } else { STAND }.into(),
            explain: |_| Explanation::without_plan("It stands from 17, whatever the dealer shows."),
        },
        BuiltInPolicy {
            name: "basic",
            summary: "basic strategy for one deck",
            choose: |sight, _| if sight.seen().total < stands_from(sight.seen()) { HIT } else { STAND }.into(),
            explain: |sight| {
                let kind = if sight.seen().is_soft { "soft" } else { "hard" };
                Explanation::without_plan(format!(
                    "Against this card, a {kind} hand stands from {}.",
                    stands_from(sight.seen())
                ))
            },
        },
    ];
}

/// The lowest total to stand on. A dealer who shows a low card often goes bust, so the player can stand sooner.
fn stands_from(seen: Seen) -> u8 {
    match (seen.is_soft, seen.dealer_shows) {
        (true, 9 | 10) => 19,
        (true, _) => 18,
        (false, 4..=6) => 12,
        (false, 2 | 3) => 13,
        (false, _) => 17,
    }
}
