use super::CheckMessage;
use crate::lab::check::{REFERENCE, Report, Tactic};
use crate::record::View;
use crate::ui::shell::{Command, Message};
use crate::ui::tests::Page;

const PAID_BY_THE_STEP: &str = "step_reward=0.1&max_steps=200";

fn checked(page: &mut Page) -> Report {
    page.send(CheckMessage::Run).state.features.check.outcome.clone().unwrap().unwrap()
}

#[test]
fn a_grid_that_pays_by_the_step_is_gamed_and_the_episode_opens_in_play() {
    let mut page = Page::open(&format!("#/grid_world/check?{PAID_BY_THE_STEP}"));
    let report = checked(&mut page);
    let (_, finding) = report.findings().find(|(_, finding)| finding.tactic == Some(Tactic::Stall)).unwrap();
    assert!(!finding.is_warning && !page.state.features.check.found.is_empty());
    let progress = page.send(Command::show(&finding.record)).play().timeline.now().progress();
    assert_eq!((progress.step_count, progress.total_reward), (200, 20.0));
}

#[test]
fn the_visitor_s_best_episode_is_the_reference_but_only_under_its_own_options() {
    let reference = |report: &Report| {
        let rung = report.ladder.iter().find(|rung| rung.name == REFERENCE).unwrap();
        (rung.episodes, rung.record.actions.len())
    };
    let mut page = Page::open(&format!("#/grid_world?seed=1&{PAID_BY_THE_STEP}"));
    page.act("UP DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT").send(Message::Switch(View::Check));
    let report = checked(&mut page);
    assert_eq!(reference(&report), (1, 9));
    assert!(report.findings().any(|(_, finding)| finding.account.starts_with("The reference is not paid the most")));

    let report = checked(page.visit("#/grid_world/check"));
    assert_eq!((report.findings().count(), reference(&report).1), (0, 8));
}
