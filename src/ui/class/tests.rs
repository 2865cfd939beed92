//! Grading a class. A stand-in policy's code is the name of a built-in policy, or of one action.

use std::collections::HashMap;

use super::{Class, ClassMessage, Grade};
use crate::lab::eval::PolicyReport;
use crate::record::View;
use crate::ui::build::BuildMessage;
use crate::ui::compare::CompareMessage;
use crate::ui::saved::{Kind, SavedMessage};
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
    let class = class(page);
    class.rows.iter().map(|row| (class.hand_ins[row.hand_in].name.as_str(), class.rank_of(row))).collect()
}

/// These columns of each row of the CSV, joined by `|`.
fn exported(page: &mut Page, columns: &[&str]) -> Vec<String> {
    let (_, text) = page.send(ClassMessage::Export).downloads.remove(0);
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let cells = |row: HashMap<String, String>| columns.iter().map(|name| &*row[*name]).collect::<Vec<_>>().join("|");
    reader.deserialize().map(Result::unwrap).map(cells).collect()
}

#[test]
fn hand_ins_play_compare_s_own_seeds_and_one_that_fails_has_its_own_row() {
    let mut page = Page::open(COMPARE);
    page.send(CompareMessage::Run).open_files(&FILES);
    let expected = [("ada.py", Some(1)), ("copy.py", Some(1)), (FILES[0].0, Some(3)), ("broken.py", None)];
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
    let mut page = Page::open(COMPARE);
    let rows = exported(page.open_files(&FILES), &["student", "policy", "rank"]);
    assert_eq!(rows, ["ada|solver|1", "copy|solver|1", "'=1+1, \"Bo\"|frequency|3", "broken|{}|"]);
    assert_eq!(page.send(ClassMessage::Export).downloads[0].0, "word_game-class-compare.csv");
}

#[test]
fn every_policy_of_a_student_has_a_row_that_names_it_and_notes_a_cell_that_failed() {
    let mut page = Page::open(COMPARE);
    page.open_files(&[
        ("ada_107_55501_main.py", b"Cell 2 stopped.\nsolver\nfrequency"),
        ("ada_107_55502_maps.py", b""),
        ("bo_108_55503_maps.py", b""),
        ("bo_108_55504_ways.py", b""),
    ]);
    let rows = exported(&mut page, &["student", "student_id", "policy", "rank", "problem"]);
    assert_eq!(
        rows[..2],
        ["ada|107|solver (main.py)|1|Cell 2 stopped.", "ada|107|frequency (main.py)|2|Cell 2 stopped."]
    );
    assert!(rows.len() == 3 && rows[2].starts_with("bo|108|||it has no policy"), "{rows:?}");
}

#[test]
fn a_policy_beyond_the_limit_is_listed_without_a_score() {
    let (mut page, many) = (Page::open("#/catch/compare"), format!("2\n{}", "1\n".repeat(10)));
    let rows = exported(page.open_files(&[("a.py", many.as_bytes()), ("b.txt", b"")]), &["policy", "problem"]);
    assert_eq!((rows.len(), &*rows[9], &*rows[10]), (11, "1|", "2|only 10 policies of a hand-in are run"));
}

fn csv(page: &mut Page) -> String {
    page.send(ClassMessage::Export).downloads.pop().unwrap().1
}

#[test]
fn marks_and_reports_outlast_a_reload_and_closing() {
    let environments: [(&str, &[u8]); 2] = [("a.py", b"def"), ("b.py", br#"{"step_reward": 1, "max_steps": 1000}"#)];
    for (hash, files) in
        [(format!("{COMPARE}&max_attempts=4"), &FILES[..]), ("#/build/check".into(), &environments[..])]
    {
        let mut page = Page::open(&hash);
        let marks = csv(page.open_files(files));
        let best = |page: &Page| class(page).rows[0].marks().map(|marks| marks.records[0].clone());
        let (before, mut page) = (best(&page), page.reloaded());
        assert_eq!((csv(&mut page), best(&page)), (marks.clone(), before));

        page.is_holding = true;
        assert!(page.send(ClassMessage::SetEpisodes(100)).held.is_empty());
        assert!(page.send(ClassMessage::Close).reloaded().state.features.class.is_none());
        let [(id, _)] = page.works(Kind::Class).try_into().unwrap();
        assert_eq!(csv(page.visit("#/saved").send(SavedMessage::Open(id))), marks);
    }
}

#[test]
fn late_files_join_the_class_and_play_its_episodes_whatever_is_in_view() {
    let mut page = Page::open(COMPARE);
    let is_stale = |page: &Page| class(page).is_out_of_date(&page.state.link().unwrap(), &page.state.features);
    assert!(!is_stale(page.open_files(&[("ada.py", b"frequency"), ("bo.py", b"solver")])));
    assert!(is_stale(page.send(CompareMessage::NextSeed)));
    page.open_file("cy.py", "frequency").open_files(&[("di.py", b"solver"), ("ada.py", b"frequency")]);
    assert_eq!(ranks(&page), [("bo.py", Some(1)), ("di.py", Some(1)), ("ada.py", Some(3)), ("cy.py", Some(3))]);
    assert!(page.works(Kind::Policy).is_empty());

    assert!(!is_stale(page.send(ClassMessage::Run)));
    assert_eq!(page.works(Kind::Class).len(), 2, "the earlier marks stay");
}

#[test]
fn leaving_stops_the_grading_and_run_goes_on_from_there() {
    let mut page = Page::open(COMPARE);
    page.is_holding = true;
    page.open_files(&FILES).send(Message::Switch(View::Play)).release();
    assert_eq!(class(&page).status(), "Stopped after 0 of 4 hand-ins");
    let rows = exported(&mut page, &["student", "mean_return", "problem"]);
    assert_eq!((rows.len(), &*rows[1]), (4, "ada||not graded yet"));
    assert_eq!(page.back().send(ClassMessage::Run).state.features.class.as_ref().unwrap().rows.len(), 4);
}

#[test]
fn a_class_plays_the_environment_in_the_editor() {
    let mut page = Page::open("#/build");
    page.send(BuildMessage::Write(r#"{"max_steps": 2}"#.into())).send(Message::Switch(View::Compare));
    page.open_files(&[("down.py", b"DOWN"), ("lost.py", b"SIDEWAYS")]);
    assert_eq!(ranks(&page), [("down.py", Some(1)), ("lost.py", None)]);
    assert_eq!(class(&page).rows[0].scores().unwrap().mean_steps, 2.0);
    // As a draft, it would share the environment's interpreter.
    assert_eq!(ranks(page.send(ClassMessage::Close).open_files(&[("alone.py", b"DOWN")])), [("alone.py", Some(1))]);
}

#[test]
fn each_environment_of_a_class_gets_a_report_and_opens_in_the_editor() {
    let mut page = Page::open("#/build/check");
    page.open_files(&[("a.py", b"def"), ("b.py", br#"{"step_reward": 1, "max_steps": 1000}"#), ("c.py", b"{}")]);
    let rows = exported(&mut page, &["student", "errors", "warnings", "problem"]);
    assert!(rows[0].starts_with("c||") && rows[1].starts_with("b|") && rows[1].contains("reward_loop"), "{rows:?}");
    assert_eq!(rows[2], "a|||line 1: SyntaxError");
    assert_eq!(page.send(ClassMessage::Edit(2)).state.features.build.code(), "{}\n");
}
