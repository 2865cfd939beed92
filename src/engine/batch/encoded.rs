//! How a game with a finite set of actions turns into numbers, and into a picture.

use super::Picture;
use crate::engine::Environment;

/// The Gymnasium space of an observation.
pub enum Space {
    /// One whole number below this.
    Discrete(usize),
    /// A whole number below each of these.
    MultiDiscrete(Vec<usize>),
    /// This many floats, each 0 or 1.
    Flags(usize),
}

/// The observations of several episodes, one after another.
pub enum Numbers<'a> {
    Whole(&'a mut [i64]),
    Real(&'a mut [f32]),
}

pub trait Number: Copy + Send + 'static {
    /// `None` if they are of the other type.
    fn among(numbers: Numbers<'_>) -> Option<&mut [Self]>;
}

/// What a game's actions can be, beyond always legal.
#[derive(Clone, Copy, PartialEq)]
pub enum Masking {
    None,
    /// Some are pointless, but the rules take them.
    Advisory,
    /// The rules refuse those that are masked.
    Binding,
}

/// Trained networks depend on this encoding, so a change to one needs a new version of the Gymnasium id.
pub trait Encoded: Environment {
    /// `f32` for [`Space::Flags`], and otherwise `i64`.
    type Number: Number;
    const MASKING: Masking = Masking::None;

    fn space(&self) -> Space;
    /// The actions' names, by id. There are at most 256.
    fn action_names(&self) -> Vec<String>;
    fn action(&self, id: u8) -> Self::Action;
    /// Writes what the player sees. `numbers` holds zeros.
    fn encode(&self, game: &Self::Game, numbers: &mut [Self::Number]);
    /// Draws what the player sees.
    fn draw(&self, game: &Self::Game) -> Picture;

    /// A test of whether an action is legal in this position.
    fn legal(&self, _game: &Self::Game) -> impl Fn(u8) -> bool {
        |_| true
    }

    /// Whether a legal action can still fail, or a reset can take long. The batch then keeps a copy to fall back on.
    fn needs_fallback(&self) -> bool {
        false
    }
}

impl Space {
    pub fn width(&self) -> usize {
        match self {
            Self::Discrete(_) => 1,
            Self::MultiDiscrete(counts) => counts.len(),
            Self::Flags(count) => *count,
        }
    }
}

impl Number for i64 {
    fn among(numbers: Numbers<'_>) -> Option<&mut [Self]> {
        if let Numbers::Whole(numbers) = numbers { Some(numbers) } else { None }
    }
}

impl Number for f32 {
    fn among(numbers: Numbers<'_>) -> Option<&mut [Self]> {
        if let Numbers::Real(numbers) = numbers { Some(numbers) } else { None }
    }
}
