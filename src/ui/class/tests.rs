//! Grading a class. A stand-in policy's code is the name of a built-in policy, or of one action.

use super::grading::Grade;
use super::{Class, ClassMessage};
use crate::lab::eval::PolicyReport;
use crate::record::View;
use crate::ui::build::BuildMessage;
use crate::ui::compare::CompareMessage;
use crate::ui::shell::Message;
use crate::ui::tests::Page;

const COMPARE: &str = "#/word_game/compare?policies=solver,frequency&episodes=100&seed=3";
const FILES: [(&str, &[u8]); 5] = [
    ("=1+1, \"Bo\".py", b"frequency"),
    ("ada.py", b"solver"),
    ("broken.py", b"{}"),
    ("copy.py", b"solver"),
    ("essay.docx", b"PK"),
];

fn class(page: &Page) -> &Class {
    page.state.features.class.as_ref().unwrap()
}

fn ranks(page: &Page) -> Vec<(&str, Option<usize>)> {
    class(page).rows.iter().map(|row| (row.name.as_str(), class(page).rank_of(row))).collect()
}

#[test]
fn hand_ins_play_compare_s_own_seeds_and_one_that_fails_has_its_own_row() {
    let mut page = Page::open(COMPARE);
    page.send(CompareMessage::Run).open_files(&FILES);
    let expected =
        [("ada.py", Some(1)), ("copy.py", Some(1)), (FILES[0].0, Some(3)), ("broken.py", None), ("essay.docx", None)];
    assert_eq!(ranks(&page), expected);
    let figures = |own: &PolicyReport| (own.mean_return, own.mean_return_interval, own.mean_steps, own.best_episode);
    let built_in: Vec<_> = page.run().report.policies.iter().map(figures).collect();
    assert_eq!(built_in, [2, 0].map(|row| figures(class(&page).rows[row].scores().unwrap())));
    let Grade::Failure(cause) = &class(&page).rows[3].grade else { panic!("it has a score") };
    assert_eq!(
        cause,
        r#"it gave up every episode; in episode 0, step 1: a guess must be exactly one letter, not "{}""#
    );
}

#[test]
fn names_stay_text_in_the_csv() {
    let (name, text) = Page::open(COMPARE).open_files(&FILES).send(ClassMessage::Export).downloads.remove(0);
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!((name.as_str(), &rows[2][0], &rows[2][1]), ("word_game-class-compare.csv", "'=1+1, \"Bo\".py", "3"));
    assert_eq!((&rows[4][2], rows[4].iter().next_back()), ("", Some("it is not a .py file, a notebook or a .js file")));
}

#[test]
fn leaving_stops_the_grading_and_run_goes_on_from_there() {
    let mut page = Page::open(COMPARE);
    page.is_holding = true;
    page.open_files(&FILES).send(Message::Switch(View::Play)).release();
    assert_eq!(class(&page).status(), "Stopped after 0 of 5 hand-ins");
    assert_eq!(page.back().send(ClassMessage::Run).state.features.class.as_ref().unwrap().rows.len(), 5);
}

#[test]
fn a_class_plays_the_environment_in_the_editor() {
    let mut page = Page::open("#/build");
    page.send(BuildMessage::Write(r#"{"max_steps": 2}"#.into())).send(Message::Switch(View::Compare));
    page.open_files(&[("down.py", b"DOWN"), ("lost.py", b"SIDEWAYS")]);
    assert_eq!(ranks(&page), [("down.py", Some(1)), ("lost.py", None)]);
    assert_eq!(class(&page).rows[0].scores().unwrap().mean_steps, 2.0);
}

#[test]
fn each_environment_of_a_class_gets_a_report_and_opens_in_the_editor() {
    let mut page = Page::open("#/build/check");
    page.open_files(&[("a.py", b"def"), ("b.py", br#"{"step_reward": 1, "max_steps": 1000}"#), ("c.py", b"{}")]);
    let (_, text) = page.send(ClassMessage::Export).downloads.remove(0);
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!([0, 1, 2].map(|row| &rows[row][0]), ["c.py", "b.py", "a.py"]);
    assert_eq!((&rows[0][2], &rows[2][5]), ("", "line 1: SyntaxError"));
    assert!(rows[1].iter().any(|cell| cell.contains("reward_loop")), "{:?}", rows[1]);
    assert_eq!(page.send(ClassMessage::Edit(2)).state.features.build.code(), "{}\n");
}
