//! A state for each card and each betting history that the agent can face: first those of its first turn, then those of
//! its second, each in the order of their bits.

use super::rules::{Betting, KuhnPoker, Seen};
use crate::engine::json::AnyEpisode;
use crate::engine::{Table, Tabular};
use crate::envs::openspiel::OpenSpiel;
use crate::envs::registry::table_picture::{Panel, Square, TablePicture};

const MOST_ROWS: usize = 16;

type Rules = OpenSpiel<KuhnPoker>;

impl Tabular for Rules {
    const TABLE: Table<Self> = Table {
        has_hidden_state: true,
        ..OpenSpiel::table(
            |sight| usize::from(sight.rules.spiel.players + 1) * betting_count(sight.rules),
            |sight| state(sight.rules, sight.seen()),
            |sight, state| {
                let (card, number) = (state / betting_count(sight.rules), state % betting_count(sight.rules));
                format!("({}; {})", sight.rules.spiel.card_name(card as u8), betting_name(sight.rules, number))
            },
        )
    };
}

/// The number of betting histories that the agent can face. It has a second turn only if everyone up to it checked and
/// a later seat bet.
fn betting_count(rules: &Rules) -> usize {
    let (earlier, later) = (rules.seat, rules.spiel.players - 1 - rules.seat);
    (1 << earlier) + (((1 << later) - 1) << earlier)
}

fn betting(rules: &Rules, number: usize) -> Betting {
    let (seat, players) = (rules.seat, rules.spiel.players);
    match (number >> seat) as u32 {
        0 => Betting { moves: seat, bets: number as u32 },
        later => Betting {
            moves: players + seat,
            bets: later << (seat + 1) | (number as u32 & ((1 << seat) - 1)) << players,
        },
    }
}

/// The agent never acts on the betting of a finished game, so that state does not matter.
fn state(rules: &Rules, Seen { card, betting: Betting { moves, bets } }: Seen) -> usize {
    let (seat, players) = (rules.seat, rules.spiel.players);
    let number = if moves == seat {
        bets
    } else if moves == players + seat {
        (bets & ((1 << players) - 1)) >> (seat + 1) << seat | bets >> players
    } else {
        0
    };
    usize::from(card) * betting_count(rules) + number as usize
}

fn betting_name(rules: &Rules, number: usize) -> String {
    let betting = betting(rules, number);
    let words: Vec<&str> = (0..betting.moves).map(|number| betting.word(number)).collect();
    if words.is_empty() { "first to act".into() } else { words.join(", ") }
}

pub fn picture(episode: &AnyEpisode, _policy: &[u8], focus: Option<usize>) -> Option<TablePicture> {
    let rules = episode.typed::<Rules>()?.rules();
    let (cards, count) = (0..=rules.spiel.players, betting_count(rules));
    let first = focus.map_or(0, |state| state % count / MOST_ROWS * MOST_ROWS);
    let row = |number| {
        (
            betting_name(rules, number),
            cards.clone().map(|card| Square::State(usize::from(card) * count + number)).collect(),
        )
    };
    let panel = Panel {
        title: format!("Seat {}", rules.seat),
        column_names: cards.clone().map(|card| rules.spiel.card_name(card).into()).collect(),
        rows: (first..count.min(first + MOST_ROWS)).map(row).collect(),
    };
    Some(TablePicture {
        caption: "Down: the betting so far. Across: your card.",
        signs: &["pass", "bet"],
        panels: vec![panel],
    })
}
