//! Opens and downloads files.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::file::callbacks::{FileReader, read_as_text};
use gloo::file::{Blob, File, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{DragEvent, FileList, HtmlElement};

use super::message::{Dispatch, Message};
use crate::engine::{Error, excerpt};
use crate::record::{MAX_RECORD_BYTES, MAX_RECORDS_IN_PAGE as MAX_RECORDS, Record, read_records};

pub const INPUT_ID: &str = "file-input";

pub struct RecordFile {
    name: String,
    /// Each with its line.
    records: Vec<(usize, Result<Record, Error>)>,
    pub position: usize,
}

impl RecordFile {
    pub fn read(name: &str, text: &str) -> Result<Self, Error> {
        let lines = text.lines().flat_map(|line| line.split('\r')).map(String::from);
        let records: Vec<_> = read_records(lines).take(MAX_RECORDS + 1).collect();
        match records.as_slice() {
            [] => Err(Error::new("it is empty")),
            [(line, Err(first)), _, ..] if records.iter().all(|(_, record)| record.is_err()) => {
                Err(first.clone().at(&format!("it holds no record. Line {line}")))
            }
            _ if records.len() > MAX_RECORDS => Err(Error::new(format!("it holds more than {MAX_RECORDS} records"))),
            _ => Ok(Self { name: excerpt(name), records, position: 0 }),
        }
    }

    pub fn record_count(&self) -> usize {
        self.records.len()
    }

    /// The record at `position`, and what to call it.
    pub fn select(&mut self, position: usize) -> Option<(String, Result<Record, Error>)> {
        let (line, record) = self.records.get(position)?;
        self.position = position;
        let title = match self.records.len() {
            1 => self.name.clone(),
            count => format!("{}, record {} of {count} (line {line})", self.name, position + 1),
        };
        Some((title, record.clone()))
    }
}

/// Opens the browser's file dialog.
pub fn choose() {
    super::browser::element(INPUT_ID).inspect(|input| input.click());
}

pub fn first_file(files: Option<FileList>) -> Option<Message> {
    Some(Message::FileChosen(files?.get(0)?.into()))
}

/// The browser decodes the text, and follows a byte-order mark to UTF-16. Of a file over the limit it reads enough to
/// tell what kind it is.
pub fn start_reading(file: File, dispatch: &Dispatch) -> FileReader {
    let (start, dispatch) = (Blob::slice(&file, 0, file.size().min(MAX_RECORD_BYTES as u64)), dispatch.clone());
    read_as_text(&start, move |text| {
        dispatch.emit(Message::FileRead { file, text: text.map_err(|error| error.to_string()) });
    })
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
            if let Some(message) = first_file(transfer.files()).filter(|_| name == "drop") {
                dispatch.emit(message);
            }
        })
    };
    vec![listen("dragover"), listen("drop")]
}

/// The mark tells Excel that it is UTF-8.
#[cfg(feature = "lab")]
pub fn download_csv(name: &str, text: &str) {
    download(name, &format!("\u{feff}{text}"));
}

pub fn download(name: &str, text: &str) {
    let kind = if name.ends_with(".csv") { "text/csv" } else { "application/octet-stream" };
    let url = ObjectUrl::from(Blob::new_with_options(text, Some(kind)));
    let Ok(anchor) = document().create_element("a") else { return };
    let _ = anchor.set_attribute("href", &url);
    let _ = anchor.set_attribute("download", name);
    anchor.unchecked_into::<HtmlElement>().click();
    // Safari fetches the URL some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
}
