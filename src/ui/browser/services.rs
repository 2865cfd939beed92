//! Small services of the browser: entropy, the clipboard, focus, the theme and the tab's storage.

use gloo::utils::{document, document_element, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{HtmlElement, Storage};

use crate::ui::shell::{Dispatch, Host, Message};

/// static/boot.js reads it before the first paint. The 1 is the version of the format.
const THEME_KEY: &str = "openenv-playground:1:theme";
const EPISODES_KEY: &str = "openenv-playground:1:episodes";

/// The keys of the tab's slots of saved work start with this.
pub const SLOT_PREFIX: &str = "openenv-playground:2:";

pub fn host() -> Host {
    let url = window().location().href().unwrap_or_default();
    Host {
        page_url: url.split(['?', '#']).next().unwrap_or_default().to_owned(),
        // `openenv-playground serve` leaves its address here.
        server_url: document_element().get_attribute("data-server"),
        offers: document_element().get_attribute("data-offers").unwrap_or_default(),
        prefers_reduced_motion: matches_media("(prefers-reduced-motion: reduce)"),
        is_small_build: cfg!(not(feature = "full")),
        entropy: getrandom::u64().unwrap_or_else(|_| web_sys::js_sys::Date::now() as u64),
        episodes: in_tab(EPISODES_KEY).unwrap_or_default(),
        has_conversation: in_tab("openenv-playground:2:conversation").is_some(),
        #[cfg(feature = "full")]
        storage: super::background::storage::take(),
        #[cfg(not(feature = "full"))]
        storage: Default::default(),
    }
}

/// `None` where the browser denies it.
pub fn tab_storage() -> Option<Storage> {
    window().session_storage().ok()?
}

fn in_tab(key: &str) -> Option<String> {
    tab_storage()?.get_item(key).ok()?
}

pub fn keep_episodes(text: &str) {
    let _ = tab_storage().map(|storage| storage.set_item(EPISODES_KEY, text));
}

pub fn copy(text: String, dispatch: &Dispatch) {
    // There is no clipboard on a page served over plain HTTP, as on a classroom network.
    let clipboard = Some(window().navigator().clipboard()).filter(|clipboard| !clipboard.is_undefined());
    let writing = clipboard.map(|clipboard| JsFuture::from(clipboard.write_text(&text)));
    let dispatch = dispatch.clone();
    spawn_local(async move {
        let succeeded = match writing {
            Some(writing) => writing.await.is_ok(),
            None => false,
        };
        dispatch.emit(Message::Copied { text, succeeded });
    });
}

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id)?.dyn_into().ok()
}

pub fn focus(id: &str) {
    if let Some(element) = element(id) {
        let _ = element.focus();
    }
}

pub fn switch_theme() {
    let root = document_element();
    let theme = if root.get_attribute("data-theme").as_deref() == Some("dark") { "light" } else { "dark" };
    let _ = root.set_attribute("data-theme", theme);
    // Where storage is denied, the choice lasts for this visit.
    if let Ok(Some(storage)) = window().local_storage() {
        let _ = storage.set_item(THEME_KEY, theme);
    }
}

pub fn matches_media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|query| query.matches())
}
