//! A list that is typed, pasted or opened, and what became of its entries.

use serde_json::Value;

use super::list_text::ListText;
use crate::engine::Error;
use crate::engine::json::{Shared, plain_text};
use crate::envs::registry::list::{List, Unread};
use crate::files::rows::{Column, Pick};
use crate::files::text::Decoded;
use crate::files::workbook::list_text;
use crate::ui::lists::ListsMessage;
use crate::ui::shell::Outbox;
use crate::ui::world::{Draft, DraftMessage};

#[derive(Default)]
pub struct ListEditor {
    pub text: ListText,
    /// What the text gave. It is `None` if there is no text.
    pub reading: Option<Result<List, Unread>>,
    /// What was guessed in turning the file into text.
    pub remark: Option<String>,
    /// The columns that the user has picked. They hold while the text is edited.
    pub picks: Vec<Pick>,
    /// Whether a long text has been edited since it was read. Reading it at every key would be slow.
    pub is_unapplied: bool,
    /// The option as this editor last left it, so that it notices a preset or an undo.
    option: Option<Shared>,
    /// Whether the next change of the option is this editor's own.
    has_changed_option: bool,
}

#[derive(Clone)]
pub enum ListMessage {
    /// The new text of the part in view.
    Type(String),
    /// The text box lost the focus, or Apply was pressed.
    Commit,
    ShowPart(usize),
    SetHasHeading(bool),
    /// The answer to the question: a column's position, or `None` for every cell.
    Pick(Option<usize>),
    ForgetPicks,
    Clear,
}

impl ListEditor {
    pub fn keep_in_step(&mut self, draft: &Draft) {
        let option = list_of(draft);
        if !std::mem::take(&mut self.has_changed_option) && option != self.option {
            let entries = option.iter().filter_map(|list| list.as_array()).flatten();
            let text = ListText::new(&entries.map(|entry| plain_text(entry) + "\n").collect::<String>());
            *self = Self { text, reading: option.clone().map(|list| Ok(List::of(list))), ..Self::default() };
        }
        self.option = option;
    }

    pub fn update(&mut self, message: ListMessage, draft: &Draft, out: &mut Outbox) {
        if matches!(message, ListMessage::Type(_) | ListMessage::Commit) {
            out.send(ListsMessage::Typing);
        }
        let question = match &mut self.reading {
            Some(Err(Unread::Unclear(question))) => Some(question),
            _ => None,
        };
        match (message, question) {
            (ListMessage::Type(text), _) => {
                // The picks were for the table that began with that line.
                if self.text.shown == 0 && text.lines().next() != self.text.part().lines().next() {
                    self.picks.clear();
                }
                self.is_unapplied = true;
                if self.text.edit(text) {
                    self.read(draft, out);
                }
            }
            (ListMessage::Commit, _) => {
                if self.is_unapplied {
                    self.read(draft, out);
                }
                out.send(DraftMessage::Commit);
            }
            (ListMessage::ShowPart(part), _) => self.text.shown = part.min(self.text.part_count() - 1),
            (ListMessage::SetHasHeading(has_heading), Some(question)) => question.has_heading = has_heading,
            (ListMessage::Pick(position), Some(question)) => {
                let column =
                    position.map_or(Column::All, |position| Column::At { position, has_heading: question.has_heading });
                self.picks.push(Pick { field: question.field.map(String::from), column });
                self.read(draft, out);
            }
            (ListMessage::SetHasHeading(_) | ListMessage::Pick(_), None) => {}
            (ListMessage::ForgetPicks, _) => {
                self.picks.clear();
                self.read(draft, out);
            }
            (ListMessage::Clear, _) => self.start(ListText::default(), None, out),
        }
    }

    /// A file that is refused leaves the editor as it was.
    pub fn open(&mut self, bytes: &[u8], draft: &Draft, out: &mut Outbox) -> Result<(), Error> {
        let Decoded { text, remark } = list_text(bytes)?;
        // These are the line ends that a text area holds. With others, each redraw would write the text again.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let reading = draft.record.env.list_option.map(|option| (option.read)(&text, &[]));
        if let Some(Err(Unread::Refused(error))) = reading {
            return Err(error);
        }
        self.start(ListText::new(&text), reading, out);
        self.remark = remark;
        Ok(())
    }

    fn start(&mut self, text: ListText, reading: Option<Result<List, Unread>>, out: &mut Outbox) {
        // It is an undo step of its own.
        out.send(DraftMessage::Commit);
        *self = Self { text, ..Self::default() };
        self.take(reading, out);
        out.send(DraftMessage::Commit);
    }

    fn read(&mut self, draft: &Draft, out: &mut Outbox) {
        let text = self.text.whole();
        let option = draft.record.env.list_option.filter(|_| !text.trim().is_empty());
        self.take(option.map(|option| (option.read)(&text, &self.picks)), out);
    }

    /// Text that cannot be read leaves the list in use as it is.
    fn take(&mut self, reading: Option<Result<List, Unread>>, out: &mut Outbox) {
        out.send(DraftMessage::ListRead(match &reading {
            Some(list) => list.as_ref().ok().map(|list| list.entries.clone()),
            None => Some(Value::Null.into()),
        }));
        (self.reading, self.is_unapplied, self.has_changed_option) = (reading, false, true);
    }
}

fn list_of(draft: &Draft) -> Option<Shared> {
    draft.options().get(draft.record.env.list_name()?).cloned()
}
