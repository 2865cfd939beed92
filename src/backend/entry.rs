use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::briefing::Briefing;
use super::data::DataFile;
use super::layout::Mapping;
use super::list::ListOption;
use super::table_picture::DrawTable;
use super::{AnyEpisodeSet, EntryBuilder};
use crate::engine::{Agent, Environment, Episode, Error, ErrorKind, listed, quoted};
use crate::json::{AnyEpisode, Description, ErasedEpisode, Object, Policy, Schemas, World};
use crate::learn::TabularEnv;
use crate::view::AnyView;

/// What a learned agent is called among the policies.
pub(super) const AGENT_NAME: &str = "learned";
const USUAL_EPISODES: u64 = 10_000;

type NewEpisode = fn(Value, u64) -> Result<Box<dyn ErasedEpisode>, Error>;
type NewEpisodeSet = fn(&AnyEpisode, u64) -> Option<Box<dyn AnyEpisodeSet>>;
type NewTabularEnv = fn(&AnyEpisode) -> Option<Box<dyn TabularEnv>>;

/// An environment as a [`Registry`](crate::Registry) holds it: its rules under an id, with optional parts such as a
/// title, presets and policies. Start one with [`Entry::new`].
pub struct Entry {
    pub(super) description: Description,
    new_episode: NewEpisode,
    pub(super) read_action: Option<fn(Value) -> serde_json::Result<()>>,
    /// From the most naive to the best.
    pub(crate) policies: Vec<Policy>,
    pub(crate) presets: Vec<Preset>,
    /// The options that the gallery plays, as JSON.
    pub(crate) card_options: &'static str,
    /// The number of episodes that Compare starts with, which is lower where episodes are long.
    pub(crate) usual_episodes: u64,
    /// Metrics that mean nothing unless the episode was solved.
    pub(crate) solved_only_metrics: &'static [&'static str],
    pub(crate) episode_set: Option<NewEpisodeSet>,
    pub(super) table: Option<TableParts>,
    pub(crate) tabular_env: Option<NewTabularEnv>,
    pub(crate) table_picture: Option<DrawTable>,
    pub(crate) briefing: Option<Briefing>,
    /// JavaScript that a student starts from.
    pub(crate) example_code: Option<&'static str>,
    /// Whether the page has an Edit view for it. The view uses `mapping` or `list_option`.
    pub(crate) editor: Option<Editor>,
    pub(crate) mapping: Option<Mapping>,
    pub(crate) list_option: Option<ListOption>,
    pub(crate) data: Option<&'static DataFile>,
    pub(crate) view: AnyView,
    /// Changes the action of a button or key while the view's dial is set.
    pub(crate) with_dial: Option<fn(&Value, usize) -> Option<Value>>,
}

/// Options worth trying. The page offers them and the contract tests play them.
pub struct Preset {
    pub title: String,
    /// A JSON object.
    pub options: String,
}

/// How people make a world of their own, beyond typing its options.
#[derive(Clone, Copy, PartialEq)]
pub enum Editor {
    Map,
    List,
}

#[derive(Clone, Copy)]
pub(super) struct TableParts {
    pub world: fn(&AnyEpisode) -> Option<World>,
    pub policy: fn(Agent) -> Policy,
}

impl Entry {
    /// Starts an entry for the rules `E`. The id has lower-case letters, digits and underscores, and is what commands,
    /// routes, records and links call the game.
    ///
    /// The entry starts with one policy, `random`, which picks among [`Environment::legal_actions`].
    #[expect(clippy::new_ret_no_self, reason = "the builder keeps the type `E`, which the finished entry erases")]
    pub fn new<E: Environment>(id: &str) -> EntryBuilder<E> {
        EntryBuilder::new(id).with_random_policy()
    }

    pub(super) fn of<E: Environment>(id: &str) -> Self {
        let new_episode: NewEpisode = |options, seed| {
            let options = serde_json::from_value(options).map_err(|error| Error::new(error.to_string()))?;
            Ok(Box::new(Episode::reset(Arc::new(E::new(options)?), seed)))
        };
        Self::bare(id.into(), Schemas::of::<E>, new_episode)
    }

    fn bare(id: String, schemas: fn(&str) -> Schemas, new_episode: NewEpisode) -> Self {
        Self {
            description: Description::new(id.clone(), Box::new(move || schemas(&id))),
            new_episode,
            read_action: None,
            policies: Vec::new(),
            presets: Vec::new(),
            card_options: "{}",
            usual_episodes: USUAL_EPISODES,
            solved_only_metrics: &[],
            episode_set: None,
            table: None,
            tabular_env: None,
            table_picture: None,
            briefing: None,
            example_code: None,
            editor: None,
            mapping: None,
            list_option: None,
            data: None,
            view: AnyView::PLAIN,
            with_dial: None,
        }
    }

    pub(crate) fn reset(&'static self, seed: u64, options: &Object) -> Result<AnyEpisode, Error> {
        let erased = self.checked_options(options).and_then(|options| (self.new_episode)(options, seed));
        Ok(AnyEpisode::new(self.id(), erased.map_err(|error| error.or_kind(ErrorKind::InvalidOptions))?))
    }

    /// Takes a step, and returns the action in its standard spelling. An error changes nothing.
    pub(crate) fn step(&self, episode: &mut AnyEpisode, action: &Value) -> Result<Value, Error> {
        episode.step(self.checked_action(action)?)
    }

    pub(crate) fn check_options(&self, options: &Object) -> Result<(), Error> {
        (self.new_episode)(self.checked_options(options)?, 0).map(drop)
    }

    /// Refuses an action that fits the schema and could still be taken in no episode, such as a guess of two letters.
    pub(crate) fn check_action(&self, action: &Value) -> Result<(), Error> {
        let read = self.read_action.map_or(Ok(()), |read| read(action.clone()));
        read.map_err(|error| Error::of(ErrorKind::InvalidAction, error.to_string()))
    }

    pub(crate) fn has_table(&self) -> bool {
        self.table.is_some()
    }

    /// `None` if the environment has no table.
    pub(crate) fn world(&self, episode: &AnyEpisode) -> Option<World> {
        (self.table?.world)(episode)
    }

    pub(crate) fn best_policy(&self) -> Option<&Policy> {
        self.policies.last()
    }

    /// `None` if the environment has no table.
    pub(crate) fn agent_policy(&self, agent: &Agent) -> Option<Policy> {
        let mut policy = (self.table?.policy)(agent.clone());
        policy.agent = Some(agent.clone());
        Some(policy)
    }

    /// The entry's own policies, then `agent`.
    pub(crate) fn policies_with(&self, agent: Option<&Agent>) -> Vec<Policy> {
        self.policies.iter().cloned().chain(agent.and_then(|agent| self.agent_policy(agent))).collect()
    }

    /// Finds a policy by its name, among the entry's own and `agent`.
    pub(crate) fn policy(&self, name: &str, agent: Option<&Agent>) -> Result<Policy, Error> {
        self.policies_with(agent).into_iter().find(|policy| policy.name == name).ok_or_else(|| {
            let known = listed(self.policies.iter().map(|policy| policy.name.as_str()));
            Error::new(format!("unknown policy {}; the policies are {known}", quoted(name)))
        })
    }
}

#[doc(hidden)]
impl Deref for Entry {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.description
    }
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
