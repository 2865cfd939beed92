use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use serde_json::Value;

use super::{AnyEpisode, Observed, Progress, Refused, fields, informed_action, to_json};
use crate::engine::{Agent, Chance, Choose, Environment, Error, Explanation, Score, Stream};

/// A policy or a learned agent, with its types erased.
#[derive(Clone)]
pub struct Policy {
    pub name: String,
    pub summary: String,
    /// What it has learned, if it is an agent.
    pub agent: Option<Agent>,
    /// The file of an agent that is too large for a link.
    pub file: Option<Arc<str>>,
    erased: Arc<dyn ErasedPolicy>,
}

trait ErasedPolicy: Send + Sync {
    fn choice(&self, episode: &AnyEpisode, heard: &[Refused], in_a_row: u32, stream: &mut Stream) -> Option<Value>;
    fn explanation(&self, episode: &AnyEpisode) -> Option<Explanation>;
    fn play_out(&self, episode: &mut AnyEpisode, seed: Option<u64>, score: &mut Score) -> Result<(), Error>;
}

struct Typed<E, C>(C, PhantomData<E>);

/// Random play in an environment that is known only by its schema and its observations.
struct FromSchema;

/// It is given the actions that were refused since the last step.
type Choice = Box<dyn Fn(&AnyEpisode, &[Refused], &mut Stream) -> Option<Value> + Send + Sync>;

impl Policy {
    pub fn of_file(name: &str, summary: &str, file: Arc<str>, choose: Choice) -> Self {
        Self { file: Some(file), ..Self::of_erased(name, summary, Arc::new(choose)) }
    }

    pub fn drawing_from_schema() -> Self {
        Self::of_erased("random", "draws a legal action, or any that fits the schema", Arc::new(FromSchema))
    }

    pub fn new<E: Environment>(name: &str, summary: &str, choose: impl Choose<E>) -> Self {
        Self::of_erased(name, summary, Arc::new(Typed(choose, PhantomData)))
    }

    fn of_erased(name: &str, summary: &str, erased: Arc<dyn ErasedPolicy>) -> Self {
        Self { name: name.into(), summary: summary.into(), agent: None, file: None, erased }
    }

    /// What it would do now, after this many of its actions were refused here. `None` once the episode is over.
    pub fn choice(&self, episode: &AnyEpisode, refusals: u32) -> Option<Value> {
        self.informed_choice(episode, refusals, &[])
    }

    /// As [`Policy::choice`], having heard why each of the episode's refused actions was refused.
    pub fn informed_choice(&self, episode: &AnyEpisode, refusals: u32, heard: &[Refused]) -> Option<Value> {
        let progress = Some(episode.progress()).filter(|progress| progress.ending.is_none())?;
        let mut stream = Stream::for_policy(progress.seed, progress.step_count);
        for _ in 0..refusals {
            self.erased.choice(episode, heard, refusals, &mut stream);
        }
        self.erased.choice(episode, heard, refusals, &mut stream)
    }

    /// Why it takes its next action, or `None` once the episode is over.
    pub fn explanation(&self, episode: &AnyEpisode) -> Option<Explanation> {
        self.erased.explanation(episode)
    }

    /// Plays to the end in the environment's own types, so that they are erased once an episode and not once a step.
    #[inline]
    ///
    /// With a `seed` it restarts the episode first. Restarting, playing and scoring are one call, and the score is
    /// written in place, since a short episode costs little more than the calls and copies would.
    pub fn play_out(&self, episode: &mut AnyEpisode, seed: Option<u64>, score: &mut Score) -> Result<(), Error> {
        self.erased.play_out(episode, seed, score)
    }
}

impl PartialEq for Policy {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.agent == other.agent && self.file == other.file
    }
}

impl<E: Environment, C: Choose<E>> ErasedPolicy for Typed<E, C> {
    fn choice(&self, episode: &AnyEpisode, _: &[Refused], _: u32, stream: &mut Stream) -> Option<Value> {
        self.0.choose(episode.typed::<E>()?, stream).as_ref().map(to_json)
    }

    fn explanation(&self, episode: &AnyEpisode) -> Option<Explanation> {
        episode.typed::<E>().filter(|episode| episode.ending().is_none()).map(|episode| self.0.explain(episode))
    }

    fn play_out(&self, episode: &mut AnyEpisode, seed: Option<u64>, score: &mut Score) -> Result<(), Error> {
        // Only evaluations call this, and the page's small build has none. The linker cannot tell.
        if !cfg!(feature = "full") {
            return Err(of_another_environment());
        }
        let episode = episode.typed_mut::<E>().ok_or_else(of_another_environment)?;
        if let Some(seed) = seed {
            episode.restart(seed, None);
        }
        self.0.play_out(episode)?;
        *score = episode.score();
        Ok(())
    }
}

impl ErasedPolicy for FromSchema {
    fn choice(&self, episode: &AnyEpisode, heard: &[Refused], in_a_row: u32, stream: &mut Stream) -> Option<Value> {
        // The page's small build plays on no server. The linker cannot tell.
        if !cfg!(feature = "full") {
            return None;
        }
        let observed: &Observed = (&**episode as &dyn Any).downcast_ref()?;
        let (schema, legal) = (observed.action_schema(), episode.legal_actions());
        // Among whole actions it draws as a game's own random policy does, so that a game plays alike wherever it runs.
        if !legal.is_empty() && legal.iter().all(|action| fields(schema).all(|field| action.get(field.name).is_some()))
        {
            return legal.get(stream.below(legal.len() as u32) as usize).cloned();
        }
        Some(informed_action(schema, &observed.clues().hearing(heard, in_a_row), stream))
    }

    fn explanation(&self, _episode: &AnyEpisode) -> Option<Explanation> {
        None
    }

    fn play_out(&self, _episode: &mut AnyEpisode, _seed: Option<u64>, _score: &mut Score) -> Result<(), Error> {
        Err(Error::new("its episodes run on a server"))
    }
}

impl ErasedPolicy for Choice {
    fn choice(&self, episode: &AnyEpisode, heard: &[Refused], in_a_row: u32, stream: &mut Stream) -> Option<Value> {
        self(episode, &heard[heard.len().saturating_sub(in_a_row as usize)..], stream)
    }

    fn explanation(&self, episode: &AnyEpisode) -> Option<Explanation> {
        (!episode.is_done()).then(|| Explanation::without_plan("It was drawn by the agent's probabilities."))
    }

    fn play_out(&self, episode: &mut AnyEpisode, seed: Option<u64>, score: &mut Score) -> Result<(), Error> {
        seed.inspect(|seed| episode.restart(*seed));
        while let Progress { seed, step_count, ending: None, .. } = episode.progress() {
            let action = self(episode, &[], &mut Stream::for_policy(seed, step_count));
            episode.step(action.ok_or_else(of_another_environment)?)?;
        }
        *score = episode.score();
        Ok(())
    }
}

fn of_another_environment() -> Error {
    Error::new("the policy is for another environment")
}
