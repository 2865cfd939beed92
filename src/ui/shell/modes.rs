//! How the page is framed: for a projector, inside another page, or beside a lesson. This is kept in the query, before
//! the `#`, so that it holds while the episode in the hash changes.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::engine::{Error, listed, quoted};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
/// What `embed` can hide. See static/styles/modes.css.
const PARTS: [&str; 9] = ["header", "panel", "score", "caption", "actions", "player", "playback", "timeline", "reset"];
const USUALLY_HIDDEN: &str = "header,panel";

#[derive(Clone, Default, PartialEq)]
pub struct Modes {
    pub is_presenting: bool,
    /// The parts to hide, between commas. An empty text stands for the usual ones.
    pub embed: Option<String>,
    /// The open lesson's name. An empty name stands for the list of lessons.
    pub lesson: Option<String>,
    /// The number of that lesson's step, from 1.
    pub step: Option<String>,
    /// Whether that step needs the side panel, even on a projector. It is not in the address.
    pub needs_panel: bool,
}

impl Modes {
    pub fn check(&self) -> Result<(), Error> {
        match self.hidden_parts().split(',').find(|part| !part.is_empty() && !PARTS.contains(part)) {
            Some(part) => {
                Err(Error::new(format!("embed cannot hide {}; the parts are {}", quoted(part), listed(PARTS))))
            }
            None => Ok(()),
        }
    }

    /// Each parameter's name, and its value if the mode is on.
    pub fn parameters(&self) -> [(&'static str, Option<&str>); 4] {
        [
            ("present", self.is_presenting.then_some("")),
            ("embed", self.embed.as_deref()),
            ("lesson", self.lesson.as_deref()),
            ("step", self.step.as_deref()),
        ]
    }

    /// A query with these parameters alone, since a host may have added a token to the address.
    pub fn query(&self) -> String {
        let written =
            |(name, value): (&str, Option<&str>)| Some(format!("{name}={}", utf8_percent_encode(value?, ESCAPED)));
        self.parameters().into_iter().filter_map(written).collect::<Vec<_>>().join("&")
    }

    /// The parts that `embed` hides, between commas.
    pub fn hidden_parts(&self) -> &str {
        self.embed.as_deref().map_or("", |parts| if parts.is_empty() { USUALLY_HIDDEN } else { parts })
    }
}
