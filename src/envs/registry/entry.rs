//! A game that is written in Rust, on its way into a registry.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::handle::{Home, Profile};
use super::{EntryBuilder, Handle, Poster};
use crate::engine::json::check::check;
use crate::engine::json::{Description, ErasedEpisode, Options, Prepared, Schemas};
use crate::engine::{Environment, Episode, Error};

/// It is given the checked options, the prepared list if there is one, and the seed.
pub(super) type NewEpisode = fn(Value, Option<Prepared>, u64) -> Result<Box<dyn ErasedEpisode>, Error>;

/// An environment for a [`Registry`](crate::Registry): its rules under an id, with optional parts such as a title,
/// presets and policies. Start one with [`Entry::new`].
pub struct Entry(pub(super) Box<Profile>);

/// An [`Environment`] with its types erased.
pub(super) struct Rules {
    pub new_episode: NewEpisode,
    pub list: Option<ListParts>,
    pub read_action: Option<fn(Value) -> serde_json::Result<()>>,
}

#[derive(Clone, Copy)]
pub(super) struct ListParts {
    pub name: &'static str,
    pub prepare: fn(Vec<Value>) -> Result<Prepared, Error>,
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
        let read_action: fn(Value) -> _ = |action| serde_json::from_value::<E::Action>(action).map(drop);
        let read_action = if cfg!(feature = "full") { Some(read_action) } else { None };
        Self::with_rules(id, Schemas::of::<E>, Rules { new_episode, list: None, read_action })
    }

    /// What the page's small build has in place of a game that it leaves out. Its links wait for the full build.
    pub(crate) fn absent(id: &str) -> Self {
        let new_episode: NewEpisode = |_, _, _| Err(Error::new("it has not been loaded"));
        Self::with_rules(id, |_| Schemas::default(), Rules { new_episode, list: None, read_action: None })
    }

    pub(crate) fn with_poster(mut self, title: &str, summary: &str, poster: Poster) -> Self {
        self.0.description.title = title.into();
        self.0.description.summary = summary.into();
        self.0.poster = Some(poster);
        self
    }

    pub(crate) fn into_handle(self) -> Handle {
        Handle::from(*self.0)
    }

    fn with_rules(id: &str, schemas: fn(&str) -> Schemas, rules: Rules) -> Self {
        let own_id = id.to_owned();
        let description = Description::new(id.into(), Box::new(move || schemas(&own_id)));
        Self(Box::new(Profile::bare(description, Home::ThisProcess(rules))))
    }
}

impl Rules {
    pub fn start(&self, env: &Description, seed: u64, mut options: Options) -> Result<Box<dyn ErasedEpisode>, Error> {
        let list = self.list.and_then(|parts| Some((parts, options.take(parts.name).filter(|list| !list.is_null())?)));
        let checked = env.checked_options(&options)?;
        let prepared = list.map(|(ListParts { name, prepare }, list)| {
            list.prepared(&|list| {
                let mut list = list.clone();
                check(&mut list, &env.schemas().options["properties"][name], name)?;
                prepare(if let Value::Array(entries) = list { entries } else { Vec::new() })
            })
        });
        (self.new_episode)(checked, prepared.transpose()?, seed)
    }
}

pub(super) fn typed<T: DeserializeOwned>(checked_options: Value) -> Result<T, Error> {
    serde_json::from_value(checked_options).map_err(|error| Error::new(error.to_string()))
}
