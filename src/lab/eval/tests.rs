use proptest::prelude::*;
use serde_json::Value;

use super::{Entrant, Evaluation, PolicyReport, Report};
use crate::engine::json::Policy;
use crate::envs::built_in;
use crate::lab::player::Scoring;
use crate::record::{Link, Record};
use crate::testing::{run, setup, tally_of, typed_report};

fn report(setup: &Record, policies: &[&str], episodes: u64) -> Report {
    let policies: Vec<Policy> = policies.iter().map(|name| setup.env.policy(name, None).unwrap()).collect();
    typed_report(setup.clone(), &policies, episodes)
}

fn assert_rate(policy: &PolicyReport, exact: f64) {
    let standard_error = (exact * (1.0 - exact) / policy.episodes as f64).sqrt();
    let rate = policy.success_rate.unwrap();
    assert!((rate - exact).abs() < 4.0 * standard_error, "{rate} for {exact}");
}

#[test]
fn sampled_win_rates_agree_with_the_exact_ones() {
    for (attempts, random, frequency) in [(6, 0.002858, 1.0), (10, 0.025797, 3.0), (15, 0.172282, 9.0)] {
        let setup = setup("word_game", 1, &format!(r#"{{"max_attempts":{attempts}}}"#));
        let report = report(&setup, &["random", "frequency"], 40_000);
        assert_rate(&report.policies[0], random);
        assert_rate(&report.policies[1], frequency / 15.0);
    }
}

/// (1 - 0.025797)^100 is 0.0733.
#[test]
fn random_wins_nothing_in_seven_hundreds_of_a_hundred() {
    let hundreds = report(&setup("word_game", 2, "{}"), &["random"], 200_050).policies.remove(0).hundreds_by_wins;
    assert_eq!(hundreds.iter().sum::<u64>(), 2000);
    assert!((110..185).contains(&hundreds[0]), "{hundreds:?}");
}

#[test]
fn intervals_cover_the_truth_about_nineteen_times_in_twenty() {
    let covers = |seed| {
        let [low, high] = report(&setup("word_game", seed, "{}"), &["frequency"], 100).policies[0].mean_return_interval;
        (low..=high).contains(&0.2)
    };
    assert!((365..396).contains(&(0..400).filter(|&seed| covers(seed)).count()));
}

#[test]
fn a_run_without_a_win_claims_no_certainty() {
    let policy = report(&setup("word_game", 0, r#"{"max_attempts":1}"#), &["random"], 100).policies.remove(0);
    assert_eq!((policy.mean_return, policy.first_failed_episode), (0.0, Some(0)));
    assert!(policy.mean_return_interval[1] > 0.03);
}

#[test]
fn a_gap_is_called_only_when_there_is_one() {
    let verdict = |options, episodes| {
        let report = report(&setup("word_game", 0, options), &["random", "frequency"], episodes);
        report.ranking()[0].verdict().0
    };
    assert_eq!(verdict("{}", 1000), "frequency beats random by more than noise.");
    assert!(verdict(r#"{"max_attempts":26}"#, 1000).ends_with("are level."));
    assert!(verdict(r#"{"max_attempts":6}"#, 30).ends_with("too close to call."));
}

#[test]
fn the_typed_loop_and_the_runner_give_the_figures_of_the_records() {
    for env in built_in().iter() {
        let setup = setup(env.id(), 3, "{}");
        let (policies, episodes) = (&env.policies, 4);
        let evaluation = Evaluation::new(setup.clone(), episodes, Scoring::default()).unwrap();
        let entrants: Vec<Entrant> = policies.iter().map(Entrant::Policy).collect();
        let (report, mut rollouts) = run(&evaluation, evaluation.local.as_ref().unwrap(), &entrants);
        assert_eq!(report, typed_report(setup, policies, episodes));
        rollouts.sort_by_key(|rollout| (rollout.number, rollout.player));
        let lines: Vec<String> = rollouts.iter().map(|own| own.record.line_of(&policies[own.player].name)).collect();
        let replays: Vec<_> = lines.iter().map(|line| Record::from_json(line).unwrap().replay().unwrap()).collect();
        for (position, policy) in report.policies.iter().enumerate() {
            let own: Vec<_> = replays.iter().skip(position).step_by(policies.len()).collect();
            assert!(lines[position].starts_with(&format!(r#"{{"policy":"{}","#, policy.policy)));
            for (name, mean) in &policy.metrics {
                let total: f64 = own.iter().map(|replay| replay["metrics"][name].as_f64().unwrap()).sum();
                assert!((total / episodes as f64 - mean.as_f64().unwrap()).abs() < 1e-9, "{} {name}", env.id());
            }
            let returns: Vec<f64> = own.iter().map(|replay| replay["metrics"]["reward"].as_f64().unwrap()).collect();
            assert!(returns.iter().all(|&other| {
                (returns[policy.worst_episode as usize]..=returns[policy.best_episode as usize]).contains(&other)
            }));
            let first_failed = own.iter().position(|replay| replay["metrics"]["solved"] == 0);
            assert_eq!(policy.first_failed_episode, first_failed.map(|episode| episode as u64));
            assert_eq!(policy.return_counts.iter().sum::<u64>(), episodes);
        }
    }
}

#[test]
fn gpt_world_plays_the_originals_eval_split() {
    let setup = setup("gpt_world", 5, r#"{"difficulty":"hard"}"#);
    let evaluation = Evaluation::new(setup.clone(), 4, Scoring::default()).unwrap();
    let mut starts = evaluation.starts();
    // The examples are out of order, since the page can open any episode.
    for example in [3, 0, 2] {
        let played = evaluation.record(starts.start(example), Vec::new()).replay().unwrap();
        let link = format!("#/gpt_world?seed=10005&difficulty=hard&example={example}");
        assert_eq!(played["reset"], Record::from_link(&link).unwrap().replay().unwrap()["reset"]);
    }
    assert!(Evaluation::new(setup, 1_000_001, Scoring::default()).err().unwrap().to_string().contains("1,000,000"));
}

#[test]
fn the_gap_that_people_see_covers_solved_episodes_only() {
    let trapped = report(&setup("gpt_world", 0, "The evil board"), &["greedy", "shortest"], 3);
    assert_eq!(trapped.policies[0].metrics["optimality_gap"], -1.0);
    let column: Vec<_> = trapped.table().into_iter().map(|mut row| row.pop().unwrap()).collect();
    assert_eq!(column[0], ("optimality_gap".into(), "solved only".into()));
    assert_eq!([&column[1].0, &column[2].0], ["none", "0"]);
}

#[test]
fn format_1_links_keep_their_agents_and_their_episodes() {
    for line in include_str!("../../../tests/fixtures/format-1/agent-links.jsonl").lines() {
        let stored: Value = serde_json::from_str(line).unwrap();
        let link = Link::read(stored["link"].as_str().unwrap(), None).unwrap();
        let agent = link.record.env.agent_policy(&link.agent.unwrap()).unwrap();
        let found = typed_report(link.record.clone(), &[agent], 1000).policies.remove(0);
        assert!(
            stored["steps"] == found.steps && stored["mean_return"] == found.mean_return,
            "{}",
            link.record.env.id()
        );
    }
}

#[test]
fn no_csv_cell_becomes_a_formula() {
    let mut report = report(&setup("grid_world", 0, "{}"), &["random"], 10);
    report.policies[0].policy = "=cmd|' /C calc'!A0".into();
    let csv = report.csv(&[("a", "+1".into()), ("b", " @x, \"y\"\n".into()), ("c", "-1+1".into())]);
    let row = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert_eq!([&row[0], &row[11], &row[12], &row[13]], ["'=cmd|' /C calc'!A0", "'+1", "' @x, \"y\"\n", "'-1+1"]);
    assert_eq!(row[5].parse(), Ok(report.policies[0].mean_return));
}

proptest! {
    #![proptest_config(crate::testing::seeded(24))]

    #[test]
    fn chunks_and_their_order_do_not_matter(
        (id, preset) in prop::sample::select(vec![("word_game", "{}"), ("grid_world", "Cliff"), ("grid_world", r#"{"size":3,"step_reward":-333.3333}"#), ("gpt_world", "Easy")]),
        seed: u64,
        chunks in prop::collection::vec(1..150u64, 1..6)
            .prop_map(|sizes| sizes.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)..*end)).collect::<Vec<_>>())
            .prop_shuffle(),
    ) {
        let setup = setup(id, seed, preset);
        let (policies, episodes) = (&setup.env.policies, chunks.iter().map(|chunk| chunk.end).max().unwrap());
        let evaluation = Evaluation::new(setup.clone(), episodes, Scoring::default()).unwrap();
        let (mut total, mut starts) = (tally_of(policies), evaluation.starts());
        for chunk in chunks {
            let mut part = tally_of(policies);
            starts.play_typed(chunk, policies, &mut part).unwrap();
            total.merge(&part);
        }
        prop_assert_eq!(evaluation.report(&total), typed_report(setup.clone(), policies, episodes));
    }
}
