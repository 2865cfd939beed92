//! The planted faults are in tests/python, on real servers.

use super::*;
use crate::backend::remote::testing::{StandIn, at_once};
use crate::engine::Stream;
use crate::envs::built_in;

const SMALL: Budget = Budget { steps: 2500, ..Budget::USUAL };

fn checked(server: &StandIn, budget: Budget) -> Report {
    at_once(check(
        &server.connection(),
        &Request { budget, ..Request::new(Options::default(), Vec::new()) },
        std::future::pending(),
        &|_| {},
    ))
    .unwrap()
}

fn ids(checks: impl Iterator<Item = Check>) -> Vec<&'static str> {
    checks.map(|check| check.advice().id).collect()
}

#[test]
fn each_check_s_advice_is_its_own() {
    assert!(CHECKS.iter().all(|advice| advice.check.advice().id == advice.id));
}

#[test]
fn no_built_in_game_has_an_error_and_only_echo_pays_nothing() {
    for env in built_in().iter() {
        let report = checked(&StandIn::new(env.id()), Budget::USUAL);
        let expected: &[&str] = if env.id() == "echo" { &["signal"] } else { &[] };
        assert_eq!(ids(report.findings().map(|(check, _)| check)), expected, "{}", report.to_json(env.id()));
        assert!(report.passed().count() >= 10, "{}", report.to_json(env.id()));
    }
}

#[test]
fn a_seed_of_zero_that_is_ignored_is_found_although_a_replay_may_match_by_luck() {
    for luck in 0..16 {
        let server = StandIn::new("blackjack");
        server.habits.coin_for_seed_zero.replace(Some(Stream::for_learner(luck)));
        assert_eq!(ids(checked(&server, SMALL).findings().map(|(check, _)| check)), ["seed"], "luck {luck}");
    }
}

#[test]
fn it_keeps_to_its_budget_and_leaves_no_session_open() {
    let server = StandIn::new("2048");
    let report = checked(&server, Budget { steps: 100, ..Budget::USUAL });
    assert!(serde_json::from_str::<serde_json::Value>(&report.to_json("")).unwrap()["steps"].as_u64().unwrap() <= 100);
    assert_eq!((report.findings().count(), server.habits.open_sockets.get()), (0, 0));
    assert!(report.skipped().any(|(_, reason)| reason.contains("budget")));
}

#[test]
fn what_a_server_does_not_allow_is_skipped_with_the_reason() {
    let server = StandIn::new("word_game");
    server.habits.has_one_session.set(true);
    server.habits.hides_schema.set(true);
    let report = checked(&server, SMALL);
    assert_eq!(
        (report.findings().count(), ids(report.skipped().map(|(check, _)| check))),
        (0, vec!["splits", "isolation", "schema"])
    );
}

#[test]
fn a_lost_server_passes_no_check_that_was_not_made() {
    let server = StandIn::new("word_game");
    server.habits.lost_after.set(Some(200));
    let report = checked(&server, SMALL);
    assert!(report.lost.is_some() && report.skipped().count() == CHECKS.len());
}
