use std::collections::BinaryHeap;
use std::sync::Arc;

use super::letter::Key;
use super::lexicon::{MAX_WORD_LETTERS, Word};
use super::rules::{Sight, WordGame};
use super::types::Action;
use crate::engine::{BuiltInPolicy, Chance, Explanation, HasPolicies, Stream, amount, counted};

impl HasPolicies for WordGame {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        BuiltInPolicy {
            name: "random",
            summary: "any unused letter",
            choose: |sight, stream| guess(sight, random_choice(sight, stream)),
            explain: |sight| {
                Explanation::without_plan(format!(
                    "One of {}, at random.",
                    counted(sight.unused().len() as usize, "unused letter")
                ))
            },
        },
        BuiltInPolicy {
            name: "frequency",
            summary: "the most common letter not yet tried",
            choose: |sight, _| guess(sight, unused_by_frequency(sight).next()),
            explain: |sight| {
                Explanation::without_plan(format!("The most common unused letters are {}.", next_by_frequency(sight)))
            },
        },
        BuiltInPolicy {
            name: "solver",
            summary: "knows the list, and asks the most informative letter",
            choose: |sight, _| guess(sight, solver_choice(sight).or_else(|| unused_by_frequency(sight).next())),
            explain: explain_solver,
        },
    ];
}

/// The solver's calculation for its next guess.
#[derive(Clone, Default)]
pub struct Plan {
    /// The list positions of the words that fit the guesses so far.
    pub candidates: Vec<usize>,
    /// A score for each unused letter that some candidate has, most common letter first.
    pub scores: Vec<Score>,
}

#[derive(Clone, Copy, Default)]
pub struct Score {
    pub key: Key,
    /// The entropy of the answer: where in the word the letter turns up, if anywhere.
    pub bits: f64,
    /// How many candidates have the letter.
    pub hits: usize,
}

impl Plan {
    fn new(sight: &Sight, candidates: Vec<usize>) -> Self {
        let words = &sight.lexicon.words;

        // A letter and the places where a word has it, as one number, so that sorting groups equal answers.
        let mut answers: Vec<u64> = Vec::new();
        for word in candidates.iter().map(|&position| &words[position]) {
            for key in word.key_set.without(*sight.guessed).iter() {
                let places = word.keys.iter().fold(0, |places, &other| places << 1 | u64::from(other == key));
                answers.push(u64::from(key) << MAX_WORD_LETTERS | places);
            }
        }
        if cfg!(feature = "full") {
            answers.sort_unstable();
        } else {
            // The page's small build meets only short lists, and a heap's code is a tenth of the size.
            answers = BinaryHeap::from(answers).into_sorted_vec();
        }

        let total = candidates.len();
        let mut by_key = vec![Score::default(); sight.lexicon.in_order.len()];
        for group in answers.chunk_by(u64::eq) {
            let score = &mut by_key[(group[0] >> MAX_WORD_LETTERS) as usize];
            score.bits += information(group.len(), total);
            score.hits += group.len();
        }
        let scores = unused_by_frequency(sight).filter_map(|key| {
            let Score { bits, hits, .. } = by_key[usize::from(key)];
            // Rounded, so that equal splits tie whatever the order of the sum or the platform's logarithm.
            let bits = ((bits + information(total - hits, total)) * 1e9).round() / 1e9;
            (hits > 0).then_some(Score { key, bits, hits })
        });
        Self { scores: scores.collect(), candidates }
    }

    /// The score with the most bits. Ties go to the letter least likely to miss, then to the more common one.
    fn best_score(&self) -> Option<Score> {
        self.scores
            .iter()
            .copied()
            .reduce(|best, next| if (next.bits, next.hits) > (best.bits, best.hits) { next } else { best })
    }
}

/// An answer's share of the entropy, when `count` of `total` words give it.
fn information(count: usize, total: usize) -> f64 {
    if count == 0 { 0.0 } else { count as f64 / total as f64 * (total as f64 / count as f64).log2() }
}

/// The list positions of the words that fit the guesses so far.
fn candidates(sight: &Sight) -> Vec<usize> {
    let (length, misses) = (sight.masked_word().len(), sight.guessed.without(sight.masked_word().flatten().collect()));
    let fits = |word: &Word| {
        word.keys.len() == length
            && misses.without(word.key_set) == misses
            && sight
                .masked_word()
                .zip(&word.keys)
                .all(|(shown, &key)| shown == sight.guessed.contains(key).then_some(key))
    };
    let words = &sight.lexicon.words;
    (0..words.len()).filter(|&position| fits(&words[position])).collect()
}

/// The first guess weighs every word of the same length and never changes, so its plan is kept.
fn opening<'a>(sight: &Sight<'a>) -> Option<&'a Arc<Plan>> {
    let known = &sight.lexicon.openings[sight.masked_word().len()];
    sight.guessed.is_empty().then(|| known.get_or_init(|| Arc::new(Plan::new(sight, candidates(sight)))))
}

/// A position among the unused letters in their sorted order, which is nearly always that of their keys.
#[inline(always)]
fn random_choice(sight: &Sight, stream: &mut Stream) -> Option<Key> {
    if sight.lexicon.has_added_letters {
        let mut unused = sight.lexicon.in_order.iter().copied().filter(|&key| !sight.guessed.contains(key));
        return unused.nth(stream.below(sight.unused().len()) as usize);
    }
    sight.lexicon.all_keys.pick_unused(sight.guessed, |count| stream.below(count))
}

fn solver_choice(sight: &Sight) -> Option<Key> {
    if let Some(plan) = opening(sight) {
        return plan.best_score().map(|score| score.key);
    }
    match candidates(sight)[..] {
        // Most moves only spell out a known word, where every letter ties.
        [only] => unused_by_frequency(sight).find(|&key| sight.lexicon.words[only].key_set.contains(key)),
        ref several => Plan::new(sight, several.into()).best_score().map(|score| score.key),
    }
}

fn explain_solver(sight: &Sight) -> Explanation {
    let plan = opening(sight).map_or_else(|| Plan::new(sight, candidates(sight)), |plan| Plan::clone(plan));
    let reason = match (plan.candidates.len(), plan.best_score()) {
        (_, None) => format!("No listed word fits, so it goes by frequency: {}.", next_by_frequency(sight)),
        (1, _) => "Only one listed word fits, so it spells that out.".to_owned(),
        (count, Some(best)) => {
            let bits = (best.bits * 100.0).round() / 100.0;
            format!("{count} words fit. No letter splits them better: {}.", amount(&bits.to_string(), "bit"))
        }
    };
    Explanation::with_plan(reason, plan)
}

fn unused_by_frequency(sight: &Sight) -> impl Iterator<Item = Key> {
    sight.lexicon.by_frequency.iter().copied().filter(|&key| !sight.guessed.contains(key))
}

fn next_by_frequency(sight: &Sight) -> String {
    let letters = unused_by_frequency(sight).take(6).map(|key| sight.lexicon.letter(key).char().to_string());
    letters.collect::<Vec<_>>().join(" ")
}

/// `key` is never `None` while the game runs: see [`Sight::unused`].
fn guess(sight: &Sight, key: Option<Key>) -> Action {
    Action { guess: sight.lexicon.letter(key.unwrap_or_default()) }
}
