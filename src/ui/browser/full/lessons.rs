use futures_util::future::join_all;

use crate::engine::Error;
use crate::lesson::{Index, check_id};
use crate::text::decode;
use crate::ui::browser::fetch::bytes;
use crate::ui::state::full::LessonText;

/// Fetches the lessons of the index, and `wanted`, which need not be in it.
pub async fn fetch(wanted: String) -> Result<Vec<LessonText>, Error> {
    let index = text_of("index").await.and_then(|text| Index::read(&text));
    let mut ids = index.map_err(|error| error.at("lessons/index.json"))?.lessons;
    ids.extend((!wanted.is_empty() && !ids.contains(&wanted)).then_some(wanted));
    Ok(join_all(ids.into_iter().map(async |id| (id.clone(), text_of(&id).await))).await)
}

async fn text_of(id: &str) -> Result<String, Error> {
    check_id(id)?;
    Ok(decode(&bytes(&format!("lessons/{id}.json")).await?)?.text)
}
