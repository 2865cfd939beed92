use proptest::prelude::*;

use super::*;
use crate::engine::json::plain_text;
use crate::envs::registry::list::Question;
use crate::files::workbook::list_text;
use crate::testing::{replay, seeded};

/// A pick such as `from 3` is the first row.
fn opened(bytes: &[u8], picks: &[&str]) -> Result<List, Unread> {
    let (rows, columns): (Vec<&str>, Vec<&str>) = picks.iter().partition(|pick| pick.starts_with("from "));
    let choice = Choice::of(&columns, rows.first().map(|row| row["from ".len()..].parse().unwrap()));
    WORD_LIST.read(&list_text(bytes)?.text, &choice).list
}

fn words(text: impl AsRef<[u8]>, picks: &[&str]) -> String {
    let list = opened(text.as_ref(), picks)
        .unwrap_or_else(|unread| panic!("{unread:?}: {}", String::from_utf8_lossy(text.as_ref())));
    list.entries.as_array().unwrap().iter().map(plain_text).collect::<Vec<_>>().join(" ")
}

fn question(text: &str, picks: &[&str]) -> Question {
    let Err(Unread::Unclear(question)) = opened(text.as_bytes(), picks) else { panic!("it did not ask: {text}") };
    question
}

fn left_out(text: &str) -> Vec<String> {
    let reading = WORD_LIST.read(text, &Choice::default());
    let left_out = reading.list.unwrap().left_out;
    left_out.iter().map(|left_out| format!("{}: {}", reading.sheet.place(left_out.row), left_out.cause)).collect()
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
        "Saved:,2031-05-04\nTeacher:,B. Green\n\nWord,sense\nfern,frond\nmoss,carpet",
        "Vocabulary\n\nVocabulary,Sense\nfern,frond\nmoss,",
        "Week 3\n\nword\nfern\nmoss",
        "term,sense\n\nfern,frond\n\nmoss,carpet",
        "Word,Sense,,Word,Sense\nfern,frond,,moss,carpet",
        "Plant,Words\nfern,1\nmoss,1",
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
    assert!(opened(b"Week 3\nEnglish\nfern\nmoss", &[]).unwrap().remarks[0].contains("If it is a title"));
    assert_eq!(words("word\nterm", &["from 1"]), "word term");
    assert_eq!(words("word,sense\nword,unit\nSum,Summe", &[]), "word sum");
    assert_eq!(words("letter 9\nword 8\nterm 7", &[]), "letter word term");
}

#[test]
fn a_file_with_several_readings_is_asked_about_and_the_answer_is_followed() {
    for (text, picks) in [
        ("Plant;Pflanze\nfern;Farn\nmoss;Moos", &["plant"][..]),
        ("Week 3\nPlant;Pflanze\nfern;Farn\nmoss;Moos", &["Plant"]),
        ("Plant\n\nPlant,Pflanze\nfern,Farn\nmoss,Moos", &["Plant"]),
        ("Vocabulary\n\nPlant,Pflanze\nfern,Farn\nmoss,Moos", &["1", "from 4"]),
        ("Vocabulary,4 May\nPlant,Pflanze\nfern,Farn\nmoss,Moos", &["1", "from 3"]),
        ("Vocabulary,Monday\nPlant,Pflanze\nfern,Farn\nmoss,Moos", &["plant"]),
        ("Plants,,Notes\nword,sense,note\nfern,frond\nmoss,carpet", &["word"]),
        ("Term,Spring\n\nPlant,Pflanze\nfern,Farn\nmoss,Moos", &["plant"]),
        ("Teacher:,Green\nClass:,5A\n,\nPlant,Pflanze\nfern,Farn\nmoss,", &["1", "from 5"]),
        ("fern,\nmoss,Moos", &["1", "from 1"]),
        ("fern,Farn\nmoss,", &["1"]),
        ("Plants\n\nfern\nmoss", &["from 3"]),
        ("Fern, moss\nfern", &["all"]),
        ("#separator:tab\n#html:false\nfern\tFarn\nmoss\tMoos", &["1"]),
        ("fern,Farn;moss,Moos;", &["1"]),
        ("[Unit 1]\nfern\tFarn\nmoss\tMoos", &["1"]),
        ("fern,\"plant; frond\"\nmoss,\"plant; soft\"", &["1"]),
        ("Term,Spelling\nAutumn,fern\nAutumn,moss", &["spelling"]),
        ("word,lemma\nferns,fern\nmosses,moss", &["2"]),
        ("Green,Dry,Soft\nfern,straw,moss", &["green", "soft"]),
        ("Farn - fern\nMoos - moss", &["2"]),
        ("fern noun 12\nmoss noun 7", &["1"]),
        (r#"[{"en": "fern", "de": "Farn"}, {"en": "moss", "de": "Moos"}]"#, &["en"]),
        (r#"{"easy": ["fern"], "hard": ["moss"]}"#, &["values"]),
    ] {
        question(text, &[]);
        assert_eq!(words(text, picks), "fern moss", "{text}");
    }
    assert_eq!(words("\"apple\";\"été\"\n;\n\"œuf\";\"APPLE\"", &["all"]), "apple été œuf");
    assert!(refusal(b"a,b\nc,d", &["e"]).ends_with(r#"the columns are 1 "a", 2 "b""#));
    assert!(refusal(b"a,b\nc,d", &["3"]).ends_with("there is no column 3"));
    assert_eq!(refusal(b"a,b\nc,d", &["1", "from 3"]), "it ends at row 2, so it cannot be read from 3");
}

#[test]
fn a_question_offers_the_columns_of_text_and_the_rows_where_the_words_may_start() {
    let text = "Plants,\nClass:,5A\n\nPlant,Pflanze,Seen\nfern,Farn,2\n,\nword,Vokabel,1";
    let Question { columns, first_rows, .. } = question(text, &[]);
    assert_eq!((columns, first_rows), (vec![0, 1, 2], vec![1, 2, 4, 5]));
    assert_eq!(words(text, &["1", "from 5"]), "fern word");

    let Question { columns, first_rows, .. } = question("Plant,Pflanze\nfern,Farn", &["1"]);
    assert_eq!((columns, first_rows), (vec![], vec![1, 2]));
}

#[test]
fn headings_alone_are_not_played_in_silence() {
    for text in ["word,meaning\n", "Term;Definition", "Word\n", "rank\tword", "Week 3\n\nword,level\n"] {
        assert!(question(text, &[]).text.contains("no words below them"), "{text}");
    }
    question("Week 3\nPlant,Pflanze\n", &[]);
    for text in ["Plant,Pflanze\n", "Plant\n"] {
        assert_eq!(opened(text.as_bytes(), &[]).unwrap().remarks.len(), 1, "{text}");
    }
    assert_eq!(words("letter, word", &["all", "from 1"]), "letter word");
}

#[test]
fn blocks_side_by_side_are_read_one_after_the_other() {
    assert_eq!(words("Word,Seen,,Word,Seen\nfern,1,,oak,2\nmoss,3,,elm,4", &[]), "fern moss oak elm");
}

#[test]
fn what_is_left_out_is_listed_with_its_place_and_its_cause() {
    let text = "Word\r\n\r\napple\r\nice cream\r\nr2d2\r\npear\r\nApple";
    assert_eq!((words(text, &[]).as_str(), opened(text.as_bytes(), &[]).unwrap().repeat_count), ("apple pear", 1));
    assert_eq!(
        left_out(text),
        [
            r#"line 1: "Word" is a heading"#,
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
    assert!(refusal(b"word,sense\n,frond", &[]).ends_with("row 2: its cell in the words' column is empty"));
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
    fn a_table_without_headings_is_asked_about_and_then_loses_no_word(
        rows in prop::collection::vec(("x[a-v]{2,6}|word|term", "(y[a-z]{1,5})?"), 1..8),
        above in prop::sample::subsequence(vec!["Vocabulary,", "Vocabulary,4 May", "2031-05-04,", "Teacher:,Green", "Class:,5A", ","], 0..4),
    ) {
        let lines = rows.iter().map(|(word, sense)| format!("{word},{sense}\n"));
        let text: String = above.iter().map(|line| format!("{line}\n")).chain(["xa,ya\n".into()]).chain(lines).collect();
        question(&text, &[]);
        let mut seen = HashSet::new();
        let all = ["xa"].into_iter().chain(rows.iter().map(|(word, _)| word.as_str()));
        let expected: Vec<&str> = all.filter(|word| seen.insert(*word)).collect();
        prop_assert_eq!(words(&text, &["1", &format!("from {}", above.len() + 1)]), expected.join(" "));
    }

    #[test]
    fn whatever_is_read_can_be_played(text in r#"([a-cİ1 ,;\t"/#\[\]{}:=`\n-]|word|\n){0,30}"#, picks in prop::sample::subsequence(vec!["1", "2", "all", "a", "from 2"], 0..3)) {
        if let Ok(list) = opened(text.as_bytes(), &picks) {
            prop_assert!(super::super::lexicon::Lexicon::of_list(list.entries.as_array().unwrap()).is_ok());
        }
    }
}
