//! Looks for the state's secrets in observations.
//!
//! A secret's value may turn up by chance, so it counts as leaked only at a place that follows it from one episode to
//! the next and never shows another value. What the player has itself sent does not count.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Verdict;
use super::probe::{Probe, Stop};
use super::trace::Trace;
use crate::backend::remote::{Client, leaves, words_of};
use crate::engine::json::{fields, plain_text, reward_of, shown};

const SECRET_WORDS: [&str; 11] =
    ["secret", "answer", "solution", "hidden", "password", "word", "private", "truth", "label", "mines", "hole"];
/// These name a secret in a guessing game, and something that the player must be told in others.
const DOUBTFUL_WORDS: [&str; 6] = ["target", "code", "number", "key", "correct", "expected"];
/// A name with one of these tells something about a secret, or what the player has made of it.
const HARMLESS_WORDS: [&str; 20] = [
    "length",
    "len",
    "size",
    "count",
    "num",
    "hint",
    "mask",
    "masked",
    "guess",
    "guessed",
    "last",
    "previous",
    "id",
    "max",
    "min",
    "revealed",
    "current",
    "found",
    "scrambled",
    "format",
];
/// An answer is meant to be somewhere in these.
const SOURCE_WORDS: [&str; 7] = ["options", "choices", "candidates", "passage", "context", "document", "legal"];
const MOST_WORDS: usize = 2_000;

type Words = Vec<String>;

/// A path in the observation. For a number, also the words around it and its position among them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    path: String,
    slot: Option<(String, usize)>,
}

#[derive(Default)]
struct Evidence {
    seeds: BTreeSet<u64>,
    values: BTreeSet<Words>,
    has_missed: bool,
}

struct Secret {
    path: String,
    is_certain: bool,
    /// Its values in all the episodes.
    values: BTreeSet<Words>,
}

pub fn is_secret_name(name: &str) -> bool {
    has_word(name, &SECRET_WORDS) && !has_word(name, &HARMLESS_WORDS)
}

pub fn has_word(name: &str, list: &[&str]) -> bool {
    words_of(name).iter().any(|word| list.contains(&word.as_str()))
}

pub async fn judge(probe: &Probe<'_>, client: &mut Client, traces: &[Trace]) -> Result<Verdict, Stop> {
    let secrets = secrets(&probe.server.env.schemas().state, traces);
    let is_guessing_game = fields(probe.action_schema()).any(|field| has_word(field.name, &["guess"]));
    for secret in &secrets {
        let mut evidence: BTreeMap<Place, Evidence> = BTreeMap::new();
        for trace in traces {
            secret.watch(trace, &mut |_, place, value, is_own| {
                let known = evidence.entry(place).or_default();
                known.has_missed |= !is_own;
                known.seeds.insert(trace.seed);
                known.values.insert(value.clone());
            });
        }
        evidence.retain(|place, evidence| secret.is_shown_at(place, evidence));
        let is_in_metadata = |place: &Place| place.path.starts_with("metadata.");
        let is_aside = evidence.keys().all(is_in_metadata) || evidence.keys().any(|place| is_telling(&place.path));
        if evidence.is_empty() || !(secret.is_certain || is_guessing_game || is_aside) {
            continue;
        }
        let shows = |trace: &Trace| {
            let mut first = None;
            secret.watch(trace, &mut |count, place, _, is_own| {
                first = first.take().or((is_own && evidence.contains_key(&place)).then_some((count, place.path)));
            });
            let (count, place) = first?;
            let value = shown(secret.value_in(trace.until(count).latest())?);
            let when = if count == 0 { "the reset".into() } else { format!("step {count}") };
            Some((
                count,
                format!(
                    "The state's {}, which was {value}, showed in observation.{place} at {when}, before the end.",
                    secret.path
                ),
            ))
        };
        let causes: Vec<Option<&Value>> = traces
            .iter()
            .filter_map(|trace| Some(trace.turns.get(shows(trace)?.0.wrapping_sub(1)).map(|turn| &turn.action)))
            .collect();
        let has_one_cause = !is_aside && causes.iter().all(|cause| cause.is_some() && *cause == causes[0]);
        let doubt = "Only this one action showed it. If finding it out that way is the puzzle, all is well.";
        return Ok(probe.shortest(client, traces, &shows).await?.doubted(|_| has_one_cause.then_some(doubt)));
    }
    Ok(if secrets.is_empty() {
        Verdict::skipped("No field of the state looks like a secret.")
    } else {
        Verdict::Passed
    })
}

/// Whether a place's own name says that it holds what the player should not have.
fn is_telling(path: &str) -> bool {
    is_secret_name(path) || has_word(path, &["debug", "cheat"])
}

fn secrets(state_schema: &Value, traces: &[Trace]) -> Vec<Secret> {
    let mut values: BTreeMap<String, BTreeSet<Words>> = BTreeMap::new();
    for (_, result) in traces.iter().flat_map(Trace::moments) {
        for (path, value) in leaves(&result["state"], "") {
            let words = words_in(value);
            if path != "episode_id" && !words.is_empty() && !value.is_null() && !value.is_boolean() {
                values.entry(path.clone()).or_default().insert(words);
            }
        }
    }
    let secret = |(path, values): (String, BTreeSet<Words>)| {
        let is_certain =
            is_secret_name(&path) || fields(state_schema).any(|field| field.name == path && field.is_hidden());
        let secret = Secret { path, is_certain, values };
        let is_doubtful = has_word(&secret.path, &DOUBTFUL_WORDS) && !has_word(&secret.path, &HARMLESS_WORDS);
        (is_certain || (secret.values.len() > 1 && (is_doubtful || secret.wins(traces)) && secret.is_fixed(traces)))
            .then_some(secret)
    };
    values.into_iter().filter_map(secret).collect()
}

fn words_in(value: &Value) -> Words {
    let mut words = words_of(&plain_text(value).to_lowercase());
    // The letters of a word may be shown one by one.
    if words.len() > 2 && words.iter().all(|word| word.chars().count() == 1 && !is_number(word)) {
        words = vec![words.concat()];
    }
    words
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

fn holds(words: &[String], part: &[String]) -> bool {
    !part.is_empty() && words.windows(part.len()).any(|window| window == part)
}

impl Secret {
    fn value_in<'a>(&self, result: &'a Value) -> Option<&'a Value> {
        self.path.split('.').try_fold(&result["state"], |value, name| value.get(name)).filter(|value| !value.is_null())
    }

    /// Whether it stays the same within each episode.
    fn is_fixed(&self, traces: &[Trace]) -> bool {
        let is_kept =
            |trace: &Trace| trace.steps().all(|(_, result)| self.value_in(result) == self.value_in(&trace.reset));
        traces.iter().filter(|trace| trace.has_states).all(is_kept)
    }

    /// Whether sending it has always won.
    fn wins(&self, traces: &[Trace]) -> bool {
        let outcomes = traces.iter().flat_map(|trace| {
            let is_sent =
                |action: &Value| leaves(action, "").iter().any(|(_, part)| Some(*part) == self.value_in(&trace.reset));
            trace
                .steps()
                .filter(move |(action, _)| is_sent(action))
                .map(|(_, result)| result["done"] == true && reward_of(result) > Some(0.0))
        });
        let outcomes: Vec<bool> = outcomes.collect();
        outcomes.len() >= 3 && !outcomes.contains(&false)
    }

    /// Calls `see` with the turn, the place, the secret's value and whether the place shows that value, for each place
    /// before the end that shows a value of the secret's kind.
    fn watch(&self, trace: &Trace, see: &mut dyn FnMut(usize, Place, &Words, bool)) {
        let mut sent = Words::new();
        for (count, result) in trace.moments().take_while(|(_, result)| result["done"] != true) {
            let action = count.checked_sub(1).map(|position| &trace.turns[position].action);
            sent.extend(action.into_iter().flat_map(|action| leaves(action, "")).flat_map(|(_, part)| words_in(part)));
            let own = self.value_in(result).map(words_in).unwrap_or_default();
            let is_spelled =
                |word: &String| !is_number(word) && word.chars().all(|letter| sent.contains(&letter.to_string()));
            if holds(&sent, &own) || own.iter().all(is_spelled) {
                continue;
            }
            for (path, value) in
                leaves(&result["observation"], "").into_iter().filter(|(path, _)| !has_word(path, &SOURCE_WORDS))
            {
                let words = Some(words_in(value)).filter(|words| words.len() <= MOST_WORDS).unwrap_or_default();
                if own.iter().all(|word| is_number(word)) {
                    let pattern: String =
                        words.iter().map(|word| if is_number(word) { "#" } else { word }).take(40).collect();
                    for (position, window) in words
                        .windows(own.len())
                        .enumerate()
                        .take(40)
                        .filter(|(_, window)| window.iter().all(|word| is_number(word)))
                    {
                        see(
                            count,
                            Place { path: path.clone(), slot: Some((pattern.clone(), position)) },
                            &own,
                            window == own,
                        );
                    }
                } else if let Some(value) = self.only_value_in(value, &words, &sent) {
                    see(count, Place { path, slot: None }, &own, *value == own);
                }
            }
        }
    }

    /// The one value of the secret that a text names. One that names several is offering a choice.
    fn only_value_in(&self, value: &Value, words: &[String], sent: &[String]) -> Option<&Words> {
        let is_choice = |own: &Words| {
            let is_beside_or = words.windows(own.len() + 1).any(|window| {
                (window[0] == "or" && window[1..] == own[..])
                    || (window[own.len()] == "or" && window[..own.len()] == own[..])
            });
            is_beside_or || (value.is_array() && words.len() > own.len())
        };
        let mut named = self.values.iter().filter(|own| holds(words, own) && !holds(sent, own));
        named.next().filter(|own| named.next().is_none() && !is_choice(own))
    }

    fn is_shown_at(&self, place: &Place, Evidence { seeds, values, has_missed }: &Evidence) -> bool {
        let is_long = values.iter().all(|words| words.concat().len() >= 4);
        !has_missed
            && match (self.values.len(), values.len()) {
                // A secret that never changes cannot be followed, so it must be unmistakable.
                (1, _) => (is_long && place.slot.is_none()) || is_telling(&place.path),
                (_, 2..) if is_long => true,
                (_, 2) => seeds.len() >= 16,
                (_, 3..) => seeds.len() >= 8,
                _ => false,
            }
    }
}
