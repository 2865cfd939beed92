//! Finds every place where a text names a move, whether or not it chooses that move.

use std::ops::Range;

use regex_lite::Captures;
use serde_json::Value;

use super::Reader;
use super::notation::{MARKS, bare, object_at};
use crate::engine::json::fields;
use crate::engine::json::tool::find_tool;

const LABELS: [&str; 9] = ["action", "answer", "choice", "decision", "direction", "guess", "letter", "move", "word"];

/// How strongly a move is set apart, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Emphasis {
    /// It is in quotes, in bold or in capitals, within a sentence.
    Word,
    /// It is JSON, code or in square brackets, within a sentence.
    Notation,
    /// It has a line to itself, or follows a label such as `Move:`.
    Line,
    /// It is in an answer tag or a box, or is labelled as final.
    Final,
    /// It is a tool call in a model's own markup.
    Call,
}

#[derive(Debug)]
pub struct Mention {
    pub span: Range<usize>,
    /// `None` if what stands in the place of a move is not one. An earlier move is then not played in its stead.
    pub action: Option<Value>,
    pub emphasis: Emphasis,
}

impl Mention {
    /// Case and brackets do not tell moves apart, so `[crane]` is the same guess as `CRANE`.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let plain = |mention: &Self| Some(mention.action.as_ref()?.to_string().to_lowercase().replace(['[', ']'], ""));
        plain(self) == plain(other)
    }
}

struct Search<'a> {
    reader: &'a Reader<'a>,
    text: &'a str,
    found: Vec<Mention>,
}

impl Reader<'_> {
    /// The mentions, in the order of the text. None overlaps another.
    pub(super) fn mentions(&self, text: &str) -> Vec<Mention> {
        let mut search = Search { reader: self, text, found: Vec::new() };
        search.calls_in_markup();
        search.answer_tags();
        search.calls_in_code();
        search.objects();
        search.words();
        search.found.sort_by_key(|mention| mention.span.start);
        search.found
    }

    /// The first tool call in a model's own markup, with its action if it has one.
    pub(super) fn first_call(&self, text: &str) -> Option<Option<Value>> {
        let mut search = Search { reader: self, text, found: Vec::new() };
        search.calls_in_markup();
        search.found.into_iter().min_by_key(|mention| mention.span.start).map(|mention| mention.action)
    }

    fn readable(&self, action: Option<Value>) -> Option<Value> {
        action.filter(|action| (self.is_readable)(action))
    }

    fn is_label(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        LABELS.contains(&word.as_str())
            || fields(&self.env.schemas().action).any(|field| field.name == word)
            || find_tool(&self.env.tools, &word).is_ok()
    }

    /// Whether a plain word follows a verb of choosing, or is a sentence by itself. This counts only where the actions
    /// are a short list, since in Wordle "guess again" would name a word.
    fn is_announced(&self, before: &str, word: &str, after: &str) -> bool {
        let is_listed = fields(&self.env.schemas().action)
            .next()
            .is_some_and(|field| field.takes_only_choices() || !field.takes("string"));
        let verb = if word.starts_with(char::is_numeric) {
            pattern!(r"(?i)\b(?:choose|pick|play|select|action|action_id) $")
        } else {
            pattern!(r"(?i)\b(?:choose|choose to|pick|play|select|move|go|i.{1,3}ll) $")
        };
        let is_sentence = pattern!(r"[a-z][.!?] $").is_match(before) && bare(after).is_empty();
        is_listed && (verb.is_match(before) || is_sentence)
    }
}

impl Search<'_> {
    fn calls_in_markup(&mut self) {
        let (reader, text) = (self.reader, self.text);
        let named = [
            pattern!(
                r"(?s)(?:<tool_call>\s*)?<function=([^>\s]+)>(.*?)(?:</function>\s*(?:</tool_call>)?|</tool_call>|$)"
            ),
            pattern!(r"(?s)<tool_call>\s*([\w.-]+)\s*([<{].*?)(?:</tool_call>|$)"),
            pattern!(r"\[TOOL_CALLS\]\s*([\w.-]+)(?:\[ARGS\])?\s*(\{.*?\})\s*(?:\n|$)"),
        ];
        for call in named.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            self.add(whole(&call), reader.action_in_markup(&call[1], &call[2]), Emphasis::Call);
        }
        for call in pattern!(r"(?s)<tool_call>\s*(\{.*?)(?:</tool_call>|$)").captures_iter(text) {
            self.add(whole(&call), reader.action_written(&call[1]), Emphasis::Call);
        }
    }

    fn answer_tags(&mut self) {
        let enclosures = [
            pattern!(r"(?is)<(?:(?:final_)?answer|action|move|guess)>(.*?)</(?:(?:final_)?answer|action|move|guess)>"),
            pattern!(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}"),
            pattern!(r"(?s)<\|begin_of_box\|>(.*?)<\|end_of_box\|>"),
        ];
        let text = self.text;
        for tag in enclosures.iter().flat_map(|pattern| pattern.captures_iter(text)) {
            self.add(whole(&tag), self.reader.action_written(&tag[1]), Emphasis::Final);
        }
    }

    fn calls_in_code(&mut self) {
        for call in pattern!(r"([\w.]+)\(([^()\n]*)\)").captures_iter(self.text) {
            let name = call[1].rsplit('.').next().unwrap_or_default();
            if find_tool(&self.reader.env.tools, name).is_ok() {
                self.add(whole(&call), self.reader.action_in_code(name, &call[2]), Emphasis::Notation);
            }
        }
    }

    fn objects(&mut self) {
        let mut position = 0;
        while let Some(start) = self.text[position..].find('{').map(|offset| position + offset) {
            let (object, length) = object_at(&self.text[start..]).unwrap_or((Value::Null, 1));
            position = start + length;
            let is_placeholder = object.as_object().is_some_and(|members| members.values().all(|value| value == "..."));
            match self.reader.action_in(&object).filter(|_| !is_placeholder) {
                Some(action) => self.add(start..position, Some(action), Emphasis::Notation),
                // It takes the place, so that a word inside some other object is not read as a move.
                None if length > 1 => self.add(start..position, None, Emphasis::Word),
                None => {}
            }
        }
    }

    fn words(&mut self) {
        let (reader, text) = (self.reader, self.text);
        for inner in pattern!(r"\\?\[[^\[\]\n]{1,40}\]").find_iter(text) {
            self.add_if_readable(inner.range(), Emphasis::Notation);
        }
        for token in pattern!(r"[^\s,;:=/()<>]+").find_iter(text) {
            let (word, start) = (bare(token.as_str()), token.start());
            let span = start..start + token.as_str().trim_end_matches(['.', '!', '?']).len();
            let is_quoted = token.as_str().starts_with(MARKS) && text[span.clone()].ends_with(MARKS);
            let is_in_capitals = word.chars().all(char::is_uppercase) && !["", "I", "A"].contains(&word);
            let follows_is = || {
                let lead = pattern!(r"(\w+) is\W*$").captures(line_before(text, start));
                lead.is_some_and(|lead| reader.is_label(&lead[1]))
            };
            let is_announced = || reader.is_announced(line_before(text, start), word, &text[span.end..]);
            let ends_line = || bare(text[span.end..].lines().next().unwrap_or_default()).is_empty();
            match self.label_before(start) {
                _ if word.is_empty() => {}
                Some(_) if ends_line() => self.add(span.clone(), reader.action_written(&text[span]), Emphasis::Word),
                label if label.is_some() || is_quoted || is_in_capitals || follows_is() || is_announced() => {
                    self.add_if_readable(span, Emphasis::Word);
                }
                _ => {}
            }
        }
        for line in self.lines().collect::<Vec<_>>() {
            let length = text[line.clone()].trim_end_matches(['.', '!', '?']).len();
            self.add_if_readable(line.start..line.start + length, Emphasis::Word);
        }
    }

    /// The lines that hold text, without the spaces at their ends.
    fn lines(&self) -> impl Iterator<Item = Range<usize>> {
        let lines = pattern!(r"\S(?:[^\r\n]*\S)?").find_iter(self.text);
        lines.filter(|line| !line.as_str().starts_with("```")).map(|line| line.range())
    }

    fn add_if_readable(&mut self, span: Range<usize>, emphasis: Emphasis) {
        if let Some(action) = self.reader.readable(self.reader.action_written(&self.text[span.clone()])) {
            self.add(span, Some(action), emphasis);
        }
    }

    /// The searches run from the most exact to the loosest, so a later find that overlaps an earlier one is dropped.
    fn add(&mut self, span: Range<usize>, action: Option<Value>, least: Emphasis) {
        if self.found.iter().all(|other| other.span.end <= span.start || span.end <= other.span.start) {
            let is_other_object =
                action.is_none() && least == Emphasis::Word && self.text[span.start..].starts_with('{');
            let emphasis = if is_other_object { least } else { least.max(self.emphasis_of_place(&span)) };
            self.found.push(Mention { span, action: self.reader.readable(action), emphasis });
        }
    }

    fn emphasis_of_place(&self, span: &Range<usize>) -> Emphasis {
        let (before, after) = (line_before(self.text, span.start), self.text[span.end..].lines().next());
        // A bullet, a number or a quotation mark before it makes it one of a list, or someone's earlier words.
        let is_alone = pattern!(r"^(?:\s*```\w*)?[\s#]*(?:[*`$\[(\\]+|\$\$ )?$").is_match(before)
            && !after.unwrap_or_default().contains(|c: char| c.is_alphanumeric() || c == ':');
        let alone = if is_alone { Emphasis::Line } else { Emphasis::Word };
        self.label_before(span.start).unwrap_or(alone)
    }

    fn label_before(&self, position: usize) -> Option<Emphasis> {
        let label = pattern!(r"(?i)(final )?(\w+)[*`]*\s*[:=][\s*`]*$").captures(line_before(self.text, position))?;
        self.reader.is_label(&label[2]).then(|| if label.get(1).is_some() { Emphasis::Final } else { Emphasis::Line })
    }
}

fn whole(found: &Captures) -> Range<usize> {
    found.get(0).map_or(0..0, |whole| whole.start()..whole.start() + whole.as_str().trim_end().len())
}

/// The end of the line before `position`. It is kept short, since it is searched once for each word of the text.
fn line_before(text: &str, position: usize) -> &str {
    const LONGEST: usize = 40;
    text[text.ceil_char_boundary(position.saturating_sub(LONGEST))..position].rsplit('\n').next().unwrap_or_default()
}
