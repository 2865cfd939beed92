//! What the browser holds when the full build starts, the tab's slots, and word from other tabs.

use std::cell::RefCell;

use futures_channel::mpsc::{UnboundedReceiver, unbounded};
use futures_util::StreamExt;
use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::js_sys::Date;
use web_sys::{BroadcastChannel, MessageEvent};

use super::database;
use super::task::{Spawned, within};
use crate::ui::browser::services::{SLOT_PREFIX, tab_storage};
use crate::ui::saved::{SavedMessage, Storage, WORK_PREFIX};
use crate::ui::shell::Dispatch;

const OLD_PREFIX: &str = "openenv-playground:1:";
const CHANNEL: &str = "openenv-playground:2";
/// Safari has been known never to answer.
const OPENING_SECONDS: f64 = 10.0;

/// A key of the database, and its new text.
type Change = (String, Option<String>);

thread_local! {
static AT_START: RefCell<Storage> = RefCell::default();
static OTHER_TABS: RefCell<Option<BroadcastChannel>> = const { RefCell::new(None) };
static CHANGES: RefCell<Option<UnboundedReceiver<Change>>> = const { RefCell::new(None) };
}

/// Call it before the app starts. What other tabs change in the meantime waits for [`watch`].
pub async fn read() {
    let (sender, changes) = unbounded();
    if let Ok(channel) = BroadcastChannel::new(CHANNEL) {
        let receive = move |event: &web_sys::Event| {
            let text = event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default();
            if let Ok(change) = serde_json::from_str(&text) {
                let _ = sender.unbounded_send(change);
            }
        };
        EventListener::new(&channel, "message", receive).forget();
        OTHER_TABS.set(Some(channel));
    }
    CHANGES.set(Some(changes));
    let database = within(OPENING_SECONDS, database::read("", Storage::is_read_at_start))
        .await
        .and_then(Result::ok)
        .unwrap_or_default();
    let old_entries = web_storages().flat_map(|storage| entries(&storage, OLD_PREFIX)).collect();
    let slots = tab_storage().map(|storage| entries(&storage, SLOT_PREFIX)).unwrap_or_default();
    AT_START.set(Storage { database, slots, old_entries, clock: Some(Date::now) });
}

pub fn take() -> Storage {
    AT_START.take()
}

pub fn watch(dispatch: Dispatch) -> Spawned {
    Spawned::start(async move {
        let Some(mut changes) = CHANGES.take() else { return };
        while let Some((key, text)) = changes.next().await {
            dispatch.emit(SavedMessage::ChangedElsewhere(key, text).into());
        }
    })
}

/// Also tells the other tabs. An error is its cause, in words.
pub async fn write(key: &str, text: Option<&str>) -> Result<(), String> {
    database::write(key, text).await?;
    if let Some(channel) = OTHER_TABS.with_borrow(Clone::clone).filter(|_| key.starts_with(WORK_PREFIX)) {
        let _ = channel.post_message(&serde_json::to_string(&(key, text)).unwrap_or_default().into());
    }
    Ok(())
}

/// Where the tab's storage is denied, a reload starts as a new tab does.
pub fn set_slot(slot: &str, id: Option<&str>) {
    let (Some(storage), key) = (tab_storage(), format!("{SLOT_PREFIX}{slot}")) else { return };
    let _ = id.map_or_else(|| storage.remove_item(&key), |id| storage.set_item(&key, id));
}

pub fn forget_old(keys: &[String]) {
    for storage in web_storages() {
        for key in keys {
            let _ = storage.remove_item(&format!("{OLD_PREFIX}{key}"));
        }
    }
}

fn web_storages() -> impl Iterator<Item = web_sys::Storage> {
    [window().local_storage().ok().flatten(), tab_storage()].into_iter().flatten()
}

/// The entries whose keys start with `prefix`, without it.
fn entries(storage: &web_sys::Storage, prefix: &str) -> Vec<(String, String)> {
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|position| storage.key(position).ok()?);
    keys.filter_map(|key| Some((key.strip_prefix(prefix)?.into(), storage.get_item(&key).ok()??))).collect()
}
