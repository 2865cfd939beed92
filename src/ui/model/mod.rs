//! A model as the player in Play. Play owns the episode and asks for each move; this keeps the conversation.

mod form;
mod kept;
#[cfg(test)]
mod tests;
mod trouble;
#[cfg(feature = "web")]
pub mod view;

pub use form::{Entered, FormMessage, ModelForm, Test};
pub use kept::conversation_in;
pub use trouble::Trouble;

use std::rc::Rc;

use kept::KeptConversation;

use crate::engine::json::to_json;
use crate::lab::llm::{Client, Dialogue, ModelPlayer, Patience, Settings};
use crate::lab::player::{Failure, Scoring, take_turn};
use crate::ui::play::{Play, PlayMessage, PlayerChoice, Position};
use crate::ui::saved::{Kind, Saved, SavedMessage, Whole, report_damaged};
use crate::ui::shell::{Event, Feature, Message, Outbox, State, Task};
use crate::ui::work::Telling;

const MOVE: Task = Task("a model's move");
/// Someone is watching, and can press Play again.
const PATIENCE: Patience = Patience { retries: Some(3), ..Patience::USUAL };

#[derive(Default)]
pub struct ModelPlay {
    /// The dialogue up to the model's latest turn, which may lie beyond the step in view.
    played: Option<Dialogue>,
    /// The dialogue up to the step in view, which the next request would send, and that step's position.
    pub shown: Option<(Dialogue, Position)>,
    /// The settings that the system prompt of `shown` follows.
    briefed: Option<Settings>,
    /// It is kept while the settings stay the same, with what it has learned of the endpoint.
    pub client: Option<Rc<Client>>,
    pub is_waiting: bool,
    pub trouble: Option<Trouble>,
    /// Otherwise the panel shows the settings.
    pub shows_conversation: bool,
    /// The episode that `played` belongs to.
    episode: Option<u32>,
    /// Back can bring an episode's steps without changing the episode, and a conversation may belong to them.
    had_steps: bool,
    /// The question of Play that it is working on.
    asked: Option<u32>,
}

#[derive(Clone)]
pub enum ModelPlayMessage {
    ShowSettings(bool),
    Retrying(Failure),
    /// The outcome of the question with this number.
    Replied(u32, Result<Box<Dialogue>, Failure>),
}

impl Feature for ModelPlay {
    type Message = ModelPlayMessage;

    fn update(&mut self, message: ModelPlayMessage, state: &State, out: &mut Outbox) {
        let trouble = |failure| self.client.as_ref().map(|client| state.features.model_form.trouble(&failure, client));
        match message {
            ModelPlayMessage::ShowSettings(is_shown) => self.shows_conversation = !is_shown,
            ModelPlayMessage::Retrying(failure) if self.is_waiting => self.trouble = trouble(failure),
            ModelPlayMessage::Retrying(_) => {}
            ModelPlayMessage::Replied(question, _) if self.asked != Some(question) => {}
            ModelPlayMessage::Replied(_, Err(failure)) => {
                (self.trouble, self.is_waiting) = (trouble(failure), false);
                out.send(PlayMessage::Halt);
            }
            ModelPlayMessage::Replied(_, Ok(dialogue)) => {
                if let Some((client, play)) = self.client.as_ref().zip(state.play.as_ref()) {
                    // The turns that a branch leaves behind stay with the work that had them.
                    let earlier = self.played.as_ref().map(|played| &played.conversation.turns);
                    if earlier.is_none_or(|turns| !dialogue.conversation.turns.starts_with(turns)) {
                        out.send(SavedMessage::Point(kept::SLOT.into(), None));
                    }
                    kept::keep(&dialogue, client, play, out);
                }
                out.send(PlayMessage::Answer(dialogue.conversation.turns.last().and_then(|turn| turn.action.clone())));
                (self.played, self.shown, self.trouble, self.is_waiting) = (Some(*dialogue), None, None, false);
            }
        }
    }

    fn on_event(&mut self, event: &Event, _state: &State, out: &mut Outbox) {
        match event {
            Event::OpenWork(Whole { id, work, .. }) if work.kind == Kind::Conversation => {
                let Ok(KeptConversation { link, .. }) = serde_json::from_str(&work.body) else {
                    return report_damaged(work, out);
                };
                self.episode = None;
                out.send(SavedMessage::Point(kept::SLOT.into(), Some(id.clone())));
                out.send(Message::Go(link));
            }
            Event::DownloadWork(Whole { work, .. }) if work.kind == Kind::Conversation => {
                out.download(work.file_name("conversation.json"), to_json(&**work).to_string())
            }
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        if let Some(play) = state.play_in_view().filter(|_| !state.is_fetching_data) {
            let has_steps = play.timeline.step_count() > 0;
            let gained_steps = !std::mem::replace(&mut self.had_steps, has_steps) && has_steps;
            if self.episode != Some(play.position().episode) || (gained_steps && self.played.is_none()) {
                self.begin(play, &state.features.saved, out);
            }
        }
        let play = state.play_in_view().filter(|play| play.player == PlayerChoice::Model);
        let question = play.and_then(|play| play.question);
        let is_new = std::mem::replace(&mut self.asked, question) != question;
        // A request that was called off while it waited to try again leaves no trouble to show.
        if is_new && std::mem::take(&mut self.is_waiting) {
            self.trouble = None;
            out.cancel(MOVE);
        }
        let Some(play) = play else { return };
        self.follow(play, &state.features.model_form);
        if let Some(question) = question.filter(|_| is_new) {
            self.trouble = self.ask(question, play, state, out).err();
            self.shows_conversation = self.trouble.is_none();
            if !self.is_waiting {
                out.send(PlayMessage::Halt);
            }
        }
    }
}

impl ModelPlay {
    /// The episode may be one that a model has played in before. After a reload, the model is its player again.
    fn begin(&mut self, play: &Play, saved: &Saved, out: &mut Outbox) {
        let is_first = self.episode.replace(play.position().episode).is_none();
        (self.played, self.shown, self.trouble) = (None, None, None);
        let found = (is_first || play.timeline.step_count() > 0).then(|| KeptConversation::of(play, saved)).flatten();
        out.send(SavedMessage::Point(kept::SLOT.into(), found.as_ref().map(|(id, _)| id.to_string())));
        let Some((id, kept)) = found else { return };
        if is_first && saved.slot(kept::SLOT) == Some(id) {
            out.send(FormMessage::Fill(play.timeline.env().clone(), kept.address, kept.settings));
            if play.player == PlayerChoice::Person {
                out.send(PlayMessage::SetPlayer(PlayerChoice::Model));
            }
        }
        (self.played, self.shows_conversation) =
            (Some(Dialogue::new(&play.timeline.session(), kept.actions, kept.conversation)), true);
    }

    fn follow(&mut self, play: &Play, form: &ModelForm) {
        let (timeline, position) = (&play.timeline, play.position());

        self.shown.take_if(|(_, shown_at)| *shown_at != position);
        let settings = form.prompt_settings(timeline.env());
        if self.shown.is_none() || self.briefed.as_ref() != Some(&settings) {
            let (session, actions) = (timeline.session(), &timeline.record().actions[..position.cursor]);
            let (shown, _) = self.shown.get_or_insert_with(|| match &self.played {
                Some(played) => (played.moved_to(&session, actions), position),
                None => (Dialogue::new(&session, actions.into(), Default::default()), position),
            });
            shown.brief(&session, self.briefed.insert(settings));
        }
    }

    /// It asks nothing once the model's part in the episode is over.
    fn ask(&mut self, question: u32, play: &Play, state: &State, out: &mut Outbox) -> Result<(), Trouble> {
        let Some((dialogue, _)) = self.shown.clone().filter(|(shown, _)| shown.ending().is_none()) else {
            return Ok(());
        };
        let form = &state.features.model_form;
        let (endpoint, settings) = (form.endpoint()?, form.settings(play.timeline.env())?);
        self.client.take_if(|client| client.endpoint != endpoint || client.settings != settings);
        let client = self.client.get_or_insert_with(|| Rc::new(Client::new(endpoint, settings, PATIENCE))).clone();
        let mut session = state.features.server.session_of(play);
        out.spawn(MOVE, async move |outside| {
            let on_retry = &|failure| outside.send(ModelPlayMessage::Retrying(failure));
            let transport = Telling { transport: &*outside.transport(), on_retry };
            let mut player = ModelPlayer { dialogue, client: &client, transport: &transport, journal: None };
            let outcome = take_turn(&mut *session, &mut player, 0, &Scoring::default()).await;
            ModelPlayMessage::Replied(question, outcome.map(|_| Box::new(player.dialogue)))
        });
        self.is_waiting = true;
        Ok(())
    }
}
