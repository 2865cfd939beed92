//! A model in the player's seat. The page owns the episode and asks for each move; this keeps the conversation.

use std::rc::Rc;

use yew::prelude::*;

use super::advice::Trouble;
use super::fetch::Fetch;
use super::{ModelForm, transcript};
use crate::engine::excerpt;
use crate::model::{Client, Failure, Patience, Rollout};
use crate::ui::bridge::ToPage;
use crate::ui::guest::Seat;
use crate::ui::lab::controls::toggle;
use crate::ui::lab::task::Task;
use crate::ui::widgets::{Button, block, icons};

/// Someone is watching, and can press Play again.
const PATIENCE: Patience = Patience { retries: 3, ..Patience::USUAL };

pub struct ModelPlayer {
    /// Up to the model's latest turn, which may lie beyond the step in view.
    played: Option<Rollout>,
    /// Up to the step in view: what the next request would send.
    shown: Option<Rollout>,
    /// [`Seat::episode`] of those two.
    episode: u32,
    /// The latest question, and the work on it.
    asked: (u32, Option<Task>),
    /// Kept while the settings are, with what it has learned of the endpoint.
    client: Option<Rc<Client>>,
    trouble: Option<Trouble>,
    is_in_settings: bool,
    dispatch: Callback<PlayerMessage>,
}

#[derive(Clone)]
pub enum PlayerMessage {
    ShowSettings(bool),
    Retrying(Failure),
    Replied(u32, Result<Box<Rollout>, Failure>),
}

impl ModelPlayer {
    pub fn new(dispatch: Callback<PlayerMessage>) -> Self {
        Self {
            played: None,
            shown: None,
            episode: 0,
            asked: (0, None),
            client: None,
            trouble: None,
            is_in_settings: true,
            dispatch,
        }
    }

    /// `seat` is nothing while someone else plays.
    pub fn follow(&mut self, seat: Option<&Seat>, form: &ModelForm) {
        let question = seat.map_or(0, |seat| seat.question);
        let is_new = question != self.asked.0;
        // Called off while it waited to try again.
        if is_new && std::mem::replace(&mut self.asked, (question, None)).1.is_some() {
            self.trouble = None;
        }
        let Some(seat) = seat else { return };
        if std::mem::replace(&mut self.episode, seat.episode) != seat.episode {
            (self.played, self.trouble) = (None, None);
        }
        self.shown = match &self.played {
            Some(played) => played.moved_to(seat.so_far()).ok(),
            None => Rollout::new(seat.so_far(), Default::default()).ok(),
        };
        self.shown.iter_mut().for_each(|shown| shown.brief(&form.prompt_settings(seat.record.env)));
        if is_new && question != 0 {
            self.trouble = self.answer(seat, form).err();
            self.is_in_settings = self.trouble.is_some();
            self.trouble.iter().for_each(|_| ToPage::Halt.send());
        }
    }

    pub fn update(&mut self, message: PlayerMessage) {
        let trouble = |failure| self.client.as_ref().map(|client| Trouble::of(&failure, &client.endpoint));
        match message {
            PlayerMessage::ShowSettings(is_shown) => self.is_in_settings = is_shown,
            PlayerMessage::Retrying(failure) => self.trouble = trouble(failure),
            PlayerMessage::Replied(question, _) if question != self.asked.0 => {}
            PlayerMessage::Replied(_, Err(failure)) => {
                (self.trouble, self.asked.1) = (trouble(failure), None);
                ToPage::Halt.send();
            }
            PlayerMessage::Replied(question, Ok(rollout)) => {
                let action = rollout.conversation.turns.last().and_then(|turn| turn.action.clone());
                (self.played, self.trouble, self.asked.1) = (Some(*rollout), None, None);
                ToPage::Answer(question, action).send();
            }
        }
    }

    /// What the model has played already is replayed, and costs no request.
    fn answer(&mut self, seat: &Seat, form: &ModelForm) -> Result<(), Trouble> {
        let has_played_on = self.played.as_ref().is_some_and(|played| {
            let turns = &played.conversation.turns[..played.turns_within(&seat.record)];
            turns.last().is_some_and(|turn| turn.step_after() > seat.cursor)
        });
        if has_played_on {
            ToPage::Answer(seat.question, seat.record.actions.get(seat.cursor).cloned()).send();
            return Ok(());
        }
        let Some(mut rollout) = self.shown.clone().filter(|shown| shown.ending().is_none()) else {
            ToPage::Halt.send();
            return Ok(());
        };
        let (endpoint, settings) = (form.endpoint()?, form.settings(seat.record.env)?);
        self.client.take_if(|client| client.endpoint != endpoint || client.settings != settings);
        let client = Rc::clone(self.client.get_or_insert_with(|| Rc::new(Client::new(endpoint, settings, PATIENCE))));
        let (question, dispatch) = (seat.question, self.dispatch.clone());
        self.asked.1 = Some(Task::start(async move {
            let outcome =
                rollout.take_turn(&client, &Fetch { on_retry: dispatch.reform(PlayerMessage::Retrying) }).await;
            dispatch.emit(PlayerMessage::Replied(question, outcome.map(|()| Box::new(rollout))));
        }));
        Ok(())
    }

    pub fn view(&self, seat: &Seat, form: &ModelForm) -> Html {
        let Some(shown) = &self.shown else { return Html::default() };
        let (conversation, is_waiting) = (&shown.conversation, self.asked.1.is_some());
        let tab = |name: &'static str, is_settings| {
            let onclick = self.dispatch.reform(move |_| PlayerMessage::ShowSettings(is_settings));
            toggle(is_settings == self.is_in_settings, onclick, name)
        };
        let body = match self.is_in_settings {
            true => block("div", "guest-body", form.view(&seat.record)),
            false => transcript::view(seat.record.env, conversation, conversation.turns.len()),
        };
        let title = if is_waiting { "Trying again: " } else { "The model did not play: " };
        let stop = Button::new("Stop").icon(icons::CLOSE).tip("Call off this request").enabled(is_waiting);
        html! {
            <section class="card-box guest" aria-label="Model">
                <div class="guest-head">
                    <div class="choices tight">{tab("Conversation", false)}{tab("Settings", true)}</div>
                    {transcript::tokens(conversation, conversation.turns.len())}
                </div>
                {body}
                <div class="guest-foot">
                    {self.trouble.as_ref().map(|trouble| trouble.view(title))}
                    <p class={classes!("note", is_waiting.then_some("waiting"))} role="status" data-testid="model-status">
                        {self.status(shown, form)}
                    </p>
                    {stop.on_click(Some(Callback::from(|_| ToPage::Halt.send())))}
                </div>
            </section>
        }
    }

    fn status(&self, shown: &Rollout, form: &ModelForm) -> String {
        let penalty = match shown.penalty() {
            0.0 => String::new(),
            penalty => format!(" Its wasted turns add {penalty} to the return."),
        };
        let state = match (shown.ending(), &self.client) {
            (_, Some(client)) if self.asked.1.is_some() => format!("Waiting for {}…", excerpt(&client.settings.model)),
            (Some(_), _) if shown.is_forfeit() => {
                "It gave too many replies with no usable move. Take over, or reset.".into()
            }
            (Some(_), _) => "The episode is over.".into(),
            (None, _) if form.has_model() => "Press Play, or step. Make a move to take over.".into(),
            (None, _) => "Name a model, then press Play.".into(),
        };
        state + &penalty
    }
}
