//! A model as the player in Play. Play owns the episode and asks for each move; this keeps the conversation.

use std::rc::Rc;

use super::{ModelForm, Trouble};
use crate::lab::llm::{Client, Dialogue, Patience};
use crate::lab::player::Failure;
use crate::ui::state::full::{FullEffect, Question};
use crate::ui::state::{Outbox, Play, PlayMessage, Position};

/// Someone is watching, and can press Play again.
const PATIENCE: Patience = Patience { retries: Some(3), ..Patience::USUAL };

#[derive(Default)]
pub struct ModelPlay {
    /// The dialogue up to the model's latest turn, which may lie beyond the step in view.
    played: Option<Dialogue>,
    /// The dialogue up to the step in view, which the next request would send, and that step's position.
    pub shown: Option<(Dialogue, Position)>,
    /// Whether the system prompt of `shown` follows the settings.
    pub is_briefed: bool,
    /// It is kept while the settings stay the same, with what it has learned of the endpoint.
    pub client: Option<Rc<Client>>,
    pub is_waiting: bool,
    pub trouble: Option<Trouble>,
    /// Otherwise the panel shows the settings.
    pub shows_conversation: bool,
    /// The episode that `played` belongs to.
    episode: Option<u32>,
}

#[derive(Clone)]
pub enum ModelPlayMessage {
    ShowSettings(bool),
    Retrying(Failure),
    /// The outcome of the question with this number.
    Replied(u32, Result<Box<Dialogue>, Failure>),
}

impl ModelPlay {
    pub fn follow(&mut self, play: &Play, new_question: Option<Question>, form: &ModelForm, out: &mut Outbox) {
        let (timeline, position) = (&play.timeline, play.position());
        if self.episode.replace(position.episode) != Some(position.episode) {
            (self.played, self.trouble) = (None, None);
        }
        self.shown.take_if(|(_, shown_at)| *shown_at != position);
        if self.shown.is_none() || !self.is_briefed {
            let (session, actions) = (timeline.session(), &timeline.record().actions[..position.cursor]);
            let (shown, _) = self.shown.get_or_insert_with(|| match &self.played {
                Some(played) => (played.moved_to(&session, actions), position),
                None => (Dialogue::new(&session, actions.into(), Default::default()), position),
            });
            shown.brief(&session, &form.prompt_settings(timeline.env()));
            self.is_briefed = true;
        }
        if let Some(question) = new_question {
            self.trouble = self.answer(question, play, form, out).err();
            self.shows_conversation = self.trouble.is_none();
            self.trouble.iter().for_each(|_| out.send(PlayMessage::Halt));
        }
    }

    /// A request that was called off while it waited to try again leaves no trouble to show.
    pub fn call_off(&mut self) {
        if std::mem::take(&mut self.is_waiting) {
            self.trouble = None;
        }
    }

    pub fn update(&mut self, message: ModelPlayMessage, form: &ModelForm, out: &mut Outbox) {
        let trouble = |failure| self.client.as_ref().map(|client| form.trouble(&failure, client));
        match message {
            ModelPlayMessage::ShowSettings(is_shown) => self.shows_conversation = !is_shown,
            ModelPlayMessage::Retrying(failure) if self.is_waiting => self.trouble = trouble(failure),
            ModelPlayMessage::Retrying(_) => {}
            ModelPlayMessage::Replied(_, Err(failure)) => {
                (self.trouble, self.is_waiting) = (trouble(failure), false);
                out.send(PlayMessage::Halt);
            }
            ModelPlayMessage::Replied(_, Ok(dialogue)) => {
                out.send(PlayMessage::Answer(dialogue.conversation.turns.last().and_then(|turn| turn.action.clone())));
                (self.played, self.shown, self.trouble, self.is_waiting) = (Some(*dialogue), None, None, false);
            }
        }
    }

    fn answer(
        &mut self,
        (question, session): Question,
        play: &Play,
        form: &ModelForm,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        let timeline = &play.timeline;
        match &self.shown {
            Some((shown, _)) if shown.ending().is_none() => {
                let (endpoint, settings) = (form.endpoint()?, form.settings(timeline.env())?);
                self.client.take_if(|client| client.endpoint != endpoint || client.settings != settings);
                let client =
                    self.client.get_or_insert_with(|| Rc::new(Client::new(endpoint, settings, PATIENCE))).clone();
                let dialogue = Box::new(shown.clone());
                out.effect(FullEffect::AskModel { question, client, session, dialogue });
                self.is_waiting = true;
            }
            _ => out.send(PlayMessage::Halt),
        }
        Ok(())
    }
}
