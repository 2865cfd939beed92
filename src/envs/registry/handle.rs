//! One handle on an environment, wherever it runs. Code asks a handle what it can do, and never reads its id for that.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;

use super::briefing::Briefing;
use super::data::DataFile;
use super::entry::Rules;
use super::layout::Mapping;
use super::list::ListOption;
use super::table_picture::DrawTable;
use super::{Address, AnyEpisodeSet, Task};
use crate::engine::TabularEnv;
use crate::engine::json::{AnyEpisode, Description, Options, Policy, Schemas, Shared, World};
use crate::engine::view::AnyView;
use crate::engine::{Agent, Error, ErrorKind, listed, quoted};
use crate::envs::registry::tactics::Tactics;

/// What a learned agent is called among the policies.
pub(super) const AGENT_NAME: &str = "learned";
const USUAL_EPISODES: u64 = 10_000;
const USUAL_EPISODES_ELSEWHERE: u64 = 100;

/// The id of the Python environment that is written in the page.
const EDITOR_ID: &str = "python://build";

type NewEpisodeSet = fn(&AnyEpisode, u64) -> Option<Box<dyn AnyEpisodeSet>>;
type NewTabularEnv = fn(&AnyEpisode) -> Option<Box<dyn TabularEnv>>;

/// A registered game, a server, Python on the user's machine, or Python in the page. It is cheap to clone.
#[derive(Clone)]
pub struct Handle(Arc<Profile>);

/// Where an environment's episodes run.
pub(super) enum Home {
    ThisProcess(Rules),
    Server(Address),
    /// A sandbox, which runs the code in the page's editor.
    Editor,
}

/// What an environment is called and what it can do. A part that it lacks is empty.
pub struct Profile {
    pub(crate) description: Description,
    pub(super) home: Home,
    /// What the player is trying to do, in one line. Without it, the board shows the summary.
    pub(crate) aim: Option<&'static str>,
    /// The reasons for which an episode can end unsolved. It is empty where they are not known.
    pub(crate) endings: &'static [&'static str],
    /// From the most naive to the best.
    pub(crate) policies: Vec<Policy>,
    pub(crate) presets: Vec<Preset>,
    /// Those that were found in an environment that runs elsewhere.
    pub(crate) tasks: Vec<Task>,
    /// Whether OpenEnv's own client cannot play it, as with a server that has no socket.
    pub(crate) needs_adapter: bool,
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
    /// Whether the page offers Learn.
    pub(crate) can_be_learned: bool,
    #[cfg(feature = "full")]
    pub(crate) encoding: Option<crate::engine::Encoding>,
    pub(crate) briefing: Option<Briefing>,
    #[cfg(feature = "python")]
    pub(crate) batch: Option<crate::engine::batch::NewBatch>,
    /// JavaScript that a student starts from.
    pub(crate) example_code: Option<Cow<'static, str>>,
    /// The same in Python. A visitor starts from it where there is one.
    pub(crate) example_python: Option<Cow<'static, str>>,
    /// Whether the page has an Edit view for it. The view uses `mapping` or `list_option`.
    pub(crate) editor: Option<Editor>,
    pub(crate) mapping: Option<Mapping>,
    pub(crate) list_option: Option<ListOption>,
    pub(crate) data: Option<&'static DataFile>,
    pub(crate) view: AnyView,
    /// Changes the action of a button or key while the view's dial is set.
    pub(crate) with_dial: Option<fn(&Value, usize) -> Option<Value>>,
    pub(crate) spelling: Option<Spelling>,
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
pub(super) struct TableParts {
    pub world: fn(&AnyEpisode) -> Option<World>,
    pub policy: fn(Agent) -> Policy,
}

/// For a game whose action is a word. Letter keys spell it, and Enter plays it in square brackets.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub length: usize,
    /// Why the action would be wasted. A person is told so, and loses nothing.
    pub objection: fn(&AnyEpisode, &str) -> Option<&'static str>,
}

impl Profile {
    pub(super) fn bare(description: Description, home: Home) -> Self {
        Self {
            description,
            home,
            aim: None,
            endings: &[],
            policies: Vec::new(),
            presets: Vec::new(),
            tasks: Vec::new(),
            needs_adapter: false,
            card_options: "{}",
            usual_episodes: USUAL_EPISODES,
            solved_only_metrics: &[],
            episode_set: None,
            example_option: None,
            table: None,
            tabular_env: None,
            table_picture: None,
            tactics: None,
            can_be_learned: false,
            #[cfg(feature = "full")]
            encoding: None,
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
            spelling: None,
            poster: None,
        }
    }
}

impl Handle {
    /// A server that has not been asked about itself yet.
    pub(crate) fn of_server(address: Address) -> Self {
        let mut description = Description::new(address.to_string(), Box::new(Schemas::default));
        description.title = address.name().into();
        Self::elsewhere(description, Home::Server(address)).into()
    }

    /// The Python environment that is written in the page, before it has been run.
    pub(crate) fn of_editor() -> Self {
        let mut description = Description::new(EDITOR_ID.into(), Box::new(Schemas::default));
        description.title = "Your environment".into();
        Self::elsewhere(description, Home::Editor).into()
    }

    /// Reads the `env` of a stored record. `None` if it is not that of a server or of the editor.
    pub(crate) fn of_stored_id(id: &str) -> Option<Result<Self, Error>> {
        if id == EDITOR_ID {
            return Some(Ok(Self::of_editor()));
        }
        id.contains(':').then(|| Address::read(id).map(Self::of_server))
    }

    /// The same server or editor, with the schemas that it has given.
    pub(crate) fn described(&self, schemas: Schemas) -> Profile {
        let mut description = Description::new(self.id().into(), Box::new(|| schemas));
        description.title = self.title.clone();
        Self::elsewhere(description, self.address().cloned().map_or(Home::Editor, Home::Server))
    }

    fn elsewhere(description: Description, home: Home) -> Profile {
        let policies = vec![Policy::drawing_from_schema()];
        Profile {
            usual_episodes: USUAL_EPISODES_ELSEWHERE,
            policies,
            can_be_learned: true,
            ..Profile::bare(description, home)
        }
    }

    /// Whether both are one description, which two equal handles need not be.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Profile {
    /// Whether its rules are at hand. An episode then starts at once and costs nothing, and a record replays from its
    /// actions. Otherwise it needs a connection, and a record keeps its results.
    // The page's small build meets no other kind, and so leaves out all that this guards.
    #[inline(always)]
    pub(crate) fn has_rules(&self) -> bool {
        !cfg!(feature = "full") || matches!(self.home, Home::ThisProcess(_))
    }

    /// Whether the visitor can edit its code in the page.
    #[inline(always)]
    pub(crate) fn has_code(&self) -> bool {
        cfg!(feature = "full") && matches!(self.home, Home::Editor)
    }

    /// Where it is reached over the network.
    #[inline(always)]
    pub(crate) fn address(&self) -> Option<&Address> {
        match &self.home {
            Home::Server(address) if cfg!(feature = "full") => Some(address),
            _ => None,
        }
    }

    fn rules(&self) -> Result<&Rules, Error> {
        match &self.home {
            Home::ThisProcess(rules) => Ok(rules),
            _ => Err(Error::new("this needs a built-in game, whose rules are known, and not a server or Python code")),
        }
    }

    /// What the files that are saved of it are named after.
    pub(crate) fn file_name(&self) -> String {
        match self.address() {
            Some(address) => address.name().replace(['/', ':', '%'], "_"),
            None if self.has_code() => "build".into(),
            None => self.id().into(),
        }
    }

    /// Starts an episode of an environment that has its rules at hand.
    pub(crate) fn reset(&self, seed: u64, options: &Options) -> Result<AnyEpisode, Error> {
        let erased = self.rules()?.start(self, seed, options.clone());
        Ok(AnyEpisode::new(self.shared_id(), erased.map_err(|error| error.or_kind(ErrorKind::InvalidOptions))?))
    }

    /// The name of the option that takes users' own list, if the game has one.
    pub(crate) fn list_name(&self) -> Option<&'static str> {
        Some(self.rules().ok()?.list?.name)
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
        let read = self.rules().ok().and_then(|rules| rules.read_action).map_or(Ok(()), |read| read(action.clone()));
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

impl From<Profile> for Handle {
    fn from(profile: Profile) -> Self {
        Self(Arc::new(profile))
    }
}

impl Deref for Handle {
    type Target = Profile;

    fn deref(&self) -> &Profile {
        &self.0
    }
}

impl Deref for Profile {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.description
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}
