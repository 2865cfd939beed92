//! A language model as a [`Player`].

use serde_json::Value;

use super::client::{Client, Question, Transport};
use super::conversation::Conversation;
use super::dialogue::Dialogue;
use super::failure::{Cause, Failure};
use super::prompt::tools;
use crate::backend::Session;
use crate::engine::{Error, Score};
use crate::player::{Move, Player};

pub struct ModelPlayer<'a, T> {
    pub dialogue: Dialogue,
    pub client: &'a Client,
    pub transport: &'a T,
}

impl<'a, T> ModelPlayer<'a, T> {
    /// A player for an episode that has just been reset.
    pub fn new(session: &dyn Session, client: &'a Client, transport: &'a T) -> Self {
        Self { dialogue: Dialogue::new(session, Vec::new(), Conversation::default()), client, transport }
    }
}

impl<T: Transport> Player for ModelPlayer<'_, T> {
    type Failure = Failure;

    /// Asks for one reply. A request that fails costs no turn.
    async fn choose(&mut self, session: &dyn Session) -> Result<Move, Failure> {
        let (dialogue, settings, env) = (&mut self.dialogue, &self.client.settings, session.description());
        dialogue.brief(session, settings);
        let question =
            Question { conversation: &dialogue.conversation, tools: tools(env), needs_tools: settings.is_strict(env) };
        let reply = self.client.ask(self.transport, &question, &mut dialogue.dropped_turns).await?;
        self.transport.note_reply(reply.tokens);
        Ok(dialogue.read(reply, session, settings))
    }

    fn hear(&mut self, outcome: Result<&Value, Error>, session: &dyn Session) -> Result<(), Failure> {
        Ok(self.dialogue.hear(outcome, session)?)
    }

    fn has_given_up(&self) -> bool {
        self.dialogue.ending().is_some()
    }

    fn score(&self, _session: &dyn Session) -> Score {
        self.dialogue.score()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Cause::Refused, error.to_string())
    }
}
