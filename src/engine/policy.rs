//! Policies that are written in Rust. None keeps a memory, so each can take over any episode at any step.

use std::any::Any;

use super::{Chance, Environment, Episode, Error, Stream};

/// A policy for one environment, with its types.
pub trait Choose<E: Environment>: Send + Sync + 'static {
    /// The action to take in an episode that is not over. `None` if the policy has none to offer.
    fn choose(&self, episode: &Episode<E>, stream: &mut Stream) -> Option<E::Action>;

    /// This is apart from `choose`, so that a run that nobody watches pays for no prose.
    fn explain(&self, _episode: &Episode<E>) -> Explanation {
        Explanation::without_plan("")
    }

    /// Plays to the end. This is the fast path of evaluations: a step makes no JSON and allocates nothing.
    fn play_out(&self, episode: &mut Episode<E>) -> Result<(), Error> {
        play_out(episode, |episode, stream| self.choose(episode, stream))
    }
}

#[inline(always)]
fn play_out<E: Environment>(
    episode: &mut Episode<E>,
    choose: impl Fn(&Episode<E>, &mut Stream) -> Option<E::Action>,
) -> Result<(), Error> {
    while episode.ending().is_none() {
        let action = choose(episode, &mut Stream::for_policy(episode.seed(), episode.step_count()));
        episode.step(&action.ok_or_else(|| Error::new("the environment lists no legal action to choose from"))?)?;
    }
    Ok(())
}

/// Why a policy takes its next action.
pub struct Explanation {
    pub reason: String,
    /// What the policy has in mind, for the game's view to draw.
    pub plan: Box<dyn Any>,
}

impl Explanation {
    pub fn with_plan(reason: impl Into<String>, plan: impl Any) -> Self {
        Self { reason: reason.into(), plan: Box::new(plan) }
    }

    pub fn without_plan(reason: impl Into<String>) -> Self {
        Self::with_plan(reason, ())
    }
}

/// A function of the observation.
pub struct Observing<F>(pub F);

impl<E: Environment, F> Choose<E> for Observing<F>
where
    F: Fn(&E::Observation, &mut Stream) -> E::Action + Send + Sync + 'static,
{
    fn choose(&self, episode: &Episode<E>, stream: &mut Stream) -> Option<E::Action> {
        Some(self.0(&E::observation(episode), stream))
    }
}

/// Any of the legal actions.
pub struct Random;

impl<E: Environment> Choose<E> for Random {
    fn choose(&self, episode: &Episode<E>, stream: &mut Stream) -> Option<E::Action> {
        let legal = episode.legal_actions();
        let position = stream.below(legal.len() as u32);
        legal.into_iter().nth(position as usize)
    }

    fn explain(&self, _episode: &Episode<E>) -> Explanation {
        Explanation::without_plan("One of the legal actions, at random.")
    }
}

/// A game whose policies read a borrowed view of the position, which costs far less than an observation.
pub trait HasSight: Environment {
    /// All that a policy may know: what the observation says, and the public options.
    type Sight<'a>;

    fn sight<'a>(&'a self, game: &'a Self::Game) -> Self::Sight<'a>;
}

pub struct BuiltInPolicy<E: HasSight> {
    pub name: &'static str,
    pub summary: &'static str,
    pub choose: fn(&E::Sight<'_>, &mut Stream) -> E::Action,
    pub explain: fn(&E::Sight<'_>) -> Explanation,
}

/// A game implements this beside its policies, so that its rules need not know them.
pub trait HasPolicies: HasSight {
    /// From the most naive to the best.
    const POLICIES: &'static [BuiltInPolicy<Self>];
}

/// The policy at this position in [`HasPolicies::POLICIES`].
pub struct BuiltIn(pub usize);

impl<E: HasPolicies> Choose<E> for BuiltIn {
    #[inline(always)]
    fn choose(&self, episode: &Episode<E>, stream: &mut Stream) -> Option<E::Action> {
        Some((E::POLICIES[self.0].choose)(&episode.rules().sight(episode.game()), stream))
    }

    fn explain(&self, episode: &Episode<E>) -> Explanation {
        (E::POLICIES[self.0].explain)(&episode.rules().sight(episode.game()))
    }

    fn play_out(&self, episode: &mut Episode<E>) -> Result<(), Error> {
        match self.0 {
            // The first policy is the naive one, which costs less than a call. As a constant it is inlined.
            0 => play_out(
                episode,
                #[inline(always)]
                |episode, stream| Self(0).choose(episode, stream),
            ),
            _ => play_out(episode, |episode, stream| self.choose(episode, stream)),
        }
    }
}
