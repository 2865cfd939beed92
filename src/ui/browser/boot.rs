//! Starts the app, and passes the page from the small build to the full one. The other end is static/boot.js.

use std::cell::RefCell;

use gloo::utils::{document, document_element};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::js_sys::{Array, Promise};
use yew::{AppHandle, Callback, Renderer};

use super::files;
use crate::engine::json::to_json;
use crate::envs::built_in;
use crate::ui::shell::Handover;
use crate::ui::shell::app::{App, Properties};

/// A hash of the sources. It is in the addresses of the files whose names trunk does not hash.
pub const BUILD_STAMP: &str = env!("BUILD_STAMP");
pub const APP_ID: &str = "app";

thread_local! {
    static RUNNING: RefCell<Option<AppHandle<App>>> = const { RefCell::new(None) };
}

#[wasm_bindgen(js_namespace = playground)]
extern "C" {
    /// `files` has the data files' paths, between commas.
    fn started(stamp: &str, files: &str);
    #[wasm_bindgen(js_name = loadFullBuild)]
    fn load_full() -> Promise;
    #[wasm_bindgen(js_name = offerFullBuild)]
    fn offer_full(take_over: JsValue);
    #[wasm_bindgen(js_name = handOver)]
    fn call_full(handover: &str, files: Array);
}

/// Starts the page, or a worker's service if this is a worker.
pub fn start() {
    // static/boot.js turns the exception into a message on the page.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    #[cfg(feature = "full")]
    if let Ok(scope) = web_sys::js_sys::global().dyn_into() {
        return super::background::serve_jobs(scope);
    }
    #[cfg(feature = "full")]
    {
        let stamp = document_element().get_attribute("data-build");
        // A host keeps only its latest build, which may be newer than the page in this tab.
        // `black_box` keeps the stamp in the module as text, which is how the service worker looks for it.
        if stamp.as_deref().is_some_and(|stamp| stamp != std::hint::black_box(BUILD_STAMP)) {
            wasm_bindgen::throw_str("the playground has been updated since this page was opened");
        }
        spawn_local(async move {
            super::background::storage::read().await;
            if stamp.is_some() { offer_to_take_over() } else { open_page() }
        });
    }
    #[cfg(not(feature = "full"))]
    open_page();
}

fn open_page() {
    let files: Vec<String> = built_in().iter().filter_map(|env| Some(format!("data/{}", env.data?.name))).collect();
    started(BUILD_STAMP, &files.join(","));
    mount(None);
}

fn mount(handover: Option<Handover>) {
    let Some(root) = document().get_element_by_id(APP_ID) else { return };
    root.set_text_content(None);
    let properties = Properties { handover: RefCell::new(handover) };
    RUNNING.set(Some(Renderer::with_root_and_props(root, properties).render()));
}

#[cfg(feature = "full")]
fn offer_to_take_over() {
    offer_full(Closure::once_into_js(|handover: String, chosen: Array| {
        files::hold(chosen);
        mount(serde_json::from_str(&handover).ok());
    }));
}

pub fn load_full_build(on_loaded: Callback<Result<(), String>>) {
    spawn_local(async move {
        on_loaded
            .emit(JsFuture::from(load_full()).await.map(drop).map_err(|cause| cause.as_string().unwrap_or_default()));
    });
}

pub fn hand_over(handover: &Handover) {
    call_full(&to_json(handover).to_string(), files::take());
    if let Some(app) = RUNNING.take() {
        app.destroy();
    }
}
