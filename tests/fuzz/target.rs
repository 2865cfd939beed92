//! Feeds any bytes to the readers of what users send. None may panic, and what one accepts must survive a round trip.
//! The tests do it with seeded mutations of [`SAMPLES`], and scripts/fuzz under libFuzzer.

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::backend::openenv;
use crate::backend::remote::difference;
use crate::engine::Stream;
use crate::engine::json::{edge_values, fields, inlined, random_action};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::files::python::{HandIn, Project};
use crate::files::text::{Decoded, decode};
use crate::files::workbook;
use crate::lab::eval::{Comparison, SavedRun};
use crate::lab::learn::AgentFile;
use crate::lab::lesson::markup::spans;
use crate::lab::lesson::{Lesson, read_index};
use crate::lab::llm::testing::chat;
use crate::lab::llm::{Endpoint, Reply, read_results};
use crate::lab::neural::Agent;
use crate::record::{FileKind, Link, Record, View, outside, read_records};

/// Larger worlds and longer episodes only slow the search.
const LONGEST_INPUT: usize = 4000;

/// The first byte picks a reader, and the second an environment.
pub const SAMPLES: &[&str] = &[
    "00#/word_game?seed=7&max_attempts=6&words=%C3%A9t%C3%A9,cat&actions=e,a,t&at=1&player=solver",
    "00#/grid_world/learn?size=2&slip=2/3&walls=[[0,1]]&agent=1111&alpha=.5",
    "00#/silent_failure?seed=1&hidden=AAAAAAAA&actions=flag-75,{\"message\":\"x\"}",
    r#"10{"env":"tic_tac_toe","seed":1,"options":{"script":{"chance":[],"opponent":[0]}},"actions":[{"action_id":4}]}"#,
    r#"10{"env":"gpt_world","seed":1,"options":{"board":{"boundary":[3,5],"init":[0,0],"key":[2,2],"flag":[0,4]}},"actions":[{"action":"DR"}]}"#,
    r#"10{"env":"kuhn_poker","seed":1,"options":{"game_params":{"players":3},"agent_player":2},"actions":[{"action_id":1}]}"#,
    r#"00#/remote?url=localhost:8000&seed=5&options={"size":3}&actions={"a":1},{"a":2}&at=1"#,
    concat!("10", include_str!("../fixtures/format-1/server.json")),
    "20word,hint\r\n\"Été\",x\r\nnaïve;b\n",
    "20label,question,ai_response\nwrong_confident,\"What, now?\",Yes\n",
    r#"20[{"label":"correct","question":"q","ai_response":"a","id":"1"}]"#,
    r#"32{"choices":[{"message":{"content":"<think>x</think>**Move:** play_move(action=\"DR\")"},"finish_reason":"length"}]}"#,
    r#"33{"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"judge","arguments":"{\"flag\":true}"}}]}}]}"#,
    "40{\"type\":\"reset\",\"data\":{\"seed\":1}}\n{\"type\":\"step\",\"data\":{\"guess\":\"e\"}}\n{\"type\":\"state\"}",
    r#"42{"type":"step","data":{"type":"call_tool","tool_name":"play_move","arguments":{"action":"R"}}}"#,
    r#"42{"type":"mcp","data":{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"play_move","arguments":{"action":"R"}}}}"#,
    concat!("50", include_str!("../fixtures/format-1/results.jsonl")),
    concat!("60", include_str!("../../static/lessons/wire.json")),
    concat!("70", include_str!("../fixtures/format-1/hex.agent.json")),
    "80https://[::1]:8080/v1/chat/completions?v=2",
    r##"90{"nbformat":4,"cells":[{"cell_type":"code","source":["!pip x\n","%%writefile a/e.py\n","def reset(): pass\ndef step(): pass"]}]}"##,
    r##":0[{"properties":{"a":{"$ref":"#/$defs/A"},"b":{"type":"string","pattern":"^[a-c]{2}$","maxLength":3},"c":{"type":"array","minItems":1,"items":{"type":"number","minimum":0,"exclusiveMaximum":5,"multipleOf":2}}},"required":["a","b"],"$defs":{"A":{"anyOf":[{"enum":[1,"x"]},{"$ref":"#/$defs/A"}]}}},{"legal_actions":[1],"board":[[0,1]]}]"##,
    ";0catch(rows=4,columns=3)",
    "<0A **bold** `2**3` text",
    r#"=0<row r="1"><c r="A1" t="inlineStr"><is><t>word</t></is></c><c r="C1"><v>1.5</v></c></row><row r="3"><c r="B3" t="s"><v>0</v></c></row>"#,
];

/// Panics only on a fault of ours.
pub fn feed(input: &[u8]) {
    let [reader, env, bytes @ ..] = &input[..input.len().min(LONGEST_INPUT)] else { return };
    let env = built_in().iter().cycle().nth(env.wrapping_sub(b'0').into()).expect("there are games");
    if workbook::is_workbook(bytes) {
        return read_zip(bytes);
    }
    let Ok(Decoded { text, .. }) = decode(bytes) else { return };
    let lines = || text.lines().map(String::from);
    match reader.wrapping_sub(b'0') % 14 {
        0 if outside::is_link(&text) => {
            for link in outside::read_link(&text, 0).into_iter().filter(|link| link.view == View::Play) {
                assert!(outside::read_link(&link.write(), 0).is_ok_and(|again| again == link), "{text}");
            }
        }
        0 => {
            if let Ok(link) = Link::read(&text, Some(0))
                && link.view == View::Play
            {
                check(&link.record);
            }
        }
        1 => read_records(built_in(), lines()).flat_map(|(_, record)| record).for_each(|record| check(&record)),
        2 => built_in()
            .iter()
            .filter_map(|env| env.list_option)
            .for_each(|list| drop(list.read(&text, &Default::default()))),
        3 => answer(env, &text),
        4 => {
            let mut session = openenv::testing::started(env);
            for line in lines().filter(|line| !line.contains("example")) {
                drop(openenv::testing::answer(&mut session, line.as_bytes()));
            }
        }
        5 => {
            let results = || read_results(built_in(), lines());
            for result in results().flat_map(|(_, result)| result) {
                drop(result.scored(None));
            }
            let runs = ["a", "b"].into_iter().flat_map(|name| SavedRun::read(name.into(), results())).collect();
            drop(Comparison::new(runs).map(|comparison| (comparison.table(), comparison.to_json())));
        }
        6 => Lesson::read("mine", &text, |_| Ok(()))
            .iter()
            .flat_map(|lesson| &lesson.steps)
            .for_each(|step| _ = step.is_met(&Value::Null)),
        7 => drop((AgentFile::read(built_in(), &text).and_then(|file| file.memory()), Agent::read(&text))),
        8 => drop(Endpoint::new(&text).map(|endpoint| endpoint.chat_url())),
        9 => ["a.ipynb", "a.py"].into_iter().for_each(|name| read_python(name, bytes)),
        10 => act_on_schema(&text),
        11 => drop((built_in().find_game(&text), FileKind::of(&text))),
        12 => drop((read_index(&text), spans(&text))),
        _ => drop(workbook::list_text(&workbook_with_rows(&text))),
    }
}

fn read_zip(bytes: &[u8]) {
    drop(workbook::list_text(bytes));
    read_python("a.zip", bytes);
}

fn read_python(name: &str, bytes: &[u8]) {
    let files = || vec![(name.to_owned(), bytes.to_vec())];
    drop((HandIn::policies(files()), HandIn::environments(files())));
    if let Ok((project, _)) = Project::read(files()) {
        assert_eq!(Project::from_draft(&project.to_draft()), Some(project));
    }
}

/// `text` is a list of a server's action schema and one of its observations.
fn act_on_schema(text: &str) {
    let Ok([schema, observation]) = serde_json::from_str::<[Value; 2]>(text) else { return };
    let (schema, mut stream) = (inlined(&schema), Stream::for_policy(0, 0));
    let action = random_action(&schema, &observation, &mut stream);
    drop((edge_values(&schema), difference(&action, &observation)));
    for field in fields(&schema) {
        drop((field.expectation(), field.read(text), edge_values(&schema["properties"][field.name])));
    }
}

/// A changed byte fails a zip's checksum, so the fuzzer writes the sheet, and this packs it.
fn workbook_with_rows(rows: &str) -> Vec<u8> {
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/sheet1.xml")),
        ("xl/workbook.xml", r#"<workbook><sheets><sheet name="S" sheetId="1" r:id="r"/></sheets></workbook>"#.into()),
        ("xl/sharedStrings.xml", "<sst><si><t>shared</t></si></sst>".into()),
        ("xl/worksheets/sheet1.xml", format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")),
    ] {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        archive.start_file(path, options).expect("memory takes any file");
        archive.write_all(text.as_bytes()).expect("memory takes any text");
    }
    archive.finish().expect("memory takes any zip").into_inner()
}

fn check(record: &Record) {
    // A board far into a set takes seconds to reach.
    if record.options.get("example").is_some() {
        return;
    }
    let Ok(results) = record.replay() else { return };
    // A server's link has no results, so only the server could replay it.
    let linked = (record.env.has_rules()).then(|| Record::from_link(&record.to_link()));
    for again in [Record::from_json(&record.to_json())].into_iter().chain(linked) {
        assert_eq!(again.and_then(|again| again.replay()).as_ref(), Ok(&results), "{record:?}");
    }
}

fn answer(env: &'static Handle, text: &str) {
    let mut rollout = chat(Record::new(env, 0, Default::default()));
    let as_content = serde_json::json!({"choices": [{"message": {"content": text}}]});
    let Some(reply) = Reply::read(&serde_json::from_str(text).unwrap_or(as_content)) else { return };
    rollout.take(reply).expect("the conversation is not over");
    let result = rollout.result([0, 0]);
    assert_eq!(read_results(built_in(), [result.to_line()].into_iter()).next(), Some((1, Ok(result))));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::{SAMPLES, feed, workbook_with_rows};
    use crate::files::python::{EXAMPLES, Project, pack};
    use crate::testing::seeded;

    const PIECES: [&str; 14] =
        ["", "0", "-1", "1e99", "255", "\"", ",", "{", "[[", "null", "%", "\u{feff}", "ß\u{301}", "\n"];

    #[test]
    #[ignore = "it writes the corpus of scripts/fuzz"]
    fn write_corpus() {
        let folder = std::path::PathBuf::from(std::env::var("FUZZ_CORPUS").unwrap());
        for (sample, number) in samples().iter().zip(0..) {
            std::fs::write(folder.join(format!("sample-{number}")), sample).unwrap();
        }
    }

    fn samples() -> Vec<Vec<u8>> {
        let zips = [pack("own", &Project::example(EXAMPLES[0]).files).unwrap(), workbook_with_rows("")];
        SAMPLES
            .iter()
            .map(|sample| sample.as_bytes().to_vec())
            .chain(zips.map(|zip| [b"00", &zip[..]].concat()))
            .collect()
    }

    #[test]
    fn the_fuzzer_s_workbook_reaches_its_cells() {
        let rows = &SAMPLES.last().unwrap()[2..];
        assert_eq!(crate::files::workbook::list_text(&workbook_with_rows(rows)).unwrap().text, "word,,1.5\n\n,shared");
    }

    proptest! {
        #![proptest_config(seeded(4000))]

        #[test]
        fn no_reader_panics_on_a_damaged_sample(
            mut bytes in select(samples()),
            edits in prop::collection::vec((any::<Index>(), 0..4usize, select(&PIECES[..])), 0..4),
        ) {
            for (place, length, piece) in edits {
                let start = place.index(bytes.len());
                bytes.splice(start..bytes.len().min(start + length), piece.bytes());
            }
            feed(&bytes);
        }
    }
}
