use super::rules::{Blackjack, LARGEST_HAND, face};
use crate::engine::{Episode, listed};
use crate::envs::openspiel::{OpenSpiel, Spiel};
use crate::envs::registry::briefing::{Briefed, Penalties};

impl Briefed for OpenSpiel<Blackjack> {
    const ACTION_WORDS: &'static [&'static str] = Blackjack::ACTIONS;

    fn rules(&self) -> String {
        "Play a hand of blackjack: end nearer to 21 than the dealer, without going over. Faces count 10. An ace counts 11 \
         where that fits, which makes the total soft, and otherwise 1. action_id 0 hits, taking a card, and 1 stands. \
         The dealer then draws to 17 or more."
            .into()
    }

    fn position(episode: &Episode<Self>) -> String {
        let position = &episode.game().position;
        let own = listed(position.player.cards().iter().map(|&card| face(card).0));
        format!("Your cards: {own}\nThe dealer's shown card: {}", face(position.dealer.cards()[1]).0)
    }

    fn penalties(&self) -> Penalties {
        Penalties::LOST_GAME
    }

    fn most_steps(&self) -> u32 {
        LARGEST_HAND as u32 - 2
    }
}
