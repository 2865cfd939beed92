use yew::prelude::*;

use super::rules::KuhnPoker;
use crate::engine::view::{Scene, shapes};
use crate::envs::openspiel::cards::{caption, card};
use crate::envs::openspiel::view::{Section, SpielView};
use crate::envs::openspiel::{OpenSpiel, Spiel};

const SEAT_WIDTH: i32 = 170;

/// What an entry of `info_state` is about.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Seat(u8),
    Card(u8),
    /// A move's number and its action.
    Move(u8, u8),
}

impl KuhnPoker {
    fn entry(&self, entry: usize) -> Entry {
        match (entry as u8).checked_sub(self.players) {
            None => Entry::Seat(entry as u8),
            Some(card) if card <= self.players => Entry::Card(card),
            Some(beyond) => Entry::Move((beyond - self.players - 1) / 2, (beyond - self.players - 1) % 2),
        }
    }
}

impl SpielView for KuhnPoker {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "P passes, and B bets.";
    const CONTROLS: &'static [(&'static str, Option<i32>)] = &[("p", None), ("b", None)];

    fn picture(scene: &Scene<OpenSpiel<Self>>, lit: Option<usize>) -> Html {
        let (rules, position) = (scene.episode.rules(), &scene.episode.game().position);
        let (game, betting, lit) = (&rules.spiel, position.betting, lit.map(|entry| rules.spiel.entry(entry)));
        let (paid, is_over) = (game.paid(betting), game.winner(position).is_some());
        let in_a_row = i32::from(game.players.div_ceil(game.players.div_ceil(5)));
        let seat = |seat: u8| {
            let (x, y) = (SEAT_WIDTH * (i32::from(seat) % in_a_row), 340 * (i32::from(seat) / in_a_row));
            let (is_agent, has_paid) = (seat == rules.seat, paid >> seat & 1 == 1);
            // As at a table, only those who are still in at a showdown turn their cards over.
            let is_up = is_agent || (is_over && (paid == 0 || (has_paid && paid.count_ones() > 1)));
            let face = is_up.then(|| (game.card_name(position.cards[usize::from(seat)]).into(), "♠"));
            let moves = [seat, seat + game.players].into_iter().zip([100, 136]).map(|(number, below)| {
                let is_lit = matches!(lit, Some(Entry::Move(pointed, _)) if pointed == number);
                let word = if number < betting.moves { betting.word(number) } else { ["", "?"][usize::from(is_lit)] };
                caption((x, y + below), word.into(), is_lit)
            });
            let chips = [(x - 22 * i32::from(has_paid), y + 185), (x + 22, y + 185)];
            html! {
                <g>
                    {caption((x, y - 96), if is_agent { "You".into() } else { format!("Seat {seat}") }, lit == Some(Entry::Seat(seat)))}
                    {card((x, y), face, is_agent && matches!(lit, Some(Entry::Card(_))))}
                    {for moves}
                    {shapes::repeated("chip", "m-17 0a17 17 0 1 0 34 0a17 17 0 1 0-34 0", &chips[..1 + usize::from(has_paid)])}
                </g>
            }
        };
        let rows = i32::from(game.players.div_ceil(5));
        shapes::canvas(
            (-SEAT_WIDTH / 2, -120),
            (SEAT_WIDTH * in_a_row, 340 * rows - 10),
            (0..game.players).map(seat).collect(),
        )
    }

    fn sections(&self) -> Vec<Section> {
        let players = usize::from(self.players);
        let parts = [("your seat", players), ("your card", players + 1), ("moves: pass, bet", 4 * players - 2)];
        parts.map(|(title, entries)| Section { title, entries, columns: (players + 2).max(6) / 2 * 2 }).into()
    }

    fn meaning(&self, entry: usize) -> String {
        match self.entry(entry) {
            Entry::Seat(seat) => format!("you are seat {seat}"),
            Entry::Card(card) => format!("you hold card {card}, the {}", self.card_name(card)),
            Entry::Move(number, action) => {
                format!("move {number}, by seat {}, is a {}", number % self.players, Self::ACTIONS[usize::from(action)])
            }
        }
    }
}
