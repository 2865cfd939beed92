use gloo::file::File;
use serde_json::Value;

use super::bridge::ToPage;
use super::guest::Guest;
use super::panel::Tab;
use crate::record::View;

/// Everything that can happen to the page.
#[derive(Clone)]
pub enum Message {
    /// The address changed, to this hash.
    Navigated(String),
    /// Go to this hash, as a new entry in the history.
    Go(String),
    /// Go to another view of the same world.
    Switch(View),
    Lab(ToPage),
    /// The message that waited for a data file, or the name of the file that did not come.
    Loaded(Result<Box<Message>, &'static str>),
    FileChosen(File),
    FileRead {
        file: File,
        text: Result<String, String>,
    },
    /// Open another record of the file that was just read.
    OpenRecord(usize),
    /// Open the steps that could be played of a damaged episode.
    OpenPlayablePart,
    Share,
    Copy(String),
    Copied {
        text: String,
        succeeded: bool,
    },
    Download,
    SwitchTheme,
    TogglePresenting,
    ToggleLessons,
    ToggleKeys,
    DismissNotice,
    /// Dismisses the notice, or else stops presenting.
    Escape,
    Play(PlayMessage),
}

/// What can happen to the episode in view.
#[derive(Clone)]
pub enum PlayMessage {
    /// Take the action with this short name.
    Act(String),
    /// Do what this arrow key does.
    Swipe(&'static str),
    SetDial(usize),
    SubmitAction,
    Seek(usize),
    StepBack,
    StepForward,
    /// The next beat of playback.
    Tick,
    TogglePlayback,
    SetSpeed(usize),
    /// By its position among the players on offer.
    SetPlayer(Option<usize>),
    SetGuest(Guest),
    /// A guest's, to the question with this number.
    Answer(u32, Option<Value>),
    Halt,
    SwitchBranch,
    /// Reset with the seed in the seed field.
    Reset,
    NewEpisode,
    ApplyOptions,
    /// Reset with these options, given as JSON.
    ApplyPreset(&'static str),
    Edit(Form, &'static str, String),
    ShowTab(Tab),
    ToggleReveal,
}

#[derive(Clone, Copy, PartialEq, Eq)]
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

pub type Dispatch = yew::Callback<Message>;
