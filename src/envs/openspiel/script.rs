//! Draws and opponents' moves that are set beforehand, and used up before the seed takes over.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::engine::{Chance, Error, MAX_STEPS, counted};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct Script {
    #[schemars(length(max = MAX_STEPS + 2))]
    pub chance: Vec<u8>,
    #[schemars(length(max = 100))]
    pub opponent: Vec<u8>,
}

/// Limits on the ids of a game's chance draws, or of its opponents' moves.
#[derive(Clone, Copy, Default)]
pub struct Draws {
    /// Every id is below this number.
    pub ids: u8,
    /// The most ids that one game can use.
    pub most: usize,
    pub can_repeat: bool,
}

impl Draws {
    /// Refuses a script that no game could follow. Faults that depend on the agent's moves show only during play.
    pub fn check(self, name: &str, script: &[u8]) -> Result<(), Error> {
        let refuse = |fault: String| Err(Error::new(format!("script.{name} {fault}")));
        if script.len() > self.most {
            return refuse(format!("has {}, but this game uses at most {}", counted(script.len(), "id"), self.most));
        }
        if let Some(id) = script.iter().find(|&&id| id >= self.ids) {
            return refuse(format!("has {id}, but the ids go from 0 to {}", self.ids - 1));
        }
        match (0..script.len()).find(|&position| !self.can_repeat && script[..position].contains(&script[position])) {
            Some(position) => refuse(format!("has {} twice, which cannot happen", script[position])),
            None => Ok(()),
        }
    }
}

/// A game's source of chance outcomes, by OpenSpiel's ids.
pub struct Luck<'a, C> {
    /// The scripted ids that have not been used yet.
    pub(super) script: &'a [u8],
    pub(super) chance: &'a mut C,
}

impl<C: Chance> Luck<'_, C> {
    /// The script's next id, or else a sampled one. The game must check what [`Draws::check`] cannot.
    #[inline]
    pub fn draw(&mut self, sample: impl FnOnce(&mut C) -> u8) -> u8 {
        self.script.split_off_first().copied().unwrap_or_else(|| sample(self.chance))
    }

    /// Draws one of the first `count` cards that is not in `dealt`, and adds it to `dealt`.
    #[inline]
    pub fn deal(&mut self, count: u8, dealt: &mut u64) -> u8 {
        let card = self.draw(|chance| {
            let mut card = chance.below(u32::from(count) - dealt.count_ones());
            // Steps over the dealt cards, which are few.
            let mut passed = *dealt;
            while passed != 0 && passed.trailing_zeros() <= card {
                (card, passed) = (card + 1, passed & (passed - 1));
            }
            card as u8
        });
        *dealt |= 1 << card;
        card
    }
}
