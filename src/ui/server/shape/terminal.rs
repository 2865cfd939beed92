//! Reads the colours in text that was written for a terminal. Gymnasium's text boards show the player by colour alone.

#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub struct Ink {
    /// ANSI's numbers, from 0 for black to 7 for white.
    pub text: Option<u8>,
    pub ground: Option<u8>,
}

/// The text without its escape sequences, in runs of one ink.
pub fn runs(text: &str) -> Vec<(Ink, &str)> {
    let mut pieces = text.split("\u{1b}[");
    let mut ink = Ink::default();
    let mut runs = vec![(ink, pieces.next().unwrap_or_default())];
    for piece in pieces {
        let Some(end) = piece.find(|c: char| c.is_ascii_alphabetic()) else { continue };
        if piece[end..].starts_with('m') {
            ink.apply(&piece[..end]);
        }
        runs.push((ink, &piece[end + 1..]));
    }
    runs.retain(|(_, run)| !run.is_empty());
    runs
}

impl Ink {
    fn apply(&mut self, codes: &str) {
        for code in codes.split(';').map(|code| code.parse().unwrap_or(0u8)) {
            match code {
                0 => *self = Self::default(),
                30..=37 | 90..=97 => self.text = Some(code % 10),
                40..=47 | 100..=107 => self.ground = Some(code % 10),
                39 => self.text = None,
                49 => self.ground = None,
                // The codes after these are parts of one colour, from a larger palette.
                38 | 48 => return,
                _ => {}
            }
        }
    }
}
