use std::ops::Deref;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::briefing::{Briefing, USUAL_STEP_LIMIT};
use super::data::DataFile;
use super::layout::Mapping;
use super::list::ListOption;
use super::table_picture::DrawTable;
use super::{AnyEpisodeSet, EntryBuilder};
use crate::engine::{Agent, Environment, Episode, Error, ErrorKind, listed, quoted};
use crate::json::check::check;
use crate::json::{
    AnyEpisode, Description, ErasedEpisode, Observed, Options, Policy, Prepared, Schemas, Shared, World,
};
use crate::learn::{TabularEnv, Tactics};
use crate::view::AnyView;

/// What a learned agent is called among the policies.
pub(super) const AGENT_NAME: &str = "learned";
const USUAL_EPISODES: u64 = 10_000;

/// It is given the checked options, the prepared list if there is one, and the seed.
pub(super) type NewEpisode = fn(Value, Option<Prepared>, u64) -> Result<Box<dyn ErasedEpisode>, Error>;
type NewEpisodeSet = fn(&AnyEpisode, u64) -> Option<Box<dyn AnyEpisodeSet>>;
type NewTabularEnv = fn(&AnyEpisode) -> Option<Box<dyn TabularEnv>>;

/// An environment as a [`Registry`](crate::Registry) holds it: its rules under an id, with optional parts such as a
/// title, presets and policies. Start one with [`Entry::new`].
pub struct Entry {
    pub(super) description: Description,
    pub(super) new_episode: NewEpisode,
    pub(super) list: Option<ListParts>,
    pub(super) read_action: Option<fn(Value) -> serde_json::Result<()>>,
    /// What the player is trying to do, in one line. Without it, the board shows the summary.
    pub(crate) aim: Option<&'static str>,
    /// The reasons for which an episode can end unsolved. It is empty where they are not known.
    pub(crate) endings: &'static [&'static str],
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
    /// The option by which that set gives each example its starting position.
    pub(crate) example_option: Option<&'static str>,
    pub(super) table: Option<TableParts>,
    pub(crate) tabular_env: Option<NewTabularEnv>,
    pub(crate) table_picture: Option<DrawTable>,
    /// What Learn trains on in a game that is too large for a table.
    pub(crate) tactics: Option<&'static Tactics>,
    pub(crate) briefing: Option<Briefing>,
    #[cfg(feature = "python")]
    pub(crate) batch: Option<crate::batch::NewBatch>,
    /// JavaScript that a student starts from.
    pub(crate) example_code: Option<&'static str>,
    /// The same in Python. A visitor starts from it where there is one.
    pub(crate) example_python: Option<&'static str>,
    /// Whether the page has an Edit view for it. The view uses `mapping` or `list_option`.
    pub(crate) editor: Option<Editor>,
    pub(crate) mapping: Option<Mapping>,
    pub(crate) list_option: Option<ListOption>,
    pub(crate) data: Option<&'static DataFile>,
    pub(crate) view: AnyView,
    /// Changes the action of a button or key while the view's dial is set.
    pub(crate) with_dial: Option<fn(&Value, usize) -> Option<Value>>,
    /// Where an action is a word, its length. Letter keys then spell it, and Enter plays it in square brackets.
    pub(crate) spelled_length: Option<usize>,
    /// Set for a game that only the page's full build can play.
    pub(crate) poster: Option<Poster>,
}

/// What the gallery shows of a game that the page's small build leaves out: a won episode that needs no rules to draw.
#[derive(Clone, Copy)]
pub struct Poster {
    pub style: &'static str,
    pub player: &'static str,
    pub steps: usize,
    /// Draws the board after this many steps.
    #[cfg(feature = "web")]
    pub draw: fn(usize) -> yew::Html,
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
pub(super) struct ListParts {
    pub name: &'static str,
    pub prepare: fn(Vec<Value>) -> Result<Prepared, Error>,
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
        let new_episode: NewEpisode =
            |options, _, seed| Ok(Box::new(Episode::reset(Arc::new(E::new(typed(options)?)?), seed)));
        Self::bare(described(id.into(), Schemas::of::<E>), new_episode)
    }

    /// An environment that runs elsewhere. Its id is its address, and a reset here gives an episode with no result.
    pub(crate) fn outside(mut description: Description) -> Self {
        if let Some((_, shorter)) = description.title.split_once("://") {
            description.title =
                if description.title.starts_with("python:") { "Your environment" } else { shorter }.into();
        }
        Self::bare(description, |_, _, seed| {
            Ok(Box::new(Observed::new(&Value::Null, seed, Default::default(), USUAL_STEP_LIMIT.1)))
        })
    }

    /// What the page's small build has in place of a game that it leaves out. Its links wait for the full build.
    pub(crate) fn absent(id: &str) -> Self {
        Self::bare(described(id.into(), |_| Schemas::default()), |_, _, _| Err(Error::new("it has not been loaded")))
    }

    pub(crate) fn with_poster(mut self, title: &str, summary: &str, poster: Poster) -> Self {
        (self.description.title, self.description.summary, self.poster) = (title.into(), summary.into(), Some(poster));
        self
    }

    /// The page's small build meets no such environment, and so leaves out all that this guards.
    #[inline(always)]
    pub(crate) fn is_outside(&self) -> bool {
        cfg!(feature = "full") && self.id().contains("://")
    }

    /// Whether it is the Python environment that is written in the page.
    #[inline(always)]
    pub(crate) fn is_built(&self) -> bool {
        cfg!(feature = "full") && self.id().starts_with("python://")
    }

    /// The id, or as much of an address as a file's name can hold.
    pub(crate) fn file_name(&self) -> String {
        match self.is_outside() {
            true => self.id().split_once("://").unwrap_or_default().1.replace(['/', ':', '%'], "_"),
            false => self.id().into(),
        }
    }

    fn bare(description: Description, new_episode: NewEpisode) -> Self {
        Self {
            description,
            new_episode,
            list: None,
            read_action: None,
            aim: None,
            endings: &[],
            policies: Vec::new(),
            presets: Vec::new(),
            card_options: "{}",
            usual_episodes: USUAL_EPISODES,
            solved_only_metrics: &[],
            episode_set: None,
            example_option: None,
            table: None,
            tabular_env: None,
            table_picture: None,
            tactics: None,
            briefing: None,
            #[cfg(feature = "python")]
            batch: None,
            example_code: None,
            example_python: None,
            editor: None,
            mapping: None,
            list_option: None,
            data: None,
            view: AnyView::PLAIN,
            with_dial: None,
            spelled_length: None,
            poster: None,
        }
    }

    pub(crate) fn reset(&'static self, seed: u64, options: &Options) -> Result<AnyEpisode, Error> {
        let erased = self.start(seed, options.clone()).map_err(|error| error.or_kind(ErrorKind::InvalidOptions))?;
        Ok(AnyEpisode::new(self.id(), erased))
    }

    pub(super) fn start(&self, seed: u64, mut options: Options) -> Result<Box<dyn ErasedEpisode>, Error> {
        let list = self.list.and_then(|parts| Some((parts, options.take(parts.name).filter(|list| !list.is_null())?)));
        let checked = if self.is_outside() { Value::Null } else { self.checked_options(&options)? };
        let prepared = list.map(|(ListParts { name, prepare }, list)| {
            list.prepared(&|list| {
                let mut list = list.clone();
                check(&mut list, &self.schemas().options["properties"][name], name)?;
                prepare(if let Value::Array(entries) = list { entries } else { Vec::new() })
            })
        });
        (self.new_episode)(checked, prepared.transpose()?, seed)
    }

    /// The name of the option that takes users' own list, if the game has one.
    pub(crate) fn list_name(&self) -> Option<&'static str> {
        self.list.map(|parts| parts.name)
    }

    /// The list among `options`, unless it is one of the presets'.
    pub(crate) fn own_list<'a>(&self, options: &'a Options) -> Option<&'a Shared> {
        let name = self.list_name()?;
        let is_preset =
            |list| self.presets.iter().any(|preset| Options::of_json(&preset.options).get(name) == Some(list));
        options.get(name).filter(|list| !is_preset(list))
    }

    /// Takes a step, and returns the action in its standard spelling. An error changes nothing.
    pub(crate) fn step(&self, episode: &mut AnyEpisode, action: &Value) -> Result<Value, Error> {
        episode.step(self.checked_action(action)?)
    }

    /// Refuses an action that fits the schema and could still be taken in no episode, such as a guess of two letters.
    pub(crate) fn check_action(&self, action: &Value) -> Result<(), Error> {
        let read = self.read_action.map_or(Ok(()), |read| read(action.clone()));
        read.map_err(|error| Error::of(ErrorKind::InvalidAction, error.to_string()))
    }

    pub(crate) fn has_table(&self) -> bool {
        self.table.is_some()
    }

    pub(crate) fn can_be_learned(&self) -> bool {
        self.has_table() || self.tactics.is_some()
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

fn described(id: String, schemas: fn(&str) -> Schemas) -> Description {
    Description::new(id.clone(), Box::new(move || schemas(&id)))
}

pub(super) fn typed<T: DeserializeOwned>(checked_options: Value) -> Result<T, Error> {
    serde_json::from_value(checked_options).map_err(|error| Error::new(error.to_string()))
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
