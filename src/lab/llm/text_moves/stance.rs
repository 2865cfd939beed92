//! Tells from the English words around a move whether the text chooses it, turns it down or only talks about it.

use super::mentions::{Emphasis, Mention};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Stance {
    Chosen,
    /// It is weighed, asked about, listed among others or recalled.
    Discussed,
    Rejected,
}

pub fn of_each(text: &str, mentions: &[Mention]) -> Vec<Stance> {
    let starts = [0].into_iter().chain(mentions.iter().map(|mention| mention.span.end));
    let ends = mentions.iter().map(|mention| mention.span.start).chain([text.len()]);
    let gaps: Vec<String> = starts.zip(ends).map(|(start, end)| plain(&text[start..end])).collect();
    let leads: Vec<Stance> = gaps[..mentions.len()].iter().map(|before| by_lead(before)).collect();
    let is_listed = |second: usize| {
        let Some([one, other]) = second.checked_sub(1).and_then(|first| mentions.get(first..=second)) else {
            return false;
        };
        let gap = &gaps[second];
        let is_new_thought =
            gap.contains('\n') && (one.emphasis != other.emphasis || leads[second - 1] != Stance::Chosen);
        !one.is_same_as(other) && other.emphasis != Emphasis::Call && !is_new_thought && only_joins(gap)
    };
    let is_one_of_several = mentions.windows(2).any(|pair| !pair[0].is_same_as(&pair[1]));
    (0..mentions.len())
        .map(|position| {
            let (before, after) = (&gaps[position], &gaps[position + 1]);
            let is_bulleted = pattern!(r"(?:^|\n)[ \t]*(?:[-•>]|\d+[.)])[ \t]+$").is_match(before) && is_one_of_several;
            let is_bare_remark = mentions[position].emphasis == Emphasis::Word && !speaks_of_choosing(before);
            match (leads[position], by_tail(after)) {
                (Stance::Rejected, _) | (_, Stance::Rejected) => Stance::Rejected,
                _ if is_taken_back(after) => Stance::Rejected,
                (Stance::Chosen, Stance::Chosen)
                    if !(is_listed(position) || is_listed(position + 1) || is_bulleted || is_bare_remark) =>
                {
                    Stance::Chosen
                }
                _ => Stance::Discussed,
            }
        })
        .collect()
}

/// Whether nothing but a label comes before a move.
pub fn is_opening(before: &str) -> bool {
    pattern!(r"^\W*(?:\w+(?: \w+)?\s*[:=]\W*)?$").is_match(&plain(before))
}

/// Whether the text between two moves is further thought, and not the link between two steps of a plan.
pub fn is_rethinking(between: &str) -> bool {
    let between = plain(between);
    let words = between.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
    words >= 4
        && !pattern!(r"\b(?:then|after|afterwards|followed|step|turn \d|observation|user|or|alternatively|also)\b")
            .is_match(&between)
}

/// The text in lower case, without markup, and with every way of saying "not" as that word.
fn plain(text: &str) -> String {
    let text = text
        .to_lowercase()
        .replace('’', "'")
        .replace('\r', "")
        .replace("\n* ", "\n- ")
        .replace("e.g.", "example")
        .replace(" # ", " - ")
        .replace(" // ", " - ");
    let text = pattern!(r#"```\w*|<[^<>\n]*>|\[(?:tool_calls|args)\]|\\[\[\]()]|[*`"“”$#\[\]]"#).replace_all(&text, "");
    let negations = pattern!(
        r"n't\b|\b(?:cannot|never|neither|nor|instead of|rather than|anything but|other than|except|without)\b"
    );
    negations.replace_all(&text, " not").into_owned()
}

/// Whether a word in a sentence is led up to as a choice, unlike the one in "my total is **18**".
fn speaks_of_choosing(before: &str) -> bool {
    let sentence = pattern!(r"[.!?]\s|\n").split(before).last().unwrap_or_default();
    let cue = pattern!(
        r"\b(?:go|going|move|moving|head|choose|choice|pick|play|guess|try|select|take|place|think|meant|block|answer|action|action_id|best|will|should)\b",
        r"|'ll\b|let's|\b(?:so|but|therefore)\W*$|^\W*$",
    );
    cue.is_match(sentence) && !pattern!(r"\b(?:column|row|by|from|first,? (?:and )?then)\W*$").is_match(sentence)
}

fn only_joins(gap: &str) -> bool {
    pattern!(r"^(?:[^\w.!?]|\d+[.)]|\b(?:or|and|then|vs)\b)*$").is_match(gap)
}

/// Reads the words that lead up to a move.
fn by_lead(before: &str) -> Stance {
    // A line that ends in a colon introduces the next one.
    let before = if before.trim_end().ends_with(':') { before.trim_end() } else { before };
    let clause_start =
        pattern!(r"[.!?;]\s|\n|—| - |\b(?:so|but|therefore|thus|hence|instead)\b|\bnow(?:[:,]| i\b)|\bthis time\b");
    let mut clause = clause_start.split(before).last().unwrap_or_default();
    // In "I will not, under any circumstances, go up" and "last time, I went up", the opening words reach the move.
    if !pattern!(r"\b(?:not|time|turn|earlier|previously|before|example|instance|alternatively|otherwise),|\b(?:think|believe|sure|doubt|whether|if)\b").is_match(clause) {
        clause = pattern!(r",|\bi(?: will|'ll| choose| pick) ").split(clause).last().unwrap_or_default();
    }
    let is_introduction = clause.ends_with(':');
    // Before a colon, a "not" far from the move belongs to the reason: "the answer is not right: {...}".
    let negation = if is_introduction {
        pattern!(
            r"\bnot(?: (?:to )?(?:send|play|go|move|choose|pick|use|try|guess|do|want|repeat|take)\w*(?: \w+){0,2})?:$"
        )
    } else {
        pattern!(r"\b(?:not|no|doubt)\b")
    };
    let verdict = pattern!(
        r"\b(?:avoid|avoiding|reject|rejected|rule out|ruled out|ruling out|against|skip|wall|blocked|pit)\b(?: \w+ing)?\W*$",
        r"|\b(?:wrong|invalid|illegal|bad|rejected|forbidden|blocked|failed) (?:move|action|guess|choice)",
        r"|\b(?:mistake|wrong|bad|unwise|pointless|impossible|illegal|risky|dangerous|foolish)(?: idea)? to\b",
    );
    let aside = pattern!(
        r"\b(?:maybe|perhaps|either|options?|alternatives?|alternatively|otherwise|example|such as|instance|format|consider\w*",
        r"|suppose|tempt\w+|previous\w*|earlier|already|initially|(?:last|prior) (?:time|turn|move|action|guess|step|reply)",
        r"|first (?:thought|idea|instinct)|(?:could|might) (?:\w+ )?(?:go|try|move|send|play|guess|choose|pick|use)|(?:i|we) (?:could|might|may)",
        r"|sent|went|tried|chose|played|moved|guessed|picked|used|took|wrote|said|came|was going to|thought (?:of|about))\b",
    );
    let is_conditional =
        !is_introduction && pattern!(r"\b(?:if|whether|when|or|was|after|could|might)\b").is_match(clause);
    if negation.is_match(clause) || verdict.is_match(clause) {
        Stance::Rejected
    } else if aside.is_match(clause) || is_conditional {
        Stance::Discussed
    } else {
        Stance::Chosen
    }
}

/// Reads the rest of the move's sentence. Only what is known to follow a choice lets it stand.
fn by_tail(after: &str) -> Stance {
    let (rest, end) = first_sentence(after);
    let rest = rest.trim_matches([' ', '\t', '\'', ')']);
    let claim = pattern!(r"\b(?:because|since|as|to|so|avoids?|avoiding|away|not (?:a|the|into))\b")
        .split(rest)
        .next()
        .unwrap_or_default();
    let verdict = pattern!(
        r"\b(?:wall|pit|blocked|wrong|invalid|illegal|impossible|mistake|bad|worse|fails?|failed|useless|pointless|ruled out|off the|out of bounds)\b",
        r"|\bnot (?:possible|allowed|an option|valid|legal|good|safe|work|help|right|correct|available)|\b(?:no|nope)$",
    );
    let support = pattern!(
        r"^(?:\W*$|[,:(—–-]|(?:to|towards?|now|next|first|again|here|because|since|as|so|for|from|and|one|this|then",
        r"|instead|not|it is|with|on|at|please|but)\b|(?:is|seems|looks|would be|should be) (?:like )?(?:the |an? |my )?",
        r"(?:best|better|right|correct|good|safe|only|next|optimal|way|move|guess|choice|answer))",
    );
    if verdict.is_match(claim) && !claim.contains("not blocked") {
        Stance::Rejected
    } else if end != Some('?') && support.is_match(rest) {
        Stance::Chosen
    } else {
        Stance::Discussed
    }
}

/// Whether a later sentence withdraws the move.
fn is_taken_back(after: &str) -> bool {
    let later = &after[first_sentence(after).0.len()..];
    let retraction = pattern!(
        r"(?:^|[.!?\n,—])\W*(?:(?:oh|but|hmm|no)\W+)?(?:wait[,.!:— ]\W|wait, |wait no|actually\b|no[,.!]|no$|nope|oops|sorry|correction|scratch that|on second thought)",
    );
    let verdict = pattern!(
        r"^\W*(?:(?:but|however|and|unfortunately)\W+)?(?:(?:that|this|it|which)(?: move| one)?\W*)?(?:(?:is|was|s) (?:a wall|blocked|invalid|illegal|a mistake|not (?:possible|allowed))",
        r"|(?:is|was|s) wrong\W*(?:\n|$)|(?:would |will )?(?:hits?|runs? into|bumps? into) |(?:wo|does|did|will|would) +not work|failed)",
    );
    retraction.is_match(after) || verdict.is_match(later)
}

/// The text up to the end of its first sentence, and the character that ends it.
fn first_sentence(text: &str) -> (&str, Option<char>) {
    let end = text.find(['.', '!', '?', ';', '\n']).unwrap_or(text.len());
    (&text[..end], text[end..].chars().next())
}
