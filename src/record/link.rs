//! Links: `#/word_game?seed=7&max_attempts=6&actions=e,a,t`. The format is in docs/formats.md.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::{MAX_RECORD_BYTES, Record, check_action_count, check_format, scramble};
use crate::engine::{Error, counted, quoted};
use crate::envs::{self, Entry};
use crate::protocol::{Field, Object, plain_text, read_seed, short_name};

/// Commas stay as they are, so that a list of actions can be read and edited.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b',');

/// A record, and how the page shows it.
pub struct Link {
    pub record: Record,
    /// The step in view, if not the last.
    pub at: Option<usize>,
    /// The policy chosen, by its position.
    pub player: Option<usize>,
}

impl Link {
    pub fn read(link: &str, default_seed: Option<u64>) -> Result<Self, Error> {
        if link.len() > MAX_RECORD_BYTES {
            return Err(Error::new(format!("the link is too long; the limit is {} MB", MAX_RECORD_BYTES / 1_000_000)));
        }
        let parameters = read_parameters(split(link).1)?;
        if let Some((_, format)) = parameters.iter().find(|(name, _)| name == "format") {
            check_format(&number_or_text(format))?;
        }
        let env = env_of_link(link)?;
        if let Some((_, view)) = split(link).0.split_once('/') {
            return Err(Error::new(format!("{} has no view called {}", env.id(), quoted(view))));
        }

        let mut record = Record::new(env, 0, Object::new());
        let (mut seed, mut at, mut player) = (default_seed, None, None);
        for (name, text) in &parameters {
            match name.as_str() {
                "format" => {}
                "seed" => seed = Some(read_seed(&number_or_text(text))?),
                "actions" => record.actions = read_actions(env, text)?,
                "hidden" => {
                    for (name, value) in scramble::read(text)? {
                        add_option(&mut record.options, name, value)?;
                    }
                }
                "at" => at = Some(text),
                "player" => player = Some(env.policy(text)?),
                _ => {
                    let value = env.option(name).map_or_else(|| text.as_str().into(), |field| field.read(text));
                    add_option(&mut record.options, name.clone(), value)?;
                }
            }
        }
        record.seed = seed.ok_or_else(|| Error::new("the link has no seed"))?;
        let at = at.map(|text| read_step(text, record.actions.len())).transpose()?;
        Ok(Self { record, at, player })
    }
}

pub fn env_of_link(link: &str) -> Result<&'static Entry, Error> {
    envs::find(&decoded(split(link).0.split('/').next().unwrap_or_default())?)
}

/// The path and the query that follow the `#`.
fn split(link: &str) -> (&str, &str) {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim();
    let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
    (path.trim_matches('/'), query)
}

fn read_parameters(query: &str) -> Result<Vec<(String, String)>, Error> {
    const MOST: usize = 100;
    let mut parameters: Vec<(String, String)> = Vec::new();
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        let (name, text) = parameter.split_once('=').unwrap_or((parameter, ""));
        let name = decoded(name)?;
        if parameters.iter().any(|(earlier, _)| *earlier == name) {
            return Err(given_twice(&name));
        }
        if parameters.len() == MOST {
            return Err(Error::new(format!("the link has too many parameters; the limit is {MOST}")));
        }
        parameters.push((name, decoded(text)?));
    }
    Ok(parameters)
}

/// `+` is a space, as in the queries that browsers and Python's `urlencode` write.
fn decoded(text: &str) -> Result<String, Error> {
    match percent_decode_str(&text.replace('+', " ")).decode_utf8() {
        Ok(decoded) => Ok(decoded.into_owned()),
        Err(_) => {
            Err(Error::new(format!("{} is not properly percent-encoded; the link may be cut short", quoted(text))))
        }
    }
}

fn add_option(options: &mut Object, name: String, value: Value) -> Result<(), Error> {
    if options.contains_key(&name) {
        return Err(given_twice(&name));
    }
    options.insert(name, value);
    Ok(())
}

fn given_twice(name: &str) -> Error {
    Error::new(format!("{} is given twice", quoted(name)))
}

pub fn number_or_text(text: &str) -> Value {
    text.trim().parse::<u64>().map_or_else(|_| text.into(), Value::from)
}

fn read_step(text: &str, steps: usize) -> Result<usize, Error> {
    text.parse().ok().filter(|step| *step <= steps).ok_or_else(|| {
        Error::new(format!("\"at\" is {}, but the episode has {}", quoted(text), counted(steps, "step")))
    })
}

/// Short names between commas. An action that has none is written as its JSON object.
fn read_actions(env: &Entry, mut rest: &str) -> Result<Vec<Value>, Error> {
    let mut actions = Vec::new();
    while !rest.is_empty() {
        let length = if rest.starts_with('{') {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter();
            let damaged = || Error::new(format!("action {} is damaged: {}", actions.len() + 1, quoted(rest)));
            let action = values.next().and_then(Result::ok).ok_or_else(damaged)?;
            actions.push(action);
            values.byte_offset()
        } else {
            let length = rest.find(',').unwrap_or(rest.len());
            actions.push(env.action_named(&rest[..length]));
            length
        };
        check_action_count(actions.len())?;
        rest = &rest[length..];
        rest = rest.strip_prefix(',').unwrap_or(rest);
    }
    Ok(actions)
}

pub fn write(record: &Record, at: Option<usize>, player: Option<&str>) -> String {
    let mut link = format!("#/{}?seed={}", record.env.id(), record.seed);
    add_options(&mut link, record);
    if let Some(player) = player {
        add(&mut link, "player", player);
    }
    if let Some(at) = at {
        add(&mut link, "at", &at.to_string());
    }
    if !record.actions.is_empty() {
        let names: Vec<String> = record.actions.iter().map(|action| write_action(record.env, action)).collect();
        add(&mut link, "actions", &names.join(","));
    }
    link
}

/// The options alone. Without a seed, each visitor draws one.
pub fn write_for_class(record: &Record) -> String {
    let mut link = format!("#/{}", record.env.id());
    add_options(&mut link, record);
    link
}

fn add(link: &mut String, name: &str, text: &str) {
    for (mark, part) in [(if link.contains('?') { '&' } else { '?' }, name), ('=', text)] {
        link.push(mark);
        link.extend(utf8_percent_encode(part, ESCAPED));
    }
}

fn add_options(link: &mut String, record: &Record) {
    let mut spoilers = Object::new();
    for (name, value) in record.options.iter().filter(|(_, value)| !value.is_null()) {
        if record.env.option(name).is_some_and(Field::is_spoiler) {
            spoilers.insert(name.clone(), value.clone());
        } else {
            add(link, name, &plain_text(value));
        }
    }
    if !spoilers.is_empty() {
        add(link, "hidden", &scramble::write(spoilers));
    }
}

fn write_action(env: &Entry, action: &Value) -> String {
    let name = short_name(action);
    let reads_back = !name.is_empty() && !name.contains(',') && !name.starts_with('{');
    if reads_back && env.action_named(&name) == *action { name } else { action.to_string() }
}
