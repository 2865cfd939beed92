//! How the page is framed: for a projector, inside another page, or beside a lesson. This is kept in the query, before
//! the `#`, so that it holds while the episode in the hash changes.

use gloo::utils::{document_element, history, window};
use wasm_bindgen::JsValue;
use web_sys::UrlSearchParams;

use super::address::current_hash;
use crate::engine::{Error, listed, quoted};

/// What `embed` can hide. See static/styles/modes.css.
const PARTS: [&str; 9] = ["header", "panel", "score", "caption", "actions", "player", "playback", "timeline", "reset"];
const USUALLY_HIDDEN: &str = "header,panel";

#[derive(Clone, Default, PartialEq)]
pub struct Modes {
    pub is_presenting: bool,
    /// The parts to hide, between commas. Empty for the usual ones.
    embed: Option<String>,
    /// Its name. Empty for the list of lessons.
    pub lesson: Option<String>,
}

impl Modes {
    pub fn from_address() -> Self {
        let Some(query) = query() else { return Self::default() };
        Self { is_presenting: query.has("present"), embed: query.get("embed"), lesson: query.get("lesson") }
    }

    pub fn check(&self) -> Result<(), Error> {
        match self.hidden_parts().split(',').find(|part| !part.is_empty() && !PARTS.contains(part)) {
            Some(part) => {
                Err(Error::new(format!("embed cannot hide {}; the parts are {}", quoted(part), listed(PARTS))))
            }
            None => Ok(()),
        }
    }

    /// Tells the style sheets, and the address.
    pub fn apply(&self) {
        let root = document_element();
        let hidden = self.hidden_parts().split(',').chain(self.is_presenting.then_some("panel"));
        let _ = root.set_attribute("data-hide", &hidden.collect::<Vec<_>>().join(" "));
        let _ = root.toggle_attribute_with_force("data-present", self.is_presenting);
        let _ = root.toggle_attribute_with_force("data-lesson", self.lesson.is_some() && !self.is_presenting);

        let Some(query) = query().filter(|_| *self != Self::from_address()) else { return };
        self.write_into(&query);
        let (path, query) = (window().location().pathname().unwrap_or_default(), String::from(query.to_string()));
        let mark = if query.is_empty() { "" } else { "?" };
        let _ = history().replace_state_with_url(
            &JsValue::NULL,
            "",
            Some(&format!("{path}{mark}{query}{}", current_hash())),
        );
        super::address::tell_space();
    }

    /// Its own parameters alone: a host may have added a token to the address.
    pub fn query(&self) -> String {
        UrlSearchParams::new()
            .inspect(|query| self.write_into(query))
            .map(|query| query.to_string().into())
            .unwrap_or_default()
    }

    fn write_into(&self, query: &UrlSearchParams) {
        let (present, embed, lesson) =
            (self.is_presenting.then_some(""), self.embed.as_deref(), self.lesson.as_deref());
        for (name, value) in [("present", present), ("embed", embed), ("lesson", lesson)] {
            value.map_or_else(|| query.delete(name), |value| query.set(name, value));
        }
    }

    fn hidden_parts(&self) -> &str {
        self.embed.as_deref().map_or("", |parts| if parts.is_empty() { USUALLY_HIDDEN } else { parts })
    }
}

fn query() -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()
}
