//! One client's session with an environment: `reset`, `step` and `state`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::fault::{MOST_ISSUES, issue};
use super::memory::{Charge, Held, Memory};
use super::validate::validate;
use super::watch::{Watch, Watching};
use super::{Code, Fault};
use crate::engine::json::check::as_number;
use crate::engine::json::{AnyEpisode, Object, Options, fields, read_seed, shown};
use crate::engine::{ErrorKind, excerpt};
use crate::envs::registry::Handle;
use crate::record::Record;

pub const LONGEST_EPISODE_ID: usize = 255;

/// An environment as the operator serves it.
#[derive(Clone)]
pub struct Offer {
    pub env: Handle,
    /// The operator's options, which a reset's own options override.
    pub options: Options,
    pub memory: Arc<Memory>,
    /// Where episodes are listed for the page, if the operator wants that.
    pub watch: Option<Arc<Watch>>,
    pub withholds_state: bool,
    /// The source of random numbers for new seeds and ids.
    pub entropy: fn() -> u64,
}

pub struct ServerSession {
    pub offer: Arc<Offer>,
    episode: Option<Named>,
    /// Whether the client has sent MCP's `initialize`.
    pub(super) is_initialized: bool,
    /// If it is set, it follows the session's episode. A server leaves it out, since it grows with every step.
    pub record: Option<Record>,
}

struct Named {
    id: String,
    episode: AnyEpisode,
    /// Keeps the reset's options where other sessions can find them.
    _options: Vec<Arc<Held>>,
    latest_action: Option<Charge>,
    watching: Option<Watching>,
}

#[derive(Default)]
pub struct Reset {
    seed: Option<u64>,
    episode_id: Option<String>,
    options: Object,
}

impl Reset {
    pub fn read(mut options: Object) -> Result<Self, Fault> {
        let mut take = |name| options.shift_remove(name).filter(|value| !value.is_null());
        let seed = take("seed").map(|seed| checked_seed(&seed)).transpose()?;
        let episode_id = take("episode_id").map(checked_id).transpose()?;
        Ok(Self { seed, episode_id, options })
    }
}

fn checked_seed(given: &Value) -> Result<u64, Fault> {
    let seed = as_number(given);
    let seed = seed.as_ref().unwrap_or(given);
    read_seed(seed).map_err(|error| {
        let kind = match seed.as_f64() {
            Some(..0.0) => "greater_than_equal",
            Some(number) if number.fract() != 0.0 => "int_from_float",
            Some(_) => "less_than_equal",
            None if seed.is_string() => "int_parsing",
            None => "int_type",
        };
        Fault::invalid(vec![issue(kind, Some("seed"), error.to_string(), given)])
    })
}

fn checked_id(given: Value) -> Result<String, Fault> {
    match given {
        Value::String(id) if id.chars().count() <= LONGEST_EPISODE_ID => Ok(id),
        _ => {
            let kind = if given.is_string() { "string_too_long" } else { "string_type" };
            let message =
                format!("episode_id must be text of at most {LONGEST_EPISODE_ID} characters, not {}", shown(&given));
            Err(Fault::invalid(vec![issue(kind, Some("episode_id"), message, &given)]))
        }
    }
}

impl Offer {
    /// An environment for callers in this process, with no limit on memory.
    pub fn in_process(env: &Handle, options: Options, entropy: fn() -> u64) -> Arc<Self> {
        let memory = Arc::new(Memory::new(usize::MAX, Box::new(|| false)));
        Arc::new(Self { env: env.clone(), options, memory, watch: None, withholds_state: false, entropy })
    }

    /// A random id that is too long to guess.
    pub fn token(&self) -> String {
        format!("{:016x}", (self.entropy)())
    }
}

impl ServerSession {
    pub fn new(offer: Arc<Offer>) -> Self {
        Self { offer, episode: None, is_initialized: false, record: None }
    }

    pub fn episode_id(&self) -> Option<&str> {
        self.episode.as_ref().map(|named| named.id.as_str())
    }

    pub fn is_done(&self) -> bool {
        self.episode.as_ref().is_some_and(|named| named.episode.is_done())
    }

    /// Whether a reset is sure to be quick. Only options can make one slow.
    pub fn is_quick(&self, reset: &Reset) -> bool {
        reset.options.is_empty() && self.offer.options.is_empty()
    }

    /// Unknown options are named in the metadata: refusing them would break callers that pass a dataset's whole row.
    pub fn reset(&mut self, Reset { seed, episode_id, options: given }: Reset) -> Result<Value, Fault> {
        let offer = &*self.offer;
        let (mut own, mut unknown) = (Object::new(), Vec::new());
        for (name, value) in given {
            match offer.env.option(&name) {
                Some(_) if value.is_null() => {}
                Some(_) => drop(own.insert(name, value)),
                None if unknown.len() < MOST_ISSUES => unknown.push(excerpt(&name)),
                None => {}
            }
        }
        validate(&mut own, &offer.env.schemas().options, "option")?;
        let (mut options, mut held) = (offer.options.clone(), Vec::new());
        for (name, value) in own {
            held.push(offer.memory.hold(offer.env.shared_id(), &name, value)?);
            options.set(&name, held[held.len() - 1].value.clone());
        }
        let seed = seed.unwrap_or_else(|| (offer.entropy)() >> 32);
        let episode = offer
            .env
            .reset(seed, &options)
            .map_err(|error| Fault::refused(None, &options.to_object().into(), &error))?;
        // The usual id holds the seed, which reveals the hidden state in the page. So withholding state drops it.
        let id = episode_id.unwrap_or_else(|| {
            if offer.withholds_state { offer.token() } else { format!("{}-{}", episode.id(), offer.token()) }
        });
        if let Some(record) = &mut self.record {
            *record = Record::new(&offer.env, seed, options.clone());
        }
        let watching = offer.watch.as_ref().map(|watch| watch.begin(&offer.env, &options, &episode));
        let mut result =
            self.episode.insert(Named { id, episode, _options: held, latest_action: None, watching }).result(offer);
        if !unknown.is_empty() {
            result["observation"]["metadata"]["unknown_options"] = unknown.into();
        }
        Ok(result)
    }

    pub fn step(&mut self, action: Object) -> Result<Value, Fault> {
        if is_tool_step(&action) { self.tool_step(action) } else { self.play(action) }
    }

    pub(super) fn play(&mut self, mut action: Object) -> Result<Value, Fault> {
        let env = &self.offer.env;
        validate(&mut action, &env.schemas().action, "field")?;
        action.shift_remove("metadata");
        let action = Value::Object(action);
        let charge = self.offer.memory.charge(&action)?;
        let played = match &mut self.episode {
            Some(named) => match named.episode.step(action.clone()) {
                Ok(played) => {
                    if let Some(record) = &mut self.record {
                        record.actions.push(played.clone());
                    }
                    named.latest_action = charge;
                    if let Some(watching) = &named.watching {
                        watching.note_step(&action, &named.episode);
                    }
                    return Ok(named.result(&self.offer));
                }
                Err(error) if named.episode.is_done() => format!("{error}; reset to start another"),
                Err(error) => match named.episode.blame(&action, error) {
                    error if error.kind() == ErrorKind::EnvironmentFailed => {
                        return Err(Fault::new(Code::Failure, error));
                    }
                    error => error.to_string(),
                },
            },
            None => "there is no episode yet, so reset first. A client that has reconnected must reset again".into(),
        };
        Err(match env.check_action(&action) {
            Ok(()) => Fault::new(Code::Execution, played),
            Err(error) => {
                let field = fields(&env.schemas().action).next().map(|field| field.name);
                Fault::refused(field, field.map_or(&action, |name| &action[name]), &error)
            }
        })
    }

    pub fn state(&self) -> Value {
        let Some(Named { id, episode, .. }) = &self.episode else {
            return json!({"episode_id": null, "step_count": 0, "termination_reason": null});
        };
        let mut state = episode.state();
        state["episode_id"] = id.as_str().into();
        if let Some(members) = state.as_object_mut() {
            members.retain(|name, _| !self.offer.withholds(name));
        }
        state
    }
}

impl Named {
    fn result(&self, offer: &Offer) -> Value {
        let mut result = self.episode.result();
        if let Some(observation) = result["observation"].as_object_mut().filter(|_| offer.withholds_state) {
            let with_seed = self.episode.id();
            for value in observation.values_mut().filter(|value| **value == with_seed) {
                *value = json!(self.id);
            }
        }
        result
    }
}

fn is_tool_step(action: &Object) -> bool {
    action.contains_key("tool_name")
        || action.get("type").is_some_and(|kind| kind == "list_tools" || kind == "call_tool")
}
