use super::page::Page;
use crate::backend::layout::Brush;
use crate::learn::Snapshot;
use crate::record::View;
use crate::ui::state::Message;
use crate::ui::state::full::{CompareMessage, DraftMessage, LearnMessage};

fn learned(page: &Page) -> &Snapshot {
    page.workspace().learn.as_ref().unwrap().trainer.current().unwrap()
}

#[test]
fn a_trained_agent_earns_the_optimum_in_play() {
    let mut page = Page::open("#/grid_world/learn?algorithm=value_iteration");
    page.send(LearnMessage::ToggleRunning).wait(100);
    assert_eq!((learned(&page).greedy_return, page.state.beat_ms()), (0.3, None));
    page.send(LearnMessage::Enter(View::Play)).send(crate::ui::state::PlayMessage::TogglePlayback).wait(20);
    assert_eq!((page.play().player.id(), page.progress().total_reward), ("learned", 0.3));
}

#[test]
fn clicks_on_step_are_not_lost_while_the_worker_is_busy() {
    let mut page = Page::open("#/grid_world/learn");
    page.is_holding = true;
    (0..5).for_each(|_| _ = page.send(LearnMessage::Step));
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
    assert!(page.workspace().draft.problem().unwrap().to_string().contains("reach"));
    assert!(page.address().ends_with("walls=%5B%5B0,1%5D%5D"), "{}", page.address());
    assert!(page.send(DraftMessage::Undo).workspace().draft.problem().is_none());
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
