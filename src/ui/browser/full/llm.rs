//! The requests that the page makes to a model. Each returns the message that tells the reducer its outcome.

use std::rc::Rc;

use super::transport::Fetch;
use crate::backend::{LocalSession, Session};

use crate::lab::llm::{Client, Dialogue, ModelPlayer};
use crate::lab::player::{Scoring, take_turn};
use crate::ui::state::Message;
use crate::ui::state::full::llm::{FormMessage, ModelPlayMessage};
use crate::ui::view::Dispatch;

pub async fn ask(
    question: u32,
    client: Rc<Client>,
    mut session: Box<dyn Session>,
    dialogue: Dialogue,
    dispatch: Dispatch,
) -> Message {
    let transport = Fetch { on_retry: dispatch.reform(|failure| ModelPlayMessage::Retrying(failure).into()) };
    let mut player = ModelPlayer { dialogue, client: &client, transport: &transport };
    let outcome = take_turn(&mut *session, &mut player, 0, &Scoring::default()).await;
    ModelPlayMessage::Replied(question, outcome.map(|_| Box::new(player.dialogue))).into()
}

pub async fn test(client: Rc<Client>, mut session: LocalSession) -> Message {
    let transport = Fetch::default();
    let mut player = ModelPlayer::new(&session, &client, &transport);
    let outcome = if client.settings.model.is_empty() {
        client.models(&transport).await.map(FormMessage::Listed)
    } else {
        take_turn(&mut session, &mut player, 0, &Scoring::default())
            .await
            .map(|_| FormMessage::Replied(player.dialogue.conversation))
    };
    outcome.unwrap_or_else(FormMessage::Failed).into()
}
