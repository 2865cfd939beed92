use serde_json::json;

use super::OpenMessage;
use crate::record::View;
use crate::ui::play::PlayMessage;
use crate::ui::results::RolloutsMessage;
use crate::ui::shell::{Message, Notice};
use crate::ui::tests::Page;

const RESULTS: &str = include_str!("../../../tests/fixtures/format-1/results.jsonl");
const AGENT: &str = include_str!("../../../tests/fixtures/format-1/grid.agent.json");

#[test]
fn a_downloaded_episode_opens_again_and_back_returns_to_the_one_before() {
    let (name, text) = Page::open("#/word_game?seed=3&actions=e,a").send(Message::Download).downloads.remove(0);
    let mut page = Page::open("#/catch?seed=1");
    assert_eq!(page.open_file(&name, text).address(), "#/word_game?seed=3&actions=e,a");
    assert_eq!(page.notice(), "Opened word_game-3.json");
    assert_eq!(page.back().address(), "#/catch?seed=1");
}

#[test]
fn the_pager_steps_past_a_damaged_record() {
    let record = |seed| format!(r#"{{"env":"catch","seed":{seed},"actions":[]}}"#);
    let mut page = Page::open("");
    page.open_file("all.jsonl", [record(1), "{\"env\":".into(), record(3)].join("\r\n"));
    assert!(
        page.send(OpenMessage::Record(1)).notice().starts_with("all.jsonl, record 2 of 3 (line 2) cannot be opened")
    );
    assert_eq!(page.send(OpenMessage::Record(2)).address(), "#/catch?seed=3");
}

#[test]
fn a_word_list_opens_in_edit_with_a_remark_if_its_encoding_was_guessed() {
    let mut page = Page::open("#/word_game?seed=1");
    page.open_file("mots.csv", b"caf\xe9\r\nth\xe9\r\n");
    assert_eq!(page.state.place().map(|(_, view)| view), Some(View::Edit));
    assert_eq!(page.world().record.options["words"], json!(["café", "thé"]));
    assert!(page.state.features.edit.list.remark.as_ref().unwrap().contains("Windows-1252"));
}

#[test]
fn a_list_with_the_word_env_in_it_is_still_a_list() {
    let mut page = Page::open("#/word_game?seed=1");
    assert_eq!(page.open_file("words.csv", "\"env\",\"kind\",\"knowledge\"").notice(), "");
    assert_eq!(page.world().record.options["words"].as_array().unwrap().len(), 3);
}

#[test]
fn saved_rollouts_are_browsed_without_growing_the_history() {
    let mut page = Page::open("");
    page.open_file("results.jsonl", RESULTS).send(RolloutsMessage::Open(1)).send(RolloutsMessage::Open(2));
    let rollouts = page.state.features.rollouts.as_ref().unwrap();
    assert_eq!((page.play().timeline.record(), page.history.len()), (&rollouts.results[2].record, 2));
    assert_eq!(page.play().timeline.cursor(), 0);
}

#[test]
fn an_opened_file_stays_open_through_play_and_a_reset() {
    let mut page = Page::open("");
    page.open_file("results.jsonl", RESULTS).send(PlayMessage::Reset).send(PlayMessage::NewEpisode);
    assert_eq!(page.play().player.id(), "saved_rollout");
    let own = page.address().to_owned();
    page.send(RolloutsMessage::Open(1));
    assert_eq!(page.play().timeline.record(), &page.state.features.rollouts.as_ref().unwrap().results[1].record);
    assert_eq!(page.back().address(), own);

    page.open_file("all.jsonl", [guesses(&["t"]), guesses(&["x"])].join("\n")).act("a").send(PlayMessage::Reset);
    assert_eq!(page.send(Message::Share).send(Message::DismissNotice).send(OpenMessage::Record(1)).actions(), "x");
    assert!(page.send(Message::DismissNotice).state.features.opener.record_file.is_none());
}

#[test]
fn an_agent_of_another_world_is_refused_with_a_way_to_its_own() {
    let mut page = Page::open("#/catch?seed=1");
    assert!(page.open_file("grid.agent.json", AGENT).notice().contains("it was trained on Grid World, not on Catch"));
    let Some(Notice::Problem(problem)) = &page.state.notice else { panic!("no problem is shown") };
    let (_, hash) = problem.way_on.clone().unwrap();
    assert_eq!(page.send(Message::Go(hash)).play().player.id(), "learned");
}

fn guesses(letters: &[&str]) -> String {
    let actions: Vec<_> = letters.iter().map(|guess| json!({"guess": guess})).collect();
    json!({"env": "word_game", "seed": 1, "options": {"word": "été"}, "actions": actions}).to_string()
}

#[test]
fn records_as_editors_save_them_read_like_clean_ones() {
    let clean = guesses(&["é"]);
    let utf_16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect();
    let indented = format!("{:#}", serde_json::from_str::<serde_json::Value>(&clean).unwrap()).replace('\n', "\r\n");
    let fenced = [format!("```json\n{indented}\n```\n"), format!("```{clean}```")];
    let texts = [format!("\u{feff}{clean}\r\n\r\n"), indented, format!("[{clean}]"), clean.replace('é', "e\u{301}")];
    for bytes in texts
        .into_iter()
        .chain(fenced)
        .map(String::into_bytes)
        .chain([utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)])
    {
        let mut page = Page::open("#/grid_world");
        assert_eq!(page.open_file("episode.json", bytes).play().timeline.now().own_observation()["masked_word"], "é_é");
    }
}

#[test]
fn a_damaged_file_names_its_cause_and_keeps_the_episode() {
    let mut page = Page::open("#/grid_world?seed=1&actions=DOWN");
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (b"name,score\nann,3\n".into(), "it holds no record"),
        (guesses(&[]).chars().map(|c| c as u8).collect(), "save it as UTF-8"),
        (guesses(&[]).replacen('{', r#"{"format":2,"#, 1).into(), "format 2 is unknown"),
        (guesses(&[]).replacen('{', r#"{"format":"1","#, 1).into(), "must be the number 1, without quotes"),
        (guesses(&[]).replace(r#""seed":1,"#, "").into(), r#"the record has no "seed"; it needs"#),
        (guesses(&["t"]).replace(r#""t""#, "\"\t\"").into(), r"a tab between quotes must be written as \t"),
        (guesses(&["t", "oops"]).into(), "action 2: a guess must be exactly one letter"),
        (guesses(&vec!["t"; 100_001]).into(), "the limit is 100000"),
        (vec![b' '; 16_000_001], "the limit is 16 MB"),
        ((guesses(&[]) + "\n").repeat(10_001).into(), "more than 10000 records"),
    ] {
        assert!(page.open_file("episode.json", bytes).notice().contains(cause), "{cause}: {}", page.notice());
        assert_eq!(page.address(), "#/grid_world?seed=1&actions=DOWN");
    }
}

#[test]
fn items_open_as_a_list_whatever_their_file_is_called() {
    let item = json!({"label": "correct", "question": "Why?", "ai_response": "Because."});
    for file in [json!([item]), json!({"items": [item]}), item] {
        let mut page = Page::open("#/silent_failure?seed=1");
        assert_eq!(
            page.open_file("mine.json", file.to_string()).world().record.options["items"][0]["question"],
            "Why?"
        );
    }
}
