//! Feeds any bytes to the readers of what users send. None may panic, and what one accepts must survive a round trip.
//! The tests do it with seeded mutations of [`SAMPLES`], and scripts/fuzz under libFuzzer.

use serde_json::Value;

use crate::backend::Entry;
use crate::envs::built_in;
use crate::lesson::Lesson;
use crate::llm::testing::chat;
use crate::llm::{Endpoint, Reply, read_results};
use crate::openenv;
use crate::record::{AgentFile, Link, Record, View, outside, read_records};
use crate::text::{Decoded, decode};

/// Larger worlds and longer episodes only slow the search.
const LONGEST_INPUT: usize = 4000;

/// The first byte picks a reader, and the second an environment.
pub const SAMPLES: &[&str] = &[
    "00#/word_game?seed=7&max_attempts=6&words=%C3%A9t%C3%A9,cat&actions=e,a,t&at=1&player=solver",
    "00#/grid_world/learn?size=2&slip=2/3&walls=[[0,1]]&agent=1111&alpha=.5",
    "00#/silent_failure?seed=1&hidden=AAAAAAAA&actions=flag-75,{\"message\":\"x\"}",
    r#"10{"env":"tic_tac_toe","seed":1,"options":{"script":{"chance":[],"opponent":[0]}},"actions":[{"action_id":4}]}"#,
    r#"10{"env":"gpt_world","seed":1,"options":{"board":{"boundary":[3,5],"init":[0,0],"key":[2,2],"flag":[0,4]}},"actions":[{"action":"DR"}]}"#,
    r#"10{"env":"kuhn_poker","seed":1,"options":{"game_params":{"players":3},"agent_player":2},"actions":[{"action_id":1}]}"#,
    r#"00#/remote?url=localhost:8000&seed=5&options={"size":3}&actions={"a":1},{"a":2}&at=1"#,
    concat!("10", include_str!("../tests/fixtures/format-1/server.json")),
    "20word,hint\r\n\"Été\",x\r\nnaïve;b\n",
    "20label,question,ai_response\nwrong_confident,\"What, now?\",Yes\n",
    r#"20[{"label":"correct","question":"q","ai_response":"a","id":"1"}]"#,
    r#"32{"choices":[{"message":{"content":"<think>x</think>**Move:** play_move(action=\"DR\")"},"finish_reason":"length"}]}"#,
    r#"33{"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"judge","arguments":"{\"flag\":true}"}}]}}]}"#,
    "40{\"type\":\"reset\",\"data\":{\"seed\":1}}\n{\"type\":\"step\",\"data\":{\"guess\":\"e\"}}\n{\"type\":\"state\"}",
    r#"42{"type":"step","data":{"type":"call_tool","tool_name":"play_move","arguments":{"action":"R"}}}"#,
    r#"42{"type":"mcp","data":{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"play_move","arguments":{"action":"R"}}}}"#,
    concat!("50", include_str!("../tests/fixtures/format-1/results.jsonl")),
    concat!("60", include_str!("../static/lessons/wire.json")),
    concat!("70", include_str!("../tests/fixtures/format-1/hex.agent.json")),
    "80https://[::1]:8080/v1/chat/completions?v=2",
];

/// Panics only on a fault of ours.
pub fn feed(input: &[u8]) {
    let [reader, env, bytes @ ..] = &input[..input.len().min(LONGEST_INPUT)] else { return };
    let env = built_in().iter().cycle().nth(env.wrapping_sub(b'0').into()).expect("there are games");
    let Ok(Decoded { text, .. }) = decode(bytes) else { return };
    let lines = || text.lines().map(String::from);
    match reader.wrapping_sub(b'0') % 9 {
        0 if outside::is_link(&text) => {
            for link in outside::read_link(&text, 0).into_iter().filter(|link| link.view == View::Play) {
                assert!(outside::read_link(&link.write(), 0).is_ok_and(|again| again == link), "{text}");
            }
        }
        0 => Link::read(&text, Some(0))
            .iter()
            .filter(|link| link.view == View::Play)
            .for_each(|link| check(&link.record)),
        1 => read_records(built_in(), lines()).flat_map(|(_, record)| record).for_each(|record| check(&record)),
        2 => built_in().iter().filter_map(|env| env.list_option).for_each(|list| drop((list.read)(&text, &[]))),
        3 => answer(env, &text),
        4 => {
            let mut session = openenv::testing::started(env);
            lines()
                .filter(|line| !line.contains("example"))
                .for_each(|line| drop(openenv::testing::answer(&mut session, line.as_bytes())));
        }
        5 => read_results(built_in(), lines())
            .flat_map(|(_, result)| result?.to_dialogue())
            .for_each(|dialogue| drop(dialogue.score())),
        6 => Lesson::read(&text).iter().flat_map(|lesson| &lesson.steps).for_each(|step| _ = step.is_met(&Value::Null)),
        7 => drop(AgentFile::read(built_in(), &text).and_then(|file| file.memory())),
        _ => Endpoint::new(&text).iter().for_each(|endpoint| drop(endpoint.chat_url())),
    }
}

fn check(record: &Record) {
    // A board far into a set takes seconds to reach.
    if record.options.get("example").is_some() {
        return;
    }
    let Ok(results) = record.replay() else { return };
    // A server's link has no results, so only the server could replay it.
    let linked = (!record.env.is_outside()).then(|| Record::from_link(&record.to_link()));
    for again in [Record::from_json(&record.to_json())].into_iter().chain(linked) {
        assert_eq!(again.and_then(|again| again.replay()).as_ref(), Ok(&results), "{record:?}");
    }
}

fn answer(env: &'static Entry, text: &str) {
    let mut rollout = chat(Record::new(env, 0, Default::default()));
    let as_content = serde_json::json!({"choices": [{"message": {"content": text}}]});
    let Some(reply) = Reply::read(&serde_json::from_str(text).unwrap_or(as_content)) else { return };
    rollout.take(reply).expect("the conversation is not over");
    let result = rollout.result([0, 0]);
    assert_eq!(read_results(built_in(), [result.to_line()].into_iter()).next(), Some((1, Ok(result))));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::{SAMPLES, feed};
    use crate::testing::seeded;

    const PIECES: [&str; 14] =
        ["", "0", "-1", "1e99", "255", "\"", ",", "{", "[[", "null", "%", "\u{feff}", "ß\u{301}", "\n"];

    #[test]
    #[ignore = "it writes the corpus of scripts/fuzz"]
    fn write_corpus() {
        let folder = std::path::PathBuf::from(std::env::var("FUZZ_CORPUS").unwrap());
        SAMPLES
            .iter()
            .zip(0..)
            .for_each(|(sample, number)| std::fs::write(folder.join(format!("sample-{number}")), sample).unwrap());
    }

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn no_reader_panics_on_a_damaged_sample(
            sample in select(SAMPLES),
            edits in prop::collection::vec((any::<Index>(), 0..4usize, select(&PIECES[..])), 0..4),
        ) {
            let mut bytes = sample.as_bytes().to_vec();
            for (place, length, piece) in edits {
                let start = place.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + length), piece.bytes());
            }
            feed(&bytes);
        }
    }
}
