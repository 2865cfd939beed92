use super::rules::{KuhnPoker, Seen};
use crate::engine::{BuiltInPolicy, Chance, Explanation};
use crate::openspiel::OpenSpiel;

pub const POLICIES: &[BuiltInPolicy<OpenSpiel<KuhnPoker>>] = &[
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

pub fn equilibrium_move(game: &KuhnPoker, seen: Seen, chance: &mut impl Chance) -> u8 {
    let bet = f64::from(bets_in_six(game, seen)) / 6.0;
    chance.weighted(&[1.0 - bet, bet]) as u8
}

/// How many times in six to bet, by Kuhn's solution with the first seat bluffing one jack in six. Each array is for a
/// jack, a queen and a king.
fn bets_in_six(game: &KuhnPoker, Seen { card, betting }: Seen) -> u32 {
    if game.players > 2 {
        return 6 * u32::from(card == game.players);
    }
    let by_card = match (betting.moves, betting.bets) {
        (0, _) => [1, 0, 3],
        (1, 0) => [2, 0, 6],
        (1, _) => [0, 2, 6],
        _ => [0, 3, 6],
    };
    by_card[usize::from(card)]
}
