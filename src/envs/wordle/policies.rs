use super::guess::{Feedback, Word};
use super::rules::{GUESSES, Sight, Wordle};
use crate::engine::{BuiltInPolicy, Chance, Explanation, HasPolicies, Stream, amount, counted, decimal, rounded};

const RANKED_GUESSES: usize = 5;
/// The most pairs of a guess and a secret that one choice marks, so that a long list causes no pause.
const MOST_PAIRS: usize = 800_000;

impl HasPolicies for Wordle {
    const POLICIES: &'static [BuiltInPolicy<Self>] = &[
        BuiltInPolicy {
            name: "random",
            summary: "any allowed word that is new",
            choose: |sight, stream| random_word(sight, stream).into(),
            explain: |_| Explanation::without_plan("Any allowed word, whatever the marks say."),
        },
        BuiltInPolicy {
            name: "solver",
            summary: "the guess whose marks tell the most",
            choose: |sight, _| ranking(sight).best[0].word.into(),
            explain,
        },
    ];
}

/// The words that fit the marks so far, and the best guesses to tell them apart, best first.
#[derive(Clone)]
pub struct Ranking {
    pub candidates: Vec<Word>,
    pub best: Vec<Rated>,
}

#[derive(Clone, Copy)]
pub struct Rated {
    pub word: Word,
    /// The entropy of the marks that it would earn, with all candidates equally likely.
    pub bits: f64,
    pub could_win: bool,
    /// The number of different feedbacks that it could earn.
    groups: usize,
}

fn random_word(sight: &Sight, stream: &mut Stream) -> Word {
    let words = &sight.lexicon.dictionary[..];
    let first = stream.below(words.len() as u32) as usize;
    let mut from_there = words[first..].iter().chain(words);
    *from_there.find(|word| sight.guesses().all(|(guess, _)| guess != **word)).unwrap_or(&words[first])
}

fn ranking(sight: &Sight) -> Ranking {
    match sight.guesses().count() {
        0 => sight.lexicon.opening.get_or_init(|| rank(sight)).clone(),
        _ => rank(sight),
    }
}

fn rank(sight: &Sight) -> Ranking {
    let (lexicon, guesses) = (sight.lexicon, sight.guesses().collect::<Vec<_>>());
    let fitting = |words: &[Word]| -> Vec<Word> {
        words
            .iter()
            .copied()
            .filter(|word| guesses.iter().all(|(guess, feedback)| guess.against(*word) == *feedback))
            .collect()
    };
    // The option `word` may have set a secret that is not among the usual ones.
    let candidates = Some(fitting(&lexicon.secrets))
        .filter(|usual| !usual.is_empty())
        .unwrap_or_else(|| fitting(&lexicon.dictionary));
    // A word that cannot win may still tell more, as long as a guess is left to use what it tells.
    let may_probe = (1..GUESSES - 1).contains(&guesses.len()) && candidates.len() > 2;
    let probes = lexicon.secrets.iter().filter(|word| may_probe && !candidates.contains(word));
    let pool: Vec<Word> = candidates.iter().chain(probes).copied().collect();
    let stride = (pool.len() * candidates.len()).div_ceil(MOST_PAIRS);
    let mut best: Vec<Rated> = Vec::new();
    // Candidates come first, and so win ties.
    for position in (0..pool.len()).step_by(stride) {
        let rated = rate(pool[position], position < candidates.len(), &candidates);
        best.insert(best.iter().take_while(|better| better.bits >= rated.bits).count(), rated);
        best.truncate(RANKED_GUESSES);
    }
    Ranking { candidates, best }
}

fn rate(word: Word, could_win: bool, candidates: &[Word]) -> Rated {
    let (mut sizes, mut groups, mut doubt) = ([0u16; Feedback::KINDS], 0, 0.0);
    for secret in candidates {
        let size = &mut sizes[word.against(*secret).kind()];
        groups += usize::from(*size == 0);
        *size += 1;
    }
    for size in sizes.iter().filter(|size| **size > 1).map(|size| f64::from(*size)) {
        doubt += size * libm::log2(size);
    }
    let all = candidates.len() as f64;
    Rated { word, bits: rounded(libm::log2(all) - doubt / all), could_win, groups }
}

fn explain(sight: &Sight) -> Explanation {
    let ranking = ranking(sight);
    let (count, Rated { bits, could_win, groups, .. }) = (ranking.candidates.len(), ranking.best[0]);
    let reason = match count {
        1 => "It is the only word on the solver's list that fits.".into(),
        _ => format!(
            "Its marks split the {} that fit into {}, which tells {}.{}",
            counted(count, "word"),
            counted(groups, "group"),
            amount(&decimal(bits, 2), "bit"),
            if could_win { "" } else { " It cannot win, but it tells more than any word that can." }
        ),
    };
    Explanation::with_plan(reason, ranking)
}
