//! The editor of a Python environment. The stand-in's "Python" is the options of grid_world.

use proptest::prelude::*;
use serde_json::{Value, json};

use super::BuildMessage;
use crate::files::python::EXAMPLES;
use crate::record::View;
use crate::testing::seeded;
use crate::ui::check::CheckMessage;
use crate::ui::code::{CodeMessage, Subject, example_project};
use crate::ui::compare::CompareMessage;
use crate::ui::open::OpenMessage;
use crate::ui::play::PlayMessage;
use crate::ui::saved::{Kind, Storage};
use crate::ui::shell::{Effect, FeatureEffect, Host, Message, Modes, State};
use crate::ui::tests::{Page, host};

fn written<'a>(page: &'a mut Page, code: &str) -> &'a mut Page {
    page.send(BuildMessage::Write(code.into()))
}

fn running(code: &str, directions: &str) -> Page {
    let mut page = Page::open("#/build?seed=5");
    written(&mut page, code).send(BuildMessage::Run);
    for name in directions.split_whitespace() {
        page.send(PlayMessage::Act(json!({"action": name}).to_string()));
    }
    page
}

fn result(page: &Page) -> Value {
    page.play().timeline.now().result()
}

#[test]
fn a_link_runs_nothing_and_carries_no_code() {
    let link = running(r#"{"size": 4}"#, "DOWN RIGHT").address().to_owned();
    assert!(!link.contains("size"), "{link}");
    let mut page = Page::open("");
    page.is_holding = true;
    assert!(page.visit(&link).held.is_empty() && page.state.play_in_view().is_none());
    assert_eq!(page.state.features.build.code(), EXAMPLES[0].1);
    assert_eq!(written(page.release(), "{}").send(BuildMessage::Run).actions(), "DOWN RIGHT");
}

#[test]
fn run_plays_the_same_actions_under_the_new_rules_and_says_what_changed() {
    let mut page = running("{}", "DOWN RIGHT");
    page.send(BuildMessage::Run);
    assert_eq!(page.state.features.build.notes, ["Played the same 2 actions again. Nothing has changed."]);
    let history = page.history.len();
    written(&mut page, r#"{"step_reward": -0.5}"#).send(BuildMessage::Run);
    assert_eq!(result(&page), result(&Page::open("#/grid_world?seed=5&step_reward=-0.5&actions=DOWN,RIGHT")));
    assert!(
        page.state.features.build.notes[0].contains("first change is at step 1"),
        "{:?}",
        page.state.features.build.notes
    );
    assert_eq!(page.history.len(), history, "a Run adds nothing to the history");
}

#[test]
fn what_the_visitor_does_while_run_is_at_work_is_carried_out_on_the_new_code() {
    let step = |name| PlayMessage::Act(json!({"action": name}).to_string());
    let costly = r#"{"step_reward": -0.5}"#;
    for (code, clicks, actions, total) in [
        (costly, vec![PlayMessage::Reset], "", 0.0),
        (costly, vec![step("UP")], "DOWN RIGHT UP", -1.5),
        // The episode now ends sooner, so the first click has no step to follow.
        (r#"{"max_steps": 2}"#, vec![step("LEFT"), PlayMessage::Reset, step("UP")], "UP", -0.1),
    ] {
        let mut page = running("{}", "DOWN RIGHT");
        page.is_holding = true;
        written(&mut page, code).send(BuildMessage::Run);
        for click in clicks {
            page.send(click);
        }
        assert_eq!((page.release().actions().as_str(), page.progress().total_reward), (actions, total));
        assert_eq!(page.notice(), "");
    }
}

#[test]
fn run_keeps_the_player() {
    let mut page = running("{}", "DOWN");
    assert_eq!(page.pick_policy("random").send(BuildMessage::Run).play().player.id(), "random");
}

#[test]
fn code_that_was_run_while_play_was_out_of_view_plays_its_episode_again_on_the_way_back() {
    let leaves_during_run = [BuildMessage::Run.into(), Message::Switch(View::Check)];
    let runs_from_check = [Message::Switch(View::Check), CheckMessage::Run.into()];
    for [first, second] in [leaves_during_run, runs_from_check] {
        let mut page = running("{}", "DOWN RIGHT");
        page.is_holding = true;
        written(&mut page, r#"{"step_reward": -0.5}"#).send(first).send(second).release();
        assert!(page.state.setup_of(View::Check).is_some());
        assert_eq!(page.send(Message::Switch(View::Play)).progress().total_reward, -1.0);
    }
}

#[test]
fn the_actions_outlast_code_that_fails_to_load_or_to_step() {
    let mut page = running("{}", "DOWN RIGHT");
    for (code, cause) in [("def", "SyntaxError"), (r#"{"fails": true}"#, "ZeroDivisionError")] {
        written(&mut page, code).send(BuildMessage::Run);
        assert_eq!(page.state.features.build.output.fault.as_ref().unwrap().message, cause);
    }
    assert_eq!(written(&mut page, "{}").send(BuildMessage::Run).actions(), "DOWN RIGHT");
    assert!(page.state.features.build.output.fault.is_none());
}

#[test]
fn a_draft_survives_a_reload_a_second_tab_an_example_and_a_file() {
    let mut first = running("{}", "DOWN");
    let mut second = first.second_tab();
    assert_eq!([first.reloaded().state.features.build.code(), second.state.features.build.code()], ["{}", "{}"]);
    first.sync_with(written(&mut second, "theirs")).send(CodeMessage::Open(Subject::Project, example_project(2)));
    assert_eq!(first.state.features.build.code(), EXAMPLES[2].1);
    first.send(OpenMessage::ExpectEnvironment).open_file("opened.py", "x = 1");
    let mut later = first.reloaded();
    let numbers: Vec<String> = later.works(Kind::Project).into_iter().map(|(id, _)| id).collect();
    let code_of =
        |number| later.send(CodeMessage::Open(Subject::Project, number)).state.features.build.code().to_owned();
    assert_eq!(
        numbers.into_iter().map(code_of).collect::<Vec<_>>(),
        ["{}", "theirs", "x = 1\n"],
        "an example that was only viewed is no draft"
    );
}

#[test]
fn a_stored_project_of_format_1_opens() {
    let entries: Vec<[String; 3]> =
        serde_json::from_str(include_str!("../../../tests/fixtures/format-1/project.json")).unwrap();
    let old_entries = entries.into_iter().map(|[kind, name, text]| (format!("{kind}:{name}"), text)).collect();
    let storage = Storage { old_entries, ..Storage::default() };
    let page = Page::open_with(Host { storage, ..host(false) }, Modes::default(), "#/build");
    let build = &page.state.features.build;
    assert_eq!((build.project.name.as_str(), build.file.as_str()), ("door", "server/door_environment.py"));
    assert_eq!(build.project.files["models.py"], "PAY = 1\n");
}

#[test]
fn another_project_starts_without_the_episode_of_the_one_before() {
    let mut page = running("{}", "DOWN");
    page.send(OpenMessage::ExpectEnvironment).open_file("other.py", r#"{"size": 3}"#);
    assert!(page.state.play_in_view().is_none() && page.state.features.server.connection.is_none());
    assert_eq!(page.send(BuildMessage::Run).actions(), "");
}

#[test]
fn an_environment_that_is_opened_anywhere_goes_to_the_editor_and_waits_for_run() {
    let mut page = Page::open("#/catch");
    page.open_file("mine.py", EXAMPLES[1].1);
    assert!(page.address().starts_with("#/build") && page.state.features.server.connection.is_none());
    assert_eq!(page.state.features.build.code(), EXAMPLES[1].1);
}

#[test]
fn compare_check_models_and_export_use_the_code_as_it_stands() {
    let mut page = running("{}", "");
    written(&mut page, r#"{"max_steps": 1}"#).send(Message::Switch(View::Compare)).send(CompareMessage::Run);
    assert_eq!(page.run().report.policies[0].mean_steps, 1.0);
    page.send(CompareMessage::ToggleModel).name_model(r#"{"action": "DOWN"}"#);
    page.send(CompareMessage::Run);
    assert!(page.model_requests > 0, "{}", page.notice());

    written(page.send(Message::Switch(View::Play)), "{}").send(Message::Switch(View::Check)).send(CheckMessage::Run);
    assert_eq!(page.state.features.check.outcome.clone().unwrap().unwrap().error_count(), 0);

    let is_zip = |effect: &Effect| matches!(effect, Effect::Feature(FeatureEffect::DownloadBytes(name, _)) if name == "grid.zip");
    written(page.send(Message::Switch(View::Play)), "def").send(BuildMessage::Export);
    assert!(!page.unhandled.iter().any(is_zip));
    assert!(written(&mut page, "{}").send(BuildMessage::Export).unhandled.iter().any(is_zip));
}

#[test]
fn a_model_s_run_is_out_of_date_once_the_code_has_changed_and_does_not_go_on() {
    let mut page = running(r#"{"max_steps": 1}"#, "");
    let is_stale = |page: &Page| {
        page.state.features.compare.is_out_of_date(page.run(), &page.state.link().unwrap().record, &page.state.features)
    };
    page.send(Message::Switch(View::Compare)).send(CompareMessage::ToggleModel).name_model(r#"{"action": "DOWN"}"#);
    assert!(!is_stale(page.send(CompareMessage::Run)));
    written(page.send(Message::Switch(View::Play)), r#"{"max_steps": 2}"#).send(BuildMessage::Run);
    assert!(is_stale(page.send(Message::Switch(View::Compare))));
    assert!(
        page.send(CompareMessage::GoOn).state.features.compare.trouble.as_ref().unwrap().cause.contains("has changed")
    );
}

#[test]
fn code_with_an_error_can_be_saved_as_a_plain_file() {
    let (name, text) = running("def", "").send(BuildMessage::DownloadFile).downloads.remove(0);
    assert!(name.ends_with(".py") && text == "def");
}

#[test]
fn a_gymnasium_id_that_is_typed_for_an_address_is_opened_and_run_but_one_in_a_link_is_not() {
    let address = "gymnasium:CartPole-v1";
    let mut page = Page::open("");
    page.is_holding = true;
    page.send(Message::OpenServer(address.into()));
    let build = &page.state.features.build;
    assert!(build.code().contains(r#"gymnasium.make("CartPole-v1")"#) && !build.is_edited());
    assert!(page.address().starts_with("#/build") && page.state.notice.is_none());
    assert_eq!(page.history.len(), 2, "Back leads to the home page");

    let mut small = Page::open_with(host(true), Modes::default(), "");
    small.send(Message::OpenServer(address.into())).send(Message::FullBuildLoaded(Ok(())));
    let Some(Effect::HandOver(handover)) = small.unhandled.pop() else { panic!("it did not hand over") };
    let (full, _) = State::take_over(host(false), Modes::default(), *handover);
    assert_eq!(full.features.build.running, build.running);

    let linked = Page::open(&format!("#/remote?url={address}"));
    assert!(linked.state.features.build.running.is_none());
    let state = &page.send(Message::OpenServer("gymnasium:Cart Pole".into())).state;
    assert!(state.is_home() && state.notice.is_some());
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn whatever_is_pressed_and_however_late_the_answers_play_shows_the_rewards_of_the_code_that_runs(
        presses in prop::collection::vec(0..12u8, 1..20)
    ) {
        let (mut page, mut cost) = (running(r#"{"step_reward": -1}"#, "UP UP"), 1.0);
        for press in presses {
            match press {
                0 | 1 => page.send(PlayMessage::Act(json!({"action": "UP"}).to_string())),
                2 => page.send(PlayMessage::Reset),
                3 => page.send(PlayMessage::StepBack),
                4 | 5 => {
                    cost += 1.0;
                    written(&mut page, &json!({"step_reward": -cost}).to_string()).send(BuildMessage::Run)
                }
                6 => page.send(Message::Switch(View::Check)),
                7 => page.send(Message::Switch(View::Play)),
                8 if page.history.len() > 1 => page.back(),
                9 => {
                    page.is_holding = true;
                    &mut page
                }
                _ => page.release(),
            };
            if page.held.is_empty() && page.state.play_in_view().is_some() {
                prop_assert_eq!(page.progress().total_reward, -cost * f64::from(page.progress().step_count));
                prop_assert_eq!(page.notice(), "");
            }
        }
    }
}
