//! A list that is typed, pasted or opened, and what became of its entries.

use serde_json::Value;

use super::{Draft, DraftMessage};
use crate::backend::list::List;
use crate::engine::Error;
use crate::json::plain_text;
use crate::text::{Decoded, decode};

#[derive(Default)]
pub struct ListEditor {
    pub text: String,
    /// What the text gave. It is `None` if there is no text.
    pub reading: Option<Result<List, Error>>,
    pub remark: Option<&'static str>,
    /// The option as this editor last left it, so that it notices a preset or an undo.
    option: Option<Value>,
}

impl ListEditor {
    pub fn keep_in_step(&mut self, draft: &Draft) {
        let option = draft.record.env.list_option.and_then(|list| draft.option(list.name));
        if option != self.option.as_ref() {
            let entries = option.and_then(Value::as_array).cloned();
            let text = entries.iter().flatten().map(|entry| plain_text(entry) + "\n").collect();
            let reading = entries.map(|entries| Ok(List { entries, ..List::default() }));
            *self = Self { text, reading, remark: None, option: option.cloned() };
        }
    }

    /// Text that cannot be read leaves the list in use as it is.
    pub fn type_in(&mut self, text: String, draft: &mut Draft) {
        let Some(list_option) = draft.record.env.list_option else { return };
        let reading = (!text.trim().is_empty()).then(|| (list_option.read)(&text));
        self.take(text, reading, draft);
    }

    fn take(&mut self, text: String, reading: Option<Result<List, Error>>, draft: &mut Draft) {
        let Some(list_option) = draft.record.env.list_option else { return };
        match &reading {
            Some(Ok(list)) => draft.set(list_option.name, list.entries.clone().into()),
            Some(Err(_)) => {}
            None => draft.set(list_option.name, Value::Null),
        }
        *self = Self { text, reading, remark: None, option: draft.option(list_option.name).cloned() };
    }

    pub fn open(&mut self, bytes: &[u8], draft: &mut Draft) -> Result<(), Error> {
        let Decoded { text, remark } = decode(bytes)?;
        // These are the line ends that a text area holds. With others, each redraw would write the text again.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let Some(list) = draft.record.env.list_option.map(|option| (option.read)(&text)).transpose()? else {
            return Ok(());
        };
        draft.update(DraftMessage::Commit);
        self.take(text, Some(Ok(list)), draft);
        self.remark = remark;
        Ok(())
    }
}
