//! Compare, Learn, Edit and the guests of Play. One module draws them on the page's thread, and does their work in workers.

mod app;
mod chart;
mod code;
mod compare;
mod controls;
mod draft;
mod edit;
mod guests;
mod jobs;
mod learn;
mod lessons;
mod map;
mod model;
mod painter;
mod sheet;
mod storage;
mod task;
mod trainer;
mod worker;
mod world_form;

use gloo::utils::document_element;
use wasm_bindgen::JsCast;
use yew::Callback;

use super::bridge::{self, BUILD_STAMP, LAB_ID};

/// Starts the lab in the element `#lab`, or serves jobs if this is a worker.
pub fn main() {
    super::throw_on_panic();
    if let Ok(scope) = web_sys::js_sys::global().dyn_into() {
        return jobs::serve(scope);
    }
    // A host keeps only its latest build, which may be newer than the page in this tab.
    if document_element().matches(&format!("[data-build='{BUILD_STAMP}']")) != Ok(true) {
        wasm_bindgen::throw_str("the playground has been updated since this page was opened");
    }
    if let Some(root) = super::emptied(LAB_ID) {
        let app = yew::Renderer::<app::App>::with_root(root).render();
        // Here and not in the component, so that it is listening by the time this returns.
        bridge::listen_to_page(Callback::from(move |message| app.send_message(app::Message::Page(message)))).forget();
    }
}
