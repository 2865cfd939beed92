//! Opens and downloads files.

use std::cell::RefCell;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::js_sys::Array;
use web_sys::{DragEvent, Event, FileList, HtmlElement, HtmlInputElement};

use crate::ui::shell::{Dispatch, Message};

pub const INPUT_ID: &str = "file-input";

/// Opens the browser's file dialog.
pub fn choose() {
    super::services::element(INPUT_ID).inspect(|input| input.click());
}

thread_local! {
    /// The files that the visitor chose. They wait here, since the state holds nothing of the browser's.
    static CHOSEN: RefCell<Option<Array>> = const { RefCell::new(None) };
}

pub fn hold(files: Array) {
    CHOSEN.set(Some(files));
}

pub fn take() -> Array {
    CHOSEN.take().unwrap_or_default()
}

pub fn open(files: Option<FileList>, dispatch: &Dispatch) {
    if let Some(files) = files.filter(|files| files.length() > 0) {
        hold(Array::from(&files));
        dispatch.emit(Message::FileChosen);
    }
}

/// For the `change` of a file input.
pub fn open_from(input: &Event, dispatch: &Dispatch) {
    let Some(input) = input.target().map(JsCast::unchecked_into::<HtmlInputElement>) else { return };
    open(input.files(), dispatch);
    // So that choosing the same file again, perhaps mended, is a change too.
    input.set_value("");
}

/// A file dropped anywhere is opened. Left to the browser, it would replace the page.
pub fn listen_for_drops(dispatch: &Dispatch) -> Vec<EventListener> {
    let listen = |name| {
        let dispatch = dispatch.clone();
        EventListener::new_with_options(&window(), name, EventListenerOptions::enable_prevent_default(), move |event| {
            let transfer = event.dyn_ref::<DragEvent>().and_then(DragEvent::data_transfer);
            let Some(transfer) = transfer.filter(|transfer| transfer.types().includes(&"Files".into(), 0)) else {
                return;
            };
            event.prevent_default();
            open(transfer.files().filter(|_| name == "drop"), &dispatch);
        })
    };
    vec![listen("dragover"), listen("drop")]
}

pub fn download(name: &str, text: &str) {
    // The byte-order mark tells Excel that a CSV file is UTF-8.
    let (kind, mark) = if name.ends_with(".csv") { ("text/csv", "\u{feff}") } else { ("application/octet-stream", "") };
    save(name, Blob::new_with_options([mark, text].concat().as_str(), Some(kind)));
}

pub fn save(name: &str, contents: Blob) {
    let url = ObjectUrl::from(contents);
    let Ok(anchor) = document().create_element("a") else { return };
    let _ = anchor.set_attribute("href", &url);
    let _ = anchor.set_attribute("download", name);
    anchor.unchecked_into::<HtmlElement>().click();
    // Safari fetches the URL some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
}
