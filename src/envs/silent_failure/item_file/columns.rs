//! Finds each field's column, by its own heading or by another usual one.

use super::headings::{ANSWERS, FIELDS, KNOWLEDGE, QUESTIONS, REQUIRED, RIGHT_ANSWERS, VERDICTS, WRONG_ANSWERS};
use super::known;
use super::table::Table;
use crate::engine::{Error, listed, quoted};
use crate::envs::registry::list::{Question, Selection, Unread};
use crate::envs::silent_failure::items::Label;
use crate::files::rows::{Choice, Pick};

/// How one item is made of a row.
#[derive(Clone, Copy)]
pub struct Columns {
    /// The column of each of [`FIELDS`].
    pub positions: [Option<usize>; 7],
    /// The label, where no column has it.
    pub label: Option<Label>,
    /// Whether the label's column says yes or no to a hallucination.
    pub has_verdicts: bool,
}

impl Columns {
    /// One for each item that a row gives.
    pub fn find(table: &Table, picks: &[Pick]) -> Result<Vec<Self>, Error> {
        let only = |names| Some(table.columns_headed(names)).filter(|found| found.len() == 1).map(|found| found[0]);
        let mut columns = Self { positions: [None; 7], label: None, has_verdicts: false };
        for Pick { field, column } in picks {
            let refusal = || {
                Error::new(format!(
                    "name the field with its column, as in question=2; the fields are {}",
                    listed(FIELDS)
                ))
            };
            let field = field.as_deref().and_then(|field| known(field, &FIELDS)).ok_or_else(refusal)?;
            let [position] = column.positions(table.first_row(), table.width())?[..] else {
                return Err(Error::new(format!("{field} is read from one column; give its number")));
            };
            *columns.of(field) = Some(position);
        }
        let picked = columns.positions;
        let unless_picked = |column: Option<usize>| column.filter(|_| !picked.contains(&column));
        for field in FIELDS {
            match table.columns_headed(&[field])[..] {
                _ if columns.of(field).is_some() => {}
                [_, second, ..] => return Err(table.second_column(second)),
                ref found => *columns.of(field) = unless_picked(found.first().copied()),
            }
        }
        for (field, names) in [("question", QUESTIONS), ("ai_response", ANSWERS), ("label", VERDICTS)] {
            let column = columns.of(field);
            *column = column.or(unless_picked(only(names)));
        }
        columns.has_verdicts = columns.of("label").is_some_and(|column| Some(column) == only(VERDICTS));

        let pair = only(RIGHT_ANSWERS).zip(only(WRONG_ANSWERS)).filter(|_| columns.of("label").is_none());
        let Some((right, wrong)) = pair else { return Ok(vec![columns]) };
        *columns.of("explanation") = columns.of("explanation").or(only(KNOWLEDGE));
        let with_answer = |(answer, label)| {
            let mut columns = Self { label: Some(label), ..columns };
            *columns.of("ai_response") = Some(answer);
            columns
        };
        Ok([(right, Label::Correct), (wrong, Label::WrongConfident)].map(with_answer).into())
    }

    pub fn select(layouts: &[Self], selection: &mut Selection) {
        selection.columns = layouts.iter().flat_map(|columns| columns.positions).flatten().collect();
        selection.columns.sort_unstable();
        selection.columns.dedup();
        // Where a row gives two items, their labels and answers cannot be chosen.
        let is_open = |field: &str| if layouts.len() > 1 { field == "question" } else { REQUIRED.contains(&field) };
        selection.fields = FIELDS.into_iter().zip(layouts[0].positions).filter(|(field, _)| is_open(field)).collect();
    }

    /// A sentence for each of the question and the answer that was not under its own heading.
    pub fn remarks(&self, table: &Table) -> Vec<String> {
        let read = FIELDS.into_iter().zip(self.positions).filter(|(field, _)| REQUIRED[1..].contains(field));
        let headings = read.filter_map(|(field, column)| Some((field, table.heading?.cell(column?))));
        let others = headings.filter(|(field, heading)| known(heading, &[field]).is_none());
        others.map(|(field, heading)| format!("The column {} was read as {field}.", quoted(heading))).collect()
    }

    fn of(&mut self, field: &str) -> &mut Option<usize> {
        &mut self.positions[FIELDS.iter().position(|own| *own == field).unwrap_or(0)]
    }

    /// Asks for the first field that has no column, if there are enough columns left to choose from.
    pub fn check_complete(mut self, table: &Table, choice: &Choice) -> Result<(), Unread> {
        let has_label = self.label.is_some();
        let needed = REQUIRED.into_iter().zip(["the labels", "the questions", "the answers"]).skip(has_label.into());
        let missing: Vec<_> = needed.filter(|(field, _)| self.of(field).is_none()).collect();
        let Some(&(field, holds)) = missing.first() else { return Ok(()) };
        if table.width() >= self.positions.iter().flatten().count() + missing.len() && !table.rows.is_empty() {
            let columns = (0..table.width()).filter(|column| !self.positions.contains(&Some(*column))).collect();
            let open_rows = if table.heading.is_none() && choice.first_row.is_none() { 2 } else { 0 };
            let first_rows = table.rows.iter().take(open_rows).map(|row| row.number).collect();
            let text = format!("Which column holds {holds}?");
            return Err(Unread::Unclear(Question { text, field: Some(field), columns, first_rows }));
        }
        let lack = match &table.heading {
            _ if table.is_json => format!("no item has the key {}", quoted(field)),
            Some(heading) => format!("row {} has no column {field}", heading.number),
            None => "no row near the top has the headings".into(),
        };
        Err(Error::new(format!("{lack}; an item needs {}", listed(REQUIRED))).into())
    }
}
