//! Links: `#/word_game?seed=7&max_attempts=6&actions=e,a,t`. The format is in docs/formats.md.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use super::{MAX_RECORD_BYTES, Record, View, check_action_count, check_format, scramble};
use crate::engine::json::{Field, Object, Options, Policy, plain_text, read_seed};
use crate::engine::{Agent, Error, ErrorKind, counted, quoted};
use crate::envs::built_in;
use crate::envs::registry::Handle;

/// Commas stay as they are, so that a list of actions can be read and edited.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b',');

/// A record, and how the page shows it. Outside Play the record is a set-up, with no actions.
#[derive(Clone, PartialEq)]
pub struct Link {
    pub view: View,
    pub record: Record,
    /// The step in view, if not the last.
    pub at: Option<usize>,
    pub policy: Option<Policy>,
    pub agent: Option<Agent>,
    /// Parameters that a view other than Play reads for itself.
    pub extras: Vec<(String, String)>,
}

impl Link {
    pub fn to(view: View, record: Record) -> Self {
        Self { view, record, at: None, policy: None, agent: None, extras: Vec::new() }
    }

    /// A link to an episode in Play, with the policy that played it selected.
    pub fn to_play_of(record: Record, policy: &Policy) -> Self {
        Self {
            policy: Some(policy.clone()).filter(|policy| policy.file.is_none()),
            agent: policy.agent.clone(),
            ..Self::to(View::Play, record)
        }
    }

    /// A link to Play or Compare, with `agent` as a player and options that give its world whatever the seed.
    pub fn with_agent(view: View, home: &Record, agent: Agent) -> Result<Self, Error> {
        let options = home.env.without_defaults(home.world()?.reset_options());
        let policy = home.env.agent_policy(&agent).filter(|_| view == View::Play);
        Ok(Self { policy, agent: Some(agent), ..Self::to(view, Record::new(&home.env, home.seed, options)) })
    }

    /// `default_seed` is for Play. The other views default to 0, so that all visitors see the same figures.
    pub fn read(text: &str, default_seed: Option<u64>) -> Result<Self, Error> {
        Self::read_parts(text, default_seed).map_err(|error| error.or_kind(ErrorKind::Malformed))
    }

    fn read_parts(text: &str, default_seed: Option<u64>) -> Result<Self, Error> {
        if text.len() > MAX_RECORD_BYTES {
            let message = format!("the link is too long; the limit is {} MB", MAX_RECORD_BYTES / 1_000_000);
            return Err(Error::of(ErrorKind::TooLarge, message));
        }
        let (path, query) = split(text);
        let parameters = read_parameters(query)?;
        if let Some((_, format)) = parameters.iter().find(|(name, _)| name == "format") {
            check_format(&number_or_text(format))?;
        }
        let (env, named) = game_of_link(text)?;
        let view = path.split_once('/').map_or(Ok(View::Play), |(_, name)| View::named(name, &env))?;

        let (mut link, is_play) = (Self::to(view, Record::new(&env, 0, named.into())), view == View::Play);
        let (mut seed, mut at, mut player) = (if is_play { default_seed } else { Some(0) }, None, None);
        for (name, text) in parameters {
            match name.as_str() {
                "format" => {}
                "seed" => seed = Some(read_seed(&number_or_text(&text))?),
                "hidden" => {
                    for (name, value) in scramble::read(&text)? {
                        add_option(&mut link.record.options, name, value)?;
                    }
                }
                "kept" => {
                    let cause = "its list is too long for a link, and is kept only in the browser that made the link";
                    return Err(Error::new(format!("{cause}; ask for the file that Share offers there")));
                }
                "agent" => link.agent = Some(read_agent(&text)?),
                "actions" if is_play => link.record.actions = read_actions(&env, &text)?,
                "at" if is_play => at = Some(text),
                "player" if is_play => player = Some(text),
                _ => match env.option(&name) {
                    Some(field) => add_option(&mut link.record.options, name, field.read(&text))?,
                    None if is_play => add_option(&mut link.record.options, name, text.into())?,
                    None => link.extras.push((name, text)),
                },
            }
        }
        link.record.seed = seed.ok_or_else(|| Error::new("the link has no seed"))?;
        link.at = at.map(|text| read_step(&text, link.record.actions.len())).transpose()?;
        if let Some(agent) = &link.agent {
            link.record.world()?.check_fit(agent)?;
        }
        link.policy = player.map(|name| env.policy(&name, link.agent.as_ref())).transpose()?;
        Ok(link)
    }

    pub fn write(&self) -> String {
        self.write_for(&self.record)
    }

    /// Writes `record` in place of the link's own, which spares a caller from copying a long episode into the link.
    pub fn write_for(&self, record: &Record) -> String {
        self.write_with(record, Some(record.seed))
    }

    /// A link with only the options, for a class to share. It has no seed, so each visitor draws one.
    pub fn write_for_class(&self) -> String {
        let link = Self::to(View::Play, Record::new(&self.record.env, 0, self.record.options.clone()));
        link.write_with(&link.record, None)
    }

    fn write_with(&self, record: &Record, seed: Option<u64>) -> String {
        let Record { env, actions, .. } = record;
        if !env.has_rules() {
            return super::outside::write_link(self, record, seed);
        }
        let mut text = format!("#/{}", env.id());
        if self.view != View::Play {
            text.extend(["/", self.view.id()]);
        }
        seed.inspect(|seed| add(&mut text, "seed", &seed.to_string()));
        for (name, value) in &self.extras {
            add(&mut text, name, value);
        }
        add_options(&mut text, record);
        if let Some(agent) = &self.agent {
            add(
                &mut text,
                "agent",
                &agent.iter().filter_map(|&column| char::from_digit(column.into(), 36)).collect::<String>(),
            );
        }
        self.policy.as_ref().inspect(|policy| add(&mut text, "player", &policy.name));
        self.at.inspect(|at| add(&mut text, "at", &at.to_string()));
        if !actions.is_empty() {
            add(&mut text, "actions", &write_actions(env, actions));
        }
        text
    }
}

/// Reads an agent written as one base-36 digit for each state.
fn read_agent(text: &str) -> Result<Agent, Error> {
    let columns: Option<Vec<u8>> = text.chars().map(|digit| Some(digit.to_digit(36)? as u8)).collect();
    columns.map(Agent::from).ok_or_else(|| Error::new(format!("the agent is damaged: {}", quoted(text))))
}

pub fn env_of_link(link: &str) -> Result<Handle, Error> {
    game_of_link(link).map(|(env, _)| env)
}

fn game_of_link(link: &str) -> Result<(Handle, Object), Error> {
    built_in().find_game(&decoded(split(link).0.split('/').next().unwrap_or_default())?)
}

/// The path and the query that follow the `#`.
pub(super) fn split(link: &str) -> (&str, &str) {
    let fragment = link.split_once('#').map_or(link, |(_, fragment)| fragment).trim();
    let (path, query) = fragment.split_once('?').unwrap_or((fragment, ""));
    (path.trim_matches('/'), query)
}

pub(super) fn read_parameters(query: &str) -> Result<Vec<(String, String)>, Error> {
    const MOST: usize = 100;
    let mut parameters: Vec<(String, String)> = Vec::new();
    for parameter in query.split('&').filter(|parameter| !parameter.is_empty()) {
        let (name, text) = parameter.split_once('=').unwrap_or((parameter, ""));
        let name = decoded(name)?;
        if parameters.iter().any(|(earlier, _)| *earlier == name) {
            return Err(given_twice(&name));
        }
        if parameters.len() == MOST {
            return Err(Error::of(
                ErrorKind::TooLarge,
                format!("the link has too many parameters; the limit is {MOST}"),
            ));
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

fn add_option(options: &mut Options, name: String, value: Value) -> Result<(), Error> {
    if options.get(&name).is_some() {
        return Err(given_twice(&name));
    }
    options.set(&name, value.into());
    Ok(())
}

fn given_twice(name: &str) -> Error {
    Error::new(format!("{} is given twice", quoted(name)))
}

pub fn number_or_text(text: &str) -> Value {
    text.trim().parse::<u64>().map_or_else(|_| text.into(), Value::from)
}

pub(super) fn read_step(text: &str, steps: usize) -> Result<usize, Error> {
    text.parse().ok().filter(|step| *step <= steps).ok_or_else(|| {
        Error::new(format!("\"at\" is {}, but the episode has {}", quoted(text), counted(steps, "step")))
    })
}

/// Reads actions as short names between commas. An action without a short name is written as its JSON object.
fn read_actions(env: &Handle, mut rest: &str) -> Result<Vec<Value>, Error> {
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

pub(super) fn add(link: &mut String, name: &str, text: &str) {
    for (mark, part) in [(if link.contains('?') { '&' } else { '?' }, name), ('=', text)] {
        link.push(mark);
        link.extend(utf8_percent_encode(part, ESCAPED));
    }
}

fn add_options(link: &mut String, record: &Record) {
    let mut spoilers = Object::new();
    for (name, value) in record.options.iter().filter(|(_, value)| !value.is_null()) {
        if record.env.option(name).is_some_and(Field::is_spoiler) {
            spoilers.insert(name.into(), Value::clone(value));
        } else {
            add(link, name, &plain_text(value));
        }
    }
    if !spoilers.is_empty() {
        add(link, "hidden", &scramble::write(spoilers));
    }
}

/// The page calls this at every step. A long episode repeats a few actions, so the first few names are cached.
fn write_actions(env: &Handle, actions: &[Value]) -> String {
    const MOST_REMEMBERED: usize = 8;
    let (mut text, mut known) = (String::new(), Vec::<(&Value, String)>::new());
    for action in actions {
        match known.iter().find(|(earlier, _)| *earlier == action) {
            Some((_, name)) => text += name,
            None => {
                let name = write_action(env, action);
                text += &name;
                known.extend((known.len() < MOST_REMEMBERED).then_some((action, name)));
            }
        }
        text.push(',');
    }
    text.pop();
    text
}

fn write_action(env: &Handle, action: &Value) -> String {
    let name = env.short_name(action);
    let reads_back = !name.is_empty() && !name.contains(',') && !name.starts_with('{');
    if reads_back && env.action_named(&name) == *action { name } else { action.to_string() }
}
