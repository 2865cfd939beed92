//! How a game with a finite set of actions turns into numbers.

use serde_json::Value;

use super::json::{AnyEpisode, to_json};
use super::{Environment, Error};

/// A feature that is on in an observation, and its value.
pub type Input = (u32, f32);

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

pub trait Number: Copy + Default + PartialEq + Send + 'static {
    fn whole(self) -> usize;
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

    /// A test of whether an action is legal in this position.
    fn legal(&self, _game: &Self::Game) -> impl Fn(u8) -> bool {
        |_| true
    }

    /// Whether a legal action can still fail, or a reset can take long. The batch then keeps a copy to fall back on.
    fn needs_fallback(&self) -> bool {
        false
    }
}

/// An [`Encoded`] game as a network meets it, with its types erased.
#[derive(Clone, Copy)]
pub struct Encoding {
    pub shape: fn(&AnyEpisode) -> Option<Shape>,
    pub action: fn(&AnyEpisode, usize) -> Option<Value>,
    /// It is given the shape, and adds the inputs and the legal actions.
    pub observe: Observe,
    pub step: fn(&mut AnyEpisode, usize) -> Result<(), Error>,
}

/// How many values each number of an observation has, and how many actions there are.
type Shape = (Vec<usize>, usize);
type Observe = fn(&AnyEpisode, &[usize], usize, &mut Vec<Input>, &mut Vec<u16>);

impl Encoding {
    pub fn of<E: Encoded>() -> Self {
        Self {
            shape: |episode| {
                episode.typed::<E>().map(|own| (own.rules().space().sizes(), own.rules().action_names().len()))
            },
            action: |episode, id| Some(to_json(&episode.typed::<E>()?.rules().action(id as u8))),
            observe: observe::<E>,
            step: |episode, id| episode.typed_mut::<E>().map_or(Ok(()), |own| own.step(&own.rules().action(id as u8))),
        }
    }
}

/// Feature 0 is always on. Each number then has a feature for each of its values but 0.
fn observe<E: Encoded>(
    episode: &AnyEpisode,
    sizes: &[usize],
    actions: usize,
    inputs: &mut Vec<Input>,
    legal: &mut Vec<u16>,
) {
    let Some(episode) = episode.typed::<E>() else { return };
    let (mut numbers, mut before) = (vec![E::Number::default(); sizes.len()], 0);
    episode.rules().encode(episode.game(), &mut numbers);
    inputs.push((0, 1.0));
    for (number, size) in numbers.into_iter().zip(sizes) {
        if number != E::Number::default() {
            inputs.push(((before + number.whole().min(size - 1)) as u32, 1.0));
        }
        before += size - 1;
    }
    let is_legal = episode.rules().legal(episode.game());
    legal.extend((0..actions as u16).filter(|&id| E::MASKING == Masking::None || is_legal(id as u8)));
}

impl Space {
    fn sizes(self) -> Vec<usize> {
        match self {
            Self::Discrete(count) => vec![count],
            Self::MultiDiscrete(counts) => counts,
            Self::Flags(count) => vec![2; count],
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Discrete(_) => 1,
            Self::MultiDiscrete(counts) => counts.len(),
            Self::Flags(count) => *count,
        }
    }
}

impl Number for i64 {
    fn whole(self) -> usize {
        self as usize
    }

    fn among(numbers: Numbers<'_>) -> Option<&mut [Self]> {
        if let Numbers::Whole(numbers) = numbers { Some(numbers) } else { None }
    }
}

impl Number for f32 {
    fn whole(self) -> usize {
        self as usize
    }

    fn among(numbers: Numbers<'_>) -> Option<&mut [Self]> {
        if let Numbers::Real(numbers) = numbers { Some(numbers) } else { None }
    }
}
