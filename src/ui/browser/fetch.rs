//! Fetches the site's own files.

use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Response;
use web_sys::js_sys::Uint8Array;
use yew::Callback;

use super::boot::BUILD_STAMP;
use crate::engine::Error;
use crate::envs::registry::data::DataFile;

/// `on_fetched` gets the file's name if it did not come.
pub fn data(file: &'static DataFile, on_fetched: Callback<Result<(), &'static str>>) {
    spawn_local(async move {
        let bytes = bytes(&format!("data/{}?v={BUILD_STAMP}", file.name)).await.ok();
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
        on_fetched.emit(text.map(|text| file.supply(text)).ok_or(file.name));
    });
}

pub async fn bytes(url: &str) -> Result<Vec<u8>, Error> {
    let unreachable = |_| Error::new("it could not be fetched; check the connection");
    let response: Response = JsFuture::from(window().fetch_with_str(url)).await.map_err(unreachable)?.unchecked_into();
    if !response.ok() {
        return Err(Error::new(format!("the host has no such file (it answered {})", response.status())));
    }
    let buffer = JsFuture::from(response.array_buffer().map_err(unreachable)?).await.map_err(unreachable)?;
    Ok(Uint8Array::new(&buffer).to_vec())
}
