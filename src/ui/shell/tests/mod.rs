mod handover;

use super::{Host, Message, Modes};
use crate::record::View;
use crate::ui::tests::{Page, host};

#[test]
fn the_gallery_plays_every_game_until_it_is_paused() {
    let mut page = Page::open("");
    let steps = |page: &Page| -> Vec<usize> {
        page.state.gallery.iter().flat_map(|gallery| &gallery.previews).map(|card| card.timeline.step_count()).collect()
    };
    let posters: Vec<_> = crate::envs::built_in().iter().filter_map(|env| env.poster).collect();
    assert_eq!(steps(&page), vec![1; crate::envs::ENTRIES.len() - posters.len()]);
    assert_eq!(page.state.gallery.as_ref().unwrap().steps_of(posters[0]), 1);
    assert_eq!(steps(page.wait(1))[..2], [2, 2]);
    assert_eq!(steps(page.send(Message::TogglePreviews).send(Message::Beat))[..2], [2, 2]);
    assert_eq!(page.state.beat_ms(), None);
}

#[test]
fn the_gallery_starts_still_for_a_visitor_who_prefers_that() {
    let host = Host { prefers_reduced_motion: true, ..host(false) };
    assert_eq!(Page::open_with(host, Modes::default(), "").state.beat_ms(), None);
}

#[test]
fn a_link_without_a_seed_gets_one_in_the_address() {
    let page = Page::open("#/grid-world");
    assert_eq!(page.history, [format!("#/grid_world?seed={}", page.progress().seed)]);
    assert_eq!(page.state.title(), "Grid World · OpenEnv Playground");
}

#[test]
fn a_broken_link_keeps_the_episode_and_offers_the_steps_before_the_fault() {
    let mut page = Page::open("#/grid_world?seed=1&actions=DOWN");
    page.visit("#/word_game?seed=2&actions=e,oops");
    assert!(page.notice().starts_with("This link cannot be opened: action 2"));
    assert_eq!(page.address(), "#/grid_world?seed=1&actions=DOWN");
    assert_eq!(page.send(Message::OpenPlayablePart).address(), "#/word_game?seed=2&actions=e");
    assert_eq!(page.back().play().timeline.env().id(), "grid_world");
}

#[test]
fn the_options_go_along_to_another_view_and_play_waits_with_its_branch() {
    let mut page = Page::open("#/grid_world?seed=5&size=3&actions=DOWN,DOWN&at=1");
    page.act("RIGHT").send(Message::Switch(View::Edit));
    assert_eq!(page.address(), "#/grid_world/edit?seed=5&size=3");
    page.send(Message::Switch(View::Play));
    assert!(page.address().ends_with("actions=DOWN,RIGHT") && page.play().fork.is_some());
    assert_eq!(page.back().state.place().map(|(_, view)| view), Some(View::Edit));
}

#[test]
fn a_parameter_that_a_view_does_not_take_is_named_and_dropped() {
    let page = Page::open("#/grid_world/learn?alfa=0.5");
    assert!(page.notice().starts_with("Part of this link was left out: unknown parameter \"alfa\""));
    assert_eq!(page.address(), "#/grid_world/learn?seed=0&algorithm=q_learning");
}

#[test]
fn an_embed_names_a_part_that_it_cannot_hide() {
    let modes = Modes { embed: Some("header,board".into()), ..Modes::default() };
    assert_eq!(modes.query(), "embed=header%2Cboard");
    assert!(Page::open_with(host(false), modes, "#/catch").notice().contains("embed cannot hide \"board\""));
}

#[test]
fn a_broken_link_names_its_cause_and_keeps_the_episode() {
    let episode = "#/grid_world?seed=1&actions=DOWN";
    let mut page = Page::open(episode);
    for (hash, cause) in [
        ("#/chess", "unknown environment \"chess\""),
        ("#/word_game?seed=1.5", "seed must be a whole number"),
        ("#/word_game?tries=3", "unknown option \"tries\""),
        ("#/word_game?hidden=AAAA", "damaged"),
        ("#/word_game?actions=e,th", "action 2: a guess must be exactly one letter"),
        ("#/grid_world?walls=[[0,1],[1,0]]", "unreachable"),
        ("#/gpt_world?board={", "board must be one of easy_notebook"),
        ("#/%E0%A4%A", "percent-encoded"),
    ] {
        assert!(page.visit(hash).notice().contains(cause), "{hash}: {}", page.notice());
        assert_eq!((page.progress().step_count, page.address()), (1, episode));
    }
    assert_eq!(page.act("DOWN").notice(), "");
}
