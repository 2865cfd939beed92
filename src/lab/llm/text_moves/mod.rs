//! Finds the move that a reply chooses in its text. A move must be set apart to count, and where the text leaves the
//! choice open, no move is read. docs/models.md has the rules.

mod free_text;
mod mentions;
mod notation;
mod stance;
#[cfg(test)]
mod tests;

use serde_json::Value;

use crate::engine::json::Description;
pub use free_text::free_argument;
use mentions::{Emphasis, Mention};
use stance::Stance;

/// Only this much of a reply's end is searched. Moves come last, and the bound keeps the search quick.
const SEARCHED_BYTES: usize = 8000;

pub struct Reader<'a> {
    pub env: &'a Description,
    /// Whether the rules can make sense of an action, although they may forbid it.
    pub is_readable: &'a dyn Fn(&Value) -> bool,
}

impl Reader<'_> {
    /// The action that `text` chooses. `is_cut_off` tells that the token limit ended the text.
    pub fn chosen_action(&self, whole: &str, is_cut_off: bool) -> Option<Value> {
        // An action with a long text in it starts before the part that is searched.
        let block = free_text::last_fenced(whole).unwrap_or(whole).trim();
        if block.len() > SEARCHED_BYTES
            && let Some(action) = serde_json::from_str(block).ok().and_then(|object| self.action_in(&object))
        {
            return Some(action);
        }
        let text = &whole[whole.ceil_char_boundary(whole.len().saturating_sub(SEARCHED_BYTES))..];
        let mentions = self.mentions(text);
        let stances = stance::of_each(text, &mentions);
        let is_rejected_later = |position: usize| {
            let mut later = mentions.iter().zip(&stances).skip(position + 1);
            later.any(|(other, stance)| *stance == Stance::Rejected && other.is_same_as(&mentions[position]))
        };
        let mut chosen: Vec<&Mention> = (0..mentions.len())
            .filter(|&position| stances[position] == Stance::Chosen && !is_rejected_later(position))
            .map(|position| &mentions[position])
            .collect();
        // Words in earlier sentences lead up to one on the last line.
        if chosen.last().is_some_and(|last| is_on_last_line(text, last)) {
            chosen.retain(|mention| mention.emphasis > Emphasis::Word || is_on_last_line(text, mention));
        }
        let winner = settle(text, &chosen)?;
        // A text that was cut off may be reasoning whose opening tag the chat template wrote.
        let opens_reply =
            |mention: &&Mention| text.len() == whole.len() && stance::is_opening(&text[..mention.span.start]);
        let is_trusted = !is_cut_off || chosen.iter().any(|mention| opens_reply(mention) && mention.is_same_as(winner));
        winner.action.clone().filter(|_| is_trusted)
    }
}

/// Picks among the moves that the text seems to choose. The most emphatic ones count, and they must agree.
fn settle<'a>(text: &str, chosen: &[&'a Mention]) -> Option<&'a Mention> {
    let emphasis = chosen.iter().map(|mention| mention.emphasis).max()?;
    let first = chosen.iter().position(|mention| mention.emphasis == emphasis)?;
    let is_rival = |mention: &&Mention| mention.emphasis == emphasis || emphasis <= Emphasis::Notation;
    let rivals: Vec<&Mention> = chosen[first..].iter().copied().filter(is_rival).collect();
    let last = *rivals.last()?;
    match rivals.iter().rfind(|other| !other.is_same_as(last)) {
        None => Some(last),
        // As with calls that the endpoint has parsed, the first is played.
        Some(_) if emphasis == Emphasis::Call => Some(rivals[0]),
        // The prompt asks for the move at the end of the reply.
        Some(earlier) => (emphasis >= Emphasis::Line
            && is_on_last_line(text, last)
            && stance::is_rethinking(&text[earlier.span.end..last.span.start]))
        .then_some(last),
    }
}

fn is_on_last_line(text: &str, mention: &Mention) -> bool {
    text[mention.span.end..].lines().skip(1).all(|line| !line.contains(char::is_alphanumeric))
}
