//! What there is to learn from made-up rollouts. The expected figures are worked out in the comments.

use serde_json::{Value, json};

use super::learning::Learning;
use super::{Comparison, Finding, Group, Report, SavedRun, Seat, Tally};
use crate::engine::Score;
use crate::envs::built_in;
use crate::lab::llm::read_results;
use crate::lab::player::{Cause, Failure, Outcome, Scored};

/// It is paid `answer`, and 1 for its format.
fn paid(answer: f64, is_solved: bool) -> Outcome {
    let score = Score { total_reward: answer + 1.0, is_solved: Some(is_solved), ..Score::default() };
    let parts = vec![("reward.format".into(), 1.0), ("reward.answer".into(), answer)];
    Ok(Scored { score, parts, task: Some(7), ..Scored::default() })
}

/// Five examples of three rollouts each.
fn outcomes() -> Vec<Outcome> {
    let failed = || Err(Failure::new(Cause::Exception, "a fault"));
    let examples = [
        [paid(2.0, true), paid(2.0, true), failed()],
        [paid(0.0, false), paid(1.0, false), paid(0.0, false)],
        [paid(3.0, true), paid(1.0, true), paid(1.0, false)],
        [paid(4.0, true), paid(0.0, false), paid(0.0, false)],
        [failed(), paid(0.0, true), failed()],
    ];
    examples.into_iter().flatten().collect()
}

fn learning_of(outcomes: &[Outcome], prepare: fn(&mut Tally)) -> Learning {
    let in_order = |order: &mut dyn Iterator<Item = usize>| {
        let mut tally = Tally::new(vec![Seat::new("model", 3)]);
        prepare(&mut tally);
        order.for_each(|number| tally.add(0, number as u64, &outcomes[number]));
        Report::new(&tally, 5, &[]).counts.remove(0).learning
    };
    let learning = in_order(&mut (0..15));
    assert_eq!(learning, in_order(&mut (0..15).map(|position| (position * 7 + 14) % 15)));
    learning
}

fn changed(change: impl Fn(usize, &mut Scored)) -> Learning {
    let mut all = outcomes();
    all.iter_mut().enumerate().for_each(|(number, own)| own.iter_mut().for_each(|scored| change(number, scored)));
    learning_of(&all, |_| {})
}

fn withheld(learning: &Learning) -> Vec<String> {
    learning.to_json().into_iter().filter(|(_, value)| value.is_null()).map(|(name, _)| name).collect()
}

/// The last example has one score, and is no group. The solved earn 3, 3, 4, 2, 5 and 1, and the unsolved 1, 2, 1, 2, 1
/// and 1. The twelve answers add up to 14.
#[test]
fn groups_are_summed_up_without_their_failures() {
    let learning = learning_of(&outcomes(), |_| {});
    let expected = json!({
        "groups": 4, "flat_groups": 1, "flat_share": 0.25, "flat_examples": [0], "always_solved": [0], "never_solved": [1],
        "mean_return_solved": 3.0, "mean_return_unsolved": 8.0 / 6.0, "partly_solved_groups": 2, "unsolved_earn_as_much": [2],
        "reward_parts": [
            {"name": "reward.answer", "mean": 14.0 / 12.0, "varies_in_groups": 3},
            {"name": "reward.format", "mean": 1.0, "varies_in_groups": 0},
        ],
    });
    assert_eq!(Value::from(learning.to_json()), expected);
    let warnings: Vec<String> = learning.findings().iter().filter(|own| own.is_warning).map(Finding::line).collect();
    assert!(matches!(&warnings[..], [only] if only.contains("in 1 of 2 groups") && only.contains("example 2.")));
}

#[test]
fn what_is_not_known_is_withheld() {
    let of_pay = ["partly_solved_groups", "unsolved_earn_as_much"];
    let of_solving = ["always_solved", "never_solved"];
    let without_verdicts = changed(|_, scored| scored.score.is_solved = None);
    assert_eq!(
        withheld(&without_verdicts),
        [of_solving, ["mean_return_solved", "mean_return_unsolved"], of_pay].concat()
    );
    assert_eq!(withheld(&learning_of(&outcomes(), |tally| tally.is_judged_by_return = true)), of_pay);

    let with_a_stray = changed(|number, scored| scored.task = Some((number == 4).into()));
    for learning in [with_a_stray, learning_of(&outcomes(), |tally| tally.heeds_seed = false)] {
        let of_groups = [["groups", "flat_groups"], ["flat_share", "flat_examples"], of_solving, of_pay];
        assert_eq!(withheld(&learning), of_groups.concat());
        assert!(learning.parts.iter().all(|part| part.varies_in_groups.is_none()));
    }
}

#[test]
fn the_same_parts_are_kept_of_too_many_in_any_order() {
    let learning =
        changed(|number, scored| scored.parts = (0..9).map(|own| (format!("{own}.{number}"), 1.0)).collect());
    assert_eq!(learning.parts.len(), 32);
}

/// One win in four lies the root of 3 deviations above the mean, whatever a win and a loss pay.
#[test]
fn advantages_are_in_deviations_at_any_scale() {
    let advantages = |returns: [f64; 4]| {
        let scored = |total_reward| Scored { score: Score { total_reward, ..Score::default() }, ..Scored::default() };
        Group { example: 0, rollouts: (0..).zip(returns.map(scored)).collect() }.advantages().each
    };
    for [win, loss] in [[1.0, 0.0], [1e308, -1e308], [2e-20, 1e-20]] {
        assert_eq!(advantages([loss, win, loss, loss]), [-0.577350269, 1.732050808, -0.577350269, -0.577350269]);
    }
    assert_eq!(advantages([0.1; 4]), [0.0; 4]);
}

/// The file's four examples earn 0.9, 0.8, -100 and no score. The second try loses the second example, for 0.8.
#[test]
fn one_file_is_summed_up_in_any_order_of_its_lines() {
    let first = include_str!("../../../tests/fixtures/format-1/results.jsonl");
    let figures = |lines: Vec<&str>| {
        let run = SavedRun::read("r".into(), read_results(built_in(), lines.into_iter().map(String::from))).unwrap();
        Comparison::new(vec![run]).unwrap().to_json()["runs"][0].take()
    };
    let once = figures(first.lines().collect());
    assert_eq!([&once["groups"], &once["mean_return_unsolved"]], [&Value::Null, &json!(-100.0)]);

    let second = first.replace(r#""rollout":0"#, r#""rollout":1"#).replace(r#"0.8,"solved":1"#, r#"0.8,"solved":0"#);
    let lines = || first.lines().chain(second.lines());
    let twice = figures(lines().collect());
    assert_eq!(twice, figures(lines().rev().collect()));
    let lists =
        ["flat_examples", "always_solved", "never_solved", "unsolved_earn_as_much"].map(|key| twice[key].clone());
    assert_eq!(json!(lists), json!([[0, 1, 2], [0], [2], [1]]));
}

#[test]
fn the_rollouts_of_a_run_may_be_of_different_tasks_but_not_of_other_options() {
    let line = |(example, options): (u64, &serde_json::Value)| {
        let result = |done| serde_json::json!({"observation": {"word": example}, "reward": 1.0, "done": done});
        let record = serde_json::json!({"env": "path:words.py", "seed": example, "options": options, "actions": [{}], "results": [result(false), result(true)]});
        let rollout = serde_json::json!({
            "format": 1, "example": example, "rollout": 0, "termination_reason": "done", "error": null, "metrics": {"reward": 1.0},
            "settings": {"model": "m", "sampling_args": {}, "system_prompt": null, "accept_text_moves": true},
            "record": record, "conversation": [], "turns": [],
        });
        rollout.to_string()
    };
    let read = |options: serde_json::Value| {
        let lines = (0..).zip(options.as_array().unwrap()).map(line);
        SavedRun::read("run".into(), crate::lab::llm::read_results(crate::envs::built_in(), lines)).map(drop)
    };
    assert_eq!(read(serde_json::json!([{"split": "test", "index": 0}, {"split": "test", "index": 38}])), Ok(()));
    assert_eq!(read(serde_json::json!([{"task_id": "easy"}, {"task_id": "hard"}])), Ok(()));
    assert!(read(serde_json::json!([{"size": 3}, {"size": 4}])).unwrap_err().to_string().contains("another run"));
}
