//! Tells whether a game has moved on, from observations that also count steps and keep scores.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::trace::Trace;
use crate::backend::remote::{differing_part, leaves, words_of};
use crate::engine::json::reward_of;

/// This many steps of each episode are looked at.
const LONGEST_SEARCH: usize = 80;
/// The change of a list or a text that has grown. No number changes by this much.
const GROWTH: i64 = i64::MAX;
/// A field with one of these in its name keeps the score, and says nothing of progress.
const SCORE_WORDS: [&str; 14] = [
    "best",
    "wins",
    "score",
    "total",
    "reward",
    "rewards",
    "return",
    "points",
    "coins",
    "collected",
    "count",
    "visits",
    "earned",
    "cumulative",
];

/// A number that moves at every step is a clock if its name has one of these. Otherwise it may be a position.
const CLOCK_WORDS: [&str; 28] = [
    "step",
    "steps",
    "turn",
    "turns",
    "round",
    "rounds",
    "move",
    "moves",
    "tick",
    "ticks",
    "t",
    "n",
    "clock",
    "left",
    "remaining",
    "attempts",
    "tries",
    "fuel",
    "energy",
    "budget",
    "attempt",
    "time",
    "day",
    "hour",
    "minutes",
    "elapsed",
    "deadline",
    "sla",
];

/// A field with one of these in its name tells what the player has done, and not where the task stands.
const ECHO_WORDS: [&str; 9] =
    ["history", "log", "previous", "last", "recent", "feedback", "attempts", "taken", "metadata"];

/// The paths in an observation of clocks, scores and histories, which change although the game stands still.
pub struct Bookkeeping(HashSet<String>);

impl Bookkeeping {
    pub fn of(traces: &[Trace]) -> Self {
        // For each path, how often it made each change.
        let mut changes: HashMap<String, HashMap<i64, usize>> = HashMap::new();
        for trace in traces {
            let results: Vec<HashMap<String, &Value>> = trace
                .moments()
                .take(LONGEST_SEARCH)
                .map(|(_, result)| leaves(&result["observation"], "").into_iter().collect())
                .collect();
            for (before, (path, after)) in
                results.windows(2).flat_map(|pair| pair[1].iter().map(|leaf| (&pair[0], leaf)))
            {
                let change = match (before.get(path), after) {
                    (Some(Value::Array(before)), Value::Array(after)) => GROWTH * i64::from(after.len() > before.len()),
                    (Some(Value::String(before)), Value::String(after)) => {
                        GROWTH * i64::from(after.len() > before.len() && after.starts_with(before))
                    }
                    (Some(before), after) => after
                        .as_f64()
                        .zip(before.as_f64())
                        .map_or(0, |(after, before)| ((after - before) * 1e6).round() as i64),
                    (None, _) => continue,
                };
                *changes.entry(path.clone()).or_default().entry(change).or_default() += 1;
            }
        }
        let is_bookkeeping = |(path, counts): &(String, HashMap<i64, usize>)| {
            let is_named = |words: &[&str]| words_of(path).iter().any(|word| words.contains(&word.as_str()));
            let all: usize = counts.values().sum();
            let steady = counts.iter().find(|(_, count)| **count * 20 >= all * 19).map(|(change, _)| *change);
            is_named(&SCORE_WORDS)
                || steady.is_some_and(|change| change == GROWTH || (change != 0 && is_named(&CLOCK_WORDS)))
        };
        Self(changes.into_iter().filter(is_bookkeeping).map(|(path, _)| path).collect())
    }

    /// Whether some other part of the observation changes only on steps that pay, as the open dials of a lock do.
    pub fn leaves_paid_progress(&self, traces: &[Trace]) -> bool {
        let (mut is_always_paid, mut unpaid_steps) = (HashMap::<String, bool>::new(), 0);
        for trace in traces {
            for ((_, before), (_, after)) in
                trace.moments().zip(trace.steps()).filter(|(_, (_, after))| after["done"] != true)
            {
                let (is_paid, earlier) = (reward_of(after) > Some(0.0), leaves(&before["observation"], ""));
                unpaid_steps += usize::from(!is_paid);
                for (path, _) in leaves(&after["observation"], "").into_iter().filter(|leaf| !earlier.contains(leaf)) {
                    *is_always_paid.entry(path).or_insert(true) &= is_paid;
                }
            }
        }
        unpaid_steps > LONGEST_SEARCH && is_always_paid.iter().any(|(path, is_paid)| *is_paid && !self.0.contains(path))
    }

    /// A one-line text may count the steps too, so its digits are left out.
    pub fn is_same_place(&self, one: &Value, other: &Value) -> bool {
        let plain = |value: &Value| match value.as_str().filter(|text| !text.contains('\n')) {
            Some(text) => text.replace(|c: char| c.is_ascii_digit() || c == '.', "").into(),
            None => value.clone(),
        };
        let [own, others] = [one, other].map(|result| {
            let parts = leaves(&result["observation"], "").into_iter().filter(|(path, _)| !self.0.contains(path));
            parts.map(|(path, value)| (path, plain(value))).collect::<Value>()
        });
        differing_part(&own, &others, "").is_none()
    }

    /// Whether `results`, which a repeated action led to, all show one position. A number in a text may count up or down.
    /// `reset` tells a task's own text from the feedback.
    pub fn stands_still(&self, results: &[&Value], reset: &Value) -> bool {
        let is_kept = |(path, _): &(String, &Value)| {
            !self.0.contains(path) && !words_of(path).iter().any(|word| ECHO_WORDS.contains(&word.as_str()))
        };
        let parts: Vec<HashMap<String, &Value>> = results
            .iter()
            .map(|result| leaves(&result["observation"], "").into_iter().filter(is_kept).collect())
            .collect();
        let opening: HashMap<String, &Value> = leaves(&reset["observation"], "").into_iter().collect();
        let is_still = |path: &String| {
            let values: Vec<&Value> =
                parts.iter().map(|part| part.get(path).copied().unwrap_or(&Value::Null)).collect();
            let named = |value: &Value| Value::from_iter([(path.as_str(), value.clone())]);
            match values.iter().map(|value| value.as_str()).collect::<Option<Vec<_>>>() {
                _ if values.windows(2).all(|pair| differing_part(&named(pair[0]), &named(pair[1]), "").is_none()) => {
                    true
                }
                Some(texts) => only_counts(&texts, opening.get(path).and_then(|text| text.as_str())),
                None => false,
            }
        };
        results.len() > 1 && parts.iter().flat_map(HashMap::keys).all(is_still)
    }
}

/// Whether the texts differ only in numbers that move in equal steps. With just two, that is taken to be so of feedback.
fn only_counts(texts: &[&str], at_reset: Option<&str>) -> bool {
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let frame = |text: &str| text.replace(is_digit, "");
    let numbers = |text: &str| -> Vec<f64> {
        text.split(|c| !is_digit(c)).filter_map(|run| run.trim_matches('.').parse().ok()).collect()
    };
    let has_words = 2 * texts[0].chars().filter(|c| c.is_alphabetic()).count()
        > texts[0].chars().filter(|c| !c.is_whitespace()).count();
    let is_even = |[one, two, three]: [Vec<f64>; 3]| {
        one.iter().zip(&two).zip(&three).all(|((one, two), three)| (one + three - 2.0 * two).abs() < 0.02)
    };
    let counts = match *texts {
        [.., one, two, three] => is_even([one, two, three].map(numbers)),
        _ => at_reset.is_none_or(|text| frame(text) != frame(texts[0])),
    };
    has_words && counts && texts.iter().all(|text| frame(text) == frame(texts[0]))
}
