//! For Gymnasium, the observation is as in its own Blackjack: the total, the dealer's card, and whether an ace counts as 11.

use super::rules::{Blackjack, Hand, Position, Seen, face};
use crate::engine::batch::{Colour, Picture, Point, Space};
use crate::envs::openspiel::EncodedSpiel;

const CARD_SPACING: f32 = 1.1;

fn draw_hand(picture: &mut Picture, hand: &Hand, [x, y]: Point, hides_first: bool) {
    let left = x - CARD_SPACING * (hand.cards().len() - 1) as f32 / 2.0;
    for (place, &card) in hand.cards().iter().enumerate() {
        let rank = (place > 0 || !hides_first).then_some(face(card).0);
        picture.card([left + CARD_SPACING * place as f32, y], rank);
    }
}

impl EncodedSpiel for Blackjack {
    type Number = i64;

    fn space(&self) -> Space {
        Space::MultiDiscrete(vec![32, 11, 2])
    }

    #[inline]
    fn encode(&self, Seen { total, is_soft, dealer_shows }: Seen, _seat: u8, numbers: &mut [i64]) {
        numbers.copy_from_slice(&[total.into(), dealer_shows.into(), is_soft.into()]);
    }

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
