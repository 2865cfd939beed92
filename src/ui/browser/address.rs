//! The address bar: the link after the `#`, and the modes in the query before it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::{document_element, history, window};
use wasm_bindgen::JsValue;
use web_sys::{UrlSearchParams, js_sys};

use crate::ui::shell::Modes;

// Safari refuses more than 100 history calls in 10 seconds, and Chrome ignores more than 200.
// So a burst is written at once, and a longer run at intervals.
const BURST: f64 = 50.0;
const INTERVAL_MS: f64 = 250.0;

pub fn current_hash() -> String {
    window().location().hash().unwrap_or_default()
}

pub fn current_modes() -> Modes {
    let Some(query) = query() else { return Modes::default() };
    let [embed, lesson, step] = ["embed", "lesson", "step"].map(|name| query.get(name));
    Modes { is_presenting: query.has("present"), embed, lesson, step, needs_panel: false }
}

/// Tells the style sheets, and the address. Parameters that a host has added to the query stay.
pub fn apply_modes(modes: &Modes) {
    let root = document_element();
    let hidden = modes.hidden_parts().split(',').chain((modes.is_presenting && !modes.needs_panel).then_some("panel"));
    let _ = root.set_attribute("data-hide", &hidden.collect::<Vec<_>>().join(" "));
    let _ = root.toggle_attribute_with_force("data-present", modes.is_presenting);
    let _ = root.toggle_attribute_with_force("data-lesson", modes.lesson.is_some());

    let Some(query) = query().filter(|_| modes.parameters() != current_modes().parameters()) else { return };
    for (name, value) in modes.parameters() {
        value.map_or_else(|| query.delete(name), |value| query.set(name, value));
    }
    let (path, query) = (window().location().pathname().unwrap_or_default(), String::from(query.to_string()));
    let url = format!("{path}{}{query}{}", if query.is_empty() { "" } else { "?" }, current_hash());
    let _ = history().replace_state_with_url(&JsValue::NULL, "", Some(&url));
    tell_space();
}

fn query() -> Option<UrlSearchParams> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()
}

/// A Hugging Face Space shows the page in a frame, and copies this into the outer address. No other parent hears it.
fn tell_space() {
    let Some(parent) = window().parent().ok().flatten().filter(|parent| *parent != window()) else { return };
    let message = js_sys::Object::new();
    for (name, value) in [("hash", current_hash()), ("queryString", current_modes().query())] {
        let _ = js_sys::Reflect::set(&message, &name.into(), &value.into());
    }
    let _ = parent.post_message(&message, "https://huggingface.co");
}

#[derive(Clone, Default)]
pub struct Address {
    bar: Rc<RefCell<Bar>>,
}

#[derive(Default)]
struct Bar {
    /// The hash as this page last saw it.
    known: String,
    /// What should be there and is not yet.
    waiting: Option<String>,
    /// The time when the writes so far would be over, had they come at intervals.
    paced_until: f64,
    is_timer_set: bool,
}

impl Address {
    /// The user changed the address, so what was waiting belongs to an episode that they left.
    pub fn acknowledge(&self) {
        let mut bar = self.bar.borrow_mut();
        (bar.known, bar.waiting) = (current_hash(), None);
        tell_space();
    }

    /// Writes what is waiting now.
    pub fn flush(&self) {
        self.bar.borrow_mut().flush();
    }

    pub fn push(&self, hash: &str) {
        self.flush();
        // If the browser refuses, the next `replace` still brings the address up to date.
        let _ = if current_modes().embed.is_some() {
            // A frame shares its host's history, where Back must go to the slide before.
            history().replace_state_with_url(&JsValue::NULL, "", Some(hash))
        } else {
            history().push_state_with_url(&JsValue::NULL, "", Some(hash))
        };
        self.acknowledge();
    }

    /// Writes a moment later, since a history call costs as much as drawing the step that led to it.
    pub fn replace(&self, hash: String) {
        let mut bar = self.bar.borrow_mut();
        bar.waiting = (hash != bar.known).then_some(hash);
        if bar.waiting.is_none() || bar.is_timer_set {
            return;
        }
        bar.is_timer_set = true;
        let delay = (bar.paced_until - now() - BURST * INTERVAL_MS).max(0.0);
        let bar = Rc::clone(&self.bar);
        let write = move || {
            let mut bar = bar.borrow_mut();
            bar.is_timer_set = false;
            bar.flush();
        };
        Timeout::new(delay as u32, write).forget();
    }
}

impl Bar {
    fn flush(&mut self) {
        // If the hash differs, the user has navigated and the event is on its way: do not write over it.
        let Some(hash) = self.waiting.take().filter(|_| current_hash() == self.known) else { return };
        self.paced_until = self.paced_until.max(now()) + INTERVAL_MS;
        if history().replace_state_with_url(&JsValue::NULL, "", Some(&hash)).is_ok() {
            self.known = current_hash();
            tell_space();
        }
    }
}

fn now() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now())
}
