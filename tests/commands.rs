//! The commands, run as a user runs them.
#![cfg(test)]

mod support;

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};
use support::{json_lines, run, start, text};

const RECORD: &str = r#"{"env":"word-game","seed":7,"options":{"word":"été"},"actions":[{"guess":"é"}]}"#;

#[test]
fn list_names_environments_policies_and_options() {
    let listing = run("list", b"").stdout;
    for name in ["word_game", "solver", "max_attempts", "grid_world", "slip", "gpt_world", "epsilon_greedy  "] {
        assert!(text(&listing).contains(name), "{name}");
    }
    let grid = json_lines(&run("list --json", b"")).remove(0)["environments"][1].take();
    assert_eq!((&grid["id"], &grid["policies"]), (&json!("grid_world"), &json!(["random", "suggested"])));
    assert_eq!((&grid["options"]["size"], &grid["schemas"]["action"]["required"]), (&json!(5), &json!(["action"])));
}

#[test]
fn boards_are_the_originals() {
    for line in include_str!("vectors/gpt_world_boards.jsonl").lines() {
        let set: Value = serde_json::from_str(line).unwrap();
        let (count, difficulty) = (set["boards"].as_array().unwrap().len(), set["difficulty"].as_str().unwrap());
        let output = run(&format!("boards --count {count} --seed {} --difficulty {difficulty}", set["seed"]), b"");
        assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap(), set["boards"]);
    }
    assert_eq!(serde_json::from_slice::<Value>(&run("boards --count 0", b"").stdout).unwrap(), json!([]));
}

#[test]
fn replay_reports_a_bad_record_and_goes_on() {
    let output = run("replay", format!("{RECORD}\n\n{{\"env\":\"chess\"}}\n{RECORD}\n").as_bytes());
    let lines = json_lines(&output);
    assert_eq!((output.status.code(), lines.len()), (Some(1), 3));
    assert_eq!(lines[0]["steps"][0]["observation"]["masked_word"], "é_é");
    assert!(lines[1]["error"].as_str().unwrap().contains("chess"));
    assert_eq!((&lines[1]["line"], &lines[2]), (&json!(3), &lines[0]));
    assert!(text(&output.stderr).contains("1 of 3 records failed"));
}

#[test]
fn replay_reads_files_as_windows_saves_them() {
    let clean = run("replay -", RECORD.as_bytes());
    assert!(clean.status.success());
    let marked = format!("\u{feff}{RECORD}\r\n");
    let little_endian = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big_endian = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [marked.clone().into_bytes(), little_endian, big_endian] {
        assert_eq!(run("replay", &bytes).stdout, clean.stdout);
    }
    let latin_1: Vec<u8> = RECORD.chars().map(|c| c as u8).collect();
    assert!(text(&run("replay", &latin_1).stdout).contains("UTF-8"));
}

#[test]
fn replay_refuses_an_oversized_line_and_goes_on() {
    let lines = json_lines(&run("replay", format!("{{\"env\":\"{}\"}}\n{RECORD}", "x".repeat(17_000_000)).as_bytes()));
    assert!(lines[0]["error"].as_str().unwrap().contains("the limit is 16 MB"));
    assert_eq!((lines.len(), &lines[1]["state"]["target_word"]), (2, &json!("été")));
}

#[test]
fn replay_answers_each_line_before_the_next_arrives() {
    let mut child = start("replay");
    writeln!(child.stdin.as_mut().unwrap(), "{RECORD}").unwrap();
    let answer = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(answer.contains("é_é"));
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_arguments_are_explained() {
    let cases = [
        ("replay no-such-file", "cannot read no-such-file"),
        ("replay src", "cannot read src"),
        ("boards --seed -1", "seed must be a whole number"),
        ("boards --count 1000001", "1000000"),
        ("boards --difficulty evil", "all, easy, medium, hard"),
    ];
    for (arguments, cause) in cases {
        let output = run(arguments, b"");
        assert!(!output.status.success() && output.stdout.is_empty(), "{arguments}");
        assert!(text(&output.stderr).contains(cause), "{}", text(&output.stderr));
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let mut child = start("boards --count 1000000");
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
}

#[cfg(target_os = "linux")]
#[test]
fn replay_writes_a_long_record_as_it_goes() {
    use std::io::{BufRead, BufReader, Write};
    let options = r#"{"board":"evil_notebook","max_turns":100000}"#;
    let record = format!(
        r#"{{"env":"gpt_world","seed":1,"options":{options},"actions":[{}]}}"#,
        [r#"{"action":"UL"}"#; 40_000].join(",")
    );
    let mut child = support::start("replay");
    writeln!(child.stdin.as_ref().unwrap(), "{record}").unwrap();
    let written = BufReader::new(child.stdout.take().unwrap()).skip_until(b'\n').unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let peak_kb: usize = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    drop(child.stdin.take());
    assert!(
        child.wait().unwrap().success() && written > 20_000_000 && peak_kb < 80_000,
        "{written} bytes, {peak_kb} kB"
    );
}
