//! The rows of a sheet that are in view. A sheet may have half a million, so they are drawn a page at a time.

use crate::files::rows::{Row, Sheet};

pub const PAGE_ROWS: usize = 100;

#[derive(Default)]
pub struct SheetWindow {
    pub page: usize,
    /// Only the rows with this text are shown.
    pub sought: String,
    /// Their positions, if anything is sought.
    found: Option<Vec<usize>>,
}

impl SheetWindow {
    pub fn seek(&mut self, text: String, sheet: &Sheet) {
        (self.sought, self.page) = (text, 0);
        self.follow(sheet);
    }

    /// Call it when the sheet has changed.
    pub fn follow(&mut self, sheet: &Sheet) {
        let sought = self.sought.trim().to_lowercase();
        let has_it =
            |position: &usize| sheet.rows[*position].filled().any(|cell| cell.to_lowercase().contains(&sought));
        self.found = (!sought.is_empty()).then(|| (0..sheet.rows.len()).filter(has_it).collect());
        self.turn_to(self.page, sheet);
    }

    pub fn turn_to(&mut self, page: usize, sheet: &Sheet) {
        self.page = page.min(self.row_count(sheet).saturating_sub(1) / PAGE_ROWS);
    }

    /// On all pages.
    pub fn row_count(&self, sheet: &Sheet) -> usize {
        self.found.as_ref().map_or(sheet.rows.len(), Vec::len)
    }

    pub fn rows<'a>(&self, sheet: &'a Sheet) -> Vec<&'a Row> {
        let places = (self.page * PAGE_ROWS..self.row_count(sheet)).take(PAGE_ROWS);
        places.filter_map(|place| sheet.rows.get(self.found.as_ref().map_or(place, |found| found[place]))).collect()
    }
}
