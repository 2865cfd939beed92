use yew::prelude::*;

use super::letter::Letter;
use super::policies::Plan;
use super::rules::WordGame;
use super::types::Action;
use crate::engine::view::{Scene, View};
use crate::engine::{Episode, amount, counted};

const QWERTY: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const MOST_KEYS_IN_A_ROW: usize = 11;
const MOST_TILES_IN_A_ROW: usize = 14;
const MOST_PIPS: u32 = 15;
const MOST_CANDIDATES: usize = 16;

impl View for WordGame {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "Type a letter, or pick one below.";

    fn board(scene: &Scene<Self>) -> Html {
        html! { <>{attempts(scene)}{tiles(scene)}{candidates(scene)}</> }
    }

    fn controls(scene: &Scene<Self>) -> Html {
        let row = |letters: Vec<Letter>| {
            html! {
                <div class="key-row">{for letters.into_iter().map(|l| key(scene, l))}</div>
            }
        };
        let lexicon = &scene.episode.rules().lexicon;
        keyboard_rows(&lexicon.letters(lexicon.all_keys)).into_iter().map(row).collect()
    }

    fn describe(episode: &Episode<Self>) -> String {
        let masked = episode.rules().masked_word(episode.game());
        let spelled: Vec<String> = masked.chars().map(|c| if c == '_' { "blank".into() } else { c.into() }).collect();
        format!("Word: {}. {} left.", spelled.join(" "), counted(episode.game().attempts_remaining as usize, "attempt"))
    }

    fn action_for_key(key: &str) -> Option<Action> {
        Letter::try_from(key.to_owned()).ok().map(|guess| Action { guess })
    }
}

fn attempts(scene: &Scene<WordGame>) -> Html {
    let (left, most) = (scene.episode.game().attempts_remaining, scene.episode.rules().max_attempts);
    let pips =
        (0..most).filter(|_| most <= MOST_PIPS).map(|pip| html! { <i class={(pip >= left).then_some("spent")} /> });
    html! {
        <p class="attempts">
            <span class="pips">{for pips}</span>
            {format!("{} left", counted(left as usize, "attempt"))}
        </p>
    }
}

fn tiles(scene: &Scene<WordGame>) -> Html {
    let (rules, game) = (scene.episode.rules(), scene.episode.game());
    let word = rules.word(game);
    let tile = |(c, &key): (char, _)| {
        let (class, shown) = if game.guessed.contains(key) {
            ("tile found", c)
        } else if scene.episode.ending().is_some() {
            ("tile missed", c)
        } else if scene.is_revealed() {
            ("tile peeked", c)
        } else {
            ("tile blank", '_')
        };
        html! { <span {class}>{shown.to_string()}</span> }
    };
    let rows = word.keys.len().div_ceil(MOST_TILES_IN_A_ROW);
    let is_right_to_left = word.spelling.starts_with(|c| ('\u{590}'..='\u{8ff}').contains(&c));
    html! {
        <div class="tiles" aria-hidden="true" dir={is_right_to_left.then_some("rtl")}
            style={format!("--columns:{};--rows:{rows}", word.keys.len().div_ceil(rows))}>
            {for word.spelling.chars().zip(&word.keys).map(tile)}
        </div>
    }
}

fn candidates(scene: &Scene<WordGame>) -> Html {
    let (words, plan) = (&scene.episode.rules().lexicon.words, scene.plan::<Plan>());
    let fitting = plan.map_or(&[][..], |plan| &plan.candidates);
    let more = fitting.len().checked_sub(MOST_CANDIDATES + 1).map(|beyond| format!("and {} more", beyond + 1));
    let shown = fitting.iter().take(MOST_CANDIDATES).map(|&position| words[position].spelling.clone()).chain(more);
    html! {
        <ul class="candidates" aria-label="Words that still fit">{for shown.map(|word| html! { <li>{word}</li> })}</ul>
    }
}

/// QWERTY if the alphabet has those letters, then the others in order, in rows of even length.
fn keyboard_rows(alphabet: &[Letter]) -> Vec<Vec<Letter>> {
    let others: Vec<Letter> = alphabet.iter().copied().filter(|letter| !letter.char().is_ascii()).collect();
    let qwerty = if others.len() < alphabet.len() { &QWERTY[..] } else { &[] };
    let row_length = others.len().div_ceil(others.len().div_ceil(MOST_KEYS_IN_A_ROW).max(1)).max(1);
    let qwerty = qwerty.iter().map(|row| row.chars().filter_map(Letter::new).collect());
    qwerty.chain(others.chunks(row_length).map(<[Letter]>::to_vec)).collect()
}

fn key(scene: &Scene<WordGame>, letter: Letter) -> Html {
    let (rules, game) = (scene.episode.rules(), scene.episode.game());
    let key = rules.lexicon.key(letter).unwrap_or_default();
    let score = scene.plan::<Plan>().and_then(|plan| plan.scores.iter().find(|score| score.key == key));
    let tenths = score.map(|score| (score.bits * 10.0).round() as u32);
    let (class, mark, status) = match (game.guessed.contains(key), tenths) {
        (true, _) if rules.word(game).key_set.contains(key) => ("key hit", "✓".into(), ", in the word".into()),
        (true, _) => ("key miss", "✕".into(), ", not in the word".into()),
        (false, Some(tenths)) => {
            let bits = format!("{}.{}", tenths / 10, tenths % 10);
            ("key scored", bits.clone(), format!(", {}", amount(&bits, "bit")))
        }
        (false, None) => ("key", String::new(), String::new()),
    };
    let content = html! { <>{format!("{} ", letter.char())}<small>{mark}</small></> };
    scene.button(&Action { guess: letter }, class, format!("{}{status}", letter.char()), content)
}
