use super::page::Page;
use crate::record::View;
use crate::ui::state::full::llm::ModelRunMessage;
use crate::ui::state::full::{CodeMessage, CompareMessage, FullMessage, Stored};
use crate::ui::state::{Message, PlayMessage, PlayerChoice};

fn with_model(hash: &str, says: &'static str) -> Page {
    let mut page = Page::open(hash);
    page.name_model(says).send(PlayMessage::SetPlayer(PlayerChoice::Model));
    page
}

fn start_run(page: &mut Page) {
    let setup = page.workspace().draft.record.clone();
    page.send(CompareMessage::ToggleModel).send(ModelRunMessage::Start(setup.clone(), setup.env.policies.clone()));
}

#[test]
fn a_draft_is_stored_and_one_written_here_outranks_another_tab_s() {
    let mut page = Page::open("#/catch");
    let env = page.play().timeline.env();
    let other_tab = |text: &str| {
        FullMessage::StoredElsewhere(Stored { kind: "policy".into(), name: "catch".into(), text: text.into() })
    };
    assert_eq!(page.send(other_tab("theirs")).state.full.editor.code(env), "theirs");
    page.send(CodeMessage::Write(env, "mine".into())).send(other_tab("theirs again"));
    assert_eq!([page.state.full.editor.code(env), page.reloaded().state.full.editor.code(env)], ["mine"; 2]);
}

#[test]
fn code_whose_action_is_refused_stops_the_playback_and_keeps_the_episode() {
    let mut page = Page::open("#/grid_world?seed=1&actions=DOWN");
    let env = page.play().timeline.env();
    page.send(CodeMessage::Write(env, "SIDEWAYS".into())).send(PlayMessage::SetPlayer(PlayerChoice::Code));
    page.send(PlayMessage::TogglePlayback);
    assert!(page.state.full.code.fault.as_ref().unwrap().message.contains("SIDEWAYS"));
    assert_eq!((page.progress().step_count, page.state.beat_ms()), (1, None));
}

#[test]
fn a_model_is_asked_nothing_until_it_is_named_and_started() {
    let mut page = Page::open("#/grid_world?seed=1");
    page.send(PlayMessage::SetPlayer(PlayerChoice::Model)).send(PlayMessage::TogglePlayback);
    assert!(page.state.full.model.trouble.as_ref().unwrap().cause.starts_with("name a model first"));
    assert_eq!((page.name_model("DOWN").model_requests, page.address()), (0, "#/grid_world?seed=1"));
}

#[test]
fn a_model_s_moves_are_replayed_without_a_request() {
    let mut page = with_model("#/grid_world?seed=1", "DOWN");
    page.send(PlayMessage::StepForward).send(PlayMessage::StepForward).send(PlayMessage::Seek(0));
    page.send(PlayMessage::StepForward).send(PlayMessage::StepForward);
    assert_eq!((page.progress().step_count, page.model_requests), (2, 2));
    assert_eq!(page.send(PlayMessage::StepForward).model_requests, 3);
}

#[test]
fn a_move_by_hand_calls_off_the_model_s_request() {
    let mut page = with_model("#/grid_world?seed=1", "DOWN");
    page.is_holding = true;
    assert!(page.send(PlayMessage::StepForward).state.full.model.is_waiting);
    page.act("RIGHT").release();
    assert_eq!((page.address(), page.state.full.model.is_waiting), ("#/grid_world?seed=1&actions=RIGHT", false));
}

#[test]
fn a_model_that_never_names_a_move_is_asked_ten_times_and_no_more() {
    let mut page = with_model("#/grid_world?seed=1", "I am not sure.");
    page.send(PlayMessage::TogglePlayback).wait(50);
    assert_eq!((page.model_requests, page.progress().step_count, page.state.beat_ms()), (10, 0, None));
}

#[test]
fn a_model_in_compare_is_scored_beside_the_policies_and_its_rollouts_open_in_play() {
    let mut page = Page::open("#/catch/compare?episodes=100");
    start_run(page.name_model("1"));
    let report = &page.state.full.model_runner.run.as_ref().unwrap().report;
    let staying = report.policies.iter().find(|policy| policy.policy == "always_stay").unwrap();
    assert_eq!((report.episodes(), report.policies[0].mean_return, page.model_requests), (5, staying.mean_return, 45));
    page.send(ModelRunMessage::Watch { player: 0, episode: 3 });
    assert_eq!((page.play().player.id(), page.progress().seed), ("saved_rollout", 3));
}

#[test]
fn a_model_s_run_stops_out_of_sight_and_goes_on_only_when_asked() {
    let mut page = Page::open("#/catch/compare?episodes=100");
    page.is_holding = true;
    start_run(page.name_model("1"));
    page.send(Message::Switch(View::Play)).send(Message::Switch(View::Compare)).release();
    assert_eq!(page.model_requests, 0);
    assert_eq!(page.send(ModelRunMessage::GoOn).state.full.model_runner.run.as_ref().unwrap().results.len(), 5);
}
