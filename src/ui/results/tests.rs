//! Comparing results files.

use super::{ResultsMessage, RolloutsMessage, SavedResults};
use crate::ui::tests::Page;

const RESULTS: &str = include_str!("../../../tests/fixtures/format-1/results.jsonl");

fn saved(page: &Page) -> &SavedResults {
    page.state.features.results.as_ref().unwrap()
}

fn names(page: &Page) -> Vec<&str> {
    saved(page).files.iter().map(|file| file.run.name.as_str()).collect()
}

#[test]
fn two_files_open_side_by_side_and_an_example_is_one_back_away() {
    let worse = RESULTS.replace(r#""reward":0.8,"solved":1"#, r#""reward":-3.0,"solved":0"#);
    let mut page = Page::open("#/catch?seed=1");
    page.open_files(&[("r.jsonl", RESULTS.as_bytes()), ("r.jsonl", worse.as_bytes())]);
    assert!(page.address().starts_with("#/grid_world/compare"));
    assert_eq!(names(&page), ["r.jsonl", "r.jsonl (2)"]);
    let gap = &saved(&page).comparison.as_ref().unwrap().contrasts[0].widest_gaps[0];
    let (example, returns) = (gap.numbers[1], gap.mean_returns);
    assert_eq!(returns, [0.8, -3.0]);
    assert_eq!(page.send(ResultsMessage::Watch(1, example)).progress().seed, example);
    assert_eq!(names(page.back().send(ResultsMessage::PutFirst(1))), ["r.jsonl (2)", "r.jsonl"]);
    assert!(saved(page.send(ResultsMessage::Remove(0))).comparison.as_ref().unwrap().contrasts.is_empty());
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_the_others_stay() {
    let mut page = Page::open("");
    page.open_file("a.jsonl", RESULTS).send(ResultsMessage::AddOpen).open_file("b.jsonl", RESULTS);
    let elsewhere = RESULTS.replace(r#""seed":"#, r#""seed":77"#);
    assert!(page.open_file("c.jsonl", elsewhere).notice().contains("no example in common"));
    assert!(
        page.open_files(&[("d.jsonl", RESULTS.as_bytes()), ("e.txt", b"notes")]).notice().contains("e.txt: line 1")
    );
    assert_eq!(names(&page), ["a.jsonl", "b.jsonl"]);
}

#[test]
fn a_rollout_leads_to_its_group_and_each_of_the_group_opens() {
    let again = RESULTS.replace(r#""rollout":0"#, r#""rollout":1"#);
    let mut page = Page::open("");
    page.open_file("r.jsonl", RESULTS.to_owned() + &again).send(RolloutsMessage::Open(2)).send(ResultsMessage::AddOpen);
    let file = &saved(&page).files[0];
    // Both rollouts of the fourth example failed.
    assert_eq!((file.run.groups.len(), file.shown_group), (3, 1));
    page.send(ResultsMessage::ShowGroup(0, 2)).send(ResultsMessage::WatchRollout(0, 5));
    let open = page.state.features.rollouts.as_ref().unwrap().current();
    assert_eq!((open.example, open.rollout, page.progress().seed), (2, 1, 2));
    assert_eq!(saved(page.back()).files[0].shown_group, 2);
}
