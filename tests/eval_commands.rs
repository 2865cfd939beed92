//! `eval`, `solve` and `train`, run as a user runs them.
#![cfg(test)]

mod support;

use std::fs;

use serde_json::Value;
use support::{json_lines, run, text};

const LAKE: &str =
    r#"{"size":4,"pits":[[1,1],[1,3],[2,3],[3,0]],"step_reward":0,"pit_reward":0,"slip":0.6666666666666666}"#;

/// Without the time that it took.
fn figures(arguments: &str) -> Value {
    let output = run(&format!("{arguments} --json"), b"");
    assert!(output.status.success(), "{}", text(&output.stderr));
    let mut figures = json_lines(&output).remove(0);
    figures.as_object_mut().unwrap().remove("seconds");
    figures
}

fn scratch(name: &str) -> String {
    format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"))
}

#[test]
fn eval_gives_the_same_figures_on_any_number_of_threads() {
    for setup in ["word_game -n 1234 --seed 3", "gpt_world -n 333", "grid_world -n 7"] {
        assert_eq!(figures(&format!("eval {setup} --threads 1")), figures(&format!("eval {setup} --threads 5")));
    }
}

#[test]
fn eval_has_the_promised_keys_and_a_table() {
    let one = figures("eval grid-world --policy suggested --num-examples 5");
    let keys = ["episodes", "steps", "mean_return", "success_rate", "mean_steps"];
    assert_eq!(keys.map(|key| one[key].as_f64().unwrap()), [5.0, 40.0, 0.3, 1.0, 8.0]);
    assert_eq!(one["metrics"]["reward"], 0.3);

    let table = run("eval grid_world --policy suggested --policy random -n 100", b"").stdout;
    for part in ["mean return (95% interval)", "0.3 (every time)", "suggested beats random by more than noise"] {
        assert!(text(&table).contains(part), "{part}");
    }
}

#[test]
fn eval_reads_a_list_and_writes_csv_and_records() {
    let [list, csv, records] = ["words.csv", "table.csv", "records.jsonl"].map(scratch);
    fs::write(&list, "\u{feff}Été;b4d\r\n").unwrap();
    let output =
        run(&format!("eval word_game --policy solver -n 3 --list {list} --csv {csv} --records {records}"), b"");
    assert!(text(&output.stderr).contains("entry 2: left out, as \"b4d\""));
    assert!(fs::read_to_string(csv).unwrap().lines().nth(1).unwrap().starts_with("solver,3,1,"));
    let words: Vec<_> = json_lines(&run(&format!("replay {records}"), b""))
        .iter()
        .map(|replay| replay["state"]["target_word"].clone())
        .collect();
    assert_eq!(words, ["été"; 3]);
}

#[test]
fn solve_gives_fourteen_seventeenths_on_the_frozen_lake() {
    let optimum = figures(&format!("solve grid_world --gamma 1 -a {LAKE}"))["optimal_return"].as_f64().unwrap();
    assert!((optimum - 14.0 / 17.0).abs() < 1e-9);
}

#[test]
fn a_trained_agent_can_be_evaluated_on_its_own_board() {
    let agent = scratch("hex.agent.json");
    assert_eq!(
        figures(&format!("train gpt_world --algorithm q-learning --seed 2 --save {agent}"))["greedy_return"],
        1.1
    );
    assert_eq!(figures(&format!("eval gpt_world --policy {agent} -n 20"))["mean_return"], 1.1);
}

#[test]
fn format_1_agents_keep_their_play() {
    let stored = figures("eval grid_world --policy tests/fixtures/format-1/grid.agent.json -n 10");
    assert_eq!([&stored["mean_return"], &stored["mean_steps"]], [-6.0, 7.0]);
    let stored = figures("eval gpt_world --policy tests/fixtures/format-1/hex.agent.json -n 10");
    assert_eq!([&stored["mean_return"], &stored["mean_steps"]], [1.1, 14.0]);
}

#[test]
fn bad_input_is_refused_by_name() {
    for (arguments, cause) in [
        ("eval word_game --policy best", "unknown policy \"best\""),
        ("eval word_game -n 0", "1 to 1,000,000,000 episodes"),
        ("eval word_game -a [1]", "must be a JSON object"),
        (r#"eval word_game -a {"lives":1}"#, "unknown option \"lives\""),
        ("eval word_game --threads 0", "--threads"),
        ("eval word_game --csv no/such/folder.csv", "cannot write no/such/folder.csv"),
        ("eval grid_world --list Cargo.toml", "takes no list"),
        ("eval grid_world --policy Cargo.toml", "Cargo.toml cannot be used"),
        ("eval grid_world --policy tests/fixtures/format-1/hex.agent.json", "trained on GPT-World, not on Grid World"),
        ("eval grid_world -a {} --policy tests/fixtures/format-1/grid.agent.json", "size is 6 and not 5"),
        ("solve word_game", "does not fit in a table"),
        ("solve grid_world --gamma NaN", "gamma must be a number from 0 to 1"),
        (r#"solve grid_world -a {"step_reward":0.1}"#, "without limit"),
        ("train grid_world --algorithm dqn", "unknown algorithm"),
        ("train grid_world --group-size 2.5", "whole number from 2 to 64"),
        ("train grid_world --alpha 2", "diverged"),
    ] {
        let output = run(arguments, b"");
        assert!(!output.status.success() && output.stdout.is_empty(), "{arguments}");
        assert!(text(&output.stderr).contains(cause), "{arguments}: {}", text(&output.stderr));
    }
}

#[test]
fn no_output_may_be_an_input_or_another_output_under_any_name() {
    let [agent, list, table] = ["same.agent.json", "same.txt", "same.csv"].map(scratch);
    assert!(run(&format!("train grid_world -n 10 --save {agent}"), b"").status.success());
    fs::write(&list, "fern").unwrap();
    let _ = fs::remove_file(&table);
    let (saved, other_name) = (fs::read(&agent).unwrap(), table.replace("/same", "/./same"));
    for (arguments, flags) in [
        (format!("eval grid_world --policy {agent} --records {agent}"), "--policy and --records"),
        (format!("eval word_game --list {list} --csv {list}"), "--list and --csv"),
        (format!("eval catch --csv {table} --records {other_name}"), "--csv and --records"),
        (
            format!("eval catch -m m -b http://127.0.0.1:9/v1 --csv {table} --save-results {table}"),
            "--save-results and --csv",
        ),
    ] {
        let output = run(&arguments, b"");
        assert!(output.status.code() == Some(1) && text(&output.stderr).contains(flags), "{}", text(&output.stderr));
    }
    assert_eq!(
        (fs::read(&agent).unwrap(), fs::read(&list).unwrap(), fs::exists(&table).unwrap()),
        (saved, b"fern".into(), false)
    );
}

#[cfg(unix)]
#[test]
fn records_go_down_a_named_pipe() {
    let pipe = scratch("records.pipe");
    let _ = fs::remove_file(&pipe);
    assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let mut writer = support::start(&format!("eval catch --policy random -n 2000 --records {pipe}"));
    let lines = fs::read_to_string(&pipe).unwrap().lines().count();
    if lines == 0 {
        writer.kill().unwrap();
    }
    assert_eq!((lines, writer.wait().unwrap().success()), (2000, true));
}

#[test]
fn an_unclear_column_is_named_and_can_be_chosen() {
    let [list, records] = ["pairs.csv", "pairs.jsonl"].map(scratch);
    fs::write(&list, "Plant;Pflanze\nfern;Farn\nmoss;Moos\nsea kale;Meerkohl\n").unwrap();
    let eval = format!("eval word_game -n 1 --policy random --list {list} --records {records}");
    let refusal = run(&eval, b"").stderr;
    for line in ["row 1   Plant | Pflanze", r#"--column 2 --first-row 2   "Farn", "Moos", "Meerkohl""#] {
        assert!(text(&refusal).contains(line), "{}", text(&refusal));
    }
    for flags in ["--column plant", "--column 1 --first-row 2"] {
        assert!(text(&run(&format!("{eval} {flags}"), b"").stderr).contains("2 in play, 2 left out"), "{flags}");
    }
    assert!(fs::read_to_string(&records).unwrap().contains(r#"{"words":["fern","moss"]}"#));
}
