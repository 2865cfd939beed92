//! The page's IndexedDB database. It has one store of texts by key.

use std::cell::RefCell;

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{Array, Promise, Reflect};
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode};

const NAME: &str = "openenv-playground:1";
const STORE: &str = "texts";

thread_local! {
/// It stays open, since a page that is closing has no time to open it.
static CONNECTION: RefCell<Option<IdbDatabase>> = const { RefCell::new(None) };
}

/// `None` deletes the entry. An error is its cause, in words.
pub async fn write(key: &str, text: Option<&str>) -> Result<(), String> {
    try_writing(key, text).await.map_err(|error| {
        let is_full = Reflect::get(&error, &"name".into()).is_ok_and(|name| name == "QuotaExceededError");
        if is_full { "the browser's storage is full" } else { "this browser does not let the page store anything" }
            .into()
    })
}

async fn try_writing(key: &str, text: Option<&str>) -> Result<(), JsValue> {
    let store = store(IdbTransactionMode::Readwrite).await?;
    match text {
        Some(text) => store.put_with_key(&text.into(), &key.into())?,
        None => store.delete(&key.into())?,
    };
    // A full disk shows only when the transaction ends.
    let transaction = store.transaction();
    let ended = Promise::new(&mut |resolve, reject| {
        transaction.set_oncomplete(Some(&resolve));
        transaction.set_onabort(Some(&reject));
    });
    #[expect(deprecated, reason = "browsers have it, and it lets the write outlast a page that is closing")]
    let _ = transaction.commit();
    JsFuture::from(ended).await.map(drop).map_err(|_| Reflect::get(&transaction, &"error".into()).unwrap_or_default())
}

/// The keys that start with `prefix`, in order. Each has its text if `is_wanted`, and otherwise an empty one.
pub async fn read(prefix: &str, is_wanted: fn(&str) -> bool) -> Result<Vec<(String, String)>, JsValue> {
    let keys =
        outcome(&store(IdbTransactionMode::Readonly).await?.get_all_keys_with_key(&starting_with(prefix)?)?).await?;
    let (keys, store) = (
        keys.unchecked_into::<Array>().into_iter().filter_map(|key| key.as_string()),
        store(IdbTransactionMode::Readonly).await?,
    );
    // Every request is made at once, since the transaction ends when none is waiting.
    let ask = |key: String| {
        Ok((is_wanted(&key).then(|| store.get(&key.as_str().into())).transpose()?.as_ref().map(outcome), key))
    };
    let mut entries = Vec::new();
    for (text, key) in keys.map(ask).collect::<Result<Vec<_>, JsValue>>()? {
        let text = match text {
            Some(text) => text.await?.as_string(),
            None => None,
        };
        entries.push((key, text.unwrap_or_default()));
    }
    Ok(entries)
}

async fn store(mode: IdbTransactionMode) -> Result<IdbObjectStore, JsValue> {
    let within = |database: &IdbDatabase| database.transaction_with_str_and_mode(STORE, mode)?.object_store(STORE);
    // The browser closes the connection when the site's data are cleared.
    if let Some(Ok(store)) = CONNECTION.with_borrow(|database| database.as_ref().map(within)) {
        return Ok(store);
    }
    let request = window().indexed_db()?.ok_or(JsValue::NULL)?.open(NAME)?;
    let upgrading = request.clone();
    let _on_first_use = EventListener::once(&request, "upgradeneeded", move |_| {
        let _ =
            upgrading.result().and_then(|database| database.unchecked_into::<IdbDatabase>().create_object_store(STORE));
    });
    let database: IdbDatabase = outcome(&request).await?.unchecked_into();
    CONNECTION.set(Some(database.clone()));
    within(&database)
}

fn outcome(request: &IdbRequest) -> impl Future<Output = Result<JsValue, JsValue>> + use<> {
    let request = request.clone();
    let settled = JsFuture::from(Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    }));
    async move { settled.await.and_then(|_| request.result()) }
}

fn starting_with(prefix: &str) -> Result<JsValue, JsValue> {
    IdbKeyRange::bound(&prefix.into(), &format!("{prefix}\u{ffff}").into()).map(Into::into)
}
