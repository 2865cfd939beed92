//! What has been learned, and how it picks an action. It is given the observation, and never the state.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::actions::{self, MOST_ACTIONS};
use super::features::Features;
use super::lookup::Lookup;
use super::network::Network;
use super::ppo::softmax;
use super::progress::Progress;
use super::rollout::Frames;
use crate::engine::json::{AnyEpisode, Policy, Refused, fields, misfit, shown};
use crate::engine::{Error, Stream, amount, quoted, with_commas};
use crate::envs::registry::Handle;
use crate::lab::learn::{Algorithm, Settings};
use crate::record::Record;

/// What such an agent is called among the players.
pub const NETWORK_NAME: &str = "trained";
/// It keeps an agent's file under 6 MB.
const MOST_INPUTS_OF_A_GAME: usize = 16_384;

#[derive(Clone, PartialEq, Debug)]
pub struct Agent {
    pub algorithm: Algorithm,
    pub settings: Settings,
    pub senses: Senses,
    pub actions: Vec<Value>,
    pub brain: Brain,
    /// The network gives its values in this unit, so that they are near 1 whatever the rewards are.
    pub value_unit: f32,
    pub progress: Progress,
}

#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Senses {
    /// A game's own encoding: how many values each of its numbers has.
    Encoding(Vec<usize>),
    Features(Features),
}

#[derive(Clone, PartialEq, Debug)]
pub enum Brain {
    Network(Box<Network>),
    Table(Lookup),
}

impl Agent {
    /// It plays every legal action equally often.
    pub fn blank(setup: &Record, algorithm: Algorithm, settings: Settings, seed: u64) -> Result<Self, Error> {
        let (senses, actions) = match encoding_of(setup)? {
            Some(_) if !algorithm.has_network() => {
                return Err(Error::new(format!("{} fits in no table; use PPO", setup.env.id())));
            }
            Some((sizes, actions)) => (Senses::Encoding(sizes), actions),
            None => (
                Senses::Features(Features::new(!algorithm.has_network())),
                actions::product(&setup.env.schemas().action).unwrap_or_default(),
            ),
        };
        if senses.count() > MOST_INPUTS_OF_A_GAME {
            return Err(Error::new(format!(
                "it needs {} inputs, and a network has at most {MOST_INPUTS_OF_A_GAME}",
                senses.count()
            )));
        }
        let brain = match algorithm {
            Algorithm::ValueIteration => {
                return Err(Error::new("value iteration needs a game's exact MDP; use PPO or Q-learning"));
            }
            _ if algorithm.has_network() => Brain::Network(Network::new(&mut Stream::for_policy(seed, 0)).into()),
            _ => Brain::Table(Lookup::default()),
        };
        Ok(Self { algorithm, settings, senses, actions, brain, value_unit: 0.0, progress: Progress::default() })
    }

    /// Takes in the actions that `episode` lists for the first time.
    pub(super) fn adapt_actions(&mut self, env: &Handle, episode: &AnyEpisode) -> Result<(), Error> {
        if matches!(self.senses, Senses::Encoding(_)) {
            return Ok(());
        }
        let schema = &env.schemas().action;
        for action in actions::listed(env, episode).into_iter().filter(|action| actions::is_whole(action, schema)) {
            if !self.actions.iter().any(|known| actions::is_among(known, std::slice::from_ref(&action))) {
                self.actions.push(action);
            }
        }
        let cause = match self.actions.len() {
            0 => actions::product(schema).err().unwrap_or_else(|| Error::new("its action has no field")),
            1..=MOST_ACTIONS => return Ok(()),
            _ => actions::too_many(),
        };
        Err(Error::new(format!(
            "{cause}. Learning needs a finite set of actions: give each field choices or a small range, or list the \
             legal_actions in the observation. A language model can learn to write text"
        )))
    }

    pub(super) fn adapt_senses(&mut self, episode: &AnyEpisode) -> Result<(), Error> {
        match &mut self.senses {
            Senses::Features(features) => with_observation(episode, |observation| features.adapt(observation)),
            Senses::Encoding(_) => Ok(()),
        }
    }

    /// Adds a frame for `episode`, in which the actions that were `refused` there are not legal. Returns its number.
    pub(super) fn observe(&self, env: &Handle, episode: &AnyEpisode, refused: &[u16], frames: &mut Frames) -> usize {
        let ids = (0..self.actions.len() as u16).filter(|id| !refused.contains(id));
        match (&self.senses, env.encoding) {
            (Senses::Encoding(sizes), Some(encoding)) => {
                (encoding.observe)(episode, sizes, self.actions.len(), &mut frames.inputs, &mut frames.legal);
            }
            (Senses::Features(features), _) => {
                with_observation(episode, |observation| features.observe(observation, &mut frames.inputs));
                let listed = actions::listed(env, episode);
                frames.legal.extend(
                    ids.filter(|&id| listed.is_empty() || actions::is_among(&self.actions[usize::from(id)], &listed)),
                );
            }
            (Senses::Encoding(_), None) => {}
        }
        frames.close()
    }

    /// The actions that it may take now, each with its probability.
    pub fn chances(&self, env: &Handle, episode: &AnyEpisode, refused: &[u16]) -> Vec<(&Value, f32)> {
        if let (Senses::Encoding(sizes), Some(encoding)) = (&self.senses, env.encoding)
            && (encoding.shape)(episode).is_none_or(|(own, actions)| own != *sizes || actions != self.actions.len())
        {
            return Vec::new();
        }
        let (mut frames, mut chances) = (Frames::default(), Vec::new());
        self.observe(env, episode, refused, &mut frames);
        match &self.brain {
            Brain::Network(network) if network.input.nrows() == 0 => {
                chances.resize(frames.legal.len(), 1.0 / frames.legal.len() as f32)
            }
            Brain::Network(network) => _ = softmax(&network.outputs(&frames.inputs), &frames.legal, &mut chances),
            Brain::Table(table) => {
                table.chances(frames.inputs.first().map(|(row, _)| *row as usize), &frames.legal, 0.0, &mut chances)
            }
        }
        frames.legal.iter().map(|&id| &self.actions[usize::from(id)]).zip(chances).collect()
    }

    /// It draws each action by its probability, as it did while it learned.
    pub fn policy(self: &Arc<Self>, setup: &Record) -> Policy {
        let (agent, env) = (self.clone(), setup.env.clone());
        let choose = move |episode: &AnyEpisode, refused: &[Refused], stream: &mut Stream| {
            let id_of =
                |own: &Refused| agent.actions.iter().position(|action| *action == own.action).map(|id| id as u16);
            let options = agent.chances(&env, episode, &refused.iter().filter_map(id_of).collect::<Vec<_>>());
            let chances: Vec<f32> = options.iter().map(|(_, chance)| *chance).collect();
            let known = options.get(draw(&chances, stream)).map(|(action, _)| (*action).clone());
            known.or_else(|| episode.given_result().and(actions::listed(&env, episode).into_iter().next()))
        };
        Policy::of_file(NETWORK_NAME, &self.summary(), self.to_file(setup).into(), Box::new(choose))
    }

    pub fn summary(&self) -> String {
        format!("{}, after {}", self.algorithm.title(), self.steps_in_words())
    }

    pub fn steps_in_words(&self) -> String {
        amount(&with_commas(self.progress.steps), "step")
    }

    /// Refuses an environment whose observations or actions are not those that it knows.
    pub fn check_fit(&self, home_id: &str, here: &Record) -> Result<(), Error> {
        let (env, schemas) = (&here.env, here.env.schemas());
        let other = || Error::new(format!("it was trained on {home_id}, not on {}", env.id()));
        match (&self.senses, encoding_of(here)?) {
            (Senses::Encoding(_), Some(_)) if env.id() != home_id => Err(other()),
            (Senses::Encoding(sizes), Some((own, actions))) if own == *sizes && actions == self.actions => Ok(()),
            (Senses::Encoding(_), Some(_)) => {
                Err(Error::new("it was trained under options that give other observations or actions"))
            }
            (Senses::Features(features), None) => {
                let has_field = |name: &str| fields(&schemas.observation).any(|field| field.name == name);
                let is_described =
                    fields(&schemas.observation).any(|field| !["reward", "done", "metadata"].contains(&field.name));
                let is_foreign = |action: &&Value| misfit(action, &schemas.action, "").is_some();
                match (self.actions.iter().find(is_foreign), features.fields.first()) {
                    (Some(action), _) => Err(Error::new(format!("{}, which has no action {}", other(), shown(action)))),
                    (_, Some((name, _)))
                        if is_described && !features.fields.iter().any(|(name, _)| has_field(name)) =>
                    {
                        Err(Error::new(format!("{}, which shows no {}", other(), quoted(name))))
                    }
                    _ => Ok(()),
                }
            }
            _ => Err(other()),
        }
    }

    /// The fields of the observation that it reads, each with what it is taken as. A game with an encoding has none.
    pub fn fields(&self) -> &[(String, String)] {
        if let Senses::Features(features) = &self.senses { &features.fields } else { &[] }
    }
}

impl Senses {
    pub(super) fn count(&self) -> usize {
        match self {
            Self::Encoding(sizes) => sizes.iter().fold(1, |count, size| count.saturating_add(size.saturating_sub(1))),
            Self::Features(features) => features.count(),
        }
    }
}

type Shape = (Vec<usize>, Vec<Value>);

fn encoding_of(setup: &Record) -> Result<Option<Shape>, Error> {
    let Some(encoding) = setup.env.encoding else { return Ok(None) };
    let episode = setup.env.reset(0, &setup.options)?;
    Ok((encoding.shape)(&episode)
        .map(|(sizes, count)| (sizes, (0..count).filter_map(|id| (encoding.action)(&episode, id)).collect())))
}

fn with_observation<T>(episode: &AnyEpisode, read: impl FnOnce(&Value) -> T) -> T {
    let result = episode.given_result().map_or_else(|| Cow::Owned(episode.result()), |result| result.whole());
    read(&result["observation"])
}

/// A position in `chances`, which sum to 1.
pub fn draw(chances: &[f32], stream: &mut Stream) -> usize {
    let mut point = stream.fraction() as f32;
    let is_reached = |chance: &f32| {
        point -= chance;
        point < 0.0
    };
    chances.iter().position(is_reached).or_else(|| chances.iter().rposition(|chance| *chance > 0.0)).unwrap_or(0)
}
