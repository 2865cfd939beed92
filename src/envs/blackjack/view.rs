use yew::prelude::*;

use super::rules::{Blackjack, DECK, Hand, PARTS, face};
use crate::engine::view::{Scene, shapes};
use crate::envs::openspiel::OpenSpiel;
use crate::envs::openspiel::cards::{caption, card};
use crate::envs::openspiel::view::{Section, SpielView};

const TITLES: [&str; 5] = ["turn", "your total", "shown card", "your cards", "dealer's cards"];

impl SpielView for Blackjack {
    const STYLE: &'static str = "";
    const HINT: &'static str = "H hits and S stands.";
    const CONTROLS: &'static [(&'static str, Option<i32>)] = &[("h", None), ("s", None)];

    fn picture(scene: &Scene<OpenSpiel<Self>>, lit: Option<usize>) -> Html {
        let (position, lit) = (&scene.episode.game().position, lit.map(part_of));
        let is_over = position.reward.is_some();
        let fan = |hand: &Hand, y: i32, is_dealers: bool| -> Html {
            let count = hand.cards().len() as i32;
            let spacing = (330 / (count - 1)).min(110);
            let one = |(place, &id): (i32, &u8)| {
                let is_up = !is_dealers || place > 0 || is_over;
                let is_lit = is_up
                    && lit.is_some_and(|(part, within)| {
                        within == usize::from(id)
                            && if is_dealers { part == 4 || (part == 2 && place == 1) } else { part == 3 }
                    });
                card(
                    (place * spacing - (count - 1) * spacing / 2, y),
                    is_up.then(|| (face(id).0.into(), face(id).1)),
                    is_lit,
                )
            };
            (0..).zip(hand.cards()).map(one).collect()
        };
        let dealers_total = if is_over { format!("Dealer: {}", position.dealer.total()) } else { "Dealer".into() };
        let layers = vec![
            caption((0, -180), dealers_total, false),
            fan(&position.dealer, -82, true),
            fan(&position.player, 82, false),
            caption((0, 182), format!("You: {}", position.player.total()), matches!(lit, Some((0 | 1, _)))),
        ];
        shapes::canvas((-220, -205), (440, 410), layers)
    }

    fn sections(&self) -> Vec<Section> {
        TITLES
            .iter()
            .zip(PARTS.windows(2))
            .map(|(title, part)| Section { title, entries: part[1] - part[0], columns: 13 })
            .collect()
    }

    fn meaning(&self, entry: usize) -> String {
        let (part, within) = part_of(entry);
        let (rank, suit) = face(within as u8 % DECK);
        match part {
            0 => ["chance is to move", "it is your turn", "the game is over"][within].into(),
            1 => format!("your total is at least {within}"),
            _ => format!("{} {rank}{suit}", ["the dealer shows", "you hold", "the dealer is known to hold"][part - 2]),
        }
    }
}

/// The part of `info_state` that an entry is in, and its offset within that part.
fn part_of(entry: usize) -> (usize, usize) {
    let part = PARTS.partition_point(|&start| start <= entry) - 1;
    (part, entry - PARTS[part])
}
