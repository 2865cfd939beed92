//! An episode is its record. Files, links, Python snippets and the timeline are all forms of it.

#[cfg(feature = "full")]
pub(crate) mod as_stored;
mod file_kind;
mod link;
pub(crate) mod outside;
mod python;
mod scramble;
#[cfg(test)]
mod tests;
mod timeline;
mod view;

use std::fmt;

use serde_json::Value;

pub(crate) use file_kind::FileKind;
pub(crate) use link::{Link, env_of_link, number_or_text};
pub(crate) use python::{keyword_arguments, literal as python_literal, python_snippet};
pub(crate) use timeline::{Replaced, Timeline};
pub(crate) use view::View;

use crate::engine::json::{AnyEpisode, Object, Observed, Options, StepResult, World, object, read_seed, shown};
use crate::engine::{Error, ErrorKind, MAX_STEPS, listed, quoted};
use crate::envs::built_in;
use crate::envs::openspiel::with_given;
use crate::envs::registry::{Handle, Registry};
use crate::files::documents::{MAX_RECORD_BYTES, documents, json_line, parse_json};

/// The version of records, links and agents' files.
pub(crate) const FORMAT: u64 = 1;
/// The most records in one file that the page opens or exports.
pub const MAX_RECORDS_IN_PAGE: usize = 10_000;
/// The keys that a record may have. `policy` only says who played, and does not affect the replay.
const KEYS: [&str; 6] = ["format", "env", "seed", "options", "actions", "policy"];

/// An episode: an environment, its options, a seed and the actions taken.
///
/// Reading one checks its shape. Its options and actions are checked when it is replayed.
#[derive(Clone, PartialEq)]
pub struct Record {
    pub(crate) env: Handle,
    pub(crate) seed: u64,
    pub(crate) options: Options,
    pub(crate) actions: Vec<Value>,
    /// For an episode on a server, what the reset and each action gave. The server need not give the same again.
    pub(crate) results: Option<Vec<StepResult>>,
}

impl Record {
    /// Reads a record of a built-in game, such as `{"env": "word_game", "seed": 7, "actions": [{"guess": "e"}]}`.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        Self::from_json_in(built_in(), text)
    }

    /// Reads a record of any game in `registry`.
    pub fn from_json_in(registry: &Registry, text: &str) -> Result<Self, Error> {
        Self::from_value(registry, parse_json(text)?)
    }

    /// The record as one line of JSON.
    pub fn to_json(&self) -> String {
        #[cfg(feature = "full")]
        return json_line(&self.to_stored());
        #[cfg(not(feature = "full"))]
        json_line(&self.to_value())
    }

    /// Reads a link to the page, whole or from its `#` on. The link must have a seed.
    pub fn from_link(link: &str) -> Result<Self, Error> {
        if outside::is_link(link) {
            return Err(Error::of(
                ErrorKind::Malformed,
                "the link is to a server's episode, which only that server can play",
            ));
        }
        match Link::read(link, None)? {
            Link { view: View::Play, record, .. } => Ok(record),
            Link { view, .. } => {
                Err(Error::of(ErrorKind::Malformed, format!("the link is to {}, not to an episode", view.title())))
            }
        }
    }

    /// What to put after the page's address to open this episode, starting with `#`.
    pub fn to_link(&self) -> String {
        Link::to(View::Play, self.clone()).write()
    }

    /// Plays the episode. The object returned has the `reset` result, the result of each action under
    /// `steps`, and the final `state` and `metrics`.
    pub fn replay(&self) -> Result<Value, Error> {
        let mut results = Vec::new();
        let last = self.play(|_, episode| results.push(episode.result()))?;
        Ok(object([
            ("reset", results.remove(0)),
            ("steps", results.into()),
            ("state", last.state()),
            ("metrics", last.metrics()),
        ]))
    }

    pub(crate) fn new(env: &Handle, seed: u64, options: Options) -> Self {
        Self { env: env.clone(), seed, options, actions: Vec::new(), results: None }
    }

    /// The record's members, without the results that it may keep.
    fn to_value(&self) -> Value {
        object([
            ("format", FORMAT.into()),
            ("env", self.env.id().into()),
            ("seed", self.seed.into()),
            ("options", self.options.to_object().into()),
            ("actions", self.actions.clone().into()),
        ])
    }

    /// The record as a file holds it. Written straight to text, it never has its large arrays parsed.
    #[cfg(feature = "full")]
    pub(crate) fn to_stored(&self) -> impl serde::Serialize {
        #[derive(serde::Serialize)]
        struct Stored<'a> {
            #[serde(flatten)]
            members: Value,
            #[serde(skip_serializing_if = "Option::is_none")]
            results: Option<&'a [StepResult]>,
        }
        Stored { members: self.to_value(), results: self.kept_results() }
    }

    /// The world that the record's options and seed give.
    pub(crate) fn world(&self) -> Result<World, Error> {
        self.world_of(&self.env.reset(self.seed, &self.options)?)
    }

    /// As [`Record::world`], for a caller that already has an episode of it.
    pub(crate) fn world_of(&self, episode: &AnyEpisode) -> Result<World, Error> {
        const MOST_STATES: usize = 25_000;
        match self.env.world(episode) {
            Some(World { state_count, .. }) if state_count > MOST_STATES => {
                Err(Error::new(format!("this world has {state_count} states, and a table has at most {MOST_STATES}")))
            }
            Some(world) => Ok(world),
            None => {
                let known = listed(built_in().iter().filter(|env| env.has_table()).map(|env| env.id()));
                Err(Error::new(format!("{} does not fit in a table; those that do are {known}", self.env.id())))
            }
        }
    }

    /// The record as a line of a file, with the name of the policy that played it.
    pub(crate) fn line_of(&self, policy: &str) -> String {
        format!("{{\"policy\":{},{}\n", Value::from(policy), &self.to_json()[1..])
    }

    /// The results that a server gave, unless this is only a link's record.
    pub(crate) fn kept_results(&self) -> Option<&[StepResult]> {
        self.results.as_deref().filter(|_| !self.env.has_rules())
    }

    /// The episode after its reset.
    pub(crate) fn start(&self) -> Result<AnyEpisode, Error> {
        let Some([reset, ..]) = self.kept_results() else { return self.env.reset(self.seed, &self.options) };
        let observed = Observed::new(self.env.shared_schemas(), self.seed, reset.clone(), MAX_STEPS);
        Ok(AnyEpisode::new(self.env.shared_id(), Box::new(observed)))
    }

    /// Takes the action at `position`, and returns it in its standard spelling.
    pub(crate) fn step(&self, episode: &mut AnyEpisode, position: usize) -> Result<Value, Error> {
        let action = &self.actions[position];
        let Some(result) = self.kept_results().and_then(|results| results.get(position + 1)) else {
            return self.env.step(episode, action);
        };
        episode.observe(result.clone());
        Ok(action.clone())
    }

    /// Calls `visit` after the reset, and after each step with its action in the standard spelling.
    pub(crate) fn play(&self, mut visit: impl FnMut(Option<Value>, &AnyEpisode)) -> Result<AnyEpisode, Error> {
        let mut episode = self.start()?;
        visit(None, &episode);
        for position in 0..self.actions.len() {
            let action =
                self.step(&mut episode, position).map_err(|error| error.at(&format!("action {}", position + 1)))?;
            visit(Some(action), &episode);
        }
        Ok(episode)
    }

    pub(crate) fn from_value(registry: &Registry, value: Value) -> Result<Self, Error> {
        Self::read_members(registry, value).map_err(|error| error.or_kind(ErrorKind::Malformed))
    }

    fn read_members(registry: &Registry, value: Value) -> Result<Self, Error> {
        let Value::Object(mut members) = value else {
            return Err(Error::new(format!("a record must be a JSON object, not {}", shown(&value))));
        };
        // The format is checked first, since a later format may have other keys.
        members.get("format").map_or(Ok(()), check_format)?;
        // A line of a model's results file holds its record under `record`.
        if let Some(record) = members.get_mut("record") {
            return Self::read_members(registry, record.take());
        }
        let elsewhere = members.get("env").and_then(Value::as_str).filter(|_| cfg!(feature = "full"));
        let elsewhere = elsewhere.and_then(Handle::of_stored_id).transpose()?;
        let results = elsewhere.is_some().then(|| members.remove("results"));
        if let Some(key) = members.keys().find(|key| !KEYS.contains(&key.as_str())) {
            return Err(Error::new(format!("unknown key {}; a record has {}", quoted(key), listed(KEYS))));
        }
        let missing =
            |key| Error::new(format!("the record has no \"{key}\"; it needs \"env\", \"seed\" and \"actions\""));
        let mut take = |key| members.remove(key).ok_or_else(|| missing(key));
        let mistyped = |key, kind, value| Error::new(format!("\"{key}\" must be {kind}, not {}", shown(&value)));
        let (env, named) = match (take("env")?, elsewhere) {
            (_, Some(env)) => (env, Object::new()),
            (Value::String(id), None) => registry.find_game(&id)?,
            (other, None) => return Err(mistyped("env", "text", other)),
        };
        let seed = read_seed(&take("seed")?)?;
        let options = match take("options").unwrap_or_default() {
            Value::Null => Object::new(),
            Value::Object(options) => options,
            other => return Err(mistyped("options", "a JSON object", other)),
        };
        let actions = match take("actions")? {
            Value::Array(actions) => actions,
            other => return Err(mistyped("actions", "a list", other)),
        };
        check_action_count(actions.len())?;
        let results = results.map(|given| outside::read_results(given, actions.len())).transpose()?;
        Ok(Self { env, seed, options: with_given(named, options), actions, results })
    }
}

impl fmt::Debug for Record {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.to_json())
    }
}

pub(crate) fn check_format(format: &Value) -> Result<(), Error> {
    if format.as_f64() == Some(FORMAT as f64) {
        return Ok(());
    }
    let message = match format {
        Value::Null => format!("the key \"format\" is missing or null; it must be {FORMAT}"),
        Value::String(_) => format!("\"format\" must be the number {FORMAT}, without quotes, not {}", shown(format)),
        _ => format!("format {} is unknown; this version of the playground reads format {FORMAT}", shown(format)),
    };
    Err(Error::of(ErrorKind::UnknownFormat, message))
}

fn check_action_count(count: usize) -> Result<(), Error> {
    if count > MAX_STEPS as usize {
        return Err(Error::of(ErrorKind::TooLarge, format!("there are too many actions; the limit is {MAX_STEPS}")));
    }
    Ok(())
}

/// Each record of a file, or why it cannot be read, with the number of the line where it starts.
pub(crate) fn read_records(
    registry: &Registry,
    lines: impl Iterator<Item = String>,
) -> impl Iterator<Item = (usize, Result<Record, Error>)> {
    documents(lines, MAX_RECORD_BYTES)
        .map(|(number, value)| (number, value.and_then(|value| Record::from_value(registry, value))))
}
