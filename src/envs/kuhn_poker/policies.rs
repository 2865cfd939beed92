use super::rules::{KuhnPoker, bets_in_six, equilibrium_move};
use crate::engine::{BuiltInPolicy, Explanation, HasPolicies};
use crate::envs::openspiel::OpenSpiel;

impl HasPolicies for OpenSpiel<KuhnPoker> {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        OpenSpiel::RANDOM,
        BuiltInPolicy {
            name: "equilibrium",
            summary: "bluffs just often enough that nothing exploits it",
            choose: |sight, stream| equilibrium_move(&sight.rules.spiel, sight.seen(), stream).into(),
            explain: |sight| {
                let percent = (100 * bets_in_six(&sight.rules.spiel, sight.seen()) + 3) / 6;
                let reason = match (sight.rules.spiel.players, percent) {
                    (3.., _) => "It knows the equilibrium only for two. Here it stays in with the highest card alone.",
                    (_, 0 | 100) => "With this card, here, it always does that.",
                    _ => "It mixes its actions, so that they do not give its card away.",
                };
                Explanation::with_plan(reason, vec![(0u8, format!("{}%", 100 - percent)), (1, format!("{percent}%"))])
            },
        },
    ];
}
