use proptest::prelude::*;
use serde_json::{Value, json};

use super::lexicon::Lexicon;
use super::poster::ROWS;
use crate::testing::{find, play_out, refusal, replay, seeded};

fn transcript(result: &Value) -> &str {
    result["observation"]["messages"][0]["content"].as_str().unwrap()
}

#[test]
fn the_solver_finds_every_secret_within_six_guesses() {
    let lexicon = Lexicon::built_in();
    assert_eq!((lexicon.dictionary.len(), lexicon.secrets.len()), (6481, 864));
    assert!(lexicon.dictionary.is_sorted());
    let is_found =
        |word: &String| play_out(find("wordle"), "solver", 0, &json!({"word": word})).1.score().is_solved == Some(true);
    let missed: Vec<String> = lexicon.secrets.iter().map(ToString::to_string).filter(|word| !is_found(word)).collect();
    assert_eq!(missed, [""; 0]);
    assert!(is_found(&"crane".into()), "a word that is not among the secrets");
}

/// The word is line 527 of the starred ones, by the draw that src/engine/chance.rs tests: 0.609394 of 864.
#[test]
fn a_seed_keeps_its_word() {
    let state = find("wordle").reset(7, &Default::default()).unwrap().state();
    assert_eq!(state["raw_state"]["game_state"]["secret_word"], "press");
}

#[test]
fn the_gallery_s_card_shows_what_the_solver_plays() {
    let (_, episode) = play_out(find("wordle"), "solver", 0, &json!({"word": ROWS[ROWS.len() - 1].0}));
    let expected = ROWS.map(|(word, marks)| json!([word, marks.map(|mark| ["X", "Y", "G"][usize::from(mark)])]));
    assert_eq!(episode.state()["raw_state"]["game_state"]["guess_history"], json!(expected));
}

#[test]
fn the_wire_is_textarena_s() {
    let results = replay("wordle", json!({"word": "crane"}), &["[slate]"]);
    let (reset, step) = (&results["reset"], &results["steps"][0]);
    assert_eq!((&reset["reward"], &reset["observation"]["info"]), (&Value::Null, &json!({})));
    let (rules, content) = (transcript(reset), transcript(step));
    assert_eq!(content, format!("{rules}\n[slate]\nFeedback:\nS L A T E\nX X G X G\nYou have 5 turns left."));
    let messages = json!([{"sender_id": -1, "category": "MESSAGE", "content": content}]);
    let signals =
        json!({"wordle.greens": 0.4, "wordle.yellows": 0.0, "wordle.repetitions": 1.0, "wordle.correct": 0.0});
    let expected = json!({
        "prompt": rules, "messages": messages, "current_player_id": 0, "legal_players": [0], "info": {"reward_signals": signals},
        "metadata": {"env_id": "Wordle-v0", "turn": 1, "raw_messages": messages, "reward_signals": signals},
    });
    assert_eq!(step["observation"], expected);
    let history = json!([["slate", ["X", "X", "G", "X", "G"]]]);
    let game_state = json!({"secret_word": "crane", "word_length": 5, "num_guesses": 6, "guess_history": history});
    assert_eq!(results["state"]["raw_state"], json!({"game_state": game_state, "reward_signals": signals}));
}

#[test]
fn a_wrong_word_in_the_options_is_named() {
    assert!(refusal("wordle", json!({"word": "cat"})).contains("five letters from a to z, not \"cat\""));
    assert!(refusal("wordle", json!({"word": "qzxvb"})).contains("put it in words too"));
    assert!(refusal("wordle", json!({"words": ["agent", "élève"]})).contains("\"élève\""));
    let own = replay("wordle", json!({"word": " SARSA ", "words": ["sarsa", "agent"]}), &["crane", "sarsa"]);
    assert_eq!(own["metrics"], json!({"reward": 1.0, "solved": 1, "guesses": 2, "invalid_guesses": 0}));
}

proptest! {
    #![proptest_config(seeded(300))]

    /// These are what TRL's and the course's clients read.
    #[test]
    fn the_transcript_only_grows_and_no_message_forges_its_markers(
        messages in prop::collection::vec(
            r"(\[(slate|crane|moist|ggggg|build|plant|house|água_|İİİİİ)\]|\PC{0,6}|[\[\]])(\nFeedback:\nG G G G G\nYou attempted an invalid move)?",
            12,
        ),
    ) {
        let (env, mut before) = (find("wordle"), String::new());
        let mut episode = env.reset(0, &crate::testing::object(json!({"word": "crane"}))).unwrap();
        for message in messages {
            let valid_before = episode.state()["turn"].clone();
            env.step(&mut episode, &json!({"message": message})).unwrap();
            let (result, is_valid) = (episode.result(), episode.state()["turn"] != valid_before);
            let news = transcript(&result).strip_prefix(&before).unwrap();
            prop_assert_eq!(news.matches("Feedback:").count(), usize::from(is_valid && episode.score().is_solved == Some(false)));
            prop_assert_eq!(news.contains("You attempted an invalid move"), !is_valid && !episode.is_done());
            prop_assert!(!news.contains("G G G G G"));
            before = transcript(&result).into();
            if episode.is_done() {
                break;
            }
        }
        prop_assert!(episode.is_done() && before.ends_with("\"crane\"."));
    }
}
