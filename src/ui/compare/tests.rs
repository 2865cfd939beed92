use super::{CompareMessage, Typed};
use crate::record::Record;
use crate::testing::evaluate;
use crate::ui::play::Preset;
use crate::ui::tests::Page;
use crate::ui::work::Reply;
use crate::ui::world::DraftMessage;

const LINK: &str = "#/word_game/compare?seed=1&policies=random,solver&episodes=200";

#[test]
fn compare_gives_the_figures_of_an_evaluation() {
    let page = Page::open(LINK);
    let [random, solver] = page.run().report.policies.as_slice() else { panic!("there are two policies") };
    assert_eq!(random.mean_return, evaluate("word_game", "{}", "random", 200).mean_return);
    assert_eq!((solver.success_rate, page.run().is_running()), (Some(1.0), false));
}

#[test]
fn a_change_of_options_ends_the_run_under_way_and_starts_one_other() {
    let mut page = Page::open(LINK);
    page.is_holding = true;
    page.send(CompareMessage::NextSeed).send(DraftMessage::Preset(Preset::Options(r#"{"max_attempts":6}"#.into())));
    assert_eq!((page.held.len(), page.run().report.episodes()), (1, 0));
    assert_eq!(
        page.release().address(),
        "#/word_game/compare?seed=2&policies=random,solver&episodes=200&max_attempts=6"
    );
    assert_eq!(page.run().report.episodes(), 200);
}

#[test]
fn a_count_that_is_out_of_range_is_refused_and_the_results_stay() {
    let mut page = Page::open(LINK);
    page.send(CompareMessage::Type(Typed::Episodes, "5".into())).send(CompareMessage::Commit);
    let compare = &page.state.features.compare;
    assert!(compare.refusal.as_ref().unwrap().to_string().contains("from 100 to 1,000,000"));
    assert_eq!(
        (page.run().report.episodes(), compare.typing.as_ref().map(|(_, text)| text.as_str())),
        (200, Some("5"))
    );
}

#[test]
fn the_worst_episode_opens_in_play_with_its_policy() {
    let mut page = Page::open("#/grid_world/compare?policies=random&episodes=100");
    let worst = page.run().report.policies[0].clone();
    page.send(CompareMessage::Watch { player: "random".into(), episode: worst.worst_episode });
    assert_eq!((page.progress().total_reward, page.play().player.id()), (worst.min_return, "random"));
}

#[test]
fn code_plays_the_same_episodes_as_the_policies_and_is_exported_beside_them() {
    let mut page = Page::open("#/gpt_world/compare?policies=greedy&episodes=120&max_turns=20");
    page.write_code("greedy").send(CompareMessage::ToggleCode);
    let [greedy, code] = page.run().report.policies.as_slice() else { panic!("there are two players") };
    assert_eq!((code.policy.as_str(), &code.metrics, code.steps), ("your_code", &greedy.metrics, greedy.steps));
    let (name, text) = page.send(CompareMessage::ExportRecords).downloads.pop().unwrap();
    let records: Vec<Record> = text.lines().map(|line| Record::from_json(line).unwrap()).collect();
    assert_eq!((name.as_str(), records.len()), ("gpt_world-compare-0.jsonl", 240));
    assert!(records.chunks(2).all(|pair| pair[0] == pair[1]));
}

#[test]
fn after_cancel_the_records_are_those_of_the_table() {
    let report = Page::open("#/catch/compare?policies=random&episodes=130").run().report.clone();
    let mut page = Page::open("#/catch/compare?policies=random&episodes=1000");
    page.is_holding = true;
    page.send(CompareMessage::Run)
        .send(CompareMessage::Replied(Reply::Progress { report: report.clone(), seconds: 0.1 }));
    let (_, text) =
        page.send(CompareMessage::Cancel).release().send(CompareMessage::ExportRecords).downloads.pop().unwrap();
    let total = |line| Record::from_json(line).unwrap().replay().unwrap()["metrics"]["reward"].as_f64().unwrap();
    let returns: Vec<f64> = text.lines().map(total).collect();
    assert_eq!((returns.len(), returns.iter().sum::<f64>() / 130.0), (130, report.policies[0].mean_return));
    assert_eq!(page.notice(), "");
}

#[test]
fn the_report_says_that_its_intervals_are_of_two_items() {
    let page = Page::open("#/silent_failure/compare?episodes=1000&items=e_wc_001,e_co_001");
    assert!(page.run().report.interval_scope.as_ref().unwrap().starts_with("Every episode plays the same 2 items"));
}

#[test]
fn the_table_shows_each_figure_once() {
    let measures = |env: &str| {
        let table = Page::open(&format!("#/{env}/compare?episodes=200")).run().report.table_without_repeats();
        table[0].iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(measures("word_game"), "policy, success rate, mean steps");
    let kept = "picked_key, invalid_actions, unreadable_actions, optimality_gap";
    assert_eq!(measures("gpt_world"), format!("policy, success rate, mean return, mean steps, {kept}"));
}
