use std::sync::LazyLock;

use proptest::prelude::*;

use super::{CodeMessage, Subject};
use crate::testing::{find, seeded};
use crate::ui::lessons::LessonMessage;
use crate::ui::shell::Modes;
use crate::ui::tests::{Page, host, host_with};

static CATCH: LazyLock<Subject> = LazyLock::new(|| Subject::Policy(find("catch").clone()));

fn write<'a>(page: &'a mut Page, code: &str) -> &'a mut Page {
    page.send(CodeMessage::Write(CATCH.clone(), code.into()))
}

fn code(page: &Page) -> &str {
    page.state.features.drafts().code(&CATCH)
}

fn drafts(page: &Page) -> Vec<&str> {
    page.state.features.drafts().all(&CATCH).into_iter().map(|(_, work)| work.body.as_str()).collect()
}

#[test]
fn a_new_tab_starts_from_the_latest_draft_and_then_each_keeps_its_own() {
    let mut first = Page::open("#/catch");
    let mut second = write(&mut first, "one").second_tab();
    assert_eq!(code(second.sync_with(write(&mut first, "mine"))), "mine");
    first.sync_with(write(&mut second, "theirs"));
    assert_eq!([code(&first), code(&first.second_tab())], ["mine", "theirs"]);
    assert_eq!([code(&first.reloaded()), code(&second.reloaded())], ["mine", "theirs"]);
}

#[test]
fn the_example_leaves_a_draft_of_the_first_release_to_come_back_to() {
    let mut page = Page::open_with(host_with(&[("policy:catch", "old")]), Modes::default(), "#/catch");
    assert_eq!(Some(code(page.send(CodeMessage::Example(CATCH.clone())))), find("catch").example_code.as_deref());
    assert_eq!(drafts(&write(&mut page, "new").reloaded()), ["old", "new"]);
}

#[test]
fn a_saved_policy_opens_again_in_its_own_environment_beside_the_draft() {
    let (name, text) = write(&mut Page::open("#/catch"), "saved")
        .send(CodeMessage::Download(find("catch").clone()))
        .downloads
        .remove(0);
    for (hash, name) in [("#/grid_world", name.as_str()), ("", "catch-policy (1).js"), ("#/catch/learn", "mine.js")] {
        let mut page = Page::open(hash);
        write(&mut page, "typed").open_file(name, &text);
        assert_eq!((page.play().timeline.env().id(), page.play().player.id()), ("catch", "your_code"));
        assert_eq!((code(&page), drafts(&page)), ("saved", vec!["typed", "saved"]));
    }
}

#[test]
fn two_tabs_add_up_their_progress_in_a_lesson() {
    let lesson = || Modes { lesson: Some("noise".into()), ..Modes::default() };
    let mut first = Page::open_with(host(false), lesson(), "#/catch");
    let mut second = first.second_tab();
    let steps = &first.state.features.lessons.place().unwrap().0.steps;
    let answer = |step: usize| (0..9).find(|&choice| steps[step].is_answer(choice)).map(|choice| (step, choice));
    let (step, choice) = (0..steps.len()).find_map(answer).unwrap();
    first.is_holding = true;
    first.send(LessonMessage::GoTo(step)).send(LessonMessage::Choose(choice));
    second.is_holding = true;
    second.sync_with(&mut first).send(LessonMessage::GoTo(0));
    assert!(second.second_tab().state.features.lessons.current().unwrap().is_done(step));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn whatever_two_tabs_do_neither_s_latest_text_is_lost(presses in prop::collection::vec((0..2usize, 0..5u8), 1..20)) {
        let (mut tabs, mut wanted) = ([Page::open("#/catch"), Page::open("#/catch").second_tab()], [None, None]);
        for (count, (own, press)) in presses.into_iter().enumerate() {
            let [tab, other] = tabs.get_disjoint_mut([own, 1 - own]).unwrap();
            match press {
                0 | 1 => wanted[own] = Some(code(write(tab, &count.to_string())).to_owned()),
                2 => _ = tab.send(CodeMessage::Example(CATCH.clone())),
                3 => *tab = tab.reloaded(),
                _ => {
                    let first = tab.state.features.drafts().all(&CATCH).first().map(|(id, _)| id.to_string());
                    tab.send(first.map_or(CodeMessage::Example(CATCH.clone()), |first| CodeMessage::Open(CATCH.clone(), first)));
                }
            }
            // A draft that one tab has left and the other has opened is there to be edited.
            wanted[1 - own].take_if(|text| text != code(other) && text == code(tab));
            wanted[own].take_if(|text| text != code(tab) && text == code(other));
            other.sync_with(tab);
            tab.sync_with(other);
            other.sync_with(tab);
            let all = tab.second_tab();
            prop_assert!(wanted.iter().flatten().all(|text| drafts(&all).contains(&text.as_str())), "{wanted:?} {:?}", drafts(&all));
        }
    }
}
