use proptest::prelude::*;

use super::*;
use crate::files::workbook::list_text;
use crate::testing::{replay, seeded};

fn opened(bytes: &[u8], picks: &[&str]) -> Result<List, Unread> {
    read(&list_text(bytes)?.text, &picks.iter().map(|pick| Pick::read(pick)).collect::<Vec<_>>())
}

fn words(text: impl AsRef<[u8]>, picks: &[&str]) -> String {
    let list = opened(text.as_ref(), picks)
        .unwrap_or_else(|unread| panic!("{unread:?}: {}", String::from_utf8_lossy(text.as_ref())));
    list.entries.as_array().unwrap().iter().map(plain_text).collect::<Vec<_>>().join(" ")
}

fn left_out(text: &str) -> Vec<String> {
    opened(text.as_bytes(), &[]).unwrap().left_out.iter().map(|(place, error)| format!("{place}: {error}")).collect()
}

fn refusal(bytes: &[u8], picks: &[&str]) -> String {
    let Err(Unread::Refused(error)) = opened(bytes, picks) else { panic!("it was not refused") };
    error.to_string()
}

#[test]
fn lists_as_people_save_them_read_as_the_clean_one() {
    let clean = "apple\nété\nœuf\n";
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let texts = [
        clean,
        "\u{feff}Apple\r\n\r\nÉTÉ\r\nŒuf",
        "apple\rété\rœuf\r\u{1a}",
        "apple, été,œuf,,\n",
        "\"apple\";\n;\n\"été\";\n\"œuf\";\n\"APPLE\";",
        " apple\te\u{301}te\u{301}\u{a0}\tœuf",
        "Apple, été\nœuf",
        "apple été  œuf\n\n",
        "apple\0\nété\nœuf\n",
        "[\n  \"apple\",\n  \"été\",\n  \"œuf\"\n]",
        "// exported\n[\"apple\", \"été\", \"œuf\"]",
        "['apple', 'été',\n 'œuf']",
        "```json\n[\"apple\", \"\\u00e9t\\u00e9\", \"œuf\"]\n```\n",
    ];
    let encoded = [
        utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes),
        b"apple\r\n\xe9t\xe9\r\n\x9cuf\r\n".into(),
    ];
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        assert_eq!(
            (words(&bytes, &[]).as_str(), opened(&bytes, &[]).unwrap().left_out),
            ("apple été œuf", vec![]),
            "{bytes:?}"
        );
    }
}

#[test]
fn published_shapes_give_only_their_words() {
    for text in [
        "rank;Word;note\n1;fern;green\n2;moss;",
        "word,sense\nfern,\"frond, plant\"\nmoss,\"soft\ngreen\"",
        "Plants,\n,\nterm,sense\nfern,frond\nterm,sense\nmoss,carpet\nTotal,2",
        "Saved:,today\n\nWord,sense\nfern,frond\nmoss,carpet",
        "Plants\n\nword\nfern\nmoss",
        "sep=;\nword;sense\nfern;a, b, c\nmoss;d, e",
        "Vocabulary\nfern\nmoss",
        "word,sense\nfern,\"a\n#1 plant\"\nmoss,b",
        "fern 9120\nmoss 44",
        "fern 9,120\nmoss 4,400",
        "  9120 fern\n    44 moss",
        "Plant\tCount\nfern\t1e-5\nmoss\t2.5",
        "1. fern\n2. moss",
        "- fern\n- moss",
        "2\nfern/SM\tpo:noun\nmoss/1,2",
        "| word | sense |\n|---|---|\n| fern | frond |\n| moss | carpet |",
        r#"{"title": "plants", "tags": ["green"], "words": ["fern", "moss"]}"#,
        r#"{"data": [{"id": 1, "text": "fern"}, {"id": 2, "text": "moss"}]}"#,
        "{\"word\": \"fern\", \"level\": \"easy\"}\n{\"Word\": \"moss\"}",
        r#"{"fern": 1, "moss": true}"#,
        r#"[["fern", 3], ["moss", 2]]"#,
    ] {
        assert_eq!(words(text, &[]), "fern moss", "{text}");
    }
    assert_eq!(words(include_bytes!("../../../../tests/fixtures/lists/words.xlsx"), &[]), "fern moss élan");
}

#[test]
fn word_is_a_word_too() {
    assert_eq!(words("letter\nword\nterm", &[]), "letter word term");
    assert_eq!(words("letter\n\nword\n\nterm", &[]), "letter word term");
    assert_eq!(words(r#"["word", "term"]"#, &[]), "word term");
    assert_eq!(words(r#"{"house": "casa", "word": "palabra"}"#, &["keys"]), "house word");
    assert_eq!(words(r#"{"big": ["large"], "term": ["period"]}"#, &["keys"]), "big term");
    assert!(opened(b"English\nfern\nmoss", &[]).unwrap().remarks[0].contains("If it is a title"));
    assert_eq!(words("letter 9\nword 8\nterm 7", &[]), "letter word term");
}

#[test]
fn where_two_columns_could_be_the_words_it_asks_and_follows_the_answer() {
    for (text, first_row, has_heading, pick) in [
        ("Plant;Pflanze\nfern;Farn\nmoss;Moos", ["Plant", "Pflanze"], true, "plant"),
        ("Week 3\nPlant;Pflanze\nfern;Farn\nmoss;Moos", ["Plant", "Pflanze"], true, "Plant"),
        ("#separator:tab\n#html:false\nfern\tFarn\nmoss\tMoos", ["fern", "Farn"], false, "1"),
        ("fern,Farn;moss,Moos;", ["fern", "Farn"], false, "1"),
        ("[Unit 1]\nfern\tFarn\nmoss\tMoos", ["fern", "Farn"], false, "1"),
        ("fern,\"plant; frond\"\nmoss,\"plant; soft\"", ["fern", "plant; frond"], false, "1"),
        ("Term,Spelling\nAutumn,fern\nAutumn,moss", ["Term", "Spelling"], true, "spelling"),
        ("Farn - fern\nMoos - moss", ["Farn", "fern"], false, "2"),
        ("fern noun 12\nmoss noun 7", ["fern", "noun"], false, "1"),
        (r#"[{"en": "fern", "de": "Farn"}, {"en": "moss", "de": "Moos"}]"#, ["en", "de"], true, "en"),
        (r#"{"easy": ["fern"], "hard": ["moss"]}"#, ["keys", "values"], true, "values"),
    ] {
        let Err(Unread::Unclear(question)) = opened(text.as_bytes(), &[]) else { panic!("it did not ask: {text}") };
        assert_eq!((&question.preview[0], question.has_heading), (&first_row.map(String::from).into(), has_heading));
        assert_eq!(words(text, &[pick]), "fern moss", "{text}");
    }
    assert_eq!(words("\"apple\";\"été\"\n;\n\"œuf\";\"APPLE\"", &["all"]), "apple été œuf");
    assert!(refusal(b"a,b\nc,d", &["e"]).ends_with(r#"the columns are 1 "a", 2 "b""#));
    assert!(refusal(b"a,b\nc,d", &["3"]).ends_with("there is no column 3"));
}

#[test]
fn what_is_left_out_is_listed_with_its_place_and_its_cause() {
    let text = "Word\r\n\r\napple\r\nice cream\r\nr2d2\r\npear\r\nApple";
    assert_eq!((words(text, &[]).as_str(), opened(text.as_bytes(), &[]).unwrap().repeat_count), ("apple pear", 1));
    assert_eq!(
        left_out(text),
        [
            r#"line 1: "Word" looks like a heading"#,
            r#"line 4: "ice cream" has a space, which is not a letter"#,
            r#"line 5: "r2d2" has "2", which is not a letter"#,
        ]
    );
    assert_eq!(left_out(r#"["a\tb", "c"]"#), [r#"entry 1: "a⇥b" has a tab, which is not a letter"#]);
    assert!(left_out("sense,word\nsoft, green,moss\nfrond,fern")[1].starts_with("row 2: it has more cells"));
}

#[test]
fn what_is_no_list_is_refused() {
    assert_eq!(refusal(b" ,\n", &[]), "it has no words");
    assert_eq!(refusal(b"word,meaning\n", &[]), "it has headings, and no words below them");
    assert!(refusal(b"\n12\n34", &[]).contains("line 2"));
    assert!(refusal(b"PK\x03\x04word", &[]).contains("cannot be read as an .xlsx workbook"));
    assert!(refusal(b"\xd0\xcf\x11\xe0word", &[]).contains("spreadsheet"));
    assert!(refusal(b"word,sense\nfern,\"frond\nmoss,carpet", &[]).starts_with("row 2: a quote is never closed"));
    assert!(refusal(b"{\"words\": [\"a\"\n\"b\"]}", &[]).starts_with("line 2: this is not valid JSON"));
    // Windows-1251, which would read as accented Latin letters.
    assert!(refusal(b"\xe0\xe3\xe5\xed\xf2\n", &[]).contains("old encoding"));
}

#[test]
fn persian_turkish_and_full_width_words_are_won_with_the_letters_that_their_keyboards_type() {
    for (file, guesses) in
        [("می\u{200c}روم", "م ی ر و"), ("IŞIK", "ı ş k"), ("kırmızı", "k ı r m z"), ("ＣＡＴ", "c Ａ t")]
    {
        let options = serde_json::json!({"words": *opened(file.as_bytes(), &[]).unwrap().entries, "max_attempts": 1});
        assert_eq!(
            replay("word_game", options, &guesses.split(' ').collect::<Vec<_>>())["metrics"]["solved"],
            1,
            "{file}"
        );
    }
    assert!(words("Iceland\nErdoğan\n".to_owned() + &"tea\n".repeat(10), &[]).starts_with("iceland"));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_columns_of_a_table_are_never_mixed(
        rows in prop::collection::vec(("x[a-v]{2,6}", "y[a-z]{1,5}(, y[a-z]{1,5})?"), 2..8),
        delimiter in prop::sample::select(b",;\t|".to_vec()),
        top in prop::sample::select(vec![&[][..], &[["word", "sense"]], &[["Title", ""], ["word", "sense"]], &[["One", "Two"]]]),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        for row in top { writer.write_record(row).unwrap(); }
        for (word, sense) in &rows { writer.write_record([word, sense]).unwrap(); }
        let file = writer.into_inner().unwrap();
        let pick: &[&str] = match top { [] => &["1"], [["One", _]] => &["one"], _ => &[] };
        prop_assert_eq!(matches!(opened(&file, &[]), Err(Unread::Unclear(_))), !pick.is_empty());
        let mut seen = HashSet::new();
        let expected: Vec<&str> = rows.iter().map(|(word, _)| word.as_str()).filter(|word| seen.insert(*word)).collect();
        prop_assert_eq!(words(&file, pick), expected.join(" "));
    }

    #[test]
    fn whatever_is_read_can_be_played(text in r#"([a-cİ1 ,;\t"/#\[\]{}:=`\n-]|word|\n){0,30}"#, pick in "(1|2|all|a)?") {
        let picks: Vec<&str> = pick.split_terminator(' ').collect();
        if let Ok(list) = opened(text.as_bytes(), &picks) {
            prop_assert!(super::super::lexicon::Lexicon::of_list(list.entries.as_array().unwrap()).is_ok());
        }
    }
}
