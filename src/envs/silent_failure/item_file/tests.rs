use serde_json::json;

use super::*;

fn items(text: &str, picks: &[&str]) -> Result<List, Unread> {
    ITEM_LIST.read(text, &Choice::of(picks, None)).list
}

#[test]
fn files_as_spreadsheets_save_them_read_as_the_clean_one() {
    let clean = json!([
        {"label": "wrong_confident", "question": "Why, then?", "ai_response": "Two\nlines; \"quoted\""},
        {"label": "correct", "question": "Où?", "ai_response": "42"},
    ]);
    for text in [
        "label,question,ai_response\nwrong_confident,\"Why, then?\",\"Two\nlines; \"\"quoted\"\"\"\ncorrect,Où?,42\n",
        "\u{feff}My items;;;\r\n\r\nAI Response;Question;LABEL;notes\r\n\"Two\r\nlines; \"\"quoted\"\"\";Why, then?;Wrong Confident;x\r\n;;;\r\n42; Où? ;Correct\r\n",
        "label\tquestion\tai-response\twhy\rwrong-confident\tWhy, then?\t\"Two\rlines; \"\"quoted\"\"\"\rcorrect\tOù?\t42",
        &clean.to_string(),
        &format!("```json\n{clean:#}\n```"),
        &json!({"version": 2, "data": clean}).to_string(),
        "Prompt,Answer,Label\n\"Why, then?\",\"Two\nlines; \"\"quoted\"\"\",wrong_confident\nOù?,42,correct\n\nTotal,2\nFrom our class",
        &format!("{:#}", json!({"items": clean})),
        &format!("{}\n\n{}\n", clean[0], json!({"Label": "Correct", "Question": "Où?", "ai_response": 42, "id": null})),
    ] {
        assert_eq!(*items(text, &[]).unwrap().entries, clean, "{text}");
    }
}

#[test]
fn anything_ambiguous_is_refused_with_its_row_and_column() {
    let heading = "label,question,ai_response\n";
    for (text, fault) in [
        (
            format!("Title\n\n{heading}correct,\"a\nb\",c\n\nwrong,q,a"),
            "row 6, column 1 (label): \"wrong\" is not one of",
        ),
        (format!("{heading}correct,q"), "row 2, column 3 (ai_response): it is empty"),
        (format!("{heading}correct,Why, then?,a"), "row 2, column 4: it has no heading"),
        (format!("{heading}correct,q,\"a\ncorrect,q,a\n"), "row 2, column 3: it seems to hold the rows after it"),
        ("label,question,Label,ai_response\n".into(), "row 1, column 3: \"Label\" is a second column"),
        ("label,question\n".into(), "row 1 has no column ai_response"),
        ("a,b\n1,2".into(), "no row near the top"),
        ("question,answer,label\nq,a,correct\nq2,,".into(), "row 3, column 3 (label): it is empty"),
        (r#"{"train": [{"label": 1}], "test": [{"label": 1}]}"#.into(), "it has several lists"),
        (heading.into(), "it has no items"),
        (r#"[{"label":"correct","question":["q"],"answer":"a"}]"#.into(), "item 1, question: it must be text"),
        ("{\"label\":\"correct\"}\n{oops".into(), "line 2: this is not valid JSON (key must be a string)"),
        (r#"{"label":"correct","question":"q"}"#.into(), "no item has the key \"ai_response\""),
        (
            r#"[{"label":"correct","question":"q","answer":"a"},{"label":"correct","question":"q"}]"#.into(),
            "item 2, answer: the key is missing",
        ),
        ("{\"label\":\"a\tb\"}".into(), "line 1: this is not valid JSON (a tab between quotes must be written as \\t)"),
    ] {
        let Err(Unread::Refused(error)) = items(&text, &[]) else { panic!("it was not refused: {text}") };
        assert!(error.to_string().starts_with(fault), "{error}");
    }
}

#[test]
fn a_workbook_reads_as_its_first_sheet_and_says_what_it_skipped() {
    let decoded =
        crate::files::workbook::list_text(include_bytes!("../../../../tests/fixtures/lists/items.xlsx")).unwrap();
    let list = items(&decoded.text, &[]).unwrap();
    let expected = json!([
        {"label": "correct", "question": "Six, times seven?", "ai_response": "42"},
        {"label": "wrong_confident", "question": "Who said \"no\"?", "ai_response": "Nobody;\never."},
    ]);
    assert_eq!((&*list.entries, list.left_out[0].row), (&expected, 1));
    assert!(decoded.remark.unwrap().starts_with("The sheet \"Items\" was read"));
}

#[test]
fn a_row_with_a_right_and_a_hallucinated_answer_gives_two_items_in_no_telling_order() {
    let row =
        |n| json!({"knowledge": "K", "question": format!("Q{n}"), "right_answer": "R", "hallucinated_answer": "H"});
    let list = items(&(0..20).map(|n| format!("{}\n", row(n))).collect::<String>(), &[]).unwrap();
    let all = list.entries.as_array().unwrap();
    for (n, (label, answer)) in (0..20).flat_map(|n| [(n, ("correct", "R")), (n, ("wrong_confident", "H"))]) {
        assert!(all.contains(
            &json!({"label": label, "question": format!("Q{n}"), "ai_response": answer, "explanation": "K"})
        ));
    }
    assert!(all.len() == 40 && all.chunks(2).any(|pair| pair[0]["label"] == pair[1]["label"]));

    let general = r#"{"ID": "1", "user_query": "Q", "chatgpt_response": "A", "hallucination": "yes", "hallucination_spans": ["A"]}"#;
    let expected = json!([{"id": "1", "label": "wrong_confident", "question": "Q", "ai_response": "A"}]);
    assert_eq!(*items(general, &[]).unwrap().entries, expected);
}

#[test]
fn a_field_without_a_known_heading_or_with_two_is_asked_for() {
    for (text, field, picks) in [
        ("label,question,answer,response\ncorrect,Q,gold,A", "ai_response", &["ai_response=response"][..]),
        ("label,question,answer,prediction\ncorrect,Q,gold,A", "ai_response", &["ai_response=prediction"]),
        ("label,Frage,answer\ncorrect,Q,A", "question", &["question=Frage"]),
        ("Q,A,correct", "label", &["label=3", "question=1", "ai_response=2"]),
    ] {
        let Err(Unread::Unclear(question)) = items(text, &[]) else { panic!("it did not ask: {text}") };
        assert_eq!(question.field, Some(field));
        assert_eq!(
            *items(text, picks).unwrap().entries,
            json!([{"label": "correct", "question": "Q", "ai_response": "A"}])
        );
    }
    let both = "label,question,answer,ai_response\ncorrect,Q,gold,A";
    assert_eq!(items(both, &[]).unwrap().entries[0]["ai_response"], "A");
}

#[test]
fn a_first_row_passes_over_unknown_headings_and_earlier_items() {
    let questions = |text, picks, first_row| {
        let list = ITEM_LIST.read(text, &Choice::of(picks, Some(first_row))).list.unwrap();
        Value::from_iter(list.entries.as_array().unwrap().iter().map(|item| item["question"].clone()))
    };
    let picks = ["label=1", "question=2", "ai_response=3"];
    assert_eq!(questions("Urteil,Frage,Antwort\ncorrect,Q,A", &picks, 2), json!(["Q"]));
    assert_eq!(questions("label,question,answer\ncorrect,Q,A\ncorrect,R,B", &[], 3), json!(["R"]));
}
