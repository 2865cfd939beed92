//! The lab's part in Play: it draws beside the board for whichever guest has the player's seat.

use yew::prelude::*;

use super::code::{CodeMessage, CodePlayer, Editor, EditorMessage};
use super::model::{
    FormMessage, ModelForm, ModelPlayer, ModelTrial, PlayerMessage, Rollouts, RolloutsMessage, TrialMessage,
};
use crate::engine::Error;
use crate::ui::guest::{Guest, Seat};

pub struct Guests {
    seat: Option<Seat>,
    pub editor: Editor,
    code: CodePlayer,
    pub form: ModelForm,
    pub trial: ModelTrial,
    model: ModelPlayer,
    rollouts: Option<Rollouts>,
    dispatch: Callback<GuestMessage>,
}

pub enum GuestMessage {
    Seat(Option<Seat>),
    Editor(EditorMessage),
    Code(CodeMessage),
    Form(FormMessage),
    Model(PlayerMessage),
    Trial(TrialMessage),
    Rollouts(RolloutsMessage),
}

impl Guests {
    pub fn new(dispatch: Callback<GuestMessage>) -> Self {
        Self {
            seat: None,
            editor: Editor::new(dispatch.reform(GuestMessage::Editor)),
            code: CodePlayer::new(dispatch.reform(GuestMessage::Code)),
            form: ModelForm::new(dispatch.reform(GuestMessage::Form)),
            trial: ModelTrial::new(dispatch.reform(GuestMessage::Trial)),
            model: ModelPlayer::new(dispatch.reform(GuestMessage::Model)),
            rollouts: None,
            dispatch,
        }
    }

    pub fn update(&mut self, message: GuestMessage) {
        match message {
            GuestMessage::Seat(seat) => self.seat = seat,
            GuestMessage::Editor(message) => return self.editor.update(message),
            GuestMessage::Code(message) => return self.code.update(message),
            GuestMessage::Form(message) => self.form.update(message),
            GuestMessage::Model(message) => return self.model.update(message),
            GuestMessage::Trial(message) => {
                self.rollouts = self.trial.update(message, &self.form).or(self.rollouts.take());
                return;
            }
            GuestMessage::Rollouts(message) => self.rollouts.iter_mut().for_each(|all| all.update(message.clone())),
        }
        let seat_of = |guest| self.seat.as_ref().filter(|seat| seat.guest == guest);
        self.code.follow(seat_of(Guest::Code), &self.editor);
        self.model.follow(seat_of(Guest::Model), &self.form);
    }

    pub fn open_results(&mut self, name: String, text: &str) -> Result<(), Error> {
        self.rollouts.insert(Rollouts::read(name, text)?).open_example(0);
        Ok(())
    }

    pub fn view(&self) -> Option<Html> {
        let seat = self.seat.as_ref()?;
        match seat.guest {
            Guest::Code => Some(self.code.view(seat, &self.editor)),
            Guest::Model => Some(self.model.view(seat, &self.form)),
            Guest::Results => Some(self.rollouts.as_ref()?.view(seat, &self.dispatch.reform(GuestMessage::Rollouts))),
        }
    }
}
