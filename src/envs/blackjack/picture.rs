//! What Gymnasium's `rgb_array` shows.

use super::rules::{Blackjack, Hand, Position, face};
use crate::engine::batch::{Colour, Picture, Point};
use crate::envs::openspiel::PicturedSpiel;

const CARD_SPACING: f32 = 1.1;

fn draw_hand(picture: &mut Picture, hand: &Hand, [x, y]: Point, hides_first: bool) {
    let left = x - CARD_SPACING * (hand.cards().len() - 1) as f32 / 2.0;
    for (place, &card) in hand.cards().iter().enumerate() {
        let rank = (place > 0 || !hides_first).then_some(face(card).0);
        picture.card([left + CARD_SPACING * place as f32, y], rank);
    }
}

impl PicturedSpiel for Blackjack {
    fn draw(&self, Position { player, dealer, reward, .. }: &Position, _seat: u8) -> Picture {
        // The table widens for a long hand, so that no card covers another.
        let width = CARD_SPACING * player.cards().len().max(dealer.cards().len()).max(5) as f32;
        let (mut picture, middle) = (Picture::new(width, 4.6), width / 2.0);
        let dealers_name = if reward.is_some() { format!("Dealer: {}", dealer.total()) } else { "Dealer".into() };
        picture.text([middle, 0.3], 0.32, &dealers_name, Colour::INK);
        draw_hand(&mut picture, dealer, [middle, 1.4], reward.is_none());
        draw_hand(&mut picture, player, [middle, 3.2], false);
        picture.text([middle, 4.3], 0.32, &format!("You: {}", player.total()), Colour::PLAYER);
        picture
    }
}
