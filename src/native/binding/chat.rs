//! Conversations, and the numbered examples that `eval` plays.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use serde_json::{Value, json};

use super::find;
use crate::backend::openenv::parse_object;
use crate::engine::json::read_seed;
use crate::engine::{Error, with_commas};
use crate::files::documents::parse_json;
use crate::lab::eval::{Evaluation, Starts};
use crate::lab::llm::{self, Reply, Settings};
use crate::lab::player::Scoring;
use crate::record::Record;

#[pyclass(module = "openenv_playground._native", frozen)]
pub struct Examples {
    evaluation: Evaluation,
    starts: Mutex<Starts>,
    settings: Settings,
}

#[pyclass(module = "openenv_playground._native")]
pub struct Chat {
    chat: llm::Chat,
}

#[pymethods]
impl Examples {
    #[new]
    fn new(
        id: &str,
        options: &str,
        seed: &str,
        accept_text_moves: bool,
        system_prompt: Option<String>,
    ) -> PyResult<Self> {
        let (env, options) = find(id, options)?;
        let evaluation =
            Evaluation::new(Record::new(&env, read_seed(&parse_json(seed)?)?, options), 1, Scoring::default())?;
        let settings = Settings { accept_text_moves, system_prompt, ..Settings::default() };
        Ok(Self { starts: evaluation.starts().into(), evaluation, settings })
    }

    fn start(&self, py: Python<'_>, example: i128) -> PyResult<Chat> {
        let start = || {
            let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
            let example = checked_example(example, &starts)?;
            let record = self.evaluation.record(starts.start(example), Vec::new());
            llm::Chat::start(record, self.settings.clone()).map(|chat| Chat { chat })
        };
        Ok(py.detach(start)?)
    }
}

#[pymethods]
impl Chat {
    fn reply(&mut self, message: &str, finish_reason: &str) -> PyResult<()> {
        Ok(self.chat.take(read_reply(message, finish_reason)?)?)
    }

    fn demonstrate(&mut self, policy: Option<&str>, as_text: bool) -> PyResult<String> {
        let env = self.chat.record.env.clone();
        let best = env.best_policy().map_or("", |policy| &policy.name);
        Ok(self.chat.demonstrate(&env.policy(policy.unwrap_or(best), None)?, as_text)?.to_string())
    }

    fn messages(&self) -> String {
        self.chat.messages().to_string()
    }

    fn tools(&self) -> String {
        self.chat.tools().to_string()
    }

    fn ending(&self) -> Option<&'static str> {
        self.chat.dialogue.ending()
    }

    fn metrics(&self) -> PyResult<String> {
        Ok(self.chat.metrics(&self.chat.outcome())?.to_string())
    }

    fn observation(&self) -> String {
        Value::take(&mut self.chat.session.episode.result()["observation"]).to_string()
    }

    fn link(&self) -> String {
        self.chat.record.to_link()
    }
}

pub fn read_reply(message: &str, finish_reason: &str) -> PyResult<Reply> {
    let choice = json!({"message": parse_object(message.as_bytes())?, "finish_reason": finish_reason});
    Ok(Reply::read(&json!({"choices": [choice]}))
        .ok_or_else(|| Error::new("a reply that ended in an error cannot be scored"))?)
}

pub fn checked_example(example: i128, starts: &Starts) -> Result<u64, Error> {
    let limit = starts.episode_limit();
    let refusal = || Error::new(format!("the example must be from 0 to {}, not {example}", with_commas(limit - 1)));
    u64::try_from(example).ok().filter(|example| *example < limit).ok_or_else(refusal)
}
