//! How the page and the lab talk. They are separate WebAssembly modules, so messages travel as events on the window.
//! The page owns the header, the address bar and the notices; the lab draws in the element `#lab`.

use gloo::events::EventListener;
use gloo::file::File;
use gloo::utils::window;
use serde_json::Value;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::Array;
use web_sys::{CustomEvent, CustomEventInit};
use yew::Callback;

use super::guest::Seat;
use crate::envs::CATALOG;

pub const LAB_ID: &str = "lab";
/// In the addresses of the lab's files, whose names trunk does not hash.
pub const BUILD_STAMP: &str = env!("BUILD_STAMP");
/// static/boot.js loads the lab at the first of these.
const TO_LAB: &str = "playground:to-lab";
const STARTED: &str = "playground:started";
const TO_PAGE: &str = "playground:to-page";

#[derive(Clone)]
pub enum ToLab {
    /// The view of this hash.
    Show(String),
    Hide,
    /// An agent to go on training, or a list.
    Open(File),
    OpenResults(File),
    /// Nothing when no guest plays.
    Seat(Option<Seat>),
    /// As in the address.
    Lesson(Option<String>),
    /// For a lesson to check, as JSON: the number of its scene, and what Play shows.
    Facts(String),
}

#[derive(Clone)]
pub enum ToPage {
    /// What is in view now has this hash.
    LinkChanged(String),
    Go(String),
    Inform(String),
    /// A title, and the cause.
    Problem(String, String),
    /// To [`Seat::question`]. Nothing for a turn that the rules never see.
    Answer(u32, Option<Value>),
    /// The guest stops playing.
    Halt,
    /// Open this record, as a saved rollout.
    Browse(String),
    Lesson(Option<String>),
    /// As `Go`. The facts quote the number from then on.
    Scene(u32, String),
}

/// Tells static/boot.js which build this is, and its data files.
pub fn announce_start() {
    let files = CATALOG.iter().filter_map(|env| Some(format!("data/{}", env.data?.name)));
    send(STARTED, [BUILD_STAMP.into()].into_iter().chain(files).map(JsValue::from).collect());
}

impl ToLab {
    pub fn send(&self) {
        let raw = |file: &File| JsValue::from(AsRef::<web_sys::File>::as_ref(file));
        let (kind, payload) = match self {
            Self::Show(hash) => ("show", hash.into()),
            Self::Hide => ("hide", JsValue::NULL),
            Self::Open(file) => ("open", raw(file)),
            Self::OpenResults(file) => ("results", raw(file)),
            Self::Seat(seat) => ("seat", seat.as_ref().map(Seat::write).into()),
            Self::Lesson(name) => ("lesson", name.clone().into()),
            Self::Facts(facts) => ("facts", facts.into()),
        };
        send(TO_LAB, Array::of2(&kind.into(), &payload));
    }
}

impl ToPage {
    pub fn send(&self) {
        let (kind, first, second): (_, JsValue, JsValue) = match self {
            Self::LinkChanged(hash) => ("link", hash.into(), JsValue::NULL),
            Self::Go(hash) => ("go", hash.into(), JsValue::NULL),
            Self::Inform(text) => ("inform", text.into(), JsValue::NULL),
            Self::Problem(title, cause) => ("problem", title.into(), cause.into()),
            Self::Answer(question, action) => {
                ("answer", (*question).into(), action.as_ref().map(Value::to_string).into())
            }
            Self::Lesson(name) => ("lesson", name.clone().into(), JsValue::NULL),
            Self::Scene(number, hash) => ("scene", (*number).into(), hash.into()),
            Self::Halt => ("halt", JsValue::NULL, JsValue::NULL),
            Self::Browse(record) => ("browse", record.into(), JsValue::NULL),
        };
        send(TO_PAGE, Array::of3(&kind.into(), &first, &second));
    }
}

#[cfg(feature = "lab")]
pub fn listen_to_page(receive: Callback<ToLab>) -> EventListener {
    let read = |parts: Array| {
        let file = || parts.get(1).unchecked_into::<web_sys::File>().into();
        match text(&parts, 0).as_str() {
            "show" => ToLab::Show(text(&parts, 1)),
            "open" => ToLab::Open(file()),
            "results" => ToLab::OpenResults(file()),
            "seat" => ToLab::Seat(Seat::read(&text(&parts, 1))),
            "lesson" => ToLab::Lesson(parts.get(1).as_string()),
            "facts" => ToLab::Facts(text(&parts, 1)),
            _ => ToLab::Hide,
        }
    };
    listen(TO_LAB, receive.reform(read))
}

pub fn listen_to_lab(receive: Callback<ToPage>) -> EventListener {
    let read = |parts: Array| match text(&parts, 0).as_str() {
        "link" => ToPage::LinkChanged(text(&parts, 1)),
        "go" => ToPage::Go(text(&parts, 1)),
        "inform" => ToPage::Inform(text(&parts, 1)),
        "answer" => ToPage::Answer(number(&parts, 1), serde_json::from_str(&text(&parts, 2)).ok()),
        "lesson" => ToPage::Lesson(parts.get(1).as_string()),
        "scene" => ToPage::Scene(number(&parts, 1), text(&parts, 2)),
        "halt" => ToPage::Halt,
        "browse" => ToPage::Browse(text(&parts, 1)),
        _ => ToPage::Problem(text(&parts, 1), text(&parts, 2)),
    };
    listen(TO_PAGE, receive.reform(read))
}

fn number(parts: &Array, position: u32) -> u32 {
    parts.get(position).as_f64().unwrap_or(0.0) as u32
}

fn text(parts: &Array, position: u32) -> String {
    parts.get(position).as_string().unwrap_or_default()
}

fn send(name: &str, parts: Array) {
    let options = CustomEventInit::new();
    options.set_detail(&parts);
    let _ = CustomEvent::new_with_event_init_dict(name, &options).map(|event| window().dispatch_event(&event));
}

fn listen(name: &'static str, receive: Callback<Array>) -> EventListener {
    EventListener::new(&window(), name, move |event| {
        receive.emit(event.unchecked_ref::<CustomEvent>().detail().unchecked_into())
    })
}
