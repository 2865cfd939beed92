//! A record of an episode on a server, and its link. Reading or replaying one never contacts that server.

use serde_json::Value;

use super::link::{add, read_parameters, read_step, split};
use super::{Link, Record, View, check_action_count, check_format, number_or_text, parse_json};
use crate::engine::json::{Object, Options, StepResult, read_seed, shown};
use crate::engine::{Error, ErrorKind, quoted};
use crate::envs::registry::{Address, Handle};

/// What a link has in place of an environment's id.
const PATH: &str = "remote";
/// What a link to the Python environment in the editor has in that place.
const BUILD_PATH: &str = "build";

pub(super) fn read_results(given: Option<Value>, action_count: usize) -> Result<Vec<StepResult>, Error> {
    let is_result = |result: &Value| result["observation"].is_object();
    match given {
        Some(Value::Array(results)) if results.len() == action_count + 1 && results.iter().all(is_result) => {
            Ok(results.into_iter().map(StepResult::from).collect())
        }
        _ => Err(Error::new(
            "a record of a server's episode needs \"results\": one for the reset, and one for each action",
        )),
    }
}

/// `address` is as someone typed it, and is checked when the link is read.
pub fn link_to(address: &str) -> String {
    let mut link = format!("#/{PATH}");
    add(&mut link, "url", address.trim());
    link
}

pub fn is_link(text: &str) -> bool {
    matches!(split(text).0.split('/').next(), Some(PATH | BUILD_PATH))
}

pub fn link_to_view(env: &Handle, view: View) -> String {
    let mut link = format!("#/{}", if env.has_code() { BUILD_PATH } else { PATH });
    if view != View::Play {
        link.extend(["/", view.id()]);
    }
    if let Some(address) = env.address() {
        add(&mut link, "url", &address.to_string());
    }
    link
}

/// Reads `#/remote?url=ADDRESS&seed=5&actions=...`, or `#/build?seed=5&actions=...`. Its record has no results. `default_seed` is for Play.
pub fn read_link(text: &str, default_seed: u64) -> Result<Link, Error> {
    read_parts(text, default_seed).map_err(|error| error.or_kind(ErrorKind::Malformed))
}

fn read_parts(text: &str, default_seed: u64) -> Result<Link, Error> {
    let (path, query) = split(text);
    let parameters = read_parameters(query)?;
    let url = parameters.iter().find(|(name, _)| name == "url");
    let env = if path.starts_with(BUILD_PATH) {
        Handle::of_editor()
    } else {
        Handle::of_server(Address::read(&url.ok_or_else(|| Error::new("it has no url, so it names no server"))?.1)?)
    };
    let view = path.split_once('/').map_or(Ok(View::Play), |(_, name)| View::named(name, &env))?;
    let seed = if view == View::Play { default_seed } else { 0 };
    let (mut link, mut at) = (Link::to(view, Record::new(&env, seed, Options::default())), None);
    for (name, text) in parameters {
        match name.as_str() {
            "url" if !env.has_code() => {}
            "format" => check_format(&number_or_text(&text))?,
            "seed" => link.record.seed = read_seed(&number_or_text(&text))?,
            "options" => link.record.options = read_options(&text)?,
            "actions" if view == View::Play => link.record.actions = read_whole_actions(&text)?,
            "at" if view == View::Play => at = Some(text),
            _ if matches!(view, View::Compare | View::Learn) => link.extras.push((name, text)),
            _ => {
                let start = if env.has_code() { "this link takes" } else { "a server's link takes url," };
                let known = "seed and options, and in Play actions and at";
                return Err(Error::new(format!("unknown parameter {}; {start} {known}", quoted(&name))));
            }
        }
    }
    link.at = at.map(|text| read_step(&text, link.record.actions.len())).transpose()?;
    Ok(link)
}

pub fn read_options(text: &str) -> Result<Options, Error> {
    match parse_json(text).map_err(|error| error.at("the options"))? {
        Value::Object(options) => Ok(options.into()),
        other => Err(Error::new(format!("the options must be a JSON object, not {}", shown(&other)))),
    }
}

/// The actions are JSON objects with commas between them, or a JSON list of them.
fn read_whole_actions(text: &str) -> Result<Vec<Value>, Error> {
    let text = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text).trim();
    let refusal =
        |_| Error::new(format!("the actions must be JSON objects with commas between them, not {}", quoted(text)));
    let actions: Vec<Object> = serde_json::from_str(&format!("[{text}]")).map_err(refusal)?;
    check_action_count(actions.len()).map(|()| actions.into_iter().map(Value::from).collect())
}

pub(super) fn write_link(link: &Link, record: &Record, seed: Option<u64>) -> String {
    let mut text = link_to_view(&record.env, link.view);
    seed.inspect(|seed| add(&mut text, "seed", &seed.to_string()));
    for (name, value) in &link.extras {
        add(&mut text, name, value);
    }
    if !record.options.is_empty() {
        add(&mut text, "options", &Value::from(record.options.to_object()).to_string());
    }
    link.at.inspect(|at| add(&mut text, "at", &at.to_string()));
    if !record.actions.is_empty() {
        add(&mut text, "actions", &record.actions.iter().map(Value::to_string).collect::<Vec<_>>().join(","));
    }
    text
}

impl Record {
    /// The record up to this step.
    pub(crate) fn until(&self, step: usize) -> Self {
        let results = self.kept_results().map(|results| results[..=step].to_vec());
        Self {
            actions: self.actions[..step].to_vec(),
            results,
            ..Self::new(&self.env, self.seed, self.options.clone())
        }
    }

    pub(crate) fn has_same_start(&self, other: &Self) -> bool {
        (&self.env, self.seed, &self.options) == (&other.env, other.seed, &other.options)
    }

    /// Whether `longer` has all of this record's actions, and its results if it has any.
    pub(crate) fn is_beginning_of(&self, longer: &Self) -> bool {
        let [own, others] = [self, longer].map(|record| record.kept_results().unwrap_or_default());
        self.has_same_start(longer) && longer.actions.starts_with(&self.actions) && others.starts_with(own)
    }
}
