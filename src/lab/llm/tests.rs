//! Tests that need no endpoint. The others are in tests/models.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::dialogue::most_turns;
use super::reply::Reply;
use super::testing::chat;
use super::{Chat, Endpoint, Response, read_results, read_sampling};
use crate::backend::Session;
use crate::engine::Score;
use crate::engine::json::{fields, plain_text};
use crate::envs::built_in;
use crate::envs::registry::briefing::Mistake;
use crate::record::Record;
use crate::testing::{find, play_out, seeded, setup};

fn answer(rollout: &mut Chat, message: Value) {
    rollout
        .take(Reply::read(&json!({"choices": [{"message": message}]})).unwrap())
        .expect("the conversation is not over");
}

fn score(rollout: &Chat) -> Score {
    rollout.outcome().unwrap().score
}

fn say(rollout: &mut Chat, text: &str) {
    answer(rollout, json!({"content": text}));
}

#[test]
fn a_taken_cell_is_illegal_and_costs_a_turn() {
    let mut rollout = chat(setup("tic_tac_toe", 1, r#"{"max_steps":3}"#));
    for text in ["4", "4", "hello"] {
        say(&mut rollout, text);
    }
    let mistakes: Vec<_> = rollout.dialogue.conversation.turns.iter().map(|turn| turn.mistake).collect();
    assert_eq!(mistakes, [None, Some(Mistake::Illegal), Some(Mistake::Unreadable)]);
    assert_eq!(
        (rollout.dialogue.ending(), rollout.record.actions.len(), score(&rollout).steps),
        (Some("max_steps"), 1, 3)
    );
}

#[test]
fn arguments_too_deep_to_save_are_unreadable() {
    let mut rollout = chat(setup("echo", 1, "{}"));
    let arguments = format!(r#"{{"message":{}{}}}"#, "[".repeat(124), "]".repeat(124));
    answer(&mut rollout, json!({"tool_calls": [{"function": {"name": "echo_message", "arguments": arguments}}]}));
    let line = rollout.result([0, 0]).to_line();
    assert_eq!(
        read_results(built_in(), [line].into_iter()).next().unwrap().1.unwrap().conversation.count(Mistake::Unreadable),
        1
    );
}

#[test]
fn silence_scores_as_if_every_turn_were_wasted_and_never_above_random_play() {
    for (id, turns, ending, total) in [
        ("gpt_world", 128, "max_turns", -6.4),
        ("silent_failure", 10, "low_reward", 0.0),
        ("grid_world", 10, "no_usable_action", -100.0),
        ("cliff_walking", 10, "no_usable_action", -100.0),
        ("blackjack", 10, "no_usable_action", -1.0),
        ("word_game", 10, "no_usable_action", 0.0),
        ("wordle", 2, "invalid_guesses", 0.0),
    ] {
        let mut rollout = chat(setup(id, 1, "{}"));
        while rollout.dialogue.ending().is_none() {
            say(&mut rollout, "");
        }
        let random = |seed| play_out(find(id), "random", seed, &json!({})).1.progress().total_reward;
        let floor = if ending == "no_usable_action" { (0..20).map(random).fold(total, f64::min) } else { total };
        let score = score(&rollout);
        assert_eq!((score.steps, rollout.dialogue.ending(), score.total_reward), (turns, Some(ending), floor), "{id}");
    }
}

#[test]
fn a_model_that_writes_a_policy_s_moves_scores_as_it_does_and_is_told_no_secret() {
    for env in built_in().iter() {
        let options = if env.id() == "2048" { r#"{"max_steps":20}"# } else { env.card_options };
        let record = setup(env.id(), 3, options);
        let (mut session, mut rollout) = (env.reset(3, &record.options).unwrap(), chat(record));
        let (bound, state) = (most_turns(&rollout.session.terms()), session.state());
        let hidden = fields(&env.schemas().state).filter(|field| field.is_hidden());
        let secrets: Vec<String> = hidden.map(|field| plain_text(&state[field.name])).collect();
        while let Some(action) = session.choice(env.best_policy().unwrap()) {
            let sent = &rollout.dialogue.conversation.messages;
            assert!(!secrets.iter().any(|secret| sent.iter().any(|message| message.content.contains(secret))));
            env.step(&mut session, &action).unwrap();
            say(&mut rollout, &action.to_string());
        }
        assert!(rollout.dialogue.conversation.turns.iter().all(|turn| turn.mistake.is_none()), "{}", env.id());
        assert_eq!(score(&rollout).total_reward, session.progress().total_reward);
        assert!(rollout.dialogue.ending().is_some() && u64::from(score(&rollout).steps) <= bound, "{}", env.id());
    }
}

#[test]
fn a_rollout_follows_a_branch_and_hears_of_other_players() {
    let mut rollout = chat(setup("grid_world", 1, "{}"));
    for text in ["DOWN", "?", "DOWN"] {
        say(&mut rollout, text);
    }
    let mut branch = rollout.record.clone();
    branch.actions[1] = json!({"action": "RIGHT"});
    let moved = rollout.dialogue.moved_to(&branch.session().unwrap(), &branch.actions);
    assert_eq!(moved.conversation.turns.len(), 2);
    let last = &moved.conversation.messages.last().unwrap().content;
    assert!(
        last.contains("Someone else has played") && last.ends_with("at (1, 1) and the goal is at (4, 4)."),
        "{last}"
    );
    let mut other = branch.clone();
    other.actions[1] = json!({"action": "UP"});
    let again = moved.moved_to(&other.session().unwrap(), &other.actions).conversation.messages.pop().unwrap().content;
    assert!(again.contains("Moved up") && !again.contains("Moved right"), "{again}");
    assert_eq!(rollout.result([0, 0]).turns_within(&Record { seed: 2, ..rollout.record.clone() }, 2), 0);
}

#[test]
fn stored_results_of_a_server_keep_their_scores() {
    let text = include_str!("../../../tests/fixtures/format-1/server-results.jsonl");
    let results: Vec<_> =
        read_results(built_in(), text.lines().map(String::from)).map(|(_, own)| own.unwrap()).collect();
    assert_eq!(results.iter().map(|result| result.to_line()).collect::<String>(), text);
    let forfeit = results[0].scored(None).unwrap().unwrap();
    assert_eq!((forfeit.score.total_reward, forfeit.gave_up, forfeit.score.is_solved), (-30.0, true, Some(false)));
    assert!(results[1].scored(None).unwrap().is_none());
}

#[test]
fn an_address_is_read_as_people_paste_it() {
    let url = |text| Endpoint::new(text).map(|endpoint| endpoint.chat_url());
    assert_eq!(url(" HTTPS://Example.com:443/v1/ ").unwrap(), "https://example.com/v1/chat/completions");
    assert_eq!(url("http://[::1]:81/v1/chat/completions?v=2").unwrap(), "http://[::1]:81/v1/chat/completions?v=2");
    for wrong in ["", "sk-secret", "localhost:11434", "ftp://a/b", "http://me:secret@a/v1", "http://a:99999/v1"] {
        assert!(!url(wrong).unwrap_err().to_string().contains("secret"), "{wrong}");
    }
    assert!(Endpoint::new("http://a").unwrap().with_key("a\r\nb: c").is_err());
    let hidden = Endpoint::new("http://a/v1?key=secret123").unwrap().without_key("no /v1?key=secret123 here".into());
    assert_eq!(hidden, "no /v1[key] here");
    assert!(read_sampling(r#"{"extra_body": {"stream": true}}"#).is_err());
}

#[test]
fn a_wait_is_read_in_milliseconds_seconds_or_as_a_date() {
    let wait = |milliseconds: Option<&str>, after: &str| {
        let (retry_after_ms, retry_after) = (milliseconds.map(String::from), Some(after.into()));
        Response { retry_after_ms, retry_after, ..Response::default() }.asked_wait(60.0)
    };
    assert_eq!([wait(Some("250"), "9"), wait(Some("soon"), "1.5")], [Some(0.25), Some(1.5)]);
    let dates = ["Thu, 01 Jan 1970 00:01:07 GMT", "Thu, 01 Jan 1970 00:00:07 GMT", "-1", "NaN"];
    assert_eq!(dates.map(|text| wait(None, text)), [Some(7.0), Some(0.0), None, None]);
}

fn any_text() -> impl Strategy<Value = String> {
    const PIECES: [&str; 20] = [
        "{",
        "}",
        "\"",
        ":",
        ",",
        "\n",
        " ",
        "<think>",
        "</think>",
        "\"action\"",
        "\"action_id\"",
        "\"guess\"",
        "\"flag\"",
        "\"name\"",
        "move(",
        ")",
        "DOWN",
        "1",
        "é",
        "\u{fffd}",
    ];
    prop_oneof![".{0,30}", prop::collection::vec(prop::sample::select(&PIECES[..]), 0..14).prop_map(|all| all.concat())]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_reply_takes_one_turn_and_is_saved_whole(
        position in 0..built_in().iter().count(),
        replies in prop::collection::vec((any_text(), prop::collection::vec(any_text(), 0..3)), 1..12),
    ) {
        let env = built_in().iter().nth(position).unwrap();
        let mut rollout = chat(setup(env.id(), 1, "{}"));
        for (count, (content, calls)) in (1..).zip(replies) {
            let call = |arguments| json!({"function": {"name": env.tools[0].name, "arguments": arguments}});
            answer(&mut rollout, json!({"content": content, "tool_calls": calls.iter().map(call).collect::<Value>()}));
            prop_assert_eq!(score(&rollout).steps, count);
            if rollout.dialogue.ending().is_some() {
                break;
            }
        }
        let result = rollout.result([0, 0]);
        let (_, read) = read_results(built_in(), [result.to_line()].into_iter()).next().unwrap();
        prop_assert_eq!(read.as_ref(), Ok(&result));
        if rollout.dialogue.ending().is_some() {
            prop_assert_eq!(result.scored(None).unwrap().unwrap().score.total_reward, score(&rollout).total_reward);
        }
    }
}
