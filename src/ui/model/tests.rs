use super::{Entered, FormMessage};
use crate::lab::llm::{Reply, Tokens};
use crate::record::View;
use crate::ui::compare::{CompareMessage, News, Run};
use crate::ui::play::{PlayMessage, PlayerChoice};
use crate::ui::saved::{Kind, SavedMessage};
use crate::ui::shell::Message;
use crate::ui::tests::Page;

fn with_model(hash: &str, says: &'static str) -> Page {
    let mut page = Page::open(hash);
    page.name_model(says).send(PlayMessage::SetPlayer(PlayerChoice::Model));
    page
}

fn start_run(page: &mut Page) {
    if !page.state.features.compare.has_model {
        page.send(CompareMessage::ToggleModel);
    }
    page.send(CompareMessage::Run);
}

fn runs(page: &Page) -> &[Run] {
    &page.state.features.compare.paid_runs.all
}

fn discard_first(page: &mut Page) -> &mut Page {
    page.send(SavedMessage::Delete(runs(page)[0].id().into()))
}

#[test]
fn code_whose_action_is_refused_stops_the_playback_and_keeps_the_episode() {
    let mut page = Page::open("#/grid_world?seed=1&actions=DOWN");

    page.write_code("SIDEWAYS").send(PlayMessage::SetPlayer(PlayerChoice::Code));
    page.send(PlayMessage::TogglePlayback);
    assert!(page.state.features.code.fault.as_ref().unwrap().message.contains("SIDEWAYS"));
    assert_eq!((page.progress().step_count, page.state.beat_ms()), (1, None));
}

#[test]
fn a_model_is_asked_nothing_until_it_is_named_and_started() {
    let mut page = Page::open("#/grid_world?seed=1");
    page.send(PlayMessage::SetPlayer(PlayerChoice::Model)).send(PlayMessage::TogglePlayback);
    assert!(page.state.features.model.trouble.as_ref().unwrap().cause.starts_with("name a model first"));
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
    assert!(page.send(PlayMessage::StepForward).state.features.model.is_waiting);
    page.act("RIGHT").release();
    assert_eq!((page.address(), page.state.features.model.is_waiting), ("#/grid_world?seed=1&actions=RIGHT", false));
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
    let report = &runs(&page)[0].report;
    let staying = report.policies.iter().find(|policy| policy.policy == "always_stay").unwrap();
    assert_eq!((report.episodes(), report.policies[0].mean_return, page.model_requests), (5, staying.mean_return, 45));
    page.send(CompareMessage::Watch { player: "stand-in".into(), episode: 3 });
    assert_eq!((page.play().player.id(), page.progress().seed), ("saved_rollout", 3));
}

#[test]
fn a_model_s_run_stops_out_of_sight_and_goes_on_only_when_asked() {
    let mut page = Page::open("#/catch/compare?episodes=100");
    page.is_holding = true;
    start_run(page.name_model("1"));
    page.send(Message::Switch(View::Play)).send(Message::Switch(View::Compare)).release();
    assert_eq!(page.model_requests, 0);
    assert_eq!(page.send(CompareMessage::GoOn).run().paid.as_ref().unwrap().results.len(), 5);
}

#[test]
fn a_paid_run_outlasts_start_and_a_reload_until_it_is_discarded() {
    let mut page = Page::open("#/catch/compare?episodes=100");
    start_run(page.name_model("1"));
    start_run(page.name_model("0"));
    let reports: Vec<_> =
        runs(&page).iter().map(|run| (run.report.clone(), run.paid.as_ref().unwrap().results.clone())).collect();
    assert!(reports.len() == 2 && reports[0] != reports[1]);

    let mut page = page.reloaded();
    assert_eq!(
        runs(&page)
            .iter()
            .map(|run| (run.report.clone(), run.paid.as_ref().unwrap().results.clone()))
            .collect::<Vec<_>>(),
        reports
    );
    assert_eq!((runs(&page)[0].paid.as_ref().unwrap().usage.prompt_tokens, page.model_requests), (450, 0));
    let first = runs(&page)[0].id().to_owned();
    assert_eq!(runs(discard_first(&mut page)).len(), 1);
    assert_eq!(runs(&page.send(SavedMessage::Undo(first)).reloaded())[0].report, reports[0].0);
    assert_eq!(
        runs(&discard_first(&mut page).reloaded()).iter().map(|run| &run.report).collect::<Vec<_>>(),
        [&reports[1].0]
    );
}

#[test]
fn a_run_s_table_is_not_shown_beside_another_set_up_unless_it_is_asked_for() {
    let mut page = Page::open("#/catch/compare?episodes=100");
    let is_shown = |page: &Page| page.state.features.compare.shown(&page.state.link().unwrap().record).is_some();
    start_run(page.name_model("1"));
    assert!(is_shown(&page) && !is_shown(page.send(CompareMessage::NextSeed)));
    assert!(is_shown(page.send(CompareMessage::Show(runs(&page)[0].id().into()))));
}

#[test]
fn the_tokens_of_a_rollout_that_was_stopped_are_counted() {
    let mut page = Page::open("#/catch/compare?episodes=100");
    page.is_holding = true;
    start_run(page.name_model("1"));
    let turn = News::Turn(
        "0000:0".into(),
        Reply { tokens: Tokens { prompt_tokens: 7, completion_tokens: 3 }, ..Reply::default() }.into(),
    );
    page.send(CompareMessage::News(page.run().job.unwrap(), turn)).send(CompareMessage::Cancel);
    let usage = &page.release().send(CompareMessage::GoOn).run().paid.as_ref().unwrap().usage;
    assert_eq!((usage.turns, usage.prompt_tokens, usage.completion_tokens), (46, 457, 93));
}

/// Starts a run with a key, lets only its first 12 turns reach the page, and reloads.
fn cut_short() -> Page {
    let mut page = Page::open("#/catch/compare?episodes=100");
    page.name_model("1").send(FormMessage::Enter(Entered::Url, "https://models.example/v1".into()));
    page.send(FormMessage::Enter(Entered::Key, "a-secret-key".into()))
        .send(FormMessage::Enter(Entered::Temperature, "0.5".into()));
    page.most_news = 14;
    start_run(&mut page);
    assert!(!page.database.values().any(|text| text.contains("a-secret-key")));
    page.reloaded()
}

#[test]
fn a_run_goes_on_from_its_last_turn_with_its_own_settings_and_asks_only_for_the_key() {
    let mut page = cut_short();
    let paid = page.run().paid.as_ref().unwrap();
    assert_eq!((paid.usage.turns, paid.results.len(), paid.replies.len()), (12, 1, 3));
    page.model_says = "1";
    page.send(CompareMessage::GoOn);
    assert!(page.state.features.compare.trouble.as_ref().unwrap().cause.contains("key for https://models.example/v1"));
    page.send(FormMessage::Enter(Entered::Key, "a-secret-key".into()))
        .send(FormMessage::Enter(Entered::Model, "another".into()));
    let paid = page.send(CompareMessage::GoOn).run().paid.as_ref().unwrap();
    assert_eq!((paid.usage.turns, paid.results.len(), paid.replies.len()), (45, 5, 0));
    assert!(
        paid.results
            .iter()
            .all(|result| result.settings.model == "stand-in" && result.settings.sampling_args["temperature"] == 0.5)
    );
    assert_eq!(page.model_requests, 45 - 12);
}

#[test]
fn a_key_for_another_endpoint_is_not_sent_to_the_run_s_own() {
    let mut page = cut_short();
    page.send(FormMessage::Enter(Entered::Url, "https://other.example/v1".into()))
        .send(FormMessage::Enter(Entered::Key, "other-key".into()));
    page.send(CompareMessage::GoOn).send(CompareMessage::GoOn);
    assert_eq!((page.model_requests, page.state.features.model_form.text(Entered::Key)), (0, ""));
}

#[test]
fn a_conversation_outlasts_a_reload_and_a_reset() {
    let turns = |page: &Page| page.state.features.model.shown.as_ref().unwrap().0.conversation.turns.len();
    let mut page = with_model("#/grid_world?seed=1", "DOWN");
    let mut page = page.send(PlayMessage::StepForward).send(PlayMessage::StepForward).reloaded();
    assert_eq!((page.play().player.id(), turns(&page), page.model_requests), ("model", 2, 0));
    page.model_says = "RIGHT";
    assert_eq!(turns(page.send(PlayMessage::StepForward)), 3);
    assert_eq!(page.send(PlayMessage::Reset).reloaded().play().player.id(), "you");
    assert_eq!(
        turns(page.send(PlayMessage::NewEpisode).back().back().send(PlayMessage::SetPlayer(PlayerChoice::Model))),
        3
    );
    let [(id, _)] = page.works(Kind::Conversation).try_into().unwrap();
    let (name, text) = page.visit("#/saved").send(SavedMessage::Download(id.clone())).downloads.remove(0);
    page.send(SavedMessage::Open(id));
    assert_eq!((page.actions().as_str(), turns(&page)), ("DOWN DOWN RIGHT", 3));

    let mut elsewhere = Page::open("");
    let usual = elsewhere.state.features.model_form.text(Entered::Url).to_owned();
    assert_eq!(turns(elsewhere.open_file(&name, text.replace(&usual, "https://other.example/v1"))), 3);
    assert_eq!(elsewhere.state.features.model_form.text(Entered::Url), usual, "a file sets no endpoint");
}
