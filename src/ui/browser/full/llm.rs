//! The requests that the page makes to a model. Each returns the message that tells the reducer its outcome.

use std::rc::Rc;

use super::transport::Fetch;
use crate::backend::{LocalSession, Session};
use crate::engine::Error;
use crate::llm::{Client, Dialogue, Finished, ModelPlayer, Plan};
use crate::player::take_turn;
use crate::ui::state::Message;
use crate::ui::state::full::llm::{AT_A_TIME, FormMessage, ModelPlayMessage, ModelRunMessage, stops_run};
use crate::ui::view::Dispatch;

pub async fn ask(
    question: u32,
    client: Rc<Client>,
    mut session: Box<dyn Session>,
    dialogue: Dialogue,
    dispatch: Dispatch,
) -> Message {
    let transport =
        Fetch { on_retry: dispatch.reform(|failure| ModelPlayMessage::Retrying(failure).into()), ..Fetch::default() };
    let mut player = ModelPlayer { dialogue, client: &client, transport: &transport };
    let outcome = take_turn(&mut *session, &mut player).await;
    ModelPlayMessage::Replied(question, outcome.map(|_| Box::new(player.dialogue))).into()
}

pub async fn test(client: Rc<Client>, mut session: LocalSession) -> Message {
    let transport = Fetch::default();
    let mut player = ModelPlayer::new(&session, &client, &transport);
    let outcome = match client.settings.model.is_empty() {
        true => client.models(&transport).await.map(FormMessage::Listed),
        false => take_turn(&mut session, &mut player).await.map(|_| FormMessage::Replied(player.dialogue.conversation)),
    };
    outcome.unwrap_or_else(FormMessage::Failed).into()
}

pub async fn evaluate(client: Rc<Client>, plan: Plan, numbers: Vec<u64>, dispatch: Dispatch) -> Message {
    let transport = Fetch {
        on_retry: dispatch.reform(|failure| ModelRunMessage::Retrying(failure).into()),
        on_reply: dispatch.reform(|tokens| ModelRunMessage::Turn(tokens).into()),
    };
    // The run is stopped here, since the next request would be sent before the reducer had heard of the failure.
    let on_finished = |finished: Finished| {
        let must_stop = finished.failure.as_ref().is_some_and(stops_run);
        dispatch.emit(ModelRunMessage::Finished(Box::new(finished)).into());
        if must_stop { Err(None::<Error>) } else { Ok(()) }
    };
    let outcome = plan.play(numbers.into_iter(), AT_A_TIME, &client, &transport, on_finished).await;
    ModelRunMessage::Ended(outcome.err().flatten()).into()
}
