use super::rules::KuhnPoker;
use crate::engine::{Episode, listed};
use crate::envs::openspiel::{OpenSpiel, Spiel};
use crate::envs::registry::briefing::{Briefed, Penalties};

impl Briefed for OpenSpiel<KuhnPoker> {
    const ACTION_WORDS: &'static [&'static str] = KuhnPoker::ACTIONS;

    fn rules(&self) -> String {
        let players = self.spiel.players;
        format!(
            "Play Kuhn poker in seat {} of {players}, counted from 0. Each seat antes 1 and gets one card. From low to \
             high, the deck is: {}. action_id 0 passes, which checks, or folds after a bet. action_id 1 bets 1, or calls. \
             After the first bet, every other seat answers once. The highest card still in takes the pot.",
            self.seat,
            listed((0..=players).map(|card| self.spiel.card_name(card)))
        )
    }

    fn position(episode: &Episode<Self>) -> String {
        let (rules, position) = (episode.rules(), &episode.game().position);
        let card = rules.spiel.card_name(position.cards[usize::from(rules.seat)]);
        let moves = (0..position.betting.moves)
            .map(|number| format!("\nSeat {}: {}", number % rules.spiel.players, position.betting.word(number)));
        format!("Your card: {card}{}", moves.collect::<String>())
    }

    /// Giving up loses the game, as folding does.
    fn penalties(&self) -> Penalties {
        Penalties::LOST_GAME
    }

    fn most_steps(&self) -> u32 {
        2
    }
}
