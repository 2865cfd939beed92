use std::collections::BTreeMap;

use serde_json::Value;

use super::{Kind, Parts, SavedMessage, Work};
use crate::testing::find;
use crate::ui::build::BuildMessage;
use crate::ui::code::Subject;
use crate::ui::learn::LearnMessage;
use crate::ui::saved::Storage;
use crate::ui::shell::{Event, Host, Modes, Notice, State};
use crate::ui::tests::{Page, host, words};

/// A page with a work of each kind that needs no model and no class.
fn busy_page() -> Page {
    let mut page = Page::open("#/catch?seed=1");
    page.write_code("mine").visit("#/build").send(BuildMessage::Write("def".into()));
    page.visit("#/grid_world/learn").send(LearnMessage::Step);
    page.visit("#/word_game?seed=1").open_file("long.txt", words(10_000)).visit("#/saved");
    page
}

fn only(page: &Page, kind: Kind) -> (String, Work) {
    let [work] = page.works(kind).try_into().unwrap();
    work
}

#[test]
fn each_kind_opens_in_a_new_tab_and_downloads_as_a_file_that_opens() {
    let page = busy_page();
    let opened = |kind| {
        let mut tab = page.second_tab();
        tab.send(SavedMessage::Open(only(&page, kind).0));
        tab
    };
    assert_eq!(opened(Kind::Policy).play().player.id(), "your_code");
    assert_eq!(opened(Kind::Project).state.features.build.code(), "def");
    assert_eq!(opened(Kind::Agent).state.features.learn.table.unwrap().trainer.current().unwrap().memory.steps, 1);
    assert_eq!(opened(Kind::List).world().record.options["words"].as_array().unwrap().len(), 10_000);

    for (kind, hash) in [(Kind::Policy, "#/catch"), (Kind::Agent, ""), (Kind::List, "#/word_game")] {
        let (name, text) = page.second_tab().send(SavedMessage::Download(only(&page, kind).0)).downloads.remove(0);
        let mut elsewhere = Page::open(hash);
        assert!(
            !matches!(elsewhere.open_file(&name, text).state.notice, Some(Notice::Problem(_))),
            "{name}: {}",
            elsewhere.notice()
        );
    }
}

#[test]
fn deleting_frees_the_room_and_undo_brings_all_of_it_back() {
    let mut page = busy_page();
    let (before, ids) =
        (page.database.clone(), [Kind::Policy, Kind::Project, Kind::Agent, Kind::List].map(|kind| only(&page, kind).0));
    for id in &ids {
        page.send(SavedMessage::Delete(id.clone()));
    }
    assert!(page.reloaded().database.is_empty());
    for id in ids {
        page.send(SavedMessage::Undo(id));
    }
    assert_eq!(page.database, before);
}

#[test]
fn a_name_stays_while_the_work_changes() {
    let mut page = busy_page();
    page.send(SavedMessage::Rename(only(&page, Kind::Policy).0, " <b>Best</b> ".into())).send(SavedMessage::CommitName);
    let (_, work) = only(&page.visit("#/catch").write_code("better").reloaded(), Kind::Policy);
    assert_eq!(
        (work.name.as_str(), work.body.as_str(), work.file_name("js").as_str()),
        ("<b>Best</b>", "better", "b-Best-b.js")
    );
}

#[test]
fn a_write_that_fails_is_reported_and_tried_until_it_succeeds() {
    let mut page = Page::open("#/word_game?seed=1");
    let failures = |page: &Page| page.state.features.saved.writes.failures().count();
    page.is_full = true;
    page.write_code("mine").open_file("long.txt", words(10_000)).tick();
    assert!(failures(&page) == 3 && page.guards_unload && page.database.is_empty());
    let (_, list) = page.send(SavedMessage::Download(only(&page, Kind::List).0)).downloads.remove(0);
    assert!(list.len() > 50_000, "what could not be saved can still be downloaded");

    page.is_full = false;
    assert!(failures(page.tick()) == 0 && !page.guards_unload);
    assert_eq!(only(&page.reloaded(), Kind::Policy).1.body, "mine");
}

#[test]
fn an_episode_that_is_too_long_for_a_link_is_kept_once() {
    let mut page = Page::open(&format!("#/grid_world?seed=1&max_steps=20000&actions={}", ["LEFT"; 13_000].join(",")));
    let mut page = page.send(Event::Leaving).act("DOWN").reloaded().visit("#/saved").second_tab();
    assert_eq!(page.send(SavedMessage::Open(only(&page, Kind::Episode).0)).progress().step_count, 13_001);
}

fn format_1() -> Storage {
    let kept: Value = serde_json::from_str(include_str!("../../../tests/fixtures/format-1/kept.json")).unwrap();
    let entries = |name: &str| -> Parts {
        let entry =
            |(key, text): (&String, &Value)| (key.replace("openenv-playground:1:", ""), text.as_str().unwrap().into());
        kept[name].as_object().unwrap().iter().map(entry).collect()
    };
    Storage {
        database: entries("database"),
        old_entries: [entries("local"), entries("tab")].concat(),
        ..Storage::default()
    }
}

#[test]
fn format_1_is_migrated_whole_and_only_then_deleted() {
    let (state, effects) =
        State::start(Host { storage: format_1(), ..host(false) }, Modes::default(), "#/saved".into());
    let mut page = Page::of((state, Vec::new()), vec!["#/saved".into()]);
    page.is_full = true;
    page.carry_out(effects);
    assert_eq!(page.old_entries, format_1().old_entries);

    page.is_full = false;
    let mut page = page.tick().reloaded();
    assert_eq!(page.old_entries.iter().map(|(key, _)| key).collect::<Vec<_>>(), ["episodes"]);
    assert_eq!([Kind::Policy, Kind::Agent, Kind::Run, Kind::List].map(|kind| page.works(kind).len()), [2, 1, 1, 1]);
    let catch = Subject::Policy(find("catch").clone());
    assert_eq!(
        [&page, &page.second_tab()].map(|tab| tab.state.features.drafts().code(&catch).to_owned()),
        ["// the first draft", "// the second draft"]
    );
    let table = page.visit("#/grid_world/learn?size=2").state.features.learn.table.as_ref().unwrap();
    assert_eq!(table.trainer.current().unwrap().memory.steps, 4);
    assert_eq!(page.send(SavedMessage::Open(only(&page, Kind::Run).0)).run().paid.as_ref().unwrap().usage.turns, 9);
    assert_eq!(page.send(SavedMessage::Open(only(&page, Kind::List).0)).world().record.options["words"][1], "moss");
}

#[test]
fn format_2_opens() {
    let database: BTreeMap<String, String> =
        serde_json::from_str(include_str!("../../../tests/fixtures/format-2/database.json")).unwrap();
    let storage = Storage { database: database.into_iter().collect(), ..Storage::default() };
    let opened = |kind| {
        let mut page = Page::open_with(Host { storage: storage.clone(), ..host(false) }, Modes::default(), "#/saved");
        page.send(SavedMessage::Open(page.works(kind).remove(0).0));
        assert_eq!(page.notice(), "", "{kind:?}");
        page
    };
    let features = |kind| opened(kind).state.features;
    assert_eq!(features(Kind::Policy).drafts().code(&Subject::Policy(find("catch").clone())), "mine");
    assert_eq!(features(Kind::Project).build.code(), "def");
    assert_eq!(opened(Kind::List).world().record.options["words"][1], "moss");
    assert_eq!(features(Kind::Agent).learn.table.unwrap().trainer.current().unwrap().memory.steps, 1);
    assert_eq!(opened(Kind::Run).run().paid.as_ref().unwrap().replies.len(), 3);
    assert_eq!(features(Kind::Conversation).model.shown.unwrap().0.conversation.turns.len(), 1);
    assert_eq!(opened(Kind::Episode).actions(), "DOWN");
    assert!(features(Kind::Lesson).lessons.current().unwrap().is_done(0));
    let page = opened(Kind::Class);
    let classes = page
        .works(Kind::Class)
        .into_iter()
        .map(|(id, _)| page.second_tab().send(SavedMessage::Download(id)).downloads.remove(0).1);
    let [marks, reports] = classes.collect::<Vec<_>>().try_into().unwrap();
    assert!(marks.contains("ada") && reports.contains("reward_loop"));
}
