use super::{FeatureEffect, Handover, Message, Modes, Problem};
use crate::engine::Error;
use crate::envs::registry::data::DataFile;

/// Something that the reducer wants the browser to do. Its outcome, if it has one, comes back as a message.
pub enum Effect {
    /// Add this hash to the history.
    PushAddress(String),
    /// Put this hash in the address bar, without adding to the history.
    ReplaceAddress(String),
    /// Tell the style sheets and the address bar.
    ApplyModes(Modes),
    /// Put the earlier episodes into the tab's storage.
    KeepEpisodes(String),
    SwitchTheme,
    FocusBoard,
    Copy(String),
    Download {
        name: String,
        text: String,
    },
    FetchData(&'static DataFile),
    LoadFullBuild,
    /// End this app, and start the full build's in its place.
    HandOver(Box<Handover>),
    Feature(FeatureEffect),
}

/// Collects what one update asks for: effects for the browser, and messages for the shell and the features.
#[derive(Default)]
pub struct Outbox {
    pub(super) effects: Vec<Effect>,
    pub(super) messages: Vec<Message>,
}

impl Outbox {
    pub fn effect(&mut self, effect: impl Into<Effect>) {
        self.effects.push(effect.into());
    }

    /// The reducer handles the message before the same update ends.
    pub fn send(&mut self, message: impl Into<Message>) {
        self.messages.push(message.into());
    }

    pub fn report(&mut self, title: &str, error: Error) {
        self.send(Message::Report(Problem::new(title.into(), error)));
    }

    pub fn download(&mut self, name: String, text: String) {
        self.effect(Effect::Download { name, text });
    }
}
