use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{PlayerChoice, Preset, Tab};
use crate::ui::shell::Message;

/// What can happen to the episode in view.
#[derive(Clone)]
pub enum PlayMessage {
    /// Take the action with this short name.
    Act(String),
    SetDial(usize),
    /// A key for spelling a word: a letter, Enter or Backspace.
    Spell(String),
    SubmitAction,
    Seek(usize),
    StepBack,
    StepForward,
    /// Make the next move of a playback.
    Advance,
    TogglePlayback,
    SetSpeed(usize),
    SetPlayer(PlayerChoice),
    /// The move that the visitor's code or a model was asked for. `None` is a turn that the rules never see.
    Answer(Option<Value>),
    /// Stop playing, and call off a move that is being worked on.
    Halt,
    /// Let the player play anew from the step in view.
    TakeOver,
    /// Reset with the seed in the seed field.
    Reset,
    NewEpisode,
    ApplyOptions,
    ApplyPreset(Preset),
    Edit(Form, String, String),
    ShowTab(Tab),
    ToggleReveal,
    ToggleSecrets,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Seed,
    Action,
    Options,
}

impl From<PlayMessage> for Message {
    fn from(message: PlayMessage) -> Self {
        Self::Play(message)
    }
}
