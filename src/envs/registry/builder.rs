use std::marker::PhantomData;
use std::sync::Arc;

use serde_json::Value;

use super::briefing::{Briefed, Briefing};
use super::data::DataFile;
use super::entry::{Entry, ListParts, typed};
use super::episode_set;
use super::handle::{AGENT_NAME, Editor, Home, Preset, Profile, Spelling, TableParts};
use super::layout::Mapping;
use super::list::ListOption;
use super::table_picture::DrawTable;
use crate::engine::json::tool::Tool;
use crate::engine::json::{Policy, ShortNames, World};
use crate::engine::tabular_env;
use crate::engine::view::{AnyView, View};
use crate::engine::{
    BuiltIn, Environment, Episode, HasEpisodeSet, HasList, HasPolicies, Observing, Random, Stream, Tabular,
};
use crate::envs::registry::tactics::Tactics;

const RANDOM_NAME: &str = "random";

/// An [`Entry`] that is being put together. Every part is optional. Pass it to [`Registry::with`](crate::Registry::with).
#[must_use]
pub struct EntryBuilder<E> {
    // Boxed, since a chain of calls would copy the whole entry at each one.
    entry: Box<Profile>,
    rules: PhantomData<E>,
}

impl<E: Environment> EntryBuilder<E> {
    /// The game's name as people write it. Without one, the id is shown.
    pub fn title(mut self, title: &str) -> Self {
        self.entry.description.title = title.into();
        self
    }

    /// A sentence or two about the game. `list` prints it, and a language model is given it as the rules.
    pub fn summary(mut self, summary: &str) -> Self {
        self.entry.description.summary = summary.into();
        self
    }

    /// Adds options that are worth trying, as a JSON object.
    pub fn preset(mut self, title: &str, options: &str) -> Self {
        self.entry.presets.push(Preset { title: title.into(), options: options.into() });
        self
    }

    /// Adds a policy, which is given the observation and a stream of random numbers. Add the best one last.
    /// A policy called `random` takes the place of the one that every entry starts with.
    pub fn policy(
        mut self,
        name: &str,
        choose: impl Fn(&E::Observation, &mut Stream) -> E::Action + Send + Sync + 'static,
    ) -> Self {
        let policy = Policy::new::<E>(name, "", Observing(choose));
        match self.entry.policies.first_mut().filter(|first| name == RANDOM_NAME && first.name == name) {
            Some(random) => *random = policy,
            None => self.entry.policies.push(policy),
        }
        self
    }

    /// An entry with no policy yet.
    pub(crate) fn new(id: &str) -> Self {
        Self { entry: Entry::of::<E>(id).0, rules: PhantomData }.example_code(include_str!("policy.js"))
    }

    pub(super) fn with_random_policy(mut self) -> Self {
        self.entry.policies.push(Policy::new::<E>(RANDOM_NAME, "any legal action", Random));
        self
    }

    /// Adds a part that the gallery and Play never use. Leaving it out lets the linker drop its code from the page's
    /// small build.
    #[inline(always)]
    fn in_full_build(mut self, add: impl FnOnce(&mut Profile)) -> Self {
        if cfg!(feature = "full") {
            add(&mut self.entry);
        }
        self
    }
}

// These parts are for the games of this crate. They are not public, since a public item can never change again.
impl<E: Environment> EntryBuilder<E> {
    /// A line above the board, for a game whose first message does not say what to do.
    pub(crate) fn aim(mut self, aim: &'static str) -> Self {
        self.entry.aim = Some(aim);
        self
    }

    /// Lets a lesson that waits for any other ending be told that it never comes.
    #[inline(always)]
    pub(crate) fn endings(self, unsolved: &'static [&'static str]) -> Self {
        self.in_full_build(|entry| entry.endings = unsolved)
    }

    #[inline(always)]
    pub(crate) fn tactics(self, tactics: &'static Tactics) -> Self {
        self.learnable().in_full_build(|entry| entry.tactics = Some(tactics))
    }

    pub(crate) fn built_in_policies(mut self) -> Self
    where
        E: HasPolicies,
    {
        for (position, policy) in E::POLICIES.iter().enumerate() {
            self.entry.policies.push(Policy::new::<E>(policy.name, policy.summary, BuiltIn(position)));
        }
        self
    }

    /// Lets the game be solved and learned. Learn draws the table on the game's map, or else with a table picture.
    pub(crate) fn table(mut self) -> Self
    where
        E: Tabular,
    {
        let policy = |agent| Policy::new::<E>(AGENT_NAME, "an agent trained on this world", agent);
        self.entry.table = Some(TableParts { world: World::of::<E>, policy });
        self.in_full_build(|entry| entry.tabular_env = Some(tabular_env::<E>))
    }

    #[inline(always)]
    pub(crate) fn table_picture(self, draw: DrawTable) -> Self {
        self.in_full_build(|entry| entry.table_picture = Some(draw))
    }

    #[inline(always)]
    pub(crate) fn map(mut self, mapping: Mapping) -> Self {
        self.entry.editor = (!mapping.brushes.is_empty()).then_some(Editor::Map);
        self.in_full_build(|entry| entry.mapping = Some(mapping))
    }

    #[inline(always)]
    pub(crate) fn list(mut self, option: ListOption) -> Self
    where
        E: HasList,
    {
        if let Home::ThisProcess(rules) = &mut self.entry.home {
            rules.list =
                Some(ListParts { name: E::LIST_OPTION, prepare: |entries| Ok(Arc::new(E::prepare(entries)?)) });
            rules.new_episode = |options, list, seed| {
                let rules = E::with_list(typed(options)?, list.and_then(|list| list.downcast().ok()))?;
                Ok(Box::new(Episode::reset(Arc::new(rules), seed)))
            };
        }
        self.entry.editor = Some(Editor::List);
        self.in_full_build(|entry| entry.list_option = Some(option))
    }

    /// Lets a network learn the game, and gives it a Gymnasium id in the pip package.
    #[cfg(feature = "python")]
    pub(crate) fn encoded(mut self) -> Self
    where
        E: crate::engine::Encoded + crate::engine::batch::Pictured,
    {
        self.entry.encoding = Some(crate::engine::Encoding::of::<E>());
        self.entry.batch = Some(crate::engine::batch::new::<E>);
        self.learnable()
    }

    #[cfg(all(feature = "full", not(feature = "python")))]
    pub(crate) fn encoded(mut self) -> Self
    where
        E: crate::engine::Encoded,
    {
        self.entry.encoding = Some(crate::engine::Encoding::of::<E>());
        self.learnable()
    }

    #[cfg(not(feature = "full"))]
    pub(crate) fn encoded(self) -> Self {
        self.learnable()
    }

    fn learnable(mut self) -> Self {
        self.entry.can_be_learned = true;
        self
    }

    pub(crate) fn briefing(self) -> Self
    where
        E: Briefed,
    {
        self.in_full_build(|entry| {
            entry.briefing = Some(Briefing::of::<E>());
            entry.description.action_words = E::ACTION_WORDS;
            entry.description.needs_tool_call = E::NEEDS_TOOL_CALL;
        })
    }

    #[inline(always)]
    pub(crate) fn tools(self, tools: &'static [Tool]) -> Self {
        self.in_full_build(|entry| entry.description.tools = tools.into())
    }

    #[inline(always)]
    pub(crate) fn example_code(self, javascript: &'static str) -> Self {
        self.in_full_build(|entry| entry.example_code = Some(javascript.into()))
    }

    /// For the games that the OpenEnv course plays from Python.
    pub(crate) fn example_python(self, python: &'static str) -> Self {
        self.in_full_build(|entry| entry.example_python = Some(python.into()))
    }

    pub(crate) fn episode_set(self) -> Self
    where
        E: HasEpisodeSet,
    {
        self.in_full_build(|entry| {
            entry.episode_set = Some(episode_set::of::<E>);
            entry.example_option = Some(E::POSITION_OPTION);
        })
    }

    pub(crate) fn view(mut self) -> Self
    where
        E: View,
    {
        self.entry.view = AnyView::of::<E>();
        self
    }

    pub(crate) fn dial(mut self, with_dial: fn(&Value, usize) -> Option<Value>) -> Self {
        self.entry.with_dial = Some(with_dial);
        self
    }

    pub(crate) fn spelling(mut self, spelling: Spelling) -> Self {
        self.entry.spelling = Some(spelling);
        self
    }

    pub(crate) fn short_names(mut self, names: ShortNames) -> Self {
        self.entry.description.short_names = Some(names);
        self
    }

    pub(crate) fn card_options(mut self, options: &'static str) -> Self {
        self.entry.card_options = options;
        self
    }

    pub(crate) fn usual_episodes(mut self, count: u64) -> Self {
        self.entry.usual_episodes = count;
        self
    }

    pub(crate) fn solved_only_metrics(mut self, names: &'static [&'static str]) -> Self {
        self.entry.solved_only_metrics = names;
        self
    }

    pub(crate) fn data(mut self, data: &'static DataFile) -> Self {
        self.entry.data = Some(data);
        self
    }
}

impl<E> From<EntryBuilder<E>> for Entry {
    fn from(builder: EntryBuilder<E>) -> Self {
        Self(builder.entry)
    }
}
