use super::{LearnMessage, NetworkLearn};
use crate::lab::learn::Algorithm;
use crate::lab::neural::Stop;
use crate::record::View;
use crate::ui::compare::CompareMessage;
use crate::ui::play::PlayMessage;
use crate::ui::saved::{Kind, SavedMessage};
use crate::ui::shell::Message;
use crate::ui::tests::Page;
use crate::ui::world::DraftMessage;

const STORED: &str = include_str!("../../../tests/fixtures/format-1/catch.network.json");

fn learn(page: &Page) -> &NetworkLearn {
    page.state.features.learn.network.as_ref().unwrap()
}

fn steps(page: &Page) -> u64 {
    learn(page).agent.as_ref().map_or(0, |agent| agent.progress.steps)
}

#[test]
fn a_trained_network_plays_in_play_and_in_compare_and_outlasts_a_reload() {
    let mut page = Page::open("#/catch/learn");
    page.send(LearnMessage::PickAlgorithm(Algorithm::Ppo)).send(LearnMessage::ToggleRunning);
    assert_eq!((page.address(), &learn(&page).outcome), ("#/catch/learn?seed=0&algorithm=ppo", &Some(Ok(Stop::Time))));
    let trained = steps(&page);
    assert_eq!(learn(page.wait(50)).showing.timeline.as_ref().unwrap().now().progress().total_reward, 1.0);

    page.send(LearnMessage::Enter(View::Play)).send(PlayMessage::TogglePlayback).wait(20);
    assert_eq!((page.play().player.id(), page.progress().total_reward), ("trained", 1.0));
    let mut page = page.reloaded();
    assert!(page.notice().is_empty() && page.state.trained_policy().is_some() && steps(&page) == trained);

    page.is_holding = true;
    page.send(Message::Switch(View::Compare)).send(CompareMessage::SetEpisodes(100)).release();
    assert!(page.run().report.figures_of("trained").unwrap().mean_return > 0.9);
    page.send(CompareMessage::Watch { player: "trained".into(), episode: 3 });
    assert_eq!((page.notice().as_str(), page.progress().step_count), ("", 9));
}

#[test]
fn an_agent_s_file_opens_in_its_own_game_and_stays_among_the_saved_work() {
    let mut page = Page::open("#/word_game");
    let stored = steps(page.open_file("catch.agent.json", STORED));
    assert!(stored > 0 && page.address().starts_with("#/catch/learn") && page.address().ends_with("algorithm=ppo"));
    assert_eq!(steps(page.send(LearnMessage::Restart)), 0);
    let [(id, _)] = page.visit("#/saved").works(Kind::Agent).try_into().unwrap();
    assert_eq!(steps(page.send(SavedMessage::Open(id)).send(LearnMessage::Save)), stored);
    assert_eq!(page.downloads[0].1, STORED);
    assert!(
        page.open_file("cut.json", STORED.replace("\"weights\":[\"", "\"weights\":[\"AAAA"))
            .notice()
            .contains("damaged")
    );
}

#[test]
fn other_options_get_another_run_and_the_first_comes_back_with_its_own() {
    let mut page = Page::open("#/catch");
    let stored = steps(page.open_file("catch.agent.json", STORED));
    assert_eq!(steps(page.send(DraftMessage::Type("max_steps".into(), "5".into()))), 0);
    assert_eq!(steps(page.send(DraftMessage::Undo)), stored);
}

#[test]
fn training_stops_out_of_sight_and_a_link_names_what_cannot_learn_a_game() {
    let mut page = Page::open("#/word_game/learn");
    page.is_holding = true;
    assert!(learn(page.send(LearnMessage::ToggleRunning)).is_running && page.held.len() == 1);
    assert!(!learn(page.send(Message::Switch(View::Play))).is_running && page.held.is_empty());
    assert!(Page::open("#/word_game/learn?algorithm=sarsa").notice().contains("SARSA cannot learn Word Game"));
    assert_eq!(learn(&Page::open("#/2048/learn?algorithm=grpo")).learner.algorithm, Algorithm::NetworkGrpo);
}

#[test]
fn a_reward_that_is_gamed_leads_to_an_episode_that_is_lost() {
    let mut page = Page::open("#/grid_world/learn?algorithm=ppo&step_reward=0.1&max_steps=100&size=3");
    assert!(learn(page.send(LearnMessage::ToggleRunning)).gaming().is_some());
    assert_eq!(page.send(LearnMessage::OpenLoss).progress().total_reward, 10.0);
}
