//! A state for each total from 4 to 21, then each soft total from 12 to 21, against each card from ace to 10.

use super::rules::{Blackjack, Seen};
use crate::engine::json::AnyEpisode;
use crate::engine::{Table, Tabular};
use crate::envs::openspiel::OpenSpiel;
use crate::envs::registry::table_picture::{Panel, Square, TablePicture};

const HARD_HANDS: usize = 18;
const SOFT_HANDS: usize = 10;

impl Tabular for OpenSpiel<Blackjack> {
    const TABLE: Table<Self> = Table {
        has_hidden_state: true,
        ..OpenSpiel::table(
            |_| 10 * (HARD_HANDS + SOFT_HANDS),
            |sight| state(sight.seen()),
            |_, state| {
                let (kind, total) = if state / 10 < HARD_HANDS {
                    ("hard", state / 10 + 4)
                } else {
                    ("soft", state / 10 - HARD_HANDS + 12)
                };
                format!("({kind} {total} v {})", card_name(state as u32 % 10 + 1))
            },
        )
    };
}

/// A bust hand ends the episode, so its state does not matter.
fn state(Seen { total, is_soft, dealer_shows }: Seen) -> usize {
    let hand = if is_soft { HARD_HANDS + usize::from(total - 12) } else { usize::from(total.min(21) - 4) };
    10 * hand + usize::from(dealer_shows - 1)
}

fn card_name(worth: u32) -> String {
    if worth == 1 { "A".into() } else { worth.to_string() }
}

pub fn picture(_session: &AnyEpisode, _policy: &[u8], _focus: Option<usize>) -> Option<TablePicture> {
    let cards = || (2..=10).chain([1]);
    let panel = |title: &str, is_soft, least: u8| {
        let row = |total| cards().map(move |dealer_shows| Square::State(state(Seen { total, is_soft, dealer_shows })));
        Panel {
            title: title.into(),
            column_names: cards().map(|worth| card_name(worth.into())).collect(),
            rows: (least..=21).rev().map(|total| (total.to_string(), row(total).collect())).collect(),
        }
    };
    Some(TablePicture {
        caption: "Down: your total. Across: the dealer's card. H hits and S stands.",
        signs: &["H", "S"],
        panels: vec![panel("Hard hands", false, 4), panel("Soft hands", true, 12)],
    })
}
