//! The page. One reducer ([`model::Model::update`]) holds all state; the other modules draw it or talk to the browser.

mod address;
mod app;
mod browser;
mod files;
mod gallery;
mod header;
mod keyboard;
mod memo;
mod message;
mod model;
mod notice;
mod panel;
mod play;
mod stage;
mod transport;
mod widgets;

use gloo::utils::document;

/// Starts the page in the element `#app`.
pub fn main() {
    // static/boot.js turns the exception into a message on the page.
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    if let Some(root) = document().get_element_by_id("app") {
        root.set_text_content(None);
        yew::Renderer::<app::App>::with_root(root).render();
    }
}
