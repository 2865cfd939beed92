use serde_json::{Value, json};

use super::EditMessage;
use super::list::{ChoiceMessage, ListMessage, Mark};
use crate::record::View;
use crate::ui::compare::CompareMessage;
use crate::ui::play::{Form, PlayMessage, Preset};
use crate::ui::saved::Kind;
use crate::ui::shell::{Message, Notice};
use crate::ui::tests::{PAGE_URL, Page, words};
use crate::ui::world::DraftMessage;

fn list(page: &Page) -> Value {
    page.state.link().unwrap().record.options["words"].clone()
}

fn edit(page: &mut Page, message: ListMessage) -> &mut Page {
    page.send(EditMessage::List(message))
}

fn choose(page: &mut Page, message: ChoiceMessage) -> &mut Page {
    edit(page, ListMessage::Choose(message))
}

/// The rows in view, with a sign for each cell.
fn marks(page: &Page) -> String {
    let editor = &page.state.features.edit.list;
    let reading = editor.reading.as_ref().unwrap();
    let sign = |row, column| match Mark::of(reading, &editor.choice, row, column) {
        Mark::Unread => '.',
        Mark::InPlay => '+',
        Mark::Struck => '-',
        Mark::LeftOut(_) => '!',
    };
    let signs = |row| (0..reading.sheet.width()).map(|column| sign(row, column)).collect::<String>();
    editor.window.rows(&reading.sheet).into_iter().map(signs).collect::<Vec<_>>().join(" ")
}

fn with_long_list() -> Page {
    let mut page = Page::open("#/word_game?seed=1");
    page.open_file("long.txt", words(10_000));
    page
}

#[test]
fn a_preset_keeps_the_user_s_list_and_one_with_a_list_of_its_own_sets_it_aside() {
    let (six, french) = (r#"{"max_attempts":6}"#, &crate::testing::find("word_game").presets[2].options);
    for view in ["", "/edit"] {
        let mut page = Page::open(&format!("#/word_game{view}?seed=1&words=fern,moss"));
        let mut after = |preset| {
            list(if view.is_empty() {
                page.send(PlayMessage::ApplyPreset(preset))
            } else {
                page.send(DraftMessage::Preset(preset))
            })[0]
                .clone()
        };
        let presets = [
            Preset::Options(six.into()),
            Preset::Options(french.into()),
            Preset::Options("{}".into()),
            Preset::OwnList,
            Preset::OwnList,
        ];
        assert_eq!(json!(presets.map(&mut after)), json!(["fern", "élève", null, "fern", null]));
        assert_eq!(list(page.reloaded().back()), json!(["fern", "moss"]));
    }
    let mut page = Page::open("#/word_game?seed=1");
    page.send(PlayMessage::Edit(Form::Options, "words".into(), "typed".into()))
        .send(PlayMessage::ApplyPreset(Preset::Options(six.into())));
    assert_eq!(list(&page), json!(["typed"]));

    page.send(PlayMessage::Edit(Form::Options, "words".into(), "later".into()))
        .send(PlayMessage::ApplyPreset(Preset::Options(french.into())));
    assert_eq!(
        list(page.send(Message::Switch(View::Edit)).send(DraftMessage::Preset(Preset::OwnList))),
        json!(["later"])
    );
    let earlier = page.reloaded().state.earlier.episodes;
    assert!(earlier.iter().any(|episode| list(&Page::open(&episode.address)) == json!(["later"])));
}

#[test]
fn a_list_from_a_link_is_hidden_until_it_is_asked_for_and_one_s_own_is_not() {
    let mut teacher = Page::open("#/word_game/edit");
    edit(&mut teacher, ListMessage::Type("fern moss".into())).send(Message::Share);
    assert!(teacher.world().own_list.is_shown);
    let mut student = Page::open(teacher.clipboard.strip_prefix(PAGE_URL).unwrap());
    let (env, options) = (&student.play().timeline.env().clone(), student.play().options().clone());
    let field = env.option("words").unwrap();
    assert!(student.play().own_list.conceals(field, env, &options) && !teacher.clipboard.contains("fern"));
    assert!(student.send(Message::Switch(View::Edit)).world().own_list.conceals(field, env, &options));
    assert!(student.send(DraftMessage::ToggleSecrets).world().own_list.is_shown);
    assert!(!student.visit("#/word_game/edit?words=other").world().own_list.is_shown);
}

#[test]
fn an_unclear_column_is_asked_for_and_the_list_in_play_waits() {
    let mut page = Page::open("#/word_game?seed=1&words=old");
    assert_eq!(list(page.open_file("pairs.csv", "Plant;Pflanze\nfern;Farn\nmoss;Moos\n")), json!(["old"]));
    assert_eq!(marks(&page), ".. .. ..");
    assert_eq!(list(choose(&mut page, ChoiceMessage::Column(0))), json!(["old"]), "the first row is still open");
    assert_eq!(list(choose(&mut page, ChoiceMessage::FirstRow(2))), json!(["fern", "moss"]));
    assert_eq!(list(choose(&mut page, ChoiceMessage::Column(1))), json!(["fern", "moss", "farn", "moos"]));
    assert_eq!(marks(choose(&mut page, ChoiceMessage::Column(0))), ".. .+ .+");
    assert_eq!(marks(choose(&mut page, ChoiceMessage::Forget)), ".. .. ..");
    assert_eq!(list(&page), json!(["farn", "moos"]));
    assert_eq!(marks(page.send(DraftMessage::Undo)), ".. ++ ++");
}

#[test]
fn a_word_is_struck_out_wherever_it_stands_and_undo_brings_it_back_on_the_same_sheet() {
    let mut page = Page::open("#/word_game?seed=1");
    page.open_file("plants.csv", "word,sense\nfern,frond\nsea kale,\nmoss,carpet\nFern,again\n");
    assert_eq!(marks(&page), ".. +. !. +. +.");
    assert_eq!(marks(choose(&mut page, ChoiceMessage::Strike { row: 2, column: 0 })), ".. -. !. +. -.");
    assert_eq!(list(&page.reloaded()), json!(["moss"]));
    assert_eq!(marks(page.send(DraftMessage::Undo)), ".. +. !. +. +.");
    assert_eq!(list(&page), json!(["fern", "moss"]));

    choose(choose(&mut page, ChoiceMessage::Strike { row: 2, column: 0 }), ChoiceMessage::Strike { row: 4, column: 0 });
    assert_eq!((marks(&page), list(&page)), (".. -. .. -. -.".into(), json!(["moss"])), "no word would be left");
    assert_eq!(list(choose(&mut page, ChoiceMessage::Strike { row: 5, column: 0 })), json!(["fern"]));
    assert_eq!(marks(choose(&mut page, ChoiceMessage::Column(0))), ".. .. .. .. ..");
}

#[test]
fn a_link_s_list_is_shown_whole_though_it_starts_like_a_heading() {
    let mut page = Page::open("#/word_game/edit?words=word,fern,moss");
    assert_eq!(marks(&page), "+ + +");
    assert_eq!(list(choose(&mut page, ChoiceMessage::Strike { row: 2, column: 0 })), json!(["word", "moss"]));
}

#[test]
fn an_item_s_fields_are_picked_on_the_sheet() {
    let mut page = Page::open("#/silent_failure?seed=1");
    page.open_file("items.csv", "Urteil,Notiz,Frage,Antwort\ncorrect,x,Why?,Because.\n");
    for (field, column) in [("label", 0), ("question", 3), ("ai_response", 3), ("question", 2)] {
        choose(&mut page, ChoiceMessage::Field(field, Some(column)));
    }
    assert_eq!(marks(choose(&mut page, ChoiceMessage::FirstRow(2))), ".... +.++");
    let expected = json!([{"label": "correct", "question": "Why?", "ai_response": "Because."}]);
    assert_eq!(page.world().record.options["items"], expected);
}

#[test]
fn a_long_sheet_is_shown_a_page_at_a_time_and_can_be_searched() {
    let mut page = with_long_list();
    let mut numbers = |message| {
        let editor = &edit(&mut page, message).state.features.edit.list;
        editor.window.rows(&editor.reading.as_ref().unwrap().sheet).iter().map(|row| row.number).collect::<Vec<_>>()
    };
    assert_eq!(numbers(ListMessage::ShowPage(usize::MAX)), Vec::from_iter(9901..=10_000));
    assert_eq!(numbers(ListMessage::Seek("BBBAA".into())), [704]);
    assert_eq!(numbers(ListMessage::Choose(ChoiceMessage::Strike { row: 704, column: 0 })), [704]);
    assert_eq!((marks(&page), list(&page).as_array().unwrap().len()), ("-".into(), 9_999));
}

#[test]
fn lists_open_in_play_from_json_a_dictionary_and_a_workbook() {
    let files: [(&str, &[u8]); 3] = [
        ("a.json", br#"[{"word": "fern"}, {"word": "moss"}]"#),
        ("a.dic", b"2\nfern/S\nmoss\n"),
        ("a.xlsx", include_bytes!("../../../tests/fixtures/lists/words.xlsx")),
    ];
    for (name, bytes) in files {
        assert_eq!(list(Page::open("#/word_game").open_file(name, bytes))[1], "moss", "{name}");
    }
    assert!(Page::open("").open_file("a.csv", "fern").notice().ends_with("Word Game, Silent Failure"));
}

#[test]
fn a_long_list_stays_out_of_the_address_and_outlasts_a_reload_in_every_view() {
    let mut page = with_long_list();
    let whole = list(&page);
    assert_eq!(whole.as_array().unwrap().len(), 10_000);
    page.is_holding = true;
    page.send(Message::Switch(View::Compare)).send(CompareMessage::SetEpisodes(100)).release();
    assert_eq!((list(&page.reloaded()), page.reloaded().run().report.episodes()), (whole.clone(), 100));
    page.send(CompareMessage::Watch { player: "solver".into(), episode: 7 });
    assert_eq!(page.reloaded().play().timeline.record(), page.play().timeline.record());
    assert!(list(&page) == whole && page.history.iter().all(|address| address.len() < 200));

    let elsewhere = Page::open(page.address());
    assert!(elsewhere.notice().contains("kept only in the browser that made the link"));
}

#[test]
fn the_versions_of_a_list_that_is_being_typed_do_not_push_out_the_others() {
    let mut page = with_long_list();
    let bookmark = page.address().to_owned();
    for word in words(25).lines() {
        edit(edit(&mut page, ListMessage::Type(format!("new{word}"))), ListMessage::Commit);
    }
    assert_eq!((page.works(Kind::List).len(), list(&page.reloaded())), (2, list(&page)));
    assert_eq!(list(page.reloaded().visit(&bookmark)).as_array().unwrap().len(), 10_000);
}

#[test]
fn share_offers_a_file_in_place_of_a_link_that_could_not_be_opened() {
    let mut page = with_long_list();
    let Some(Notice::Share { links, offers_file, .. }) = &page.send(Message::Share).state.notice else {
        panic!("there is no card")
    };
    assert!(links.is_empty() && *offers_file && page.clipboard.is_empty());
    let (name, text) = page.send(Message::Download).downloads.remove(0);
    assert_eq!(list(Page::open("").open_file(&name, text)), list(&page));

    let mut page = Page::open("#/word_game?seed=1");
    let notice = &page.open_file("some.txt", words(1000)).send(Message::Share).state.notice;
    assert!(matches!(notice, Some(Notice::Share { copied: Some(_), offers_file: true, .. })));
}

#[test]
fn a_long_text_is_edited_a_part_at_a_time_and_read_when_it_is_applied() {
    let mut page = with_long_list();
    let part = edit(&mut page, ListMessage::ShowPart(1)).state.features.edit.list.text.part().to_owned();
    assert!(edit(&mut page, ListMessage::Type(part + "\nfern")).state.features.edit.list.is_unapplied);
    assert_eq!(list(&page).as_array().unwrap().len(), 10_000);
    let applied = list(edit(&mut page, ListMessage::Commit));
    assert_eq!((&applied[1000], applied.as_array().unwrap().len()), (&json!("fern"), 10_001));
    assert_eq!(list(page.send(DraftMessage::Undo)).as_array().unwrap().len(), 10_000);

    let one_line = json!(words(20_000).lines().collect::<Vec<_>>()).to_string();
    let text =
        &edit(edit(&mut page, ListMessage::Clear), ListMessage::Type(one_line.clone())).state.features.edit.list.text;
    assert!(text.part_count() > 1 && text.whole() == one_line && list(&page).as_array().unwrap().len() == 20_000);
}

#[test]
fn no_link_is_shared_while_the_column_is_in_question() {
    let mut page = Page::open("#/word_game?seed=1");
    page.open_file("pairs.csv", "Plant;Pflanze\nfern;Farn\nmoss;Moos\n").send(Message::Share);
    assert!(page.notice().contains("not in play yet"));
    page.send(Message::Switch(View::Play)).send(Message::Share);
    assert!(page.clipboard.is_empty() && page.notice().contains("not in play yet"));
}
