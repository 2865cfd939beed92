//! The page. One reducer ([`model::Model::update`]) holds all state; the other modules draw it or talk to the browser.

mod address;
mod app;
mod bridge;
mod browser;
mod field_input;
mod files;
mod gallery;
mod guest;
mod header;
mod keyboard;
#[cfg(feature = "lab")]
pub mod lab;
mod loading;
mod memo;
mod message;
mod model;
mod modes;
mod notice;
mod opening;
mod panel;
mod play;
mod stage;
mod swipe;
mod transport;
mod widgets;

use gloo::utils::document;

/// Starts the page in the element `#app`.
pub fn main() {
    throw_on_panic();
    bridge::announce_start();
    if let Some(root) = emptied("app") {
        yew::Renderer::<app::App>::with_root(root).render();
    }
}

/// static/boot.js turns the exception into a message on the page.
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

fn emptied(id: &str) -> Option<web_sys::Element> {
    document().get_element_by_id(id).inspect(|root| root.set_text_content(None))
}
