//! A list that users bring in a file or paste, such as the word game's words.

use crate::engine::Error;
use crate::engine::json::Shared;
use crate::files::rows::{Choice, LeftOut, Sheet};

#[derive(Clone, Copy)]
pub struct ListOption {
    pub help: &'static str,
    pub sheet: fn(&str) -> Result<Sheet, Error>,
    /// It fills in the selection as far as it gets, so that the page can show it beside a question or a refusal.
    pub list: fn(&Sheet, &Choice, &mut Selection) -> Result<List, Unread>,
    /// What an evaluation's intervals cover, given how many entries the user's list has, if there is one.
    pub interval_scope: fn(Option<usize>) -> String,
}

/// A sheet, and what a choice made of it.
pub struct Reading {
    pub sheet: Sheet,
    pub selection: Selection,
    pub list: Result<List, Unread>,
}

/// The part of a sheet that is read.
#[derive(Default)]
pub struct Selection {
    /// In order.
    pub columns: Vec<usize>,
    pub first_row: Option<usize>,
    /// Where an entry has several cells: each field that needs a column, and the column if it has one.
    pub fields: Vec<(&'static str, Option<usize>)>,
}

pub struct List {
    pub entries: Shared,
    pub repeat_count: usize,
    /// From the top down.
    pub left_out: Vec<LeftOut>,
    /// What the user should know about how the file was read.
    pub remarks: Vec<String>,
}

/// Why a file gave no list.
#[derive(Clone, Debug)]
pub enum Unread {
    Refused(Error),
    Unclear(Question),
}

/// What a sheet does not say about itself. Each of the columns from each of the rows is a possible reading.
#[derive(Clone, Debug)]
pub struct Question {
    pub text: String,
    /// The field that needs a column, where an entry has several cells.
    pub field: Option<&'static str>,
    /// Empty if the columns are settled.
    pub columns: Vec<usize>,
    /// Empty if the first row is settled.
    pub first_rows: Vec<usize>,
}

impl ListOption {
    pub fn read(&self, text: &str, choice: &Choice) -> Reading {
        match (self.sheet)(text) {
            Ok(sheet) => self.read_sheet(sheet, choice),
            Err(error) => Reading { sheet: Sheet::default(), selection: Selection::default(), list: Err(error.into()) },
        }
    }

    pub fn read_sheet(&self, sheet: Sheet, choice: &Choice) -> Reading {
        let mut selection = Selection::default();
        let checked = sheet.check_first_row(choice.first_row).map_err(Unread::Refused);
        let list = checked.and_then(|()| (self.list)(&sheet, choice, &mut selection));
        Reading { sheet, selection, list }
    }
}

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}
