//! Separates a model's reasoning from its answer, where a server has left the model's markup in the text.

/// The opening and closing tags of reasoning, in lower case.
const TAGS: [(&str, &str); 10] = [
    ("<think>", "</think>"),
    ("[think]", "[/think]"),
    ("<thinking>", "</thinking>"),
    ("<thought>", "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought", "<channel|>"),
    ("<|start_thinking|>", "<|end_thinking|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
];

#[derive(Default, PartialEq, Debug)]
pub struct Parts {
    pub reasoning: String,
    pub answer: String,
}

pub fn split(text: &str) -> Parts {
    let mut parts = split_channels(text).unwrap_or_else(|| Parts { answer: text.into(), ..Parts::default() });
    for tags in TAGS {
        parts.take_out(tags);
    }
    parts
}

impl Parts {
    /// Either tag may be missing: the chat template may have written the first, and the token limit may have come
    /// before the second.
    fn take_out(&mut self, (opening, closing): (&str, &str)) {
        let text = std::mem::take(&mut self.answer);
        let lower = text.to_ascii_lowercase();
        let mut tags: Vec<_> = lower.match_indices(opening).chain(lower.match_indices(closing)).collect();
        tags.sort_unstable();
        let (mut start, mut is_inside) = (0, false);
        for (position, tag) in tags {
            // Two tags can overlap, as in `<channel|>` after `<|channel>`.
            let Some(piece) = text.get(start..position) else { continue };
            match (is_inside, tag == closing) {
                (true, _) => self.reasoning += piece,
                (false, true) => self.reasoning += &(std::mem::take(&mut self.answer) + piece),
                (false, false) => self.answer += &format!("{piece}\n"),
            }
            (start, is_inside) = (position + tag.len(), tag == opening);
        }
        *(if is_inside { &mut self.reasoning } else { &mut self.answer }) += &text[start..];
    }
}

/// Reads gpt-oss's channels, with their special tokens or with those stripped. `None` if the text has no channel.
fn split_channels(text: &str) -> Option<Parts> {
    let header = if text.contains("<|message|>") {
        pattern!(r"(?:<\|start\|>|<\|channel\|>|to=functions\.)[^\n]{0,200}?<\|message\|>")
    } else {
        pattern!(
            r"(?:assistant|^\s*)(?:commentary to=functions\.[\w.-]+| ?to=functions\.[\w.-]+?\s?commentary) ?(?:json)?",
            r"|assistant(?:analysis|commentary|final)|^\s*analysis(?: ?[A-Z{]|[a-z])|^\s*final[A-Z{]",
        )
    };
    let headers: Vec<_> = header.find_iter(text).collect();
    // Text before any header is in the channel that the chat template opened.
    let mut parts = Parts { reasoning: without_tokens(&text[..headers.first()?.start()]), answer: String::new() };
    for (position, found) in headers.iter().enumerate() {
        // A stripped header at the very start is only known by the character after it, which belongs to the body.
        let has_overshot = pattern!(r"^\s*(?:analysis ?|final).$").is_match(found.as_str());
        let end = headers.get(position + 1).map_or(text.len(), |next| next.start());
        let body = without_tokens(&text[found.end() - usize::from(has_overshot)..end]);
        let recipient = pattern!(r"to=functions\.([\w.-]+?)(?:commentary|json|[^\w.-]|$)").captures(found.as_str());
        match recipient {
            _ if found.as_str().contains("analysis") => parts.reasoning += &body,
            Some(name) => parts.answer += &format!("\n<function={}>{body}</function>", &name[1]),
            None => parts.answer += &format!("\n{body}"),
        }
    }
    Some(parts)
}

fn without_tokens(text: &str) -> String {
    pattern!(r"<\|(?:end|return|call|start)\|>(?:assistant)?").replace_all(text, "").into_owned()
}
