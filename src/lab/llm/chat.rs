//! A model's episode whose replies come from the caller, as in training. The prompt, the reading of replies and the
//! penalties are those of `eval`.

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::conversation::{Message, Role};
use super::prompt::tools;
use super::reply::read_arguments;
use super::{Dialogue, Reply, RolloutResult, Settings};
use crate::backend::{LocalBackend, LocalSession, Session};
use crate::engine::json::{Policy, to_json};
use crate::engine::{Error, ErrorKind};
use crate::lab::player::{Failure, Move, Outcome, Scoring, floor, play_action};
use crate::record::Record;

pub struct Chat<S = LocalSession> {
    /// It has no results, even where the session runs elsewhere.
    pub record: Record,
    pub session: S,
    pub dialogue: Dialogue,
    settings: Settings,
    /// Why the environment could not go on, if it could not.
    failure: Option<Failure>,
}

impl<S: Session> Chat<S> {
    /// `session` is at the end of `record`.
    pub fn over(session: S, record: Record, settings: Settings) -> Self {
        let mut dialogue = Dialogue::new(&session, record.actions.clone(), Default::default());
        dialogue.brief(&session, &settings);
        Self { record, session, dialogue, settings, failure: None }
    }

    pub async fn receive(&mut self, reply: Reply) -> Result<(), Error> {
        if self.dialogue.ending().is_some() {
            return Err(Error::of(ErrorKind::EpisodeOver, "the conversation is over, so it takes no more replies"));
        }
        if let Move::Act(action) = self.dialogue.read(reply, &self.session, &self.settings) {
            let scoring = Scoring::default();
            let turn = play_action(&mut self.session, &action, &scoring).await;
            let turn = turn.and_then(|turn| match self.session.episode().given_result().filter(|_| turn.is_ok()) {
                Some(result) => scoring.check_step(result).map(|()| turn),
                None => Ok(turn),
            });
            let turn = turn.map_err(|failure| Error::new(self.failure.insert(failure).to_string()))?;
            self.dialogue.receive(turn.as_ref(), &self.session);
            self.record.actions.extend(turn);
        }
        Ok(())
    }

    /// The messages that `eval` would send now.
    pub fn messages(&self) -> Value {
        self.dialogue.conversation.as_sent(0, false, None)
    }

    pub fn tools(&self) -> Value {
        tools(&self.record.env)
    }

    /// The score so far. A forfeit has not had the [`floor`] applied yet.
    pub fn scored(&self) -> Outcome {
        self.failure.clone().map_or(Ok(()), Err)?;
        let mut scored = Scoring::default().score(&self.session, self.dialogue.wasted(), None)?;
        scored.score.metrics.extend(self.dialogue.metrics());
        Ok(scored)
    }

    /// The figures that a results file would hold for `outcome`.
    pub fn metrics(&self, outcome: &Outcome) -> Result<Value, Error> {
        let result = RolloutResult::new([0, 0], self.record.clone(), Some(&self.dialogue), outcome, &self.settings);
        result.error.map_or(Ok(to_json(&result.metrics)), |cause| {
            Err(Error::new(format!("the conversation has no score: {cause}")))
        })
    }
}

impl Chat {
    pub fn start(record: Record, settings: Settings) -> Result<Self, Error> {
        Ok(Self::over(record.session()?, record, settings))
    }

    pub fn take(&mut self, reply: Reply) -> Result<(), Error> {
        at_once(self.receive(reply))
    }

    #[cfg(any(test, fuzzing))]
    pub fn result(&self, place: [u64; 2]) -> RolloutResult {
        RolloutResult::new(place, self.record.clone(), Some(&self.dialogue), &self.outcome(), &self.settings)
    }

    pub fn outcome(&self) -> Outcome {
        let (mut scored, Record { env, options, .. }) = (self.scored()?, &self.record);
        if scored.gave_up {
            scored.lower_to(at_once(floor(env, &LocalBackend::new(env, options.clone())?, &[], &Scoring::default()))?);
        }
        Ok(scored)
    }

    /// Lets `policy` give every reply, as a tool call or as the line of JSON that the prompt asks for. Returns the
    /// conversation in the form that TRL's `SFTTrainer` reads.
    pub fn demonstrate(&mut self, policy: &Policy, as_text: bool) -> Result<Value, Error> {
        while self.dialogue.ending().is_none() {
            let action = self.session.episode.choice(policy);
            let (name, arguments) =
                self.call_for(action.ok_or_else(|| Error::new("the policy has no action to take"))?);
            let call = json!({"name": name, "arguments": arguments});
            let message = match (as_text, self.record.env.tools.first().is_some_and(|tool| tool.name == name)) {
                (false, _) => json!({"tool_calls": [{"function": call}]}),
                (true, is_usual_tool) => json!({"content": spaced(if is_usual_tool { &arguments } else { &call })}),
            };
            self.take(Reply::read(&json!({"choices": [{"message": message}]})).unwrap_or_default())?;
        }
        // The answer to the last reply teaches nothing.
        let all = &self.dialogue.conversation.messages;
        let kept =
            &all[..all.iter().rposition(|message| message.role == Role::Assistant).map_or(all.len(), |last| last + 1)];
        let messages: Value = (0..kept.len()).map(|position| for_training(&kept[..=position])).collect();
        Ok(json!({"messages": messages, "tools": self.tools()}))
    }

    /// The tool and the arguments that play `action`.
    fn call_for(&self, action: Value) -> (String, Value) {
        let Some(tool) = self.record.env.tools.first() else { return (String::new(), action) };
        match (action["tool_name"].as_str(), read_arguments(&action["message"])) {
            (Some(name), _) => (name.into(), action["arguments"].clone()),
            // Silent Failure's action is its tool's arguments, as text.
            (None, Some(arguments)) if tool.parameters.is_some() => (tool.name.to_string(), arguments.into()),
            _ => (tool.name.to_string(), action),
        }
    }
}

fn at_once<T>(work: impl Future<Output = T>) -> T {
    work.now_or_never().expect("a registered game never waits")
}

/// JSON on one line, with a space after each colon and comma as in the prompt.
fn spaced(value: &Value) -> String {
    let Some(members) = value.as_object() else { return value.to_string() };
    let each: Vec<String> =
        members.iter().map(|(name, value)| format!("{}: {}", to_json(name), spaced(value))).collect();
    format!("{{{}}}", each.join(", "))
}

/// The last of `messages`, as chat templates take it: arguments are an object, and a tool's answer names its tool.
fn for_training(messages: &[Message]) -> Value {
    let (message, earlier) = messages.split_last().expect("there is a message");
    let mut shaped = json!({"role": message.role, "content": message.content});
    if let Some(call) = message.tool_calls.first() {
        let arguments = read_arguments(&call.function.arguments.as_str().into());
        shaped["tool_calls"] =
            json!([{"type": "function", "function": {"name": call.function.name, "arguments": arguments}}]);
    }
    if let Some(call) = earlier.last().and_then(|reply| reply.tool_calls.first()) {
        shaped["name"] = call.function.name.as_str().into();
    }
    shaped
}
