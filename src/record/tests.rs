use proptest::prelude::*;
use serde_json::json;

use super::{Link, Record, Timeline, python_snippet, read_records};
use crate::envs::built_in;

const RECORD: &str = r#"{"env":"word_game","seed":7,"actions":[{"guess":"e"}]}"#;

fn open(link: &str) -> Timeline {
    Timeline::open(&Record::from_link(link).unwrap()).ok().unwrap()
}

fn link_error(link: &str) -> String {
    Record::from_link(link).and_then(|record| record.replay()).unwrap_err().to_string()
}

/// Each record's line, and whether it could be read.
fn read(text: &str) -> Vec<(usize, bool)> {
    read_records(built_in(), text.lines().map(String::from)).map(|(line, record)| (line, record.is_ok())).collect()
}

#[test]
fn the_documented_link_and_record_are_the_same_episode() {
    let link = "#/word_game?seed=7&max_attempts=6&actions=e,a,t";
    let json = r#"{"format":1,"env":"word_game","seed":7,"options":{"max_attempts":6},"actions":[{"guess":"e"},{"guess":"a"},{"guess":"t"}]}"#;
    assert_eq!(Record::from_link(&format!("https://example.org/index.html{link}")).unwrap().to_json(), json);
    assert_eq!(Record::from_json(json).unwrap().to_link(), link);
}

#[test]
fn links_are_read_as_other_programs_write_them() {
    let plain = Record::from_link("#/grid_world?seed=1&walls=[[1,1],[1,0]]&slip=0.5&actions=UP,DOWN").unwrap();
    for link in [
        "#/grid-world/?actions=UP%2CDOWN&walls=%5B%5B1%2C+1%5D%2C+%5B1%2C+0%5D%5D&slip=.5&seed=1&format=1&",
        "#grid_world?seed=01&walls=[1,1],[1,0]&slip=1/2&actions=UP,DOWN,",
    ] {
        assert_eq!(Record::from_link(link).unwrap().replay(), plain.replay(), "{link}");
    }
}

#[test]
fn a_link_does_not_spell_out_the_answer() {
    for options in ["word=zebra", "words=zebra"] {
        let timeline = open(&format!("#/word_game?seed=1&{options}"));
        for link in
            [timeline.record().to_link(), Link::to(super::View::Play, timeline.record().clone()).write_for_class()]
        {
            assert!(!link.contains("zebra"), "{link}");
            assert_eq!(Link::read(&link, Some(1)).unwrap().record, *timeline.record());
        }
    }
}

#[test]
fn a_damaged_answer_is_refused_and_never_becomes_another_word() {
    let link = open("#/word_game?seed=1&word=zebra").record().to_link();
    for position in link.find("hidden=").unwrap() + 7..link.len() {
        let other = if &link[position..=position] == "A" { "B" } else { "A" };
        assert!(link_error(&[&link[..position], other, &link[position + 1..]].concat()).contains("damaged"));
        assert!(link_error(&link[..position]).contains("damaged"));
    }
}

#[test]
fn broken_links_name_their_cause() {
    let cases = [
        ("#/chess?seed=1", "unknown environment \"chess\"; the environments are word_game"),
        ("#/word_game/dance?seed=1", "no view called \"dance\""),
        ("#/word_game", "no seed"),
        ("#/word_game?seed=-1", "seed must be a whole number from 0 to 18446744073709551615"),
        ("#/word_game?seed=18446744073709551616", "seed must be"),
        ("#/word_game?seed=1&seed=2", "\"seed\" is given twice"),
        ("#/word_game?seed=1&attempts=3", "unknown option \"attempts\""),
        ("#/word_game?seed=1&max_attempts=few", "max_attempts must be a whole number from 1 to 1000, not \"few\""),
        ("#/word_game?seed=1&word=%E9", "percent-encoded"),
        ("#/word_game?seed=1&actions=e,,t", "action 2: a guess must be exactly one letter"),
        ("#/word_game?seed=1&actions=e,{\"gu", "action 2 is damaged"),
        ("#/word_game?seed=1&actions=e&at=2", "the episode has 1 step"),
        ("#/word_game?seed=1&player=oracle", "unknown policy \"oracle\""),
        ("#/new_game?format=2", "format 2 is unknown"),
        ("#/grid_world?seed=1&size=2&actions=DOWN,RIGHT,UP", "action 3: the episode is over"),
    ];
    for (link, cause) in cases {
        assert!(link_error(link).contains(cause), "{link}: {}", link_error(link));
    }
}

#[test]
fn the_longest_episode_is_a_link_and_one_more_action_is_refused() {
    let link = format!("#/grid_world?seed=1&max_steps=100000&actions={}", ["UP"; 100_000].join(","));
    assert!(open(&link).now().is_done());
    assert!(link_error(&(link + ",UP")).contains("the limit is 100000"));
}

#[test]
fn damaged_records_name_their_cause() {
    let cases = [
        ("7", "must be a JSON object"),
        (r#"{"env":"word_game","seed":7,"act"#, "cut short"),
        (r#"{"env":"word_game",'seed':7}"#, "not valid JSON"),
        (r#"{"format":2,"novelty":1}"#, "format 2 is unknown"),
        (r#"{"env":"word_game","actions":[]}"#, "no \"seed\""),
        (r#"{"env":"word_game","seed":1.5,"actions":[]}"#, "seed must be"),
        (r#"{"env":"word_game","seed":18446744073709551616,"actions":[]}"#, "seed must be"),
        (r#"{"env":"word_game","seed":1,"option":{},"actions":[]}"#, "unknown key \"option\""),
        (r#"{"env":"word_game","seed":1,"options":[],"actions":[]}"#, "\"options\" must be a JSON object"),
        (
            r#"{"env":"word_game","seed":1,"actions":["e"]}"#,
            "action 1: an action must be a JSON object such as {\"guess\"",
        ),
        (r#"{"env":"word_game","seed":1,"actions":[{}]}"#, "\"guess\" is missing"),
        ("{\"env\":\"word_game\",\"seed\":1,\"options\":{\"word\":\"caf\u{fffd}\"},\"actions\":[]}", "UTF-8"),
        (&"[".repeat(100_000), "recursion limit"),
    ];
    for (text, cause) in cases {
        let message = Record::from_json(text).and_then(|record| record.replay()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn files_may_be_json_lines_or_indented_json() {
    let value: serde_json::Value = serde_json::from_str(RECORD).unwrap();
    assert_eq!(read(&format!("\u{feff}{RECORD}\r\n\r\n  {RECORD}")), [(1, true), (3, true)]);
    assert_eq!(read(&format!("{value:#}\n{value:#}\n")), [(1, true), (10, true)]);
    assert_eq!(read(&format!("{:#}", json!([value, value]))), [(1, true), (1, true)]);
    assert_eq!(read(&format!("[\n{RECORD},\n{RECORD}\n]")), [(1, true), (1, true)]);
}

#[test]
fn a_damaged_line_takes_no_other_with_it() {
    for damaged in ["{", &RECORD[..30], "[1, 2", "nonsense", "]", "{\"a\": \"{"] {
        assert_eq!(read(&format!("{damaged}\n{RECORD}\n{RECORD}")), [(1, false), (2, true), (3, true)], "{damaged}");
    }
    assert_eq!(read(&format!("{}\nnonsense\n{RECORD}", &RECORD[..39])), [(1, false), (2, false), (3, true)]);
}

#[test]
fn a_branch_meets_the_same_luck_at_each_step() {
    let slips = |timeline: &Timeline| -> Vec<bool> {
        timeline.moments().iter().map(|moment| moment.message().contains("Slipped")).collect()
    };
    let mut timeline = open(&format!("#/grid_world?seed=3&size=20&slip=0.5&actions={}", ["UP"; 12].join(",")));
    let original = slips(&timeline);
    timeline.seek(2);
    timeline.act(&json!({"action": "sideways"})).err().unwrap();
    assert_eq!(timeline.step_count(), 12, "a refused action must not branch");
    for _ in 2..12 {
        timeline.act(&json!({"action": "RIGHT"})).unwrap();
    }
    assert_eq!(slips(&timeline), original);
    assert!(original[3..].contains(&true) && original[3..].contains(&false));
}

#[test]
fn the_snippet_has_the_seed_the_options_and_every_action() {
    let snippet =
        python_snippet(open("#/grid_world?seed=7&walls=[[1,1]]&actions=UP,DOWN").record(), "http://localhost:8000/");
    assert!(snippet.contains("env.reset(seed=7, walls=[[1, 1]])"));
    assert!(snippet.contains("ACTIONS = [\n    {\"action\": \"UP\"},\n    {\"action\": \"DOWN\"},\n]"));
}

proptest! {
    #![proptest_config(crate::testing::seeded(2000))]

    #[test]
    fn any_link_that_plays_can_be_written_and_read_again(
        link in r#"#/(word_game|grid_world|gpt_world)\?seed=[0-9]{1,3}(&(actions|word|words|walls|hidden|at|slip|board)=([a-e,\[\]{}"0-9/.+é]|%[0-9A-F]{1,2}|UP|R){0,8}){0,2}"#
    ) {
        if let Ok(timeline) = Record::from_link(&link).map_err(drop).and_then(|record| Timeline::open(&record).map_err(drop)) {
            prop_assert_eq!(&Record::from_link(&timeline.record().to_link()).unwrap(), timeline.record());
        }
    }

    #[test]
    fn a_record_after_any_line_is_still_read(line in r#"[\[\]{}",:\\ a-z0-9é\x00]{0,20}"#) {
        prop_assert_eq!(read(&format!("{line}\n{RECORD}\n{RECORD}")).into_iter().filter(|(_, is_read)| *is_read).count(), 2);
    }
}
