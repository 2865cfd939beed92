//! A language model as a [`Player`].

use futures_util::future::LocalBoxFuture;
use serde_json::Value;

use super::client::{Client, Question, Transport};
use super::conversation::Conversation;
use super::dialogue::Dialogue;
use super::prompt::tools;
use crate::backend::Session;
use crate::engine::{Error, Metric};
use crate::lab::player::{Failure, Move, Player};

pub struct ModelPlayer<'a> {
    pub dialogue: Dialogue,
    pub client: &'a Client,
    pub transport: &'a dyn Transport,
}

impl<'a> ModelPlayer<'a> {
    /// A player for an episode that has just been reset.
    pub fn new(session: &dyn Session, client: &'a Client, transport: &'a dyn Transport) -> Self {
        Self { dialogue: Dialogue::new(session, Vec::new(), Conversation::default()), client, transport }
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
        let reply = self.client.ask(self.transport, &question, &mut dialogue.dropped_turns).await?;
        self.transport.note_reply(reply.tokens);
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
