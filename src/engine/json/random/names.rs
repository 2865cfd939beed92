//! Names as words, so that `item_ids`, `itemId` and "the item's id" can be compared.

/// Words for what is done, as opposed to what it is done to.
pub const ACTION_WORDS: [&str; 8] = ["action", "intent", "command", "cmd", "tool", "operation", "op", "move"];
/// Words with which an environment says what may be sent.
pub const OFFER_WORDS: [&str; 9] =
    ["available", "allowed", "valid", "legal", "possible", "supported", "option", "choice", "candidate"];
/// Last words that say how a name's subject is given.
const SUFFIXES: [&str; 7] = ["id", "name", "path", "address", "type", "kind", "key"];
/// Words that say what part a thing plays, and not what it is.
const ROLES: [&str; 9] = ["target", "source", "destination", "new", "from", "to", "of", "selected", "list"];

/// In lower case, and singular.
pub fn words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut follows_lower) = (Vec::new(), String::new(), false);
    for c in text.chars().chain([' ']) {
        let starts_word = !c.is_alphanumeric() || (c.is_uppercase() && follows_lower);
        if starts_word && !word.is_empty() {
            words.push(singular(std::mem::take(&mut word)));
        }
        if c.is_alphanumeric() {
            word.push(c.to_ascii_lowercase());
        }
        follows_lower = c.is_lowercase();
    }
    words
}

fn singular(mut word: String) -> String {
    if word.len() > 4 && word.ends_with("ies") {
        word.replace_range(word.len() - 3.., "y");
    } else if ["sses", "uses", "xes", "ches"].iter().any(|ending| word.ends_with(ending)) {
        word.truncate(word.len() - 2);
    } else if word.len() > 2 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us") {
        word.pop();
    }
    word
}

pub fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// Where the last run of `phrase` in `text` ends.
pub fn last_mention(text: &[String], phrase: &[String]) -> Option<usize> {
    let start = text.windows(phrase.len().max(1)).rposition(|run| run == phrase)?;
    Some(start + phrase.len())
}

/// The subject of `target_zone_id` is `zone`, and its suffix is `id`.
#[derive(Clone)]
pub struct Name {
    pub words: Vec<String>,
    pub subject: Vec<String>,
    pub suffix: Option<&'static str>,
}

impl Name {
    pub fn new(name: &str) -> Self {
        let mut words = words(name);
        // `hostname` and `filepath` are two words each.
        let parts = |word: &String| {
            ["name", "path"].into_iter().find_map(|end| Some([word.strip_suffix(end)?, end].map(String::from)))
        };
        if let Some(parts) = words.last().and_then(parts).filter(|[start, _]| start.len() > 2) {
            words.pop();
            words.extend(parts);
        }
        Self::of_words(words)
    }

    pub fn of_words(words: Vec<String>) -> Self {
        let mut subject: Vec<String> = words.iter().filter(|word| !ROLES.contains(&word.as_str())).cloned().collect();
        let suffix = SUFFIXES.into_iter().find(|suffix| subject.last().is_some_and(|last| last == suffix));
        if suffix.is_some() {
            subject.pop();
        }
        Self { words, subject, suffix }
    }

    /// The word that says what it is.
    pub fn head(&self) -> Option<&String> {
        self.subject.last()
    }

    pub fn is_about(&self, wanted: &[&str]) -> bool {
        self.head().is_some_and(|head| wanted.contains(&head.as_str()))
    }

    /// Whether it names a sort of thing, and not one thing.
    pub fn is_sort(&self) -> bool {
        matches!(self.suffix, Some("type" | "kind"))
    }

    /// Whether it names what an action does, as `command` and `action_type` do.
    pub fn is_verb(&self) -> bool {
        self.is_about(&ACTION_WORDS) || (self.words.len() == 1 && self.is_sort())
    }

    /// Whether it points at one thing, as `job_id` and `target_zone` do.
    pub fn is_reference(&self) -> bool {
        let has_target = has_any(&self.words, &["target", "source", "destination"]);
        !self.is_sort() && !self.is_verb() && (self.suffix.is_some() || has_target)
    }

    /// Where its last mention in `text` ends, and how many of its words that has.
    pub fn mention_in(&self, text: &[String]) -> Option<(usize, usize)> {
        let forms = [&self.words[..], &self.subject[..], &self.subject[self.subject.len().saturating_sub(1)..]];
        forms.into_iter().filter_map(|form| Some((last_mention(text, form)?, form.len()))).max()
    }
}
