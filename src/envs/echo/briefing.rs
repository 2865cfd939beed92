use serde_json::Value;

use super::rules::Echo;
use crate::engine::{Environment, Episode};
use crate::envs::registry::briefing::{Briefed, Mistake};

impl Briefed for Echo {
    fn rules(&self) -> String {
        "This is a test of tool calls, with nothing to win. Each turn, send any short message to one of the tools."
            .into()
    }

    fn position(episode: &Episode<Self>) -> String {
        format!("Turns left: {}", episode.rules().step_limit() - episode.step_count())
    }

    fn mistake(episode: &Episode<Self>) -> Option<Mistake> {
        Self::observation(episode).error.is_some_and(|error| error != Value::Null).then_some(Mistake::Unreadable)
    }
}
