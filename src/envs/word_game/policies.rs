use super::letter::{Key, MAX_LETTERS};
use super::lexicon::{MAX_WORD_LETTERS, Word};
use super::rules::{Sight, WordGame};
use super::types::Action;
use crate::engine::{Chance, Explanation, Policy, counted};

pub const POLICIES: &[Policy<WordGame>] = &[
    Policy {
        name: "random",
        summary: "any unused letter",
        choose: |sight, stream| {
            let unused = sight.unused();
            guess(sight, unused.iter().nth(stream.below(unused.len()) as usize))
        },
        explain: |sight| {
            Explanation::without_plan(format!(
                "One of {}, at random.",
                counted(sight.unused().len() as usize, "unused letter")
            ))
        },
    },
    Policy {
        name: "frequency",
        summary: "the most common letter not yet tried",
        choose: |sight, _| guess(sight, unused_by_frequency(sight).next()),
        explain: |sight| {
            Explanation::without_plan(format!("The most common unused letters are {}.", next_by_frequency(sight)))
        },
    },
    Policy {
        name: "solver",
        summary: "knows the list, and asks the most informative letter",
        choose: |sight, _| guess(sight, Plan::new(sight).best().or_else(|| unused_by_frequency(sight).next())),
        explain: explain_solver,
    },
];

/// The solver's working.
#[derive(Default)]
pub struct Plan {
    /// Positions in the list of the words that fit.
    pub candidates: Vec<usize>,
    /// For each unused letter that some candidate has, most common first.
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
    fn new(sight: &Sight) -> Self {
        let words = &sight.lexicon.words;
        let candidates: Vec<usize> = (0..words.len()).filter(|&position| fits(&words[position], sight)).collect();

        // A letter and the places where a word has it, as one number, so that sorting groups equal answers.
        let mut answers: Vec<u64> = Vec::new();
        for word in candidates.iter().map(|&position| &words[position]) {
            for key in word.key_set.without(sight.guessed).iter() {
                let places = word.keys.iter().fold(0, |places, &other| places << 1 | u64::from(other == key));
                answers.push(u64::from(key) << MAX_WORD_LETTERS | places);
            }
        }
        answers.sort_unstable();

        let total = candidates.len();
        let mut by_key = [Score::default(); MAX_LETTERS];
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

    /// Ties go to the letter least likely to miss, then to the more common one.
    fn best_score(&self) -> Option<Score> {
        self.scores
            .iter()
            .copied()
            .reduce(|best, next| if (next.bits, next.hits) > (best.bits, best.hits) { next } else { best })
    }

    fn best(&self) -> Option<Key> {
        self.best_score().map(|score| score.key)
    }
}

/// An answer's share of the entropy, when `count` of `total` words give it.
fn information(count: usize, total: usize) -> f64 {
    if count == 0 { 0.0 } else { count as f64 / total as f64 * (total as f64 / count as f64).log2() }
}

fn fits(word: &Word, sight: &Sight) -> bool {
    let masked = sight.masked_word();
    masked.len() == word.keys.len()
        && masked.zip(&word.keys).all(|(shown, &key)| shown == sight.guessed.contains(key).then_some(key))
}

fn explain_solver(sight: &Sight) -> Explanation<Plan> {
    let plan = Plan::new(sight);
    let reason = match (plan.candidates.len(), plan.best_score()) {
        (_, None) => format!("No listed word fits, so it goes by frequency: {}.", next_by_frequency(sight)),
        (1, _) => "Only one listed word fits, so it spells that out.".to_owned(),
        (count, Some(best)) => {
            let bits = (best.bits * 100.0).round() / 100.0;
            format!("{count} words fit. No letter splits them better: {bits} bits.")
        }
    };
    Explanation { reason, plan }
}

fn unused_by_frequency(sight: &Sight) -> impl Iterator<Item = Key> {
    sight.lexicon.by_frequency.iter().copied().filter(|&key| !sight.guessed.contains(key))
}

fn next_by_frequency(sight: &Sight) -> String {
    let letters = unused_by_frequency(sight).take(6).map(|key| sight.lexicon.letter(key).char().to_string());
    letters.collect::<Vec<_>>().join(" ")
}

/// `key` is always there while the game runs: see [`Sight::unused`].
fn guess(sight: &Sight, key: Option<Key>) -> Action {
    Action { guess: sight.lexicon.letter(key.unwrap_or_default()) }
}
