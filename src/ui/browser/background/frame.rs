//! The frames that hold sandboxes, and the download of Python. The other end is static/sandbox.js.

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::eval;
use web_sys::{Element, MessageChannel, MessageEvent, MessagePort};
use yew::Callback;

use crate::files::python::is_python;

const SCRIPT: &str = include_str!("../../../../static/sandbox.js");
const JAVASCRIPT_WORKER: &str = include_str!("../../../../static/policy-worker.js");
const PYTHON_WORKER: &str = include_str!("../../../../static/python-worker.js");

#[wasm_bindgen(js_namespace = playgroundSandbox)]
extern "C" {
    #[wasm_bindgen(catch)]
    fn open(script: &str, kind: &str, port: MessagePort) -> Result<Element, JsValue>;
    #[wasm_bindgen(catch, js_name = loadEditor)]
    fn load() -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_name = keepOffline)]
    async fn keep_everything() -> Result<(), JsValue>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    JavaScript,
    Python,
}

impl Language {
    pub fn of(code: &str) -> Self {
        if is_python(code) { Self::Python } else { Self::JavaScript }
    }
}

/// Dropping it ends the sandbox's worker, whatever that is doing.
pub struct Frame(Element);

impl Frame {
    /// Only the page's own thread can open one, but the port can be passed on to a worker.
    pub fn open(language: Language) -> Option<(Self, MessagePort)> {
        let (script, kind) = match language {
            Language::JavaScript => (JAVASCRIPT_WORKER, "classic"),
            Language::Python => (PYTHON_WORKER, "module"),
        };
        let channel = MessageChannel::new().ok()?;
        Some((Self(open(script, kind, channel.port2()).ok()?), channel.port1()))
    }
}

impl Drop for Frame {
    fn drop(&mut self) {
        self.0.remove();
    }
}

/// Call it before anything else here. `on_progress` hears how many bytes of Python have come, and how many are wanted.
pub fn install(on_progress: Callback<[u64; 2]>) -> EventListener {
    // The script is part of this build, so it can never be missing or of another release.
    let _ = eval(SCRIPT);
    EventListener::new(&window(), "python-progress", move |event| {
        let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
        on_progress.emit(serde_json::from_str(&text).unwrap_or_default());
    })
}

pub fn load_editor() {
    let _ = load();
}

/// Ends once the page and its Python would work without a network. An error is the cause, as text.
pub async fn keep_offline() -> Result<(), String> {
    keep_everything().await.map_err(|cause| cause.as_string().unwrap_or_else(|| "this browser refused".into()))
}
