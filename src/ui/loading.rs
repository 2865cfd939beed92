//! Fetches an environment's data file, and holds back the message that needs it until it has come.

use gloo::utils::window;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::Response;

use super::bridge::{BUILD_STAMP, ToPage};
use super::message::{Dispatch, Message};
use crate::envs::CATALOG;
use crate::envs::data::DataFile;

/// A file that `message` may need and that is not here yet.
pub fn missing_for(message: &Message) -> Option<&'static DataFile> {
    let (Message::Navigated(text)
    | Message::Go(text)
    | Message::Lab(ToPage::Go(text) | ToPage::Scene(_, text) | ToPage::Browse(text))
    | Message::FileRead { text: Ok(text), .. }) = message
    else {
        return None;
    };
    let is_named = |id: &str| text.contains(id) || text.contains(&id.replace('_', "-"));
    CATALOG.iter().find_map(|env| env.data.filter(|data| data.text().is_err() && is_named(env.id())))
}

pub fn fetch(data: &'static DataFile, held: Message, dispatch: &Dispatch) {
    let dispatch = dispatch.clone();
    spawn_local(async move {
        let text = text_at(&format!("data/{}?v={BUILD_STAMP}", data.name)).await.ok().and_then(|text| text.as_string());
        let outcome = text.map(|text| data.supply(text)).map(|()| Box::new(held)).ok_or(data.name);
        dispatch.emit(Message::Loaded(outcome));
    });
}

async fn text_at(url: &str) -> Result<JsValue, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(url)).await?.unchecked_into();
    if response.ok() { JsFuture::from(response.text()?).await } else { Err(JsValue::NULL) }
}
