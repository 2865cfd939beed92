use serde_json::Value;

use super::tools::{self, TOOLS};
use super::types::{Action, Kind, Observation, Options};
use crate::engine::json::{ShortNames, plain_text, to_json};
use crate::engine::{Chance, Environment, Episode, Error, HasSight, Transition, excerpt};

pub struct Echo {
    max_steps: u32,
}

fn call(tool_name: &str, message: &str) -> Action {
    let arguments = [("message".to_owned(), message.into())].into_iter().collect();
    Action { kind: Kind::CallTool, tool_name: Some(tool_name.into()), arguments }
}

/// An example action: position 0 lists the tools, and later positions call each tool.
pub fn example(position: usize) -> Action {
    position
        .checked_sub(1)
        .map_or(Action { kind: Kind::ListTools, ..Action::default() }, |tool| call(&TOOLS[tool].name, "hello"))
}

/// Short names for tool calls, such as `echo_message:hello`.
pub const SHORT_NAMES: ShortNames = ShortNames {
    write: |action| Some(format!("{}:{}", action["tool_name"].as_str()?, action["arguments"]["message"].as_str()?)),
    read: |name| name.split_once(':').map(|(tool_name, message)| to_json(&call(tool_name, message))),
};

impl Environment for Echo {
    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    /// The latest action. Its result is computed only when an observation is needed.
    type Game = Option<Action>;

    fn new(Options { max_steps }: Options) -> Result<Self, Error> {
        Ok(Self { max_steps })
    }

    fn step_limit(&self) -> u32 {
        self.max_steps
    }

    fn reset(&self, _seed: u64, _chance: &mut impl Chance) -> Option<Action> {
        None
    }

    fn step(
        &self,
        latest: &mut Option<Action>,
        action: &Action,
        _chance: &mut impl Chance,
    ) -> Result<Transition, Error> {
        if action.kind == Kind::CallTool && action.tool_name.is_none() {
            return Err(Error::new("a call needs a tool_name"));
        }
        *latest = Some(action.clone());
        Ok(Transition { reward: 0.0, ending: None })
    }

    /// Any tool call is legal, so this lists three examples.
    fn legal_actions(&self, _latest: &Option<Action>) -> Vec<Action> {
        (0..=TOOLS.len()).map(example).collect()
    }

    fn message(episode: &Episode<Self>) -> String {
        match Self::observation(episode) {
            Observation { tools: Some(_), .. } => format!("There are {} tools.", TOOLS.len()),
            Observation { error: Some(error @ Value::Object(_)), .. } => {
                format!("The call failed: {}.", plain_text(&error["message"]))
            }
            Observation { result: Some(result), .. } => {
                format!("It returned {}.", excerpt(&result["data"].to_string()))
            }
            _ => "List the tools, or call one.".into(),
        }
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        match episode.game() {
            None => Observation::default(),
            Some(Action { kind: Kind::ListTools, .. }) => {
                Observation { tools: Some(tools::list()), ..Observation::default() }
            }
            Some(Action { tool_name, arguments, .. }) => {
                let outcome = tools::call(tool_name.as_deref().unwrap_or_default(), arguments);
                let (result, error) = outcome.map_or_else(|error| (Value::Null, error), |result| (result, Value::Null));
                Observation { tools: None, tool_name: tool_name.clone(), result: Some(result), error: Some(error) }
            }
        }
    }
}

impl HasSight for Echo {
    type Sight<'a> = ();

    fn sight<'a>(&'a self, _latest: &'a Option<Action>) {}
}
