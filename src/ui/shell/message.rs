use super::{FeatureMessage, Modes, Problem};
use crate::record::View;
use crate::ui::play::PlayMessage;

/// Everything that can happen to the page.
#[derive(Clone)]
pub enum Message {
    /// The visitor changed the address, to this hash.
    Navigated(String),
    /// The browser has moved to another entry of its history. The lesson and its step come from there too.
    Returned(Modes, String),
    /// Go to this hash, as a new entry in the history.
    Go(String),
    /// Return to the earlier episode at this address.
    Resume(String),
    /// Go to another view of the same world.
    Switch(View),
    /// The text of the home page's field for a server's address.
    TypeAddress(String),
    /// Connect to the server at this address.
    OpenServer(String),
    /// A data file has come, or this one has not.
    DataFetched(Result<(), &'static str>),
    /// The full build is ready to take over, or this is why it is not.
    FullBuildLoaded(Result<(), String>),
    /// The visitor picked or dropped a file. The browser holds it until the reducer asks for its bytes.
    FileChosen,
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
    TogglePreviews,
    Inform(String),
    Report(Problem),
    DismissNotice,
    /// Dismisses the notice, or else stops presenting.
    Escape,
    /// The next beat of the timer that [`super::State::beat_ms`] asks for.
    Beat,
    Play(PlayMessage),
    Feature(FeatureMessage),
}
