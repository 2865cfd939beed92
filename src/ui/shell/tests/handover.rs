use crate::record::View;
use crate::ui::open::READING;
use crate::ui::play::{Form, PlayMessage, PlayerChoice, Tab};
use crate::ui::shell::{Effect, FeatureEffect, FullBuild, Host, Message, Modes, State};
use crate::ui::tests::{Page, host};

fn small(hash: &str) -> Page {
    Page::open_with(host(true), Modes::default(), hash)
}

fn loads(page: &Page) -> usize {
    page.unhandled.iter().filter(|effect| matches!(effect, Effect::LoadFullBuild)).count()
}

/// The full build's state and its first effects, after a handover in JSON as in the browser.
fn taken_over(page: &mut Page) -> (State, Vec<Effect>) {
    assert_eq!(loads(page), 1);
    let Some(Effect::HandOver(handover)) = page.send(Message::FullBuildLoaded(Ok(()))).unhandled.pop() else {
        panic!("the small build did not hand over");
    };
    let handover = serde_json::from_value(crate::engine::json::to_json(&handover)).unwrap();
    State::take_over(
        Host { storage: page.storage(), episodes: page.episodes.clone(), ..host(false) },
        page.state.modes.clone(),
        handover,
    )
}

fn full(mut page: Page) -> Page {
    Page::of(taken_over(&mut page), page.history)
}

#[test]
fn playing_never_asks_for_the_full_build() {
    let mut page = small("");
    page.visit("#/word_game")
        .act("e")
        .pick_policy("solver")
        .send(PlayMessage::TogglePlayback)
        .wait(50)
        .send(Message::Share);
    assert_eq!(loads(&page), 0);
}

#[test]
fn the_page_is_handed_over_once() {
    let mut page = small("#/grid_world/compare");
    page.send(Message::FullBuildLoaded(Ok(()))).send(Message::Beat);
    assert_eq!(page.unhandled.iter().filter(|effect| matches!(effect, Effect::HandOver(_))).count(), 1);
}

#[test]
fn play_comes_through_a_visit_to_compare_as_it_was_left() {
    let mut page = small("#/grid_world?seed=1&actions=DOWN,DOWN&at=1");
    page.act("RIGHT").send(PlayMessage::ShowTab(Tab::State)).send(PlayMessage::SetSpeed(0));
    page.send(PlayMessage::Edit(Form::Seed, "seed".into(), "42".into())).send(Message::Switch(View::Compare));
    let mut page = full(page);
    assert_eq!(page.run().report.episodes(), 10_000);
    let play = page.back().play();
    assert_eq!((play.tab, play.speed, play.seed_text().as_str()), (Tab::State, 0, "42"));
    assert_eq!(play.fork, Some(1));
    let other_branch = page.state.earlier.episodes[0].address.clone();
    assert_eq!(page.send(Message::Resume(other_branch)).address(), "#/grid_world?seed=1&actions=DOWN,DOWN");
}

#[test]
fn a_move_that_was_asked_for_while_the_full_build_loaded_is_made_by_the_stored_draft() {
    let mut page = small("#/grid_world?seed=1");
    page.old_entries.push(("policy:grid_world".into(), "RIGHT".into()));
    page.send(PlayMessage::SetPlayer(PlayerChoice::Code)).act("DOWN").send(PlayMessage::StepForward);
    assert_eq!(full(page).address(), "#/grid_world?seed=1&actions=DOWN,RIGHT");
}

#[test]
fn a_full_build_that_is_no_longer_needed_waits_until_it_is() {
    let mut page = small("#/grid_world?seed=1");
    page.send(Message::Switch(View::Learn)).back().send(Message::FullBuildLoaded(Ok(())));
    assert!(!page.unhandled.iter().any(|effect| matches!(effect, Effect::HandOver(_))));
    assert!(matches!(
        page.send(Message::ToggleLessons).unhandled[..],
        [.., Effect::ApplyModes(_), Effect::HandOver(_)]
    ));
}

#[test]
fn a_long_list_needs_the_full_build_and_so_does_an_address_that_names_one() {
    let words: Vec<String> = crate::ui::tests::words(10_000).lines().map(String::from).collect();
    let page = full(small(&format!("#/word_game?seed=1&words={}", words.join(","))));
    assert!(page.address().starts_with("#/word_game?seed=1&kept=") && page.address().len() < 50);
    assert_eq!(loads(&small(page.address())), 1);
}

#[test]
fn paused_previews_stay_paused() {
    let mut page = small("");
    page.send(Message::TogglePreviews).send(Message::ToggleLessons);
    assert_eq!(full(page).state.beat_ms(), None);
}

#[test]
fn a_file_that_the_small_build_was_given_is_read_by_the_full_one() {
    let (_, effects) = taken_over(small("").open_file("episode.json", ""));
    assert!(effects.iter().any(|effect| matches!(effect, Effect::Feature(FeatureEffect::Spawn(READING, _)))));
}

#[test]
fn play_goes_on_when_the_full_build_cannot_be_loaded() {
    let mut page = small("#/grid_world?seed=1");
    page.send(Message::ToggleLessons).send(Message::FullBuildLoaded(Err("offline".into())));
    assert_eq!(page.notice(), "That could not load: check the connection, then reload");
    assert_eq!((&page.state.full_build, &page.state.modes.lesson), (&FullBuild::Failed("offline".into()), &None));
    assert_eq!(page.act("DOWN").progress().step_count, 1);
    assert_eq!(loads(page.open_file("episode.json", "")), 2, "opening a file tries again");
}

#[test]
fn wordle_s_link_waits_for_the_full_build() {
    let page = small("#/wordle?seed=1&actions=crane");
    assert!(page.state.play.is_none());
    assert_eq!(full(page).actions(), "crane");
}
