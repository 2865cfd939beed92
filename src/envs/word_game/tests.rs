use serde_json::{Value, json};

use crate::envs::registry::Handle;
use crate::testing::{find, is_solved, object, play_out, refusal, replay};

fn env() -> &'static Handle {
    find("word_game")
}

const DEFAULT_LIST: &str =
    "python neural tensor matrix vector kernel lambda signal binary cipher model layer epoch batch token";

fn last_observation(options: Value, guesses: &[&str]) -> Value {
    replay("word_game", options, guesses)["steps"][guesses.len() - 1]["observation"].take()
}

fn keyboard(options: Value) -> String {
    env().reset(0, &object(options)).unwrap().legal_actions().iter().map(|action| env().short_name(action)).collect()
}

fn wins(policy: &str, max_attempts: u32) -> usize {
    let won =
        |word: &&str| is_solved(&play_out(env(), policy, 0, &json!({"word": word, "max_attempts": max_attempts})).1);
    DEFAULT_LIST.split(' ').filter(won).count()
}

#[test]
fn a_guess_is_exactly_one_letter() {
    for guess in ["", " ", "th", "7", "_", "é!", "😀", "\u{301}"] {
        let mut episode = env().reset(0, &object(json!({"word": "python"}))).unwrap();
        let error = env().step(&mut episode, &json!({"guess": guess})).unwrap_err();
        assert!(error.to_string().contains("exactly one letter"), "{guess:?}: {error}");
    }
}

#[test]
fn a_repeated_letter_is_a_free_step_even_from_another_alphabet() {
    let seen = last_observation(json!({"word": "python"}), &["z", "Ж", "Z", "ж"]);
    assert_eq!((&seen["attempts_remaining"], &seen["guessed_letters"]), (&json!(8), &json!(["z", "ж"])));
    assert!(seen["message"].as_str().unwrap().contains("already"));
}

#[test]
fn only_the_last_message_names_the_word() {
    let endings = [
        (json!({}), "solved", ["o", "x"]),
        (json!({"max_attempts": 2}), "out_of_attempts", ["a", "b"]),
        (json!({"max_steps": 2}), "max_steps", ["o", "o"]),
    ];
    for (mut options, reason, guesses) in endings {
        options["word"] = json!("xoxo");
        let results = replay("word_game", options, &guesses);
        assert_eq!(results["state"]["termination_reason"], reason);
        assert!(!results["steps"][0].to_string().contains("xoxo"));
        assert!(results["steps"][1]["observation"]["message"].as_str().unwrap().contains("xoxo"));
    }
}

#[test]
fn accents_are_letters_however_they_are_typed() {
    assert_eq!(last_observation(json!({"word": "E\u{301}LE\u{300}VE"}), &["É"])["masked_word"], "é____");
    assert_eq!(last_observation(json!({"word": "élève"}), &["e\u{300}", "e"])["masked_word"], "__è_e");
    assert_eq!(last_observation(json!({"word": "ΣΟΦΟΣ"}), &["Σ"])["masked_word"], "σ___ς");
    assert_eq!(last_observation(json!({"word": "İzmir"}), &["i"])["masked_word"], "i__i_");
    assert_eq!(last_observation(json!({"word": "हिन्दी"}), &["\u{94d}"])["masked_word"], "___\u{94d}__");
}

#[test]
fn the_keyboard_follows_the_list_without_giving_the_word_away() {
    assert_eq!(keyboard(json!({"words": ["été"]})), "abcdefghijklmnopqrstuvwxyzé");
    assert_eq!(keyboard(json!({"word": "ёж"})), "абвгдежзийклмнопрстуфхцчшщъыьэюяё");
    assert_eq!(keyboard(json!({"words": ["να"]})), "αβγδεζηθικλμνξοπρστυφχψω");
}

#[test]
fn unplayable_words_are_refused_by_name() {
    assert!(refusal("word_game", json!({"words": ["ok", "e-mail"]})).starts_with(r#"words[1]: "e-mail" has "-""#));
    assert!(refusal("word_game", json!({"word": " "})).contains("1 to 40 letters"));
    assert!(refusal("word_game", json!({"word": "a".repeat(41)})).contains("not 41"));
    assert!(refusal("word_game", json!({"words": []})).contains("1 to 500000"));
    let characters: Vec<String> = ('一'..).take(257).map(String::from).collect();
    assert_eq!(keyboard(json!({"words": characters[..256]})).chars().count(), 256);
    assert!(refusal("word_game", json!({"words": characters})).contains("256"));
}

#[test]
fn words_are_drawn_uniformly_and_repeats_count_once() {
    let drawn = |options: Value| -> Vec<Value> {
        (0..3000)
            .map(|seed| env().reset(seed, &object(options.clone())).unwrap().state()["target_word"].take())
            .collect()
    };
    let from_default = drawn(json!({}));
    for word in DEFAULT_LIST.split(' ') {
        // 200 expected, with a standard deviation of 14.
        assert!((145..255).contains(&from_default.iter().filter(|drawn| *drawn == word).count()), "{word}");
    }
    assert_eq!(drawn(json!({"words": ["ab", "AB", "cd", " ab"]})), drawn(json!({"words": ["ab", "cd"]})));
}

#[test]
fn frequency_wins_at_the_exact_rates() {
    assert_eq!([6, 10, 15].map(|attempts| wins("frequency", attempts)), [1, 3, 9]);
}

#[test]
fn random_wins_at_the_exact_rate() {
    let won = (0..4000).filter(|&seed| is_solved(&play_out(env(), "random", seed, &json!({"max_attempts": 15})).1));
    // The standard error is 0.006.
    assert!((won.count() as f64 / 4000.0 - 0.172282).abs() < 0.02);
}

#[test]
fn the_solver_finds_every_listed_word_within_three_attempts() {
    assert_eq!(wins("solver", 3), 15);
}

#[test]
fn the_solver_prefers_information_to_a_sure_hit() {
    // Every word has an a, worth 0 bits. Only half have a z, but its place tells more: 1.5 bits, to 0.8 for the rest.
    let options = json!({"words": ["azb", "acz", "ade", "afg"]});
    assert_eq!(play_out(env(), "solver", 0, &options).0[0], "z");
}

#[test]
fn the_solver_does_not_know_a_word_that_is_off_its_list() {
    let options = json!({"word": "quiz", "max_attempts": 26});
    assert_eq!(play_out(env(), "solver", 0, &options).0.concat(), "etaoinshrdlcumwfgypbvkjxqz");
}

#[test]
fn a_word_that_adds_letters_shares_the_list_and_plays_as_if_the_list_had_them() {
    let options: crate::engine::json::Options = object(json!({"words": ["ёж", "кот"]}));
    let words = |options| {
        env().reset(0, options).unwrap().typed::<super::rules::WordGame>().unwrap().rules().lexicon.words.as_ptr()
    };
    let with_word = options.with(object(json!({"word": "café"})));
    assert_eq!(words(&options), words(&with_word));
    let [added, listed] = [json!(["ёж", "кот"]), json!(["ёж", "кот", "é"])]
        .map(|words| json!({"words": words, "word": "café", "max_attempts": 70}));
    assert_eq!(
        (keyboard(added.clone()), play_out(env(), "random", 3, &added).0),
        (keyboard(listed.clone()), play_out(env(), "random", 3, &listed).0)
    );
}
