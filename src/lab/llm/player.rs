//! A language model as a [`Player`].

use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use super::client::{Client, Question, Transport};
use super::conversation::Conversation;
use super::dialogue::Dialogue;
use super::prompt::tools;
use super::reply::Reply;
use crate::backend::Session;
use crate::engine::json::hash_of;
use crate::engine::{Error, Metric};
use crate::lab::player::{Failure, Move, Player};

pub struct ModelPlayer<'a> {
    pub dialogue: Dialogue,
    pub client: &'a Client,
    pub transport: &'a dyn Transport,
    /// The run's journal, and this rollout's number in it.
    pub journal: Option<(&'a dyn Journal, u64)>,
}

/// Keeps a run's replies as they arrive, so that a rollout that was cut short can be played again without paying twice.
pub trait Journal {
    fn reply(&self, key: &str) -> Option<Reply>;
    /// The key starts with the rollout's number, in four digits or more.
    fn keep(&self, key: String, reply: &Reply);
}

impl<'a> ModelPlayer<'a> {
    /// A player for an episode that has just been reset.
    pub fn new(session: &dyn Session, client: &'a Client, transport: &'a dyn Transport) -> Self {
        Self { dialogue: Dialogue::new(session, Vec::new(), Conversation::default()), client, transport, journal: None }
    }

    /// Asks for one reply. A request that fails costs no turn.
    async fn ask(&mut self, session: &dyn Session) -> Result<Move, Failure> {
        let (dialogue, settings, env) = (&mut self.dialogue, &self.client.settings, session.env());
        dialogue.brief(session, settings);
        dialogue.refusal.clone().map_or(Ok(()), Err)?;
        let question = Question {
            conversation: &dialogue.conversation,
            tools: tools(env),
            needs_tools: settings.is_strict(env),
            opening_has_task: env.briefing.is_none(),
        };
        // A reply holds only for the very conversation that it answered, which a server need not repeat.
        let entry = self.journal.map(|(journal, rollout)| {
            (journal, format!("{rollout:04}:{:016x}", hash_of(&dialogue.conversation.messages)))
        });
        let reply = match entry.as_ref().and_then(|(journal, key)| journal.reply(key)) {
            Some(reply) => reply,
            None => {
                let reply = self.client.ask(self.transport, &question, &mut dialogue.dropped_turns).await?;
                self.transport.note_reply(reply.tokens);
                if let Some((journal, key)) = entry {
                    journal.keep(key, &reply);
                }
                reply
            }
        };
        dialogue.note_usage(&reply);
        Ok(dialogue.read(reply, session, settings))
    }
}

impl Player for ModelPlayer<'_> {
    fn choose<'a>(&'a mut self, session: &'a dyn Session, _refusals: u32) -> LocalBoxFuture<'a, Result<Move, Failure>> {
        Box::pin(self.ask(session))
    }

    fn receive(&mut self, outcome: Result<&Value, &Error>, session: &dyn Session) {
        self.dialogue.receive(outcome, session);
    }

    fn metrics(&self) -> Vec<Metric> {
        self.dialogue.metrics()
    }
}
