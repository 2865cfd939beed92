use proptest::prelude::*;
use proptest::sample::Index;

use crate::envs::built_in;
use crate::record::{Record, View};
use crate::testing::seeded;
use crate::ui::compare::CompareMessage;
use crate::ui::play::{Form, PlayMessage, PlayerChoice};
use crate::ui::shell::Message;
use crate::ui::tests::Page;

const LINK: &str = "#/grid_world?seed=1&at=1&actions=DOWN,DOWN,RIGHT,RIGHT";

fn earlier(page: &Page) -> Vec<String> {
    page.state.earlier.episodes.iter().map(|episode| episode.address.clone()).collect()
}

#[test]
fn every_branch_stays_on_offer_and_back_returns_to_the_episode_branched_from() {
    let mut page = Page::open(LINK);
    assert_eq!(page.act("RIGHT").address(), "#/grid_world?seed=1&actions=DOWN,RIGHT");
    let mut page = page.send(PlayMessage::StepBack).act("UP").reloaded();
    let [first, second] = earlier(&page).try_into().unwrap();
    assert_eq!(page.back().actions(), "DOWN RIGHT");
    assert_eq!(page.back().address(), LINK);
    assert_eq!(page.pick_policy("random").send(Message::Resume(second)).actions(), "DOWN RIGHT");
    assert_eq!(
        page.send(Message::Resume(first)).address(),
        "#/grid_world?seed=1&player=random&actions=DOWN,DOWN,RIGHT,RIGHT"
    );
}

#[test]
fn each_kind_of_reset_leaves_the_old_episode_one_back_away() {
    for reset in [PlayMessage::Reset, PlayMessage::NewEpisode, PlayMessage::ApplyOptions] {
        let mut page = Page::open(LINK);
        assert_eq!(page.send(PlayMessage::Edit(Form::Options, "size".into(), "3".into())).send(reset).actions(), "");
        assert_eq!(page.reloaded().back().address(), LINK);
    }
}

#[test]
fn the_recorded_move_only_steps_forward() {
    let mut page = Page::open(LINK);
    assert_eq!(page.act("DOWN").history, [LINK.replace("at=1", "at=2")]);
    let mut page = Page::open("#/word_game?seed=1&actions=e,a&at=0");
    assert_eq!(page.act("E").actions(), "e a", "however it is spelled");
}

#[test]
fn whoever_the_player_is_replay_and_step_forward_follow_the_record() {
    let policy = PlayerChoice::Policy(crate::testing::find("grid_world").best_policy().unwrap().clone());
    for player in [policy, PlayerChoice::Code, PlayerChoice::Model] {
        let mut page = Page::open("#/grid_world?seed=1&size=2&actions=UP,LEFT,RIGHT,DOWN");
        page.name_model("DOWN").send(PlayMessage::SetPlayer(player)).send(PlayMessage::TogglePlayback).wait(10);
        page.send(PlayMessage::Seek(0)).send(PlayMessage::StepForward);
        assert_eq!((page.actions().as_str(), page.progress().step_count), ("UP LEFT RIGHT DOWN", 1));
        assert_eq!((page.history.len(), page.model_requests), (1, 0));
    }
}

#[test]
fn branch_lets_the_policy_play_anew_and_keeps_the_record() {
    let mut page = Page::open("#/grid_world?seed=1&size=2&player=suggested&at=1&actions=UP,LEFT,RIGHT,DOWN");
    assert_eq!(page.send(PlayMessage::TakeOver).wait(10).progress().step_count, 3);
    assert_eq!(page.back().actions(), "UP LEFT RIGHT DOWN");
}

#[test]
fn stepping_past_the_end_does_nothing() {
    let mut page = Page::open(LINK);
    for _ in 0..6 {
        page.send(PlayMessage::StepForward);
    }
    assert_eq!((page.actions().as_str(), page.play().player.id()), ("DOWN DOWN RIGHT RIGHT", "you"));
    assert_eq!(
        page.send(PlayMessage::TogglePlayback).play().player.id(),
        "suggested",
        "Play still calls in the best policy"
    );
}

#[test]
fn the_oldest_episodes_make_room_past_the_limit() {
    let mut page = Page::open("#/catch?seed=0&actions=0");
    for seed in 1..=205 {
        page.visit(&format!("#/catch?seed={seed}&actions=0"));
    }
    let kept = earlier(&page.reloaded());
    assert_eq!((kept.len(), kept[0].as_str()), (200, "#/catch?seed=5&actions=0"));
}

/// Whether `whole` has all of `part`.
fn holds(whole: &Record, part: &Record) -> bool {
    (&whole.env, whole.seed, &whole.options) == (&part.env, part.seed, &part.options)
        && whole.actions.starts_with(&part.actions)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn whatever_is_pressed_every_episode_can_still_be_reached(env: Index, presses in prop::collection::vec((0..16u8, any::<Index>()), 0..40)) {
        let ids: Vec<&str> = built_in().ids().collect();
        let mut page = Page::open(&format!("#/{}", env.get(&ids)));
        let mut played: Vec<Record> = Vec::new();
        for (press, pick) in presses {
            let timeline = &page.play().timeline;
            let (env, legal, steps, offered) = (timeline.env(), timeline.now().legal_actions(), timeline.step_count(), earlier(&page));
            match press {
                0..5 if !legal.is_empty() => page.send(PlayMessage::Act(env.short_name(pick.get(&legal)))),
                5 | 6 => page.send(PlayMessage::Seek(pick.index(steps + 1))),
                7 => page.send(PlayMessage::SetPlayer(PlayerChoice::Policy(pick.get(&env.policies).clone()))),
                8 => page.send(pick.get(&[PlayMessage::StepForward, PlayMessage::TogglePlayback, PlayMessage::TakeOver]).clone()).wait(2),
                9 => page.send(pick.get(&[PlayMessage::Reset, PlayMessage::NewEpisode]).clone()),
                10 | 11 if page.history.len() > 1 => page.back(),
                12 if !offered.is_empty() => page.send(Message::Resume(pick.get(&offered).clone())),
                13 => {
                    page.is_holding = true;
                    page.send(Message::Switch(View::Compare)).send(CompareMessage::Cancel).back().release()
                }
                _ => {
                    page = page.reloaded();
                    &mut page
                }
            };
            played.extend(Some(page.play().timeline.record().clone()).filter(|record| !record.actions.is_empty()));
        }
        let mut reached = vec![page.play().timeline.record().clone()];
        for address in earlier(&page) {
            reached.push(page.send(Message::Resume(address)).play().timeline.record().clone());
        }
        for record in played {
            prop_assert!(reached.iter().any(|whole| holds(whole, &record)), "{record:?} is lost");
        }
    }
}
