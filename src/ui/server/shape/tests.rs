use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::board::{Arrangement, Board, Entry};
use super::terminal::{Ink, runs};
use super::{Shape, hues_of, shape_of};
use crate::engine::json::{Schemas, StepResult};

const PNG: &str = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk";

fn shape(value: Value) -> Shape {
    shape_of("field", &value, &Value::Null)
}

fn table(height: usize, width: usize, cell: impl Fn(usize, usize) -> Value) -> Value {
    (0..height).map(|row| (0..width).map(|column| cell(row, column)).collect::<Value>()).collect()
}

/// Red, green and blue, of the pixel at this position in reading order.
fn pixel(value: Value, position: usize) -> [u8; 3] {
    let Shape::Pictures(pictures) = shape(value) else { panic!("it is not a picture") };
    let bytes = STANDARD.decode(pictures[0].split_once(',').unwrap().1).unwrap();
    [2, 1, 0].map(|channel| bytes[54 + 4 * position + channel])
}

fn board(results: Value) -> Board {
    board_with(results, Schemas::default())
}

fn board_with(results: Value, schemas: Schemas) -> Board {
    let results: Vec<StepResult> = results.as_array().unwrap().iter().cloned().map(StepResult::from).collect();
    Board::new(&results, &schemas)
}

fn shown(entries: &[Entry]) -> String {
    entries.iter().map(|entry| format!("{}={}", entry.name, entry.value)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_large_grid_of_small_whole_numbers_has_a_hue_for_each() {
    let Shape::Grid(rows) = shape(table(64, 64, |row, column| json!((row + column) % 4))) else { panic!() };
    assert_eq!((rows.len(), hues_of(&rows)), (64, vec![("1", 0), ("2", 1), ("3", 2)]));
    assert_eq!(hues_of(&[vec!["1".into(), "11".into()]]), [("1", 0), ("11", 1)]);
    assert_eq!(hues_of(&[vec!["1".into(), "0.5".into()]]), []);
}

#[test]
fn floats_and_planes_are_pictures_in_their_own_range() {
    assert_eq!(pixel(table(8, 8, |_, _| json!([1.0, 0.5, 0.0])), 0), [255, 128, 0]);
    assert_eq!(pixel(table(8, 8, |_, _| json!([200, 100, 0])), 0), [200, 100, 0]);
    assert_eq!(pixel(table(8, 8, |_, _| json!([-1.0, 0.0, 1.0])), 0), [0, 128, 255]);
    assert_eq!(pixel(table(7, 7, |_, _| json!([10, 2, 0])), 0), [255, 51, 0]);
    assert_eq!(pixel(table(28, 28, |_, column| json!(column as f64 / 50.0)), 10), [51; 3]);
    let plane = |level: usize| table(6, 9, |row, column| json!(level + row * 9 + column));
    assert_eq!(pixel(json!([plane(200), plane(100), plane(0)]), 11), [211, 111, 11]);
}

#[test]
fn rows_of_characters_are_a_grid_and_words_and_ids_are_not() {
    for rows in
        [json!(["#####", "#@..#", "#####"]), json!(["SFFF", "FHFH", "FFFH", "HFFG"]), json!(["X..", ".O.", "..."])]
    {
        assert!(matches!(shape(rows.clone()), Shape::Grid(cells) if cells.len() == rows.as_array().unwrap().len()));
    }
    assert!(matches!(shape_of("board", &json!(["01", "10"]), &Value::Null), Shape::Grid(_)));
    for list in [
        json!(["alice", "carol"]),
        json!(["T001", "T002", "T003"]),
        json!(["10.0.0.1", "10.0.0.2"]),
        json!(["UP", "NO"]),
    ] {
        assert_eq!(shape(list.clone()), Shape::Plain, "{list}");
    }
}

#[test]
fn a_drawing_is_told_from_prose_and_code() {
    assert!(matches!(shape(json!("X | O\n--+--\n. | .\nYour move")), Shape::Lines(_)));
    for text in ["Dear team,\nmy lamp broke.", "def area(r):\n    return r * r\n", "SELECT name\nFROM users"] {
        assert_eq!(shape(json!(text)), Shape::Plain, "{text}");
    }
}

#[test]
fn a_terminal_s_colours_are_kept_and_its_codes_are_not() {
    let (plain, on_red) = (Ink::default(), Ink { text: None, ground: Some(1) });
    assert_eq!(runs("\u{1b}[2JS\u{1b}[41mF\u{1b}[0mé\u{1b}["), [(plain, "S"), (on_red, "F"), (plain, "é")]);
}

#[test]
fn fields_keep_the_schema_s_order_and_feedback_stands_apart() {
    let schemas = Schemas {
        observation: json!({"properties": {"metadata": {}, "ticket": {}, "tries": {}}}),
        ..Schemas::default()
    };
    let board = board_with(
        json!([
            {"observation": {"metadata": {"level": 1}, "tries": 3, "hint": "", "feedback": "Go.", "ticket": "Help"}},
            {
                "observation": {"metadata": {"level": 1}, "tries": 2, "hint": "", "feedback": "No.", "ticket": "Help"},
                "info": {"reward": {"total": 0.5, "tone": 0.2}, "feedback": "No.", "why": "Rude"},
            },
        ]),
        schemas,
    );
    assert_eq!(shown(&board.task), r#"ticket="Help" tries=2 metadata.level=1"#);
    assert_eq!(shown(&board.returned), r#"feedback="No." why="Rude" reward={"total":0.5,"tone":0.2}"#);
    assert_eq!((board.arrangement, &board.task[1].before), (Arrangement::Stacked, &Some(json!(3))));
}

#[test]
fn the_task_outlasts_an_empty_last_observation() {
    for last in [json!({}), Value::Null, json!({"question": "", "log": []})] {
        let board = board(json!([
            {"observation": {"question": "First?", "log": ["a"]}},
            {"observation": {"question": "Second?", "log": ["b"]}},
            {"observation": last, "done": true},
        ]));
        assert_eq!((shown(&board.task), board.task[0].kept_from), (r#"question="Second?" log=["b"]"#.into(), Some(1)));
    }
    let emptied =
        board(json!([{"observation": {"held": "key", "open": [1]}}, {"observation": {"held": null, "open": []}}]));
    assert_eq!(shown(&emptied.task), "held=null open=[]");
}

#[test]
fn a_message_that_states_the_task_is_not_replaced_by_the_next() {
    let board =
        board(json!([{"observation": {"message": "Guess my number."}}, {"observation": {"message": "Higher."}}]));
    assert_eq!(shown(&board.task), r#"message="Guess my number.""#);
    assert_eq!(shown(&board.returned), r#"message="Higher.""#);
}

#[test]
fn a_tool_s_result_is_shown_once_under_the_question_of_the_reset() {
    let after = |result: Value| {
        board(json!([
            {"observation": {"metadata": {"question": "2 + 2?"}}},
            {"observation": {"tool_name": "add", "result": result, "error": null, "metadata": {}}},
        ]))
    };
    let added = after(crate::engine::json::tool::tool_result(json!(4)));
    assert_eq!(shown(&added.task), r#"metadata.question="2 + 2?""#);
    assert_eq!(shown(&added.returned), r#"tool_name="add" result=4"#);
    let failed = after(json!({"content": [{"type": "text", "text": "No page"}], "data": null, "is_error": true}));
    assert_eq!(shown(&failed.returned), r#"tool_name="add" error="No page""#);
}

#[test]
fn a_render_or_a_figure_is_the_scene_unless_the_task_is_long() {
    let rendered = |render: &str| board(json!([{"observation": {"observation": [0.1, 0.2]}, "render": render}]));
    assert_eq!(rendered(PNG).scene[0].shape, Shape::Pictures(vec![PNG.into()]));
    assert_eq!(rendered("x = 3").scene[0].shape, Shape::Lines("x = 3".into()));
    assert_eq!(shown(&rendered(PNG).task), "observation=[0.1,0.2]");

    let beside = |text: String| board(json!([{"observation": {"grid": [[0, 1]], "text": text}}])).arrangement;
    assert_eq!(
        [beside("Go right.".into()), beside("Read this.\n".repeat(9))],
        [Arrangement::Scene, Arrangement::Beside]
    );
}
