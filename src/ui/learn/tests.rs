use super::LearnMessage;
use crate::envs::registry::layout::Brush;
use crate::lab::learn::{Snapshot, Working};
use crate::record::View;
use crate::ui::compare::CompareMessage;
use crate::ui::play::PlayMessage;
use crate::ui::saved::{Kind, SavedMessage};
use crate::ui::shell::Message;
use crate::ui::tests::Page;
use crate::ui::world::DraftMessage;

fn learned(page: &Page) -> &Snapshot {
    page.state.features.learn.table.as_ref().unwrap().trainer.current().unwrap()
}

#[test]
fn a_trained_agent_earns_the_optimum_in_play() {
    let mut page = Page::open("#/grid_world/learn?algorithm=value_iteration");
    page.send(LearnMessage::ToggleRunning).wait(100);
    assert_eq!((learned(&page).greedy_return, page.state.beat_ms()), (0.3, None));
    page.send(LearnMessage::Enter(View::Play)).send(PlayMessage::TogglePlayback).wait(20);
    assert_eq!((page.play().player.id(), page.progress().total_reward), ("learned", 0.3));
}

#[test]
fn clicks_on_step_are_not_lost_while_the_worker_is_busy() {
    let mut page = Page::open("#/grid_world/learn");
    page.is_holding = true;
    for _ in 0..5 {
        page.send(LearnMessage::Step);
    }
    assert_eq!(page.held.len(), 1);
    assert_eq!(learned(page.release()).memory.steps, 5);
}

#[test]
fn a_learner_pauses_out_of_sight_and_is_still_there_afterwards() {
    let mut page = Page::open("#/grid_world/learn");
    let steps = learned(page.send(LearnMessage::ToggleRunning).wait(3)).memory.steps;
    page.send(Message::Switch(View::Edit)).wait(3).send(Message::Switch(View::Learn));
    assert_eq!((steps, learned(&page).memory.steps, page.state.beat_ms()), (45, 45, None));
}

#[test]
fn a_world_that_cannot_be_solved_stays_out_of_the_address_until_it_is_undone() {
    let mut page = Page::open("#/grid_world/edit?size=2");
    page.send(DraftMessage::PickBrush(Brush::Wall));
    for place in [[0, 1], [1, 0]] {
        page.send(DraftMessage::StartStroke(place)).send(DraftMessage::EndStroke);
    }
    assert!(page.world().problem().unwrap().to_string().contains("reach"));
    assert!(page.address().ends_with("walls=%5B%5B0,1%5D%5D"), "{}", page.address());
    assert!(page.send(DraftMessage::Undo).world().problem().is_none());
}

#[test]
fn a_run_outlasts_a_reload_and_a_visit_to_another_environment() {
    let mut page = Page::open("#/grid_world/learn?algorithm=sarsa&size=4");
    let before = learned(page.send(LearnMessage::ToggleRunning).wait(40)).clone();
    assert!(before.curve.len() > 3);
    let mut page = page.reloaded();
    assert_eq!((&learned(&page).memory, learned(&page).curve.len()), (&before.memory, before.curve.len()));
    assert_eq!(
        learned(page.send(LearnMessage::Step).visit("#/catch/learn").back()).memory.steps,
        before.memory.steps + 1
    );
    assert_eq!(learned(&page.second_tab()).memory.steps, 0, "a link alone starts from nothing");
    let trained = page.address().to_owned();
    assert_eq!(learned(page.visit("#/catch/learn").visit("#/grid_world/learn?size=5")).memory.steps, 0);
    assert_eq!(learned(page.visit("#/catch/learn").visit(&trained)).memory.steps, before.memory.steps + 1);
}

#[test]
fn a_drawn_board_and_its_training_come_back_from_compare() {
    for reloads in [false, true] {
        let mut page = Page::open("#/gpt_world/learn?seed=8");
        let (memory, address) =
            (learned(page.send(LearnMessage::ToggleRunning).wait(3)).memory.clone(), page.address().to_owned());
        page.is_holding = true;
        page.send(Message::Switch(View::Compare))
            .send(CompareMessage::Cancel)
            .send(CompareMessage::SetEpisodes(100))
            .release();
        let mut page = if reloads { page.reloaded() } else { page };
        assert_eq!(page.send(Message::Switch(View::Edit)).address(), "#/gpt_world/edit?seed=8");
        page.send(Message::Switch(View::Learn));
        assert_eq!((page.address(), &learned(&page).memory), (address.as_str(), &memory));
    }
}

fn why_it_falls(options: &str, sweeps: usize) -> String {
    let mut page = Page::open(&format!("#/grid_world/learn?algorithm=value_iteration&{options}"));
    for _ in 0..sweeps {
        page.send(LearnMessage::Step);
    }
    page.state.features.learn.table.as_ref().unwrap().trainer.current().unwrap().why_route_falls()
}

#[test]
fn a_route_into_a_pit_is_explained_by_its_cause() {
    // The pit is one step away, and the goal eight.
    let cheap_pit = "pits=[[0,1]]&step_reward=-1";
    assert!(why_it_falls(cheap_pit, 30).starts_with("Ending the episode there earns -1, and no route earns more."));
    let far_goal = "pits=[[0,1]]&step_reward=0&pit_reward=0.5";
    assert!(why_it_falls(far_goal, 1).contains("has not learned better yet. It earns 0.5 where 1 is possible"));
    assert!(why_it_falls(&format!("{far_goal}&gamma=0.5"), 30).starts_with("With γ at 0.5"));
    assert!(why_it_falls(&format!("{cheap_pit}&slip=0.2"), 300).contains("they can slip"));
}

#[test]
fn a_rollout_that_is_drawn_is_the_one_that_was_played() {
    for link in ["#/grid_world/learn?algorithm=grpo&slip=0.5&gamma=1", "#/blackjack/learn?algorithm=grpo&gamma=1"] {
        let mut page = Page::open(link);
        let trainer = &page.send(LearnMessage::Step).state.features.learn.table.as_ref().unwrap().trainer;
        let (env, Some(Working::Group(group))) = (&trainer.record.env, &trainer.current().unwrap().working) else {
            panic!()
        };
        let mut game = env.tabular_env.unwrap()(&trainer.episode).unwrap();
        for rollout in &group.rollouts {
            let end = rollout.positions(&mut *game, env.id()).pop().unwrap().progress();
            assert_eq!((end.step_count as usize, end.ending.is_some()), (rollout.length, true));
            assert!((end.total_reward - rollout.discounted_return).abs() < 1e-6);
        }
    }
}

#[test]
fn a_group_of_wordle_games_shares_its_word_and_is_paid_its_weighted_signals() {
    let mut page = Page::open("#/wordle/learn?seed=3&greens=2&yellows=0&repetitions=0.5");
    let learn = page.send(LearnMessage::Step).state.features.learn.tactics.as_ref().unwrap();
    let (group, mut game, mut words) = (learn.training.latest().unwrap(), learn.training.env(), Vec::new());
    for rollout in &group.rollouts {
        let state = rollout.positions(&mut *game, "wordle").pop().unwrap().state();
        let signal = |name: &str| state["last_info"]["reward_signals"][format!("wordle.{name}")].as_f64().unwrap();
        let reward = 2.0 * signal("greens") + 0.5 * signal("repetitions") + signal("correct");
        assert!((reward - rollout.discounted_return).abs() < 1e-9);
        assert!((rollout.advantage * group.deviation + group.mean - reward).abs() < 1e-9);
        words.push(state["raw_state"]["game_state"]["secret_word"].as_str().unwrap().to_owned());
    }
    assert!(words.len() == 8 && words.iter().all(|word| *word == words[0]));
}

#[test]
fn wordle_s_link_holds_its_whole_run_and_names_what_it_cannot_take() {
    let chances = |page: &Page| page.state.features.learn.tactics.as_ref().unwrap().training.chances.clone();
    let mut page = Page::open("#/wordle/learn");
    page.send(LearnMessage::Weigh(0, "0.5".into())).send(LearnMessage::ToggleRunning).wait(5);
    assert_eq!(page.address(), "#/wordle/learn?seed=0&algorithm=grpo&greens=0.5&groups=5");
    assert_eq!(chances(&page.reloaded()), chances(&page));
    for (query, cause) in [
        ("groups=201", "up to 200"),
        ("greens=NaN", "from 0 to 2"),
        ("algorithm=sarsa", "fits in no table"),
        ("alpha=1", "unknown parameter"),
    ] {
        assert!(Page::open(&format!("#/wordle/learn?{query}")).notice().contains(cause), "{query}");
    }
}

/// The lesson on Wordle relies on both.
#[test]
fn the_usual_reward_teaches_the_best_tactic_and_yellows_alone_a_losing_one() {
    for (weights, tactic, least) in [("greens=1", 0, 0.8), ("greens=0&correct=0", 2, 0.6)] {
        let has_learned = |run: &u32| {
            let page = Page::open(&format!("#/wordle/learn?{weights}&run={run}&groups=60"));
            page.state
                .features
                .learn
                .tactics
                .as_ref()
                .unwrap()
                .training
                .chances
                .iter()
                .any(|chances| chances[tactic] >= least)
        };
        assert_eq!((0..5).filter(has_learned).count(), 5, "{weights}");
    }
}

#[test]
fn each_world_keeps_its_run_whichever_way_it_is_left() {
    let mut page = Page::open("#/grid_world/learn?algorithm=sarsa&size=4");
    let memory = learned(page.send(LearnMessage::ToggleRunning).wait(20)).memory.clone();
    assert_eq!(learned(page.visit("#/catch/learn").visit("#/grid_world/learn")).memory, memory, "by the menu");

    let mut page = Page::open("#/gpt_world/learn?seed=8");
    let memory = learned(page.send(LearnMessage::ToggleRunning).wait(20)).memory.clone();
    page.send(Message::Switch(View::Play)).send(PlayMessage::NewEpisode).send(Message::Switch(View::Learn));
    page.send(LearnMessage::Restart).send(LearnMessage::Step);
    assert_eq!(learned(page.visit("#/gpt_world/learn?seed=8")).memory, memory, "after another board was trained on");
}

#[test]
fn a_run_that_is_restarted_stays_among_the_saved_work() {
    let mut page = Page::open("#/grid_world/learn");
    let first = learned(page.send(LearnMessage::ToggleRunning).wait(40)).memory.clone();
    page.send(LearnMessage::Restart).wait(3).visit("#/saved");
    let [(id, _), _] = page.works(Kind::Agent).try_into().unwrap();
    assert_eq!(learned(page.send(SavedMessage::Open(id))).memory, first);
}

#[test]
fn a_reload_leaves_the_return_while_exploring_as_it_was() {
    let mut page = Page::open("#/grid_world/learn");
    let before = *learned(page.send(LearnMessage::ToggleRunning).wait(40)).curve.last().unwrap();
    assert!(before.recent_return.is_some_and(|recent| recent != before.greedy_return));
    assert_eq!(learned(&page.reloaded()).curve.last().unwrap().recent_return, before.recent_return);
}

#[test]
fn compare_scores_the_agent_as_it_now_is() {
    let mut page = Page::open("#/grid_world/learn?algorithm=value_iteration&max_steps=10");
    let mean = |page: &Page| page.run().report.figures_of("learned").unwrap().mean_return;
    assert!(mean(page.send(LearnMessage::Step).send(LearnMessage::Enter(View::Compare))) < 0.0);
    page.send(Message::Switch(View::Learn)).send(LearnMessage::ToggleRunning).wait(100);
    assert_eq!(mean(page.send(Message::Switch(View::Compare))), 0.3);
    assert!(page.notice().contains("trained further"));
}
