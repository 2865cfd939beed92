//! The figures of outcomes that are made up, so that the truth is known.

use proptest::prelude::*;

use super::statistics::rate_interval;
use super::{Report, Seat, Tally};
use crate::engine::{Score, Stream, rounded};
use crate::lab::player::{Cause, Failure, Outcome, Scored};

fn earning(total_reward: f64) -> Outcome {
    let score = Score { total_reward, is_solved: Some(total_reward > 0.0), ..Score::default() };
    Ok(Scored { score, ..Scored::default() })
}

/// Each player's returns are listed example by example, with `rollouts` for each.
fn report_of(players: &[Vec<f64>], rollouts: u64) -> Report {
    let mut tally = Tally::new((0..players.len()).map(|player| Seat::new(&player.to_string(), rollouts)).collect());
    for (player, returns) in players.iter().enumerate() {
        for (number, &total) in (0..).zip(returns) {
            tally.add(player, number, &earning(total));
        }
    }
    Report::new(&tally, players[0].len() as u64 / rollouts, &[])
}

/// `wins` has the number of wins in each example. A win pays 1, and a loss -1.
fn grouped(wins: &[u64], rollouts: u64) -> Report {
    let of_example = |&wins: &u64| (0..rollouts).map(move |rollout| if rollout < wins { 1.0 } else { -1.0 });
    report_of(&[wins.iter().flat_map(of_example).collect()], rollouts)
}

#[test]
fn returns_of_two_values_get_wilson_s_interval_scaled() {
    // SciPy gives 0.4902 to 0.9433 for 8 wins in 10.
    let returns = [[-5.0; 2].as_slice(), &[15.0; 8]].concat();
    let [low, high] = report_of(&[returns], 1).policies[0].mean_return_interval;
    assert!(
        (low - (20.0 * 0.4902 - 5.0)).abs() < 0.002 && (high - (20.0 * 0.9433 - 5.0)).abs() < 0.002,
        "{low} {high}"
    );
}

#[test]
fn repeating_rollouts_that_always_end_alike_adds_no_certainty() {
    let (once, often) = (grouped(&[1, 0, 1, 0, 0, 1], 1), grouped(&[8, 0, 8, 0, 0, 8], 8));
    assert_eq!(often.policies[0].success_rate_interval, Some(rate_interval(3, 6)));
    assert_eq!(often.policies[0].mean_return_interval, once.policies[0].mean_return_interval);
    assert_eq!(often.counts[0].learning.to_json()["flat_groups"], 6);
}

/// With 1 win in 4, two draws both lose in 3 of the 6 pairs. With 2 wins, they do in 1 of 6.
#[test]
fn pass_at_k_counts_the_draws_without_a_win() {
    let figures = grouped(&[0, 1, 2, 4], 4).policies.remove(0).pass_at_k;
    let expected = [7.0 / 16.0, (0.5 + 5.0 / 6.0 + 1.0) / 4.0, (0.75 + 2.0) / 4.0, 0.75].map(rounded);
    assert_eq!(figures.values().map(|figure| figure.as_f64().unwrap()).collect::<Vec<_>>(), expected);
}

/// Each example has its own chance of success, so its rollouts go together. Both players' chances average a half.
#[test]
fn intervals_hold_the_truth_about_95_times_in_100() {
    let mut stream = Stream::for_learner(1);
    for (count, sharpness) in [(5, 1.0), (20, 1.0), (20, 10.0), (60, 0.1)] {
        let mut held = [0; 3];
        for _ in 0..500 {
            let mut example = || {
                let chance = 0.5 + (stream.fraction() - 0.5) * sharpness;
                [(); 8].map(|()| if stream.fraction() < chance { 1.0 } else { -1.0 })
            };
            let report = report_of(&[(); 2].map(|()| (0..count).flat_map(|_| example()).collect()), 8);
            let holds = |[low, high]: [f64; 2], truth| (low..=high).contains(&truth);
            let first = &report.policies[0];
            held[0] += u32::from(holds(first.success_rate_interval.unwrap(), 0.5));
            held[1] += u32::from(holds(first.mean_return_interval, 0.0));
            held[2] += u32::from(!report.differences[0].mean_return.is_beyond_noise);
        }
        assert!(held.iter().all(|held| *held >= 460), "{count} examples: {held:?}");
        assert!(count < 20 || held.iter().all(|held| *held <= 495), "{count} examples: {held:?}");
    }
}

/// Without a correction, one of the 15 pairs would be called in about a third of the runs.
#[test]
fn six_equal_players_are_seldom_told_apart() {
    let mut stream = Stream::for_learner(2);
    let mut is_misled = || {
        let players = [(); 6].map(|()| (0..40).map(|_| stream.fraction()).collect());
        report_of(&players, 1).differences.iter().any(|pair| pair.mean_return.is_beyond_noise)
    };
    assert!((0..200).filter(|_| is_misled()).count() <= 14);
}

#[test]
fn a_leader_in_return_that_succeeds_less_often_is_pointed_out() {
    let report = report_of(&[[100.0, -1.0].repeat(20), vec![1.0; 40]], 1);
    let hints = super::Hints { success_rule: "", exceptions: "" };
    assert_eq!(report.notes(&Default::default(), &hints), ["0 earns more than 1, but 1 succeeds more often."]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn any_finite_returns_in_any_order_give_the_same_finite_figures(
        returns in prop::collection::vec(prop::option::weighted(0.9, any::<f64>()), 24),
        order in Just((0..24).collect::<Vec<usize>>()).prop_shuffle(),
        rollouts in 1..=3u64,
    ) {
        let report = |order: &[usize]| {
            let mut tally = Tally::new(vec![Seat::new("one", rollouts), Seat::new("other", rollouts)]);
            for &position in order {
                let failure = Failure::new(Cause::Exception, position.to_string());
                tally.add(position % 2, position as u64 / 2, &returns[position].map_or(Err(failure), earning));
            }
            Report::new(&tally, 12 / rollouts, &[])
        };
        let in_order = report(&(0..24).collect::<Vec<_>>());
        prop_assert_eq!(&report(&order), &in_order);
        // JSON has no number that is not finite.
        prop_assert!(serde_json::from_value::<Report>(crate::engine::json::to_json(&in_order)).is_ok(), "{:?}", in_order);
        for policy in &in_order.policies {
            prop_assert!((policy.min_return..=policy.max_return).contains(&policy.mean_return));
        }
    }
}
