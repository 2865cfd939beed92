//! How the page and the lab talk. They are separate WebAssembly modules, so messages travel as events on the window.
//! The page owns the header, the address bar and the notices; the lab draws in the element `#lab`.

use gloo::events::EventListener;
use gloo::file::File;
use gloo::utils::window;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::js_sys::Array;
use web_sys::{CustomEvent, CustomEventInit};
use yew::Callback;

pub const LAB_ID: &str = "lab";
/// In the addresses of the lab's files, whose names trunk does not hash.
pub const BUILD_STAMP: &str = env!("BUILD_STAMP");
/// static/boot.js loads the lab at the first of these.
const TO_LAB: &str = "playground:to-lab";
const TO_PAGE: &str = "playground:to-page";

#[derive(Clone)]
pub enum ToLab {
    /// The view of this hash.
    Show(String),
    Hide,
    /// An agent to go on training, or a list.
    Open(File),
}

#[derive(Clone)]
pub enum ToPage {
    /// What is in view now has this hash.
    LinkChanged(String),
    Go(String),
    Inform(String),
    /// A title, and the cause.
    Problem(String, String),
}

impl ToLab {
    pub fn send(&self) {
        let payload = match self {
            Self::Show(hash) => hash.into(),
            Self::Hide => JsValue::NULL,
            Self::Open(file) => AsRef::<web_sys::File>::as_ref(file).into(),
        };
        send(TO_LAB, Array::of2(&BUILD_STAMP.into(), &payload));
    }
}

impl ToPage {
    pub fn send(&self) {
        let (kind, first, second) = match self {
            Self::LinkChanged(hash) => ("link", hash, ""),
            Self::Go(hash) => ("go", hash, ""),
            Self::Inform(text) => ("inform", text, ""),
            Self::Problem(title, cause) => ("problem", title, cause.as_str()),
        };
        send(TO_PAGE, Array::of3(&kind.into(), &first.into(), &second.into()));
    }
}

pub fn listen_to_page(receive: Callback<ToLab>) -> EventListener {
    listen(
        TO_LAB,
        receive.reform(|parts: Array| match parts.get(1).dyn_into::<web_sys::File>() {
            Ok(file) => ToLab::Open(file.into()),
            Err(other) => other.as_string().map_or(ToLab::Hide, ToLab::Show),
        }),
    )
}

pub fn listen_to_lab(receive: Callback<ToPage>) -> EventListener {
    listen(
        TO_PAGE,
        receive.reform(|parts: Array| {
            let text = |position| parts.get(position).as_string().unwrap_or_default();
            match text(0).as_str() {
                "link" => ToPage::LinkChanged(text(1)),
                "go" => ToPage::Go(text(1)),
                "inform" => ToPage::Inform(text(1)),
                _ => ToPage::Problem(text(1), text(2)),
            }
        }),
    )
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
