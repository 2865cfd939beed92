//! Choices, examples and ranges, as descriptions, instructions and error messages word them.

use super::names::words;

const LONGEST_CHOICE: usize = 60;
const LEAD_BYTES: usize = 160;
const INTRODUCTIONS: [&str; 7] =
    ["one of ", "either ", "such as ", "must be ", "should be ", "can be ", "choose from "];

/// Choices that a text lists.
pub struct Listing {
    /// The words just before it, which say what it lists.
    pub lead: Vec<String>,
    pub choices: Vec<String>,
    /// Whether quotes, bullets or an introduction mark it as a list. "A host or service" is only prose.
    pub is_marked: bool,
}

pub fn listings(text: &str) -> Vec<Listing> {
    let bare = clauses(text).into_iter().filter_map(|clause| clause.listing(text));
    let mut listings: Vec<Listing> = bulleted(text).into_iter().chain(quoted_runs(text)).chain(bare).collect();
    listings.retain(|listing| listing.choices.len() > 1);
    listings
}

fn lead(text: &str, end: usize) -> Vec<String> {
    words(&text[text.floor_char_boundary(end.saturating_sub(LEAD_BYTES))..end])
}

/// The short texts in quotes, each with the place of its first character.
pub fn quotations(text: &str) -> Vec<(usize, &str)> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(open) = text[from..].find(['"', '\'', '`']).map(|place| from + place) {
        from = open + 1;
        let nearby = &text[from..text.floor_char_boundary(from + LONGEST_CHOICE)];
        let Some(length) = nearby.find(&text[open..from]) else { continue };
        let inside = &nearby[..length];
        let is_apostrophe = text[..open].ends_with(char::is_alphanumeric)
            || text[from + length + 1..].starts_with(char::is_alphanumeric);
        if !is_apostrophe && inside.trim() == inside && !inside.contains('\n') {
            found.extend((length > 0).then_some((from, inside)));
            from += length + 1;
        }
    }
    found
}

/// Lists such as `'a', 'b' or 'c'`, whose choices may each be followed by a gloss.
fn quoted_runs(text: &str) -> Vec<Listing> {
    let (mut runs, mut previous) = (Vec::<Listing>::new(), None);
    for (start, choice) in quotations(text) {
        let end = start + choice.len() + 1;
        let is_key = text[end..].starts_with(':');
        // The keys of an example in JSON are no choices.
        if is_key && text[..start].rfind('{') > text[..start].rfind('}') {
            previous = None;
            continue;
        }
        let goes_on = previous.is_some_and(|(previous_end, was_key)| {
            let gap: &str = text[previous_end..start - 1].trim_end();
            let separates = [",", " or", " and", "|", "/"].iter().any(|separator| gap.ends_with(separator));
            separates && was_key == is_key && !gap.contains(". ")
        });
        match runs.last_mut().filter(|_| goes_on) {
            Some(run) => run.choices.push(choice.into()),
            None => runs.push(Listing { lead: lead(text, start), choices: vec![choice.into()], is_marked: true }),
        }
        previous = Some((end, is_key));
    }
    runs
}

/// Lists with a line for each choice, under a line that ends in a colon.
fn bulleted(text: &str) -> Vec<Listing> {
    let (mut lists, mut is_open) = (Vec::<Listing>::new(), false);
    for line in text.split_inclusive('\n') {
        match (lists.last_mut().filter(|_| is_open), bullet_head(line)) {
            (Some(list), Some(head)) => list.choices.push(head.into()),
            _ if line.trim_end().ends_with(':') => {
                lists.push(Listing { lead: words(line), choices: Vec::new(), is_marked: true });
                is_open = true;
            }
            _ => is_open &= line.starts_with(char::is_whitespace),
        }
    }
    lists
}

fn bullet_head(line: &str) -> Option<&str> {
    let item = line.trim_start_matches(|c: char| c.is_whitespace() || c.is_ascii_digit() || "-*•.)'\"`".contains(c));
    let (head, rest) = item.split_at(item.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(item.len()));
    let rest = rest.trim_start_matches(['"', '\'', '`', '*']);
    let is_glossed = rest.starts_with("  ") || rest.trim_start().starts_with([':', '(', '-', '—', '–', '→', '<', '{']);
    (item.len() < line.len() && !head.is_empty() && (is_glossed || rest.trim().is_empty())).then_some(head)
}

/// Part of a sentence, without what it has in brackets.
struct Clause {
    start: usize,
    text: String,
    /// Whether a colon, a bracket or "e.g." comes before it.
    is_introduced: bool,
}

fn clauses(text: &str) -> Vec<Clause> {
    // These keep their length, so that places in the text still hold.
    let text = text.replace("e.g.", ":   ").replace("E.g.", ":   ").replace("i.e.", ":   ");
    let after = |place: usize, is_introduced| Clause { start: place + 1, text: String::new(), is_introduced };
    let (mut finished, mut outer) = (Vec::new(), Vec::new());
    let mut clause = Clause { start: 0, text: String::new(), is_introduced: false };
    for (place, c) in text.char_indices() {
        let ends_word = || text[place + 1..].chars().next().is_none_or(char::is_whitespace);
        match c {
            '(' | '[' => outer.push(std::mem::replace(&mut clause, after(place, true))),
            ')' | ']' => finished.push(std::mem::replace(&mut clause, outer.pop().unwrap_or(after(place, false)))),
            '\n' => finished.push(std::mem::replace(&mut clause, after(place, false))),
            ':' | '.' | ';' | '?' | '!' if ends_word() => {
                finished.push(std::mem::replace(&mut clause, after(place, c == ':')));
            }
            _ => clause.text.push(c),
        }
    }
    finished.into_iter().chain([clause]).collect()
}

impl Clause {
    /// A list without quotes, such as `a, b or c` or `a | b`.
    fn listing(&self, whole: &str) -> Option<Listing> {
        let separator = ["|", ",", " or ", "/"].into_iter().find(|separator| self.text.contains(separator))?;
        if self.text.contains(['"', '\'', '`']) {
            return None;
        }
        let lower = self.text.to_ascii_lowercase();
        let introduction = INTRODUCTIONS.iter().filter_map(|words| Some(lower.find(words)? + words.len())).max();
        let (opening, list) = self.text.split_at(introduction.unwrap_or(0));
        let is_marked = self.is_introduced || introduction.is_some() || separator == "|";
        if !is_marked && !list.contains(" or ") {
            return None;
        }
        let mut parts: Vec<&str> = list.split(separator).map(str::trim).collect();
        // Only the last "or" of a list with commas separates. Any other belongs to its choice.
        let last = parts.pop()?;
        match last.strip_prefix("or ").or(last.strip_prefix("and ")) {
            Some(last) => parts.push(last),
            None if separator == "," => parts.extend(last.splitn(2, " or ")),
            None => parts.push(last),
        }
        let mut choices: Vec<&str> = parts.into_iter().map(without_gloss).collect();
        choices.retain(|choice| !["", "etc", "etc.", "..", "...", "…"].contains(choice));

        let most_words = if is_marked && (choices.len() > 2 || separator == "|") { 3 } else { 1 };
        let is_short = |choice: &str| choice.split(' ').count() <= most_words && choice.len() <= LONGEST_CHOICE;
        let mut lead = lead(whole, self.start);
        lead.extend(words(opening));
        // The first choice may have the beginning of the sentence before it.
        let first = choices.first_mut()?;
        if let Some((beginning, choice)) = first.rsplit_once(' ').filter(|_| !is_short(first)) {
            lead.extend(words(beginning));
            *first = choice;
        }
        let is_list = choices.iter().all(|choice| is_short(choice));
        is_list.then(|| Listing { lead, choices: choices.into_iter().map(String::from).collect(), is_marked })
    }
}

/// The choice in `1=premium`, `low - for small faults`, or the `<low` of `<low|high>`.
fn without_gloss(part: &str) -> &str {
    let choice =
        ["=", " - ", " — ", " for ", " if "].iter().fold(part, |part, mark| part.split(mark).next().unwrap_or(part));
    let is_template = choice.contains(['<', '{']) && choice.contains(['>', '}']);
    if is_template { choice.trim() } else { choice.trim_matches([' ', '<', '>', '{', '}']) }
}

/// What a description gives as an example: JSON, words in quotes, or the word after "e.g.".
pub fn examples_in(description: &str) -> Vec<&str> {
    if let Some(json) = json_example(description) {
        return vec![json];
    }
    let quoted = quotations(description).into_iter().map(|(_, text)| text);
    let after_mark = description.split_once("e.g.").map(|(_, rest)| rest.split(')').next().unwrap_or(rest));
    let bare = after_mark.map(|rest| rest.trim_matches([' ', ',', '.', ':']));
    quoted.chain(bare.filter(|word| !word.is_empty() && !word.contains([' ', '"', '\'', '`']))).collect()
}

pub fn json_example(description: &str) -> Option<&str> {
    braced(description).filter(|json| json.contains("\":"))
}

/// From the first opening brace to the last closing one.
pub fn braced(text: &str) -> Option<&str> {
    text.get(text.find('{')?..=text.rfind('}')?)
}

/// The ends of `1-5`, `from 0 to 100` or `between -1 and 1`.
pub fn range_in(description: &str) -> Option<(f64, f64)> {
    let number = |text: &str| serde_json::from_str::<f64>(text.trim_end_matches(['.', '%'])).ok();
    let tokens: Vec<&str> = description.split([' ', '(', ')', ',', ':']).filter(|token| !token.is_empty()).collect();
    let joined = tokens.iter().filter_map(|token| token.split_once("..").or(token.split_once(['-', '–'])));
    let worded = tokens.windows(3).filter(|run| ["to", "and", "-"].contains(&run[1])).map(|run| (run[0], run[2]));
    joined.chain(worded).filter_map(|(low, high)| number(low).zip(number(high))).find(|(low, high)| low < high)
}

/// Whether it looks like `T1`, `ORD-77` or `job_3`.
pub fn looks_like_id(word: &str) -> bool {
    word.len() <= LONGEST_CHOICE
        && word.starts_with(char::is_alphabetic)
        && word.contains(|c: char| c.is_ascii_digit())
        && word.chars().all(is_name_character)
}

pub fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// Whether `text` has `word`, and not just as a part of a longer name.
pub fn has_word(text: &str, word: &str) -> bool {
    let stands_alone = |(start, _): (usize, &str)| {
        !text[..start].ends_with(is_name_character) && !text[start + word.len()..].starts_with(is_name_character)
    };
    !word.is_empty() && text.match_indices(word).any(stands_alone)
}
