mod branches;

use proptest::prelude::*;
use proptest::sample::Index;

use super::{Form, PlayMessage, PlayerChoice, Tab};
use crate::envs::built_in;
use crate::record::Record;
use crate::testing::seeded;
use crate::ui::compare::CompareMessage;
use crate::ui::shell::{Effect, Message, Notice};
use crate::ui::tests::{PAGE_URL, Page};

#[test]
fn each_step_is_written_into_the_address_without_growing_the_history() {
    let mut page = Page::open("#/grid_world?seed=1");
    page.act("DOWN RIGHT");
    assert_eq!(page.history, ["#/grid_world?seed=1&actions=DOWN,RIGHT"]);
    assert_eq!(page.progress().total_reward, -0.2);
}

#[test]
fn a_message_that_does_not_move_the_episode_has_no_effect() {
    let mut page = Page::open("#/grid_world?seed=1&actions=DOWN");
    assert!(page.state.update(PlayMessage::ShowTab(Tab::State).into()).is_empty());
    assert!(page.state.update(PlayMessage::Edit(Form::Seed, "seed".into(), "4".into()).into()).is_empty());
}

#[test]
fn a_refused_action_keeps_the_episode_and_the_typed_text() {
    let mut page = Page::open("#/word_game?seed=1&actions=e");
    page.send(PlayMessage::Edit(Form::Action, "guess".into(), "th".into())).send(PlayMessage::SubmitAction);
    assert!(page.notice().starts_with("The action was refused: a guess must be exactly one letter"));
    let guess = crate::engine::json::fields(&page.play().timeline.env().schemas().action).next().unwrap();
    assert_eq!((page.progress().step_count, page.play().action_text(guess).as_str()), (1, "th"));
    assert_eq!(page.act("t").notice(), "");
}

#[test]
fn playback_runs_a_policy_to_the_end_and_then_stops_its_timer() {
    let mut page = Page::open("#/grid_world?seed=1");
    page.pick_policy("suggested").send(PlayMessage::SetSpeed(4)).send(PlayMessage::TogglePlayback);
    assert_eq!(page.state.beat_ms(), Some(33));
    page.wait(100);
    assert_eq!((page.progress().step_count, page.progress().total_reward, page.state.beat_ms()), (8, 0.3, None));
}

#[test]
fn a_reset_takes_the_typed_seed_and_gives_the_board_the_focus() {
    let mut page = Page::open("#/grid_world?seed=1&actions=DOWN");
    page.send(PlayMessage::Edit(Form::Seed, "seed".into(), "seven".into())).send(PlayMessage::Reset);
    assert!(page.notice().starts_with("The reset was refused: the seed must be"));
    assert_eq!(page.progress().step_count, 1);
    page.send(PlayMessage::Edit(Form::Seed, "seed".into(), "7".into())).send(PlayMessage::Reset);
    assert_eq!(page.address(), "#/grid_world?seed=7");
    assert!(matches!(page.unhandled.last(), Some(Effect::FocusBoard)));
}

#[test]
fn a_new_episode_draws_a_new_seed_and_drops_a_word_that_is_now_known() {
    let mut page = Page::open("#/word_game?seed=1&word=zebra&max_attempts=3");
    let record = page.send(PlayMessage::NewEpisode).play().timeline.record();
    assert!(record.seed != 1 && record.seed < 1 << 32);
    assert_eq!(record.options.to_object().keys().collect::<Vec<_>>(), ["max_attempts"]);
}

#[test]
fn the_dial_sets_the_sureness_of_a_judgement() {
    let mut page = Page::open("#/silent_failure?seed=1");
    assert!(page.send(PlayMessage::SetDial(65)).act("flag").address().ends_with("actions=flag-65"));
}

#[test]
fn share_copies_the_episode_and_offers_a_link_without_the_seed() {
    let mut page = Page::open("#/grid_world?seed=1&size=3&actions=DOWN");
    page.send(Message::Share);
    assert_eq!(page.clipboard, format!("{PAGE_URL}#/grid_world?seed=1&size=3&actions=DOWN"));
    let Some(Notice::Share { links, copied, offers_file: false }) = &page.state.notice else {
        panic!("no links are shown")
    };
    assert_eq!((copied.as_ref(), &links[1].1), (Some(&page.clipboard), &format!("{PAGE_URL}#/grid_world?size=3")));
}

#[test]
fn a_typed_flag_is_the_button_s_and_other_text_is_not_logged_as_one() {
    let mut page = Page::open("#/silent_failure?seed=1");
    page.send(PlayMessage::Edit(Form::Action, "message".into(), " Flag".into())).send(PlayMessage::SubmitAction);
    assert_eq!(
        page.play().timeline.record(),
        Page::open("#/silent_failure?seed=1").act("flag").play().timeline.record()
    );
    let sent_as_text = Page::open(r#"#/silent_failure?seed=1&actions={"message":"flag"}"#);
    assert_eq!(sent_as_text.actions(), r#"{"message":"flag"}"#);
    assert_eq!(sent_as_text.play().timeline.now().metrics()["invalid_actions"], 1);
}

#[test]
fn the_share_card_and_an_error_go_when_what_they_are_about_has_changed() {
    let mut page = Page::open("#/grid_world?seed=1&actions=DOWN,DOWN");
    assert!(page.send(Message::Share).send(PlayMessage::ShowTab(Tab::State)).state.notice.is_some());
    assert!(page.send(PlayMessage::StepBack).state.notice.is_none());
    assert!(page.act("SIDEWAYS").send(PlayMessage::StepBack).state.notice.is_none());
    page.visit("#/grid_world/compare?episodes=100").send(Message::Share).send(CompareMessage::NextSeed);
    assert!(page.state.notice.is_none());

    let mut page = Page::open("#/grid_world?seed=1&player=suggested");
    page.send(PlayMessage::TogglePlayback).open_file("empty.json", "").wait(2);
    assert!(page.notice().ends_with("it is empty"), "a playback leaves the error to be read");
}

#[test]
fn typed_options_are_marked_until_they_are_applied() {
    let mut page = Page::open("#/grid_world?seed=1");
    let size = crate::testing::find("grid_world").option("size").unwrap();
    let mut is_marked = |message| page.send(message).play().is_unapplied(size);
    let typed = |text: &str| PlayMessage::Edit(Form::Options, "size".into(), text.into());
    let marks = [typed("5"), typed("7"), PlayMessage::Reset, PlayMessage::ApplyOptions, typed("")].map(&mut is_marked);
    assert_eq!(marks, [false, true, true, false, true]);
    assert!(page.send(PlayMessage::Edit(Form::Seed, "seed".into(), "2".into())).play().is_seed_unapplied());
}

#[test]
fn escape_dismisses_the_notice_before_it_stops_presenting() {
    let mut page = Page::open("#/catch");
    page.send(Message::TogglePresenting).send(Message::ToggleKeys).send(Message::Escape);
    assert!(page.state.notice.is_none() && page.state.modes.is_presenting);
    assert!(!page.send(Message::Escape).state.modes.is_presenting);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn whatever_is_pressed_a_reload_shows_the_same_episode(env: Index, presses in prop::collection::vec((0..9u8, any::<Index>()), 0..25)) {
        let ids: Vec<&str> = built_in().ids().collect();
        let mut page = Page::open(&format!("#/{}", env.get(&ids)));
        for (press, pick) in presses {
            let timeline = &page.play().timeline;
            let (env, legal) = (timeline.env(), timeline.now().legal_actions());
            let message = match press {
                0..3 if !legal.is_empty() => PlayMessage::Act(env.short_name(pick.get(&legal))),
                3 => PlayMessage::Seek(pick.index(timeline.step_count() + 1)),
                4 => PlayMessage::SetPlayer(PlayerChoice::Policy(pick.get(&env.policies).clone())),
                5 => PlayMessage::StepForward,
                6 => PlayMessage::TakeOver,
                7 => PlayMessage::TogglePlayback,
                _ => PlayMessage::NewEpisode,
            };
            page.send(message).wait(2);
            prop_assert_eq!(&Record::from_link(page.address()).unwrap(), page.play().timeline.record());
            prop_assert!(page.reloaded().play().link() == page.play().link());
        }
    }
}

#[test]
fn a_word_is_spelled_key_by_key_and_played_only_when_whole() {
    let mut page = Page::open("#/wordle?seed=1&word=crane");
    for key in "S l a Enter x Backspace t e s Enter c".split(' ') {
        page.send(PlayMessage::Spell(key.into()));
    }
    assert_eq!((page.actions().as_str(), page.play().spelled.as_str()), ("[slate]", "c"));
    assert_eq!(page.send(PlayMessage::Reset).play().spelled, "");
}

#[test]
fn the_play_button_calls_in_no_solver_while_the_list_is_hidden() {
    let mut page = Page::open("#/word_game?seed=1&words=quokka,wombat");
    assert_eq!((page.send(PlayMessage::TogglePlayback).wait(5).actions().as_str(), page.state.beat_ms()), ("", None));
    assert_eq!(page.send(PlayMessage::ToggleSecrets).send(PlayMessage::TogglePlayback).play().player.id(), "solver");
}
