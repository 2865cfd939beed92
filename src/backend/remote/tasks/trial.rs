//! The resets that show whether an option picks a task.

use std::collections::HashMap;

use serde_json::Value;

use super::claims::{Split, indexed, shown_tasks};
use super::is_task_name;
use crate::backend::remote::{Client, Network, Refusal, task_of};
use crate::engine::json::{Options, plain_text};
use crate::envs::registry::Task;

const UNKNOWN_NAME: &str = "no_such_task";
const UNKNOWN_NUMBER: u64 = 9999;
const SEED: u64 = 1;
const MOST_SECONDS: f64 = 15.0;
const MOST_REPEATS: usize = 8;
const REPEATING_SECONDS: f64 = 0.3;

/// The first observation and the first state of some resets, each if it was the same every time.
type Steady = [Option<u64>; 2];

/// A reset's result with its state, or the words in which it was refused.
type Outcome = Result<Value, String>;

pub struct Trial<'a> {
    network: &'a dyn Network,
    client: &'a mut Client,
    /// The user's other options, which a reset may need.
    options: Options,
    started: f64,
    /// What came of an unknown task, by the option and the value that were sent.
    unknown: HashMap<(String, Value), Unknown>,
}

/// What a server does with a task that it does not have.
#[derive(Clone)]
enum Unknown {
    Refused(String),
    /// It plays some task all the same.
    Played {
        task: Steady,
        repeats_name: bool,
    },
}

impl<'a> Trial<'a> {
    pub fn new(network: &'a dyn Network, client: &'a mut Client, options: &Options) -> Self {
        let mut options = options.clone();
        options.retain(&|name, _| !is_task_name(name));
        Self { network, client, options, started: network.now(), unknown: HashMap::new() }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.network.now() - self.started > MOST_SECONDS
    }

    pub async fn reset(&mut self, task: &[(&str, &Value)]) -> Result<Outcome, Refusal> {
        if self.is_out_of_time() {
            return Ok(Err(String::new()));
        }
        if self.client.is_closed() {
            *self.client = Client::reopen(self.network).await?;
        }
        let mut options = self.options.clone();
        for (name, value) in task {
            options.set(name, (*value).clone().into());
        }
        match self.client.reset(SEED, &options).await {
            Ok(result) => self.client.with_state(result).await.map(Ok),
            Err(refusal) if refusal.is_loss() => Err(refusal),
            Err(refusal) => Ok(Err(refusal.message)),
        }
    }

    /// Whether any of `keys` makes a difference to a reset that gave `usual` without them.
    pub async fn notices_any(&mut self, keys: &[&str], usual: &Value) -> Result<bool, Refusal> {
        for name in [Value::from(UNKNOWN_NAME), "hard".into()] {
            let outcome = self.reset(&keys.iter().map(|key| (*key, &name)).collect::<Vec<_>>()).await?;
            if !outcome.is_ok_and(|result| task_of(&result["observation"]) == task_of(&usual["observation"])) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The splits' tasks, unless a reset plays alike whichever it is asked for.
    pub async fn of_splits(&mut self, splits: &[Split]) -> Result<Option<Vec<Task>>, Refusal> {
        let tasks = indexed(splits);
        let (Some(first), Some(last)) = (tasks.first(), tasks.last()) else { return Ok(None) };
        let mut played = Vec::new();
        for options in [first.options_for(0), first.options_for(0), last.options_for(1)] {
            let task: Vec<(&str, &Value)> = options.iter().map(|(name, value)| (name, &**value)).collect();
            let Ok(result) = self.reset(&task).await? else { return Ok(None) };
            played.push(task_of(&result["observation"]));
        }
        let is_ignored =
            played[0] == played[1] && played[1] == played[2] && first.options_for(0) != last.options_for(1);
        Ok((!is_ignored).then_some(tasks))
    }

    /// Whether `key` picks among `names`. The task that is played unasked proves nothing, so two must be seen.
    pub async fn confirms(&mut self, key: &str, names: &[Value]) -> Result<bool, Refusal> {
        let mut seen = 0;
        for name in names.iter().rev().take(3) {
            match (self.unknown(key, name).await?, self.evidence(key, name).await?) {
                (Unknown::Refused(_), evidence) => return Ok(evidence.is_some()),
                (_, Some(Evidence::Differs)) => return Ok(true),
                (_, evidence) => seen += usize::from(evidence.is_some()),
            }
        }
        Ok(seen > 1)
    }

    /// Those of `names` that are seen to be tasks. `usual` is the task that is played unasked.
    pub async fn real_ones(
        &mut self,
        key: &str,
        names: Vec<Value>,
        usual: Option<&Value>,
    ) -> Result<Vec<Value>, Refusal> {
        let mut real = Vec::new();
        for name in names.into_iter().filter(|name| name != UNKNOWN_NAME) {
            let falls_back = matches!(self.unknown(key, &name).await?, Unknown::Played { .. });
            if self.evidence(key, &name).await?.is_some()
                || (falls_back && usual.map_or(name == "easy", |usual| *usual == name))
            {
                real.push(name);
            }
        }
        Ok(real)
    }

    pub async fn refusal_of_unknown(&mut self, key: &str) -> Result<Option<String>, Refusal> {
        Ok(if let Unknown::Refused(words) = self.unknown(key, &UNKNOWN_NAME.into()).await? {
            Some(words)
        } else {
            None
        })
    }

    /// A server may draw its task by itself, or fail now and then, so one reset shows little. This stops once the resets
    /// have nothing in common.
    async fn repeated(&mut self, key: &str, name: &Value) -> Result<Vec<Outcome>, Refusal> {
        let (mut all, started) = (Vec::new(), self.network.now());
        while all.len() < 2 || (all.len() < MOST_REPEATS && self.network.now() - started < REPEATING_SECONDS) {
            all.push(self.reset(&[(key, name)]).await?);
            if all.len() > 1 && steady(&all, name) == [None; 2] && !all.iter().all(|own| shows(own, name)) {
                break;
            }
        }
        Ok(all)
    }

    /// The unknown task has the type of `like`.
    async fn unknown(&mut self, key: &str, like: &Value) -> Result<Unknown, Refusal> {
        let name = if like.is_number() { Value::from(UNKNOWN_NUMBER) } else { UNKNOWN_NAME.into() };
        if let Some(known) = self.unknown.get(&(key.into(), name.clone())) {
            return Ok(known.clone());
        }
        let unknown = match &self.repeated(key, &name).await?[..] {
            [Err(words), Err(_), ..] => Unknown::Refused(words.clone()),
            all => Unknown::Played { task: steady(all, &name), repeats_name: all.iter().any(|own| shows(own, &name)) },
        };
        self.unknown.insert((key.into(), name), unknown.clone());
        Ok(unknown)
    }

    async fn evidence(&mut self, key: &str, name: &Value) -> Result<Option<Evidence>, Refusal> {
        let Unknown::Played { task, repeats_name } = self.unknown(key, name).await? else {
            return Ok(self.reset(&[(key, name)]).await?.ok().map(|_| Evidence::Differs));
        };
        let all = self.repeated(key, name).await?;
        let differs =
            |(unknown, own): (Option<u64>, Option<u64>)| unknown.zip(own).is_some_and(|(unknown, own)| unknown != own);
        // A number that is repeated within a text cannot be told from the task.
        Ok(if task.into_iter().zip(steady(&all, name)).any(differs) && (!repeats_name || name.is_string()) {
            Some(Evidence::Differs)
        } else {
            (!repeats_name && all.iter().all(|own| shows(own, name))).then_some(Evidence::Named)
        })
    }
}

enum Evidence {
    /// The reset did not do what it does with an unknown task.
    Differs,
    /// Its result names the task.
    Named,
}

fn shows(outcome: &Outcome, name: &Value) -> bool {
    outcome
        .as_ref()
        .is_ok_and(|result| shown_tasks(result).iter().any(|(_, shown)| plain_text(shown) == plain_text(name)))
}

/// A server that only repeats the name has not made another task by that.
fn steady(all: &[Outcome], name: &Value) -> Steady {
    ["observation", "state"].map(|part| {
        let mut tasks = all.iter().map(|outcome| {
            let mut shown = outcome.as_ref().ok()?.get(part)?.clone();
            blank_out(&mut shown, name);
            Some(task_of(&shown))
        });
        tasks.next()?.filter(|first| tasks.all(|task| task == Some(*first)))
    })
}

fn blank_out(value: &mut Value, name: &Value) {
    match value {
        Value::Object(members) => {
            members.retain(|field, _| !is_task_name(field));
            members.values_mut().for_each(|member| blank_out(member, name));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| blank_out(item, name)),
        Value::String(text) => *text = name.as_str().map_or(text.clone(), |name| text.replace(name, UNKNOWN_NAME)),
        _ => {}
    }
}
