use crate::engine::{Chance, Ending, Error};
use crate::envs::openspiel::{Draws, Luck, Parameter, Spiel, by_reward};

const MOST_PLAYERS: usize = 10;

pub struct KuhnPoker {
    pub players: u8,
}

#[derive(Clone, Copy)]
pub struct Position {
    /// Each seat's card.
    pub cards: [u8; MOST_PLAYERS],
    pub betting: Betting,
}

#[derive(Clone, Copy, Default)]
pub struct Betting {
    pub moves: u8,
    /// One bit for each move, set if the move was a bet or a call.
    pub bets: u32,
}

#[derive(Clone, Copy)]
pub struct Seen {
    pub card: u8,
    pub betting: Betting,
}

impl Betting {
    /// What move `number` is called: a pass is a check or a fold, and a bet may be a call.
    pub fn word(self, number: u8) -> &'static str {
        let follows_bet = self.bets.trailing_zeros() < number.into();
        [["check", "bet"], ["fold", "call"]][usize::from(follows_bet)][(self.bets >> number & 1) as usize]
    }
}

impl KuhnPoker {
    /// A card's rank. The deck is the highest cards of a suit, up to the king.
    pub fn card_name(&self, card: u8) -> &'static str {
        ["K", "Q", "J", "10", "9", "8", "7", "6", "5", "4", "3"][usize::from(self.players - card)]
    }

    pub fn entry_count(&self) -> usize {
        6 * usize::from(self.players) - 1
    }

    /// The entries of `info_state` that are 1.
    pub fn set_entries(&self, Seen { card, betting }: Seen, seat: u8) -> impl Iterator<Item = usize> {
        let players = self.players;
        let moves =
            (0..betting.moves).map(move |number| 2 * players + 1 + 2 * number + (betting.bets >> number & 1) as u8);
        moves.chain([seat, players + card]).map(usize::from)
    }

    /// The seats that have bet or called, one bit each.
    pub fn paid(&self, betting: Betting) -> u32 {
        (betting.bets | betting.bets >> self.players) & ((1 << self.players) - 1)
    }

    /// The winning seat, or `None` until every seat has checked or has answered the first bet.
    pub fn winner(&self, &Position { cards, betting }: &Position) -> Option<u8> {
        let first_bet = if betting.bets == 0 { 0 } else { betting.bets.trailing_zeros() as u8 };
        if betting.moves < first_bet + self.players {
            return None;
        }
        let is_in = |&seat: &u8| betting.bets == 0 || self.paid(betting) >> seat & 1 == 1;
        (0..self.players).filter(is_in).max_by_key(|&seat| cards[usize::from(seat)])
    }
}

impl Spiel for KuhnPoker {
    const NAME: &'static str = "kuhn_poker";
    const PARAMETERS: &'static [Parameter] =
        &[Parameter { name: "players", default: 2, range: [2, MOST_PLAYERS as u32] }];
    const ACTIONS: &'static [&'static str] = &["pass", "bet"];
    const EXPERT: Option<&'static str> = Some("equilibrium");

    type Position = Position;
    type Seen = Seen;

    fn new(parameters: &[u32]) -> Result<Self, Error> {
        Ok(Self { players: parameters[0] as u8 })
    }

    fn draws(&self) -> Draws {
        Draws { ids: self.players + 1, most: self.players.into(), can_repeat: false }
    }

    #[inline]
    fn deal(&self, luck: &mut Luck<impl Chance>) -> Result<Position, Error> {
        let (mut cards, mut dealt) = ([0; MOST_PLAYERS], 0);
        cards[..self.players.into()].fill_with(|| luck.deal(self.players + 1, &mut dealt));
        Ok(Position { cards, betting: Betting::default() })
    }

    fn play(
        &self,
        Position { betting, .. }: &mut Position,
        action: u8,
        _luck: &mut Luck<impl Chance>,
    ) -> Result<(), Error> {
        *betting = Betting { bets: betting.bets | u32::from(action) << betting.moves, moves: betting.moves + 1 };
        Ok(())
    }

    #[inline]
    fn outcome(&self, position: &Position, seat: u8) -> (f64, Option<Ending>) {
        by_reward(self.winner(position).map(|winner| {
            let paid = self.paid(position.betting);
            let pot = if winner == seat { u32::from(self.players) + paid.count_ones() } else { 0 };
            pot as i32 - 1 - (paid >> seat & 1) as i32
        }))
    }

    fn seen(position: &Position, seat: u8) -> Seen {
        Seen { card: position.cards[usize::from(seat)], betting: position.betting }
    }

    fn info_state(&self, position: &Position, seat: u8) -> Vec<f64> {
        let mut entries = vec![0.0; self.entry_count()];
        self.set_entries(Self::seen(position, seat), seat).for_each(|entry| entries[entry] = 1.0);
        entries
    }

    fn narrate(&self, position: &Position, seat: u8) -> String {
        let card = self.card_name(position.cards[usize::from(seat)]);
        match self.winner(position) {
            None if position.betting.bets == 0 => format!("You hold the {card}. Pass or bet."),
            None => format!("You hold the {card}, and face a bet. Pass to fold, or bet to call."),
            Some(winner) if winner == seat => "You take the pot.".into(),
            Some(winner) => format!("Seat {winner} takes the pot."),
        }
    }

    fn players(&self) -> u8 {
        self.players
    }

    fn opponent_moves(&self) -> Draws {
        Draws { ids: 2, most: 2 * usize::from(self.players - 1), can_repeat: true }
    }

    fn has_expert(&self) -> bool {
        self.players == 2
    }

    fn expert_move(&self, position: &Position, chance: &mut impl Chance) -> u8 {
        equilibrium_move(self, Self::seen(position, position.betting.moves % self.players), chance)
    }
}

pub fn equilibrium_move(game: &KuhnPoker, seen: Seen, chance: &mut impl Chance) -> u8 {
    let bet = f64::from(bets_in_six(game, seen)) / 6.0;
    chance.weighted(&[1.0 - bet, bet]) as u8
}

/// How many times in six to bet, by Kuhn's solution with the first seat bluffing one jack in six. Each array is for a
/// jack, a queen and a king.
pub fn bets_in_six(game: &KuhnPoker, Seen { card, betting }: Seen) -> u32 {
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
