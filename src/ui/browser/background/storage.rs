//! The page's entries in `localStorage` and `sessionStorage`. Where that is denied or full, what they hold lasts for this visit.

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Storage, StorageEvent};
use yew::Callback;

use crate::ui::browser::services::tab_storage;
use crate::ui::shell::Stored;

/// The 1 is the version of the format.
const PREFIX: &str = "openenv-playground:1:";

pub fn entries() -> Vec<Stored> {
    [storage(), tab_storage()].into_iter().flatten().flat_map(entries_of).collect()
}

fn entries_of(storage: Storage) -> Vec<Stored> {
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|position| storage.key(position).ok()?);
    keys.filter_map(|key| entry(&key, storage.get_item(&key).ok()??)).collect()
}

/// Reports each entry that another tab changes.
pub fn watch(on_entry: Callback<Stored>) -> EventListener {
    EventListener::new(&window(), "storage", move |event| {
        let event: &StorageEvent = event.unchecked_ref();
        if let Some(stored) = event
            .key()
            .zip(event.new_value())
            .and_then(|(key, text)| entry(&key, text))
            .filter(|stored| !stored.is_for_tab())
        {
            on_entry.emit(stored);
        }
    })
}

/// Returns whether the entry was kept.
pub fn save(stored: &Stored) -> bool {
    let (Stored { kind, name, text }, storage) = (stored, if stored.is_for_tab() { tab_storage() } else { storage() });
    storage.is_some_and(|storage| storage.set_item(&format!("{PREFIX}{kind}:{name}"), text).is_ok())
}

fn entry(key: &str, text: String) -> Option<Stored> {
    let (kind, name) = key.strip_prefix(PREFIX)?.split_once(':')?;
    Some(Stored { kind: kind.into(), name: name.into(), text })
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}
