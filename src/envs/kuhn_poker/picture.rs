//! What Gymnasium's `rgb_array` shows.

use super::rules::{KuhnPoker, Position};
use crate::engine::batch::{Colour, Picture};
use crate::envs::openspiel::PicturedSpiel;

/// The width and the height of a seat in the picture.
const SEAT: [f32; 2] = [1.7, 3.1];

impl PicturedSpiel for KuhnPoker {
    fn draw(&self, position: &Position, own_seat: u8) -> Picture {
        let (betting, rows) = (position.betting, self.players.div_ceil(5));
        let (paid, in_a_row) = (self.paid(betting), self.players.div_ceil(rows));
        let mut picture = Picture::new(SEAT[0] * f32::from(in_a_row), SEAT[1] * f32::from(rows));
        for seat in 0..self.players {
            let (x, top) = (SEAT[0] * (f32::from(seat % in_a_row) + 0.5), SEAT[1] * f32::from(seat / in_a_row));
            if seat == own_seat {
                picture.text([x, top + 0.25], 0.28, "You", Colour::PLAYER);
            } else {
                picture.text([x, top + 0.25], 0.28, &format!("Seat {seat}"), Colour::INK);
            }
            // As at a table, only those who are still in at a showdown turn their cards over.
            let has_paid = paid >> seat & 1 == 1;
            let is_shown = self.winner(position).is_some() && (paid == 0 || (has_paid && paid.count_ones() > 1));
            let rank = (seat == own_seat || is_shown).then(|| self.card_name(position.cards[usize::from(seat)]));
            picture.card([x, top + 1.25], rank);
            for offset in if has_paid { &[-0.2, 0.2][..] } else { &[0.0] } {
                picture.disc([x + offset, top + 2.27], 0.16, Colour::GOLD);
            }
            let moves = [seat, seat + self.players].into_iter().filter(|number| *number < betting.moves);
            let words: Vec<&str> = moves.map(|number| betting.word(number)).collect();
            picture.text([x, top + 2.7], 0.22, &words.join(", "), Colour::INK);
        }
        picture
    }
}
