use futures_util::future::join_all;

use super::LessonMessage;
use crate::engine::Error;
use crate::files::text::decode;
use crate::lab::lesson::{check_id, read_index};
use crate::ui::work::Outside;

/// Fetches the lessons of the index, and `wanted`, which need not be in it.
pub async fn fetch(wanted: String, outside: &dyn Outside) -> LessonMessage {
    let index = text_of("index", outside).await.and_then(|text| read_index(&text));
    let mut entries = index.clone().unwrap_or_default();
    if !wanted.is_empty() && entries.iter().all(|(id, _)| *id != wanted) {
        entries.push((wanted, None));
    }
    let fetched = entries.into_iter().map(async |(id, fault)| match fault {
        Some(fault) => (id, Err(fault)),
        None => (id.clone(), text_of(&id, outside).await),
    });
    LessonMessage::Fetched(join_all(fetched).await, index.err().map(|error| error.at("lessons/index.json")))
}

async fn text_of(id: &str, outside: &dyn Outside) -> Result<String, Error> {
    check_id(id)?;
    Ok(decode(&outside.fetch(&format!("lessons/{id}.json")).await?)?.text)
}
