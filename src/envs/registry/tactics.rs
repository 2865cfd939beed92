//! What Learn trains on in a game that is too large for a table: whole ways to play, and the signals that reward them.

use crate::engine::Stream;
use crate::engine::json::AnyEpisode;

pub struct Tactics {
    pub all: &'static [Tactic],
    pub signals: &'static [Signal],
    /// Plays an episode to its end by the tactic at this position.
    pub play: fn(&mut AnyEpisode, usize, &mut Stream),
    /// The signals of a finished episode, in the order of `signals`.
    pub measure: fn(&AnyEpisode) -> Vec<f64>,
    /// Says what the rollouts of a group have in common, such as their hidden word.
    pub name_start: fn(&AnyEpisode) -> String,
}

pub struct Tactic {
    /// What lessons call it.
    pub name: &'static str,
    pub title: &'static str,
}

pub struct Signal {
    pub name: &'static str,
    pub meaning: &'static str,
}
