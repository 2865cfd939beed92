use serde_json::{Value, json};

use super::EditMessage;
use super::list::ListMessage;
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
    assert_eq!(list(edit(&mut page, ListMessage::Pick(Some(1)))), json!(["farn", "moos"]));
    edit(edit(&mut page, ListMessage::ForgetPicks), ListMessage::SetHasHeading(false));
    assert_eq!(list(edit(&mut page, ListMessage::Pick(Some(0)))), json!(["plant", "fern", "moss"]));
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
