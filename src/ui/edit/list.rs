//! A list that is typed, pasted or opened, and what became of its entries.

use serde_json::Value;

use super::list_text::ListText;
use super::sheet_window::SheetWindow;
use crate::engine::Error;
use crate::engine::json::{Fingerprint, Shared, plain_text};
use crate::envs::registry::list::{ListOption, Reading, Unread};
use crate::files::rows::{Choice, Column, Pick, Row};
use crate::files::text::Decoded;
use crate::files::workbook::list_text;
use crate::ui::lists::ListsMessage;
use crate::ui::shell::Outbox;
use crate::ui::world::{Draft, DraftMessage};

#[derive(Default)]
pub struct ListEditor {
    pub text: ListText,
    /// What the text gave. It is `None` if there is no text.
    pub reading: Option<Reading>,
    /// What was guessed in turning the file into text.
    pub remark: Option<String>,
    /// It holds while the text is edited.
    pub choice: Choice,
    pub window: SheetWindow,
    /// The lists that this text has given, each with its choice, so that Undo takes back a choice and keeps the sheet.
    earlier: Vec<(Option<Fingerprint>, Choice)>,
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
    Choose(ChoiceMessage),
    ShowPage(usize),
    Seek(String),
    Clear,
}

#[derive(Clone)]
pub enum ChoiceMessage {
    /// Takes the column into play, or out of it.
    Column(usize),
    Field(&'static str, Option<usize>),
    FirstRow(usize),
    /// Strikes out the word in this cell, or brings it back.
    Strike {
        row: usize,
        column: usize,
    },
    Forget,
}

/// What became of a cell.
#[derive(Debug, PartialEq)]
pub enum Mark<'a> {
    Unread,
    InPlay,
    Struck,
    LeftOut(&'a Error),
}

impl<'a> Mark<'a> {
    pub fn of(reading: &'a Reading, choice: &Choice, row: &Row, column: usize) -> Self {
        let (selection, cell) = (&reading.selection, row.cell(column));
        let is_read =
            selection.first_row.is_some_and(|first| first <= row.number) && selection.columns.contains(&column);
        match &reading.list {
            _ if !is_read || cell.is_empty() => Self::Unread,
            _ if choice.is_struck(cell) => Self::Struck,
            Err(_) => Self::Unread,
            Ok(list) => {
                let from_row = &list.left_out[list.left_out.partition_point(|left_out| left_out.row < row.number)..];
                let mut in_row = from_row.iter().take_while(|left_out| left_out.row == row.number);
                let left_out = in_row.find(|left_out| left_out.column.is_none_or(|own| own == column));
                left_out.map_or(Self::InPlay, |left_out| Self::LeftOut(&left_out.cause))
            }
        }
    }
}

impl ListEditor {
    /// Whether the editor holds a list that is not in play yet, and so is in no link and not saved.
    pub fn is_pending(&self) -> bool {
        self.is_unapplied || self.reading.as_ref().is_some_and(|reading| reading.list.is_err())
    }

    pub fn keep_in_step(&mut self, draft: &Draft) {
        let list = list_of(draft);
        if !std::mem::take(&mut self.has_changed_option)
            && list != self.option
            && let Some(option) = draft.record.env.list_option
        {
            let fingerprint = list.as_ref().map(Shared::fingerprint);
            match self.earlier.iter().rposition(|(earlier, _)| *earlier == fingerprint) {
                Some(position) => {
                    self.choice = self.earlier.split_off(position).swap_remove(0).1;
                    self.read_again(option);
                }
                None => *self = list.as_ref().map(|list| Self::showing(list, option)).unwrap_or_default(),
            }
        }
        self.option = list;
    }

    /// For a list that comes without its text, as from a link.
    fn showing(list: &Shared, option: ListOption) -> Self {
        let text: String = list.as_array().into_iter().flatten().map(|entry| plain_text(entry) + "\n").collect();
        let reading = option.read(&text, &Choice::default());
        let is_whole = reading.selection.first_row == Some(1);
        let mut editor = Self { text: ListText::new(&text), reading: Some(reading), ..Self::default() };
        if !is_whole {
            // Its first word reads like a heading.
            editor.choice.first_row = Some(1);
            editor.read_again(option);
        }
        editor
    }

    pub fn update(&mut self, message: ListMessage, draft: &Draft, out: &mut Outbox) {
        let Some(option) = draft.record.env.list_option else { return };
        if matches!(message, ListMessage::Type(_) | ListMessage::Commit | ListMessage::Choose(_)) {
            out.send(ListsMessage::Typing);
        }
        match (message, &self.reading) {
            (ListMessage::Type(text), _) => {
                // The choice was for the table that began with that line.
                if self.text.shown == 0 && text.lines().next() != self.text.part().lines().next() {
                    (self.choice.picks, self.choice.first_row) = (None, None);
                }
                self.earlier.clear();
                self.is_unapplied = true;
                if self.text.edit(text) {
                    self.read_again(option);
                    self.apply(out);
                }
            }
            (ListMessage::Commit, _) => {
                if self.is_unapplied {
                    self.read_again(option);
                    self.apply(out);
                }
                out.send(DraftMessage::Commit);
            }
            (ListMessage::ShowPart(part), _) => self.text.shown = part.min(self.text.part_count() - 1),
            (ListMessage::Choose(message), Some(reading)) => {
                let before = self.choice.clone();
                choose(&mut self.choice, message, reading);
                if !self.is_unapplied {
                    self.earlier.push((list_of(draft).as_ref().map(Shared::fingerprint), before));
                }
                self.read_again(option);
                self.apply_as_one_step(out);
            }
            (ListMessage::ShowPage(page), Some(reading)) => self.window.turn_to(page, &reading.sheet),
            (ListMessage::Seek(text), Some(reading)) => self.window.seek(text, &reading.sheet),
            (ListMessage::Choose(_) | ListMessage::ShowPage(_) | ListMessage::Seek(_), None) => {}
            (ListMessage::Clear, _) => {
                *self = Self::default();
                self.apply_as_one_step(out);
            }
        }
    }

    /// A file that is refused leaves the editor as it was.
    pub fn open(&mut self, bytes: &[u8], draft: &Draft, out: &mut Outbox) -> Result<(), Error> {
        let Decoded { text, remark } = list_text(bytes)?;
        // These are the line ends that a text area holds. With others, each redraw would write the text again.
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let reading = draft.record.env.list_option.map(|option| option.read(&text, &Choice::default()));
        if let Some(Reading { list: Err(Unread::Refused(error)), .. }) = reading {
            return Err(error);
        }
        *self = Self { text: ListText::new(&text), reading, remark, ..Self::default() };
        self.apply_as_one_step(out);
        Ok(())
    }

    /// The text is cut into a sheet only if it has changed.
    fn read_again(&mut self, option: ListOption) {
        let is_edited = std::mem::take(&mut self.is_unapplied);
        self.reading = match self.reading.take() {
            Some(Reading { sheet, .. }) if !is_edited && !sheet.rows.is_empty() => {
                Some(option.read_sheet(sheet, &self.choice))
            }
            _ => {
                let text = Some(self.text.whole()).filter(|text| !text.trim().is_empty());
                text.map(|text| option.read(&text, &self.choice)).inspect(|reading| self.window.follow(&reading.sheet))
            }
        };
    }

    /// Text that cannot be read leaves the list in use as it is.
    fn apply(&mut self, out: &mut Outbox) {
        out.send(DraftMessage::ListRead(match &self.reading {
            Some(reading) => reading.list.as_ref().ok().map(|list| list.entries.clone()),
            None => Some(Value::Null.into()),
        }));
        self.has_changed_option = true;
    }

    /// Undo takes it back alone.
    fn apply_as_one_step(&mut self, out: &mut Outbox) {
        out.send(DraftMessage::Commit);
        self.apply(out);
        out.send(DraftMessage::Commit);
    }
}

fn choose(choice: &mut Choice, message: ChoiceMessage, reading: &Reading) {
    let pick = |field: Option<&str>, column| Pick { field: field.map(String::from), column: Column::At(column) };
    match message {
        ChoiceMessage::Column(column) => {
            let mut columns = reading.selection.columns.clone();
            toggle(&mut columns, column);
            choice.picks = Some(columns.into_iter().map(|column| pick(None, column)).collect());
        }
        ChoiceMessage::Field(field, column) => {
            let (picks, new) = (choice.picks.get_or_insert_default(), column.map(|column| pick(Some(field), column)));
            picks.retain(|old| {
                old.field.as_deref() != Some(field) && Some(&old.column) != new.as_ref().map(|new| &new.column)
            });
            picks.extend(new);
        }
        ChoiceMessage::FirstRow(number) => choice.first_row = Some(number),
        ChoiceMessage::Strike { row, column } => {
            if let Some(row) = reading.sheet.split_at(row).1.first() {
                toggle(&mut choice.struck, row.cell(column).to_lowercase());
            }
        }
        ChoiceMessage::Forget => *choice = Choice::default(),
    }
}

fn toggle<T: PartialEq>(set: &mut Vec<T>, member: T) {
    match set.iter().position(|own| *own == member) {
        Some(position) => drop(set.remove(position)),
        None => set.push(member),
    }
}

fn list_of(draft: &Draft) -> Option<Shared> {
    draft.options().get(draft.record.env.list_name()?).cloned()
}
