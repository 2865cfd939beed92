use crate::engine::{Chance, Ending, Error};
use crate::envs::openspiel::{Draws, Luck, Spiel, by_reward};

pub const HIT: u8 = 0;
pub const STAND: u8 = 1;
pub const DECK: u8 = 52;
/// Where the parts of `info_state` start: the turn, the total, the shown card, the player's cards, the dealer's, the end.
pub const PARTS: [usize; 6] = [0, 3, 33, 85, 137, 189];
/// Eleven cards can make 21, so the twelfth is the last.
pub const LARGEST_HAND: usize = 12;

pub struct Blackjack;

#[derive(Clone, Copy, Default)]
pub struct Hand {
    cards: [u8; LARGEST_HAND],
    count: u8,
    /// The total with every ace counted as 1.
    hard_total: u8,
    has_ace: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    pub player: Hand,
    /// The dealer's hand, whose first card is the hidden one.
    pub dealer: Hand,
    dealt: u64,
    pub reward: Option<i8>,
}

#[derive(Clone, Copy)]
pub struct Seen {
    pub total: u8,
    pub is_soft: bool,
    /// The worth of the dealer's face-up card. An ace is 1.
    pub dealer_shows: u8,
}

pub fn worth(card: u8) -> u8 {
    (card % 13 + 1).min(10)
}

pub fn face(card: u8) -> (&'static str, &'static str) {
    let ranks = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
    (ranks[usize::from(card % 13)], ["♣", "♦", "♥", "♠"][usize::from(card / 13)])
}

impl Hand {
    pub fn cards(&self) -> &[u8] {
        &self.cards[..self.count.into()]
    }

    /// Whether an ace counts as 11.
    pub fn is_soft(&self) -> bool {
        self.has_ace && self.hard_total <= 11
    }

    pub fn total(&self) -> u8 {
        self.hard_total + 10 * u8::from(self.is_soft())
    }

    #[inline]
    fn take(&mut self, luck: &mut Luck<impl Chance>, dealt: &mut u64) {
        let card = luck.deal(DECK, dealt);
        self.cards[usize::from(self.count)] = card;
        (self.count, self.hard_total, self.has_ace) =
            (self.count + 1, self.hard_total + worth(card), self.has_ace | (worth(card) == 1));
    }
}

impl Spiel for Blackjack {
    const NAME: &'static str = "blackjack";
    const ACTIONS: &'static [&'static str] = &["hit", "stand"];

    type Position = Position;
    type Seen = Seen;

    fn new(_parameters: &[u32]) -> Result<Self, Error> {
        Ok(Self)
    }

    fn draws(&self) -> Draws {
        Draws { ids: DECK, most: DECK.into(), can_repeat: false }
    }

    #[inline]
    fn deal(&self, luck: &mut Luck<impl Chance>) -> Result<Position, Error> {
        let Position { mut player, mut dealer, mut dealt, reward } = Position::default();
        for _ in 0..2 {
            player.take(luck, &mut dealt);
        }
        for _ in 0..2 {
            dealer.take(luck, &mut dealt);
        }
        Ok(Position { player, dealer, dealt, reward })
    }

    #[inline]
    fn play(
        &self,
        Position { player, dealer, dealt, reward }: &mut Position,
        action: u8,
        luck: &mut Luck<impl Chance>,
    ) -> Result<(), Error> {
        if action == HIT {
            player.take(luck, dealt);
            *reward = (player.total() > 21).then_some(-1);
            return Ok(());
        }
        while dealer.total() < 17 {
            dealer.take(luck, dealt);
        }
        *reward = Some(if dealer.total() > 21 { 1 } else { player.total().cmp(&dealer.total()) as i8 });
        Ok(())
    }

    fn outcome(&self, position: &Position, _seat: u8) -> (f64, Option<Ending>) {
        by_reward(position.reward.map(i32::from))
    }

    fn seen(Position { player, dealer, .. }: &Position, _seat: u8) -> Seen {
        Seen { total: player.total(), is_soft: player.is_soft(), dealer_shows: worth(dealer.cards[1]) }
    }

    fn info_state(&self, Position { player, dealer, reward, .. }: &Position, _seat: u8) -> Vec<f64> {
        let [_, total, shown, own, dealers, end] = PARTS;
        let mut entries = vec![0.0; end];
        entries[if reward.is_some() { 2 } else { 1 }] = 1.0;
        entries[total..=total + usize::from(player.total().min(29))].fill(1.0);
        let face_up = &dealer.cards()[usize::from(reward.is_none())..];
        for (part, cards) in [(shown, &dealer.cards[1..2]), (own, player.cards()), (dealers, face_up)] {
            for &card in cards {
                entries[part + usize::from(card)] = 1.0;
            }
        }
        entries
    }

    fn narrate(&self, Position { player, dealer, reward, .. }: &Position, _seat: u8) -> String {
        let (own, dealers, soft) = (player.total(), dealer.total(), if player.is_soft() { "a soft " } else { "" });
        match reward {
            None => format!("You have {soft}{own}. The dealer shows {}.", face(dealer.cards[1]).0),
            Some(_) if own > 21 => format!("You went bust with {own}."),
            Some(_) if dealers > 21 => format!("The dealer went bust with {dealers}."),
            Some(_) => format!("Your {own} against the dealer's {dealers}."),
        }
    }
}
