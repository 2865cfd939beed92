//! The page's IndexedDB database, for texts that are too large for `localStorage`. It has one store of texts by key.

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::js_sys::{Array, Promise};
use web_sys::{IdbDatabase, IdbKeyRange, IdbObjectStore, IdbRequest, IdbTransactionMode};

/// The 1 is the version of the format.
const NAME: &str = "openenv-playground:1";
const STORE: &str = "texts";

pub async fn put(key: &str, text: &str) -> Result<(), JsValue> {
    let store = store(IdbTransactionMode::Readwrite).await?;
    store.put_with_key(&text.into(), &key.into())?;
    // A full disk shows only when the transaction ends.
    let ended = Promise::new(&mut |resolve, reject| {
        store.transaction().set_oncomplete(Some(&resolve));
        store.transaction().set_onabort(Some(&reject));
    });
    JsFuture::from(ended).await.map(drop)
}

pub async fn delete(prefix: &str) -> Result<(), JsValue> {
    outcome(&store(IdbTransactionMode::Readwrite).await?.delete(&starting_with(prefix)?)?).await.map(drop)
}

/// The keys and their texts, sorted by key.
pub async fn get(prefix: &str) -> Result<Vec<(String, String)>, JsValue> {
    let (store, range) = (store(IdbTransactionMode::Readonly).await?, starting_with(prefix)?);
    let (keys, texts) = (outcome(&store.get_all_keys_with_key(&range)?), outcome(&store.get_all_with_key(&range)?));
    let strings =
        |list: JsValue| list.unchecked_into::<Array>().into_iter().map(|text| text.as_string().unwrap_or_default());
    Ok(strings(keys.await?).zip(strings(texts.await?)).collect())
}

async fn store(mode: IdbTransactionMode) -> Result<IdbObjectStore, JsValue> {
    let request = window().indexed_db()?.ok_or(JsValue::NULL)?.open(NAME)?;
    let upgrading = request.clone();
    let _on_first_use = EventListener::once(&request, "upgradeneeded", move |_| {
        let _ =
            upgrading.result().and_then(|database| database.unchecked_into::<IdbDatabase>().create_object_store(STORE));
    });
    let database: IdbDatabase = outcome(&request).await?.unchecked_into();
    let store = database.transaction_with_str_and_mode(STORE, mode)?.object_store(STORE);
    // The connection closes once the transaction has ended.
    database.close();
    store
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
