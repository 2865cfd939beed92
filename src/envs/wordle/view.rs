use yew::prelude::*;

use super::guess::Mark;
use super::policies::Ranking;
use super::rules::Wordle;
use super::tiles;
use super::transcript::marked;
use crate::engine::view::elements::block;
use crate::engine::view::{BACKSPACE, ENTER, Scene, View};
use crate::engine::{Ending, Episode, counted, decimal};

const QWERTY: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const MOST_CANDIDATES: usize = 8;
/// For each [`Mark`], a key's class and what a screen reader says after its letter.
const KEY_LOOKS: [[&str; 2]; 3] =
    [["key miss", ", not in the word"], ["key near", ", elsewhere in the word"], ["key hit", ", in its place"]];

impl View for Wordle {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str =
        "Type a word and press Enter. ✓ is in its place, ↔ belongs elsewhere, ✕ is not in the word.";

    fn board(scene: &Scene<Self>) -> Html {
        if scene.is_card() {
            return guesses(scene);
        }
        Html::from_iter([guesses(scene), signals(scene), reasons(scene)])
    }

    fn controls(scene: &Scene<Self>) -> Html {
        let wide = |key, sign: &'static str| scene.key(key, "key wide", key.into(), sign.into());
        let row = |letters: &str| {
            let keys: Html = letters.chars().map(|letter| key(scene, letter)).collect();
            let keys = if letters == QWERTY[2] {
                Html::from_iter([wide(ENTER, "Enter"), keys, wide(BACKSPACE, "⌫")])
            } else {
                keys
            };
            block("div", "key-row", keys)
        };
        QWERTY.into_iter().map(row).collect()
    }

    fn describe(episode: &Episode<Self>) -> String {
        let rows = episode.game().guesses().map(|(word, feedback)| marked(word, feedback, " got ") + ". ");
        rows.collect::<String>() + "G is in its place, Y elsewhere, X absent."
    }
}

fn guesses(scene: &Scene<Wordle>) -> Html {
    let game = scene.episode.game();
    let marks = game.guesses().flat_map(|(word, feedback)| word.letters().into_iter().zip(feedback.0));
    let mut tiles: Vec<Html> = marks.map(|(letter, mark)| tiles::marked(letter, mark as usize)).collect();
    if scene.episode.ending().is_none() {
        let is_peeking = scene.is_revealed() && scene.spelled().is_empty();
        let (class, letters) = if is_peeking {
            ("letter peeked", game.secret.to_string())
        } else {
            ("letter typed", scene.spelled().into())
        };
        tiles.extend(letters.chars().map(|letter| tiles::tile(class, letter, "")));
    }
    let class = if game.latest_fault().is_some() && !scene.is_card() { "guesses refused" } else { "guesses" };
    html! { <div class="rows-of-guesses" aria-hidden="true">{tiles::board(class, tiles)}</div> }
}

fn signals(scene: &Scene<Wordle>) -> Html {
    let rows = match Wordle::signals(scene.episode) {
        Some(signals) => signals
            .into_iter()
            .map(|(name, value)| meter(name.trim_start_matches("wordle.").into(), value, value))
            .collect(),
        None => block("p", "note", "Each step gives four. They are not part of the reward."),
    };
    let is_won = scene.episode.ending() == Some(Ending::Solved);
    let note = is_won.then(|| block("p", "note", "Greens and yellows count the last guess that missed."));
    side("beside signals", "Reward signals".into(), Html::from_iter([rows, note.unwrap_or_default()]))
}

fn reasons(scene: &Scene<Wordle>) -> Html {
    let Some(Ranking { candidates, best }) = scene.plan::<Ranking>() else { return Html::default() };
    let rows = best.iter().map(|rated| {
        meter(
            format!("{}{}", rated.word, if rated.could_win { "" } else { "*" }),
            rated.bits,
            rated.bits / best[0].bits.max(1.0),
        )
    });
    let listed: String = candidates.iter().take(MOST_CANDIDATES).map(|word| format!(" {word}")).collect();
    let more = if candidates.len() > MOST_CANDIDATES { " …" } else { "" };
    let probes = if best.iter().all(|rated| rated.could_win) { "" } else { " (* cannot be the word)" };
    let note = format!("{} left:{listed}{more}{probes}", counted(candidates.len(), "word"));
    side("beside reasons", "Bits for each guess".into(), rows.chain([block("p", "note", note)]).collect())
}

fn side(class: &'static str, heading: Html, rows: Html) -> Html {
    block("div", class, Html::from_iter([block("h2", "", heading), rows]))
}

/// A name and a figure, over a bar that is filled to `share`.
fn meter(name: String, figure: f64, share: f64) -> Html {
    let content = Html::from_iter([name.into(), block("b", "", decimal(figure, 2))]);
    html! { <p class="meter" style={format!("--share:{}", share.max(0.0))}>{content}</p> }
}

/// A key shows the most that any guess has told about its letter.
fn key(scene: &Scene<Wordle>, letter: char) -> Html {
    let marks = scene.episode.game().guesses().flat_map(|(word, feedback)| word.letters().into_iter().zip(feedback.0));
    let known: Option<Mark> = marks.filter(|(own, _)| *own == letter).map(|(_, mark)| mark).max();
    let [class, status] = known.map_or(["key", ""], |mark| KEY_LOOKS[mark as usize]);
    let sign = known.map_or("", |mark| tiles::SIGNS[mark as usize]);
    let content = Html::from_iter([letter.to_string().into(), block("small", "", sign)]);
    scene.key(&letter.to_string(), class, format!("{letter}{status}"), content)
}
