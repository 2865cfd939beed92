//! Turns in which the environment took no step, and what they cost.

use crate::engine::json::Progress;
use crate::engine::rounded;
use crate::envs::registry::briefing::Terms;

/// After this many wasted turns in a row, a player gives up.
pub const MOST_WASTED_TURNS: u32 = 10;
/// The reason for which such an episode ends.
pub const GAVE_UP: &str = "no_usable_action";

#[derive(Clone, Copy, Default)]
pub struct Wasted {
    pub all: u32,
    pub in_a_row: u32,
}

impl Wasted {
    pub fn count(&mut self, was_played: bool) {
        *self = if was_played {
            Self { in_a_row: 0, ..*self }
        } else {
            Self { all: self.all + 1, in_a_row: self.in_a_row + 1 }
        };
    }

    /// Why the player's play is over, if it is. Wasted turns count towards the step limit.
    pub fn ending(self, progress: Progress, (option, limit): (&'static str, u32)) -> Option<&'static str> {
        match progress.ending {
            Some(ending) => Some(ending.reason()),
            None if progress.step_count + self.all >= limit => Some(option),
            None => (self.in_a_row >= MOST_WASTED_TURNS).then_some(GAVE_UP),
        }
    }

    /// Whether the player's play is over although the episode is not.
    pub fn has_left(self, progress: Progress, step_limit: (&'static str, u32)) -> bool {
        progress.ending.is_none() && self.ending(progress, step_limit).is_some()
    }

    /// A player that wasted most of a short episode has given up too, or a low step limit would reward silence.
    pub fn is_forfeit(self, progress: Progress, step_limit: (&'static str, u32)) -> bool {
        self.has_left(progress, step_limit) && (self.in_a_row >= MOST_WASTED_TURNS || self.all > progress.step_count)
    }

    /// What the game itself charges. Once the player has left, every turn up to the step limit counts as wasted.
    pub fn penalty(self, progress: Progress, Terms { penalties, step_limit, .. }: &Terms) -> f64 {
        if self.has_left(progress, *step_limit) {
            rounded(penalties.forfeit + penalties.wasted_turn * f64::from(step_limit.1 - progress.step_count))
        } else {
            rounded(penalties.wasted_turn * f64::from(self.all))
        }
    }
}
