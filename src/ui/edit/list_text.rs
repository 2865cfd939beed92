//! The text of a list, in parts. A browser takes most of a second to lay out a text box with a whole dictionary in it.

const PART_LINES: usize = 500;
const PART_BYTES: usize = 30_000;

pub struct ListText {
    /// Each with what joins it to the next: a line end, unless a very long line had to be cut.
    parts: Vec<(String, &'static str)>,
    pub shown: usize,
}

impl Default for ListText {
    fn default() -> Self {
        Self::new("")
    }
}

impl ListText {
    pub fn new(mut rest: &str) -> Self {
        let mut parts = Vec::new();
        while is_long(rest) {
            let room = &rest[..rest.floor_char_boundary(PART_BYTES)];
            let line_end = room.match_indices('\n').take(PART_LINES).last().map(|(end, _)| (end, "\n"));
            let (end, joint) = line_end.unwrap_or_else(|| (room.rfind([',', ' ']).map_or(room.len(), |at| at + 1), ""));
            parts.push((rest[..end].into(), joint));
            rest = &rest[end + joint.len()..];
        }
        parts.push((rest.into(), ""));
        Self { parts, shown: 0 }
    }

    pub fn whole(&self) -> String {
        self.parts.iter().flat_map(|(text, joint)| [text.as_str(), joint]).collect()
    }

    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub fn part(&self) -> &str {
        &self.parts[self.shown].0
    }

    /// Replaces the part in view. Returns whether the change should be read at once: a short list's, or a long paste.
    pub fn edit(&mut self, text: String) -> bool {
        let is_paste = is_long(&text) && text.len() > 2 * self.part().len();
        self.parts[self.shown].0 = text;
        if is_paste {
            *self = Self { shown: self.shown, ..Self::new(&self.whole()) };
            self.shown = self.shown.min(self.part_count() - 1);
        }
        is_paste || self.part_count() == 1
    }
}

/// Up to twice a part's size is left whole, so that no part is tiny.
fn is_long(text: &str) -> bool {
    text.len() > 2 * PART_BYTES || text.bytes().filter(|&byte| byte == b'\n').count() > 2 * PART_LINES
}
