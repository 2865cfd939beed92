use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::difference;
use super::testing::StandIn;
use crate::engine::Stream;
use crate::engine::json::{edge_values, inlined, misfit, offered_actions, random_action};
use crate::envs::registry::Address;
use crate::record::Record;
use crate::record::outside;
use crate::testing::seeded;

/// As Pydantic writes an action with one of each kind of field.
fn pydantic_schema() -> Value {
    json!({
        "$defs": {
            "Move": {"enum": ["UP", "DOWN"], "type": "string"},
            "Point": {"type": "object", "properties": {"x": {"type": "integer", "minimum": 0, "maximum": 3}}, "required": ["x"]},
        },
        "type": "object", "additionalProperties": false, "required": ["move", "speed", "to", "pair"],
        "properties": {
            "move": {"$ref": "#/$defs/Move"},
            "speed": {"type": "number", "exclusiveMinimum": 0, "maximum": 1},
            "to": {"$ref": "#/$defs/Point"},
            "pair": {"type": "array", "prefixItems": [{"type": "boolean"}, {"const": 7}], "minItems": 2, "maxItems": 2},
            "note": {"anyOf": [{"type": "string", "minLength": 2, "maxLength": 4}, {"type": "null"}], "default": null},
            "path": {"type": "array", "items": {"$ref": "#/$defs/Point"}},
            "counts": {"type": "object", "additionalProperties": {"type": "integer", "exclusiveMaximum": 2}},
        },
    })
}

fn any_json() -> impl Strategy<Value = Value> {
    let names = [
        "move",
        "speed",
        "to",
        "pair",
        "note",
        "path",
        "counts",
        "x",
        "type",
        "properties",
        "required",
        "items",
        "anyOf",
        "enum",
        "$ref",
        "minimum",
        "maximum",
        "minItems",
        "minLength",
        "pattern",
        "description",
        "legal_actions",
        "action_mask",
    ];
    let plain = json!([
        null,
        true,
        0,
        1,
        7,
        7.0,
        -3,
        0.5,
        1e308,
        -1e308,
        u64::MAX,
        "",
        "UP",
        "abc",
        "#",
        "array",
        "integer",
        "number",
        "object",
        "é{",
        "a|b"
    ]);
    select(plain.as_array().unwrap().clone()).prop_recursive(4, 24, 4, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((select(names.to_vec()), inner), 0..5)
                .prop_map(|members| members.into_iter().collect()),
        ]
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn random_actions_fit_and_misfits_agree_with_a_full_validator(
        seed in any::<u64>(),
        field in select(vec!["move", "speed", "to", "pair", "note", "path", "counts", "other"]),
        value in any_json(),
    ) {
        let (schema, plain) = (pydantic_schema(), inlined(&pydantic_schema()));
        let mut action = random_action(&plain, &Value::Null, &mut Stream::for_learner(seed));
        prop_assert!(jsonschema::is_valid(&schema, &action), "{}", action);
        action[field] = value;
        prop_assert_eq!(misfit(&action, &plain, "action").is_none(), jsonschema::is_valid(&schema, &action), "{}", action);
    }

    #[test]
    fn no_schema_or_observation_causes_a_panic(field in any_json(), observation in any_json()) {
        let schema = inlined(&json!({"type": "object", "properties": {"x": field}, "required": ["x"]}));
        let action = random_action(&schema, &observation, &mut Stream::for_learner(1));
        let _ = (misfit(&action, &schema, ""), edge_values(&schema["properties"]["x"]), offered_actions(&schema, &observation));
        prop_assert!(action.is_object() && action.to_string().len() < 2_000_000);
    }
}

#[test]
fn addresses_are_read_as_people_paste_them() {
    for (text, socket) in [
        ("localhost:8000", "ws://localhost:8000/ws"),
        (" http://127.0.0.1:8000/envs/word_game/ ", "ws://127.0.0.1:8000/envs/word_game/ws"),
        ("WSS://example.org", "wss://example.org/ws"),
        ("ws://[::1]:80", "ws://[::1]:80/ws"),
        ("openenv/echo_env", "wss://openenv-echo-env.hf.space/ws"),
        ("https://huggingface.co/spaces/Some-One/my.env", "wss://some-one-my-env.hf.space/ws"),
        ("someone-game.hf.space", "wss://someone-game.hf.space/ws"),
        ("hf.co/spaces/someone/game/tree/main?logs=container", "wss://someone-game.hf.space/ws"),
        ("https://someone-game.hf.space/web/?__theme=dark", "wss://someone-game.hf.space/ws"),
        ("8000", "ws://localhost:8000/ws"),
        ("http://0.0.0.0:7860/docs#/default/reset", "ws://127.0.0.1:7860/ws"),
        ("ws://localhost:8000/envs/catch/ws", "ws://localhost:8000/envs/catch/ws"),
        ("gymnasium:8000", "ws://gymnasium:8000/ws"),
    ] {
        assert_eq!(Address::read(text).unwrap().socket_url(), socket);
    }
    for text in ["", "ftp://a.org", "http://", "http://me:secret@a.org", "http://a.org/\"<b>", "javascript:alert(1)"] {
        assert!(Address::read(text).unwrap_err().to_string().contains("is not a server's address"), "{text}");
    }
    let is_loopback = |text| Address::read(text).unwrap().is_loopback();
    assert_eq!(
        ["localhost:80/a", "ws://[::1]:80", "127.0.0.2", "localhost.org"].map(is_loopback),
        [true, true, true, false]
    );
    assert!(Address::read("owner/game").unwrap().explain_status(503).to_string().contains("asleep"));
    assert!(!Address::read("https://a.hf.space.example.org").unwrap().is_space());
}

#[test]
fn legal_actions_come_from_any_of_the_usual_lists_or_else_from_the_schema() {
    let of = |field: Value, observation: Value| {
        let schema = inlined(&json!({"properties": {"name": {"type": "string"}, "x": field}, "required": ["x"]}));
        offered_actions(&schema, &observation).iter().map(|action| action["x"].clone()).collect::<Value>()
    };
    let number = || json!({"type": "integer"});
    assert_eq!(of(number(), json!({"legal_actions": [4, 2]})), json!([4, 2]));
    assert_eq!(of(json!({"type": "string"}), json!({"legal_moves": ["e2e4"]})), json!(["e2e4"]));
    assert_eq!(of(number(), json!({"action_mask": [0, 2, 3]})), json!([0, 2, 3]));
    assert_eq!(of(number(), json!({"action_mask": [0, 1, 1]})), json!([1, 2]));
    assert_eq!(of(json!({"type": "integer", "minimum": 1, "exclusiveMaximum": 4}), json!({})), json!([1, 2, 3]));
    assert_eq!(of(number(), json!({})), json!([]));
}

#[test]
fn ids_and_times_are_no_difference_and_all_else_is() {
    let result = |id: &str, seconds: f64, board: &str| json!({"observation": {"text": format!("Episode {id} began"), "episode_id": id, "metadata": {"elapsed_ms": seconds}, "board": board}});
    let (one, other) = ("0b9f3c1e-5d6a-4c3b-9a77-2f1e0d9c8b7a", "7e57d004-2b97-4e7a-b45f-5387367791cd");
    assert_eq!(difference(&result(one, 0.1, "ab"), &result(other, 0.2, "ab")), None);
    let part = difference(&result(one, 0.1, "ab"), &result(one, 0.1, "ba"));
    assert_eq!(part.unwrap(), r#"observation.board was "ab" and then "ba""#);
}

#[test]
fn a_difference_is_quoted_where_it_lies() {
    let part = |one: Value, other: Value| difference(&json!({"observation": one}), &json!({"observation": other}));
    let task =
        |id: &str, animals: &str| json!(format!("{id}: count how many legs there are in total, among {animals}"));
    let (one, other) = ("0b9f3c1e-5d6a-4c3b-9a77-2f1e0d9c8b7a", "7e57d004-2b97-4e7a-b45f-5387367791cd");
    assert_eq!(
        part(task(one, "3 ducks"), task(other, "5 ants")).unwrap(),
        r#"observation was "…in total, among 3 ducks" and then "…in total, among 5 ants""#
    );
    let turn = task(one, "3 ducks");
    assert_eq!(
        part(json!([turn]), json!([turn, turn])).unwrap(),
        "observation was a list of 1 item and then a list of 2 items"
    );
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn two_texts_that_differ_are_never_quoted_alike(start in "[xé \n]{0,90}", one in "[xyé ]{0,4}", other in "[xyé ]{0,4}") {
        let result = |end: &str| json!({"observation": format!("{start}{end}")});
        let part = difference(&result(&one), &result(&other));
        prop_assert_eq!(part.is_some(), one != other);
        if let Some(quotes) = part.as_deref().and_then(|part| part.strip_prefix("observation was ")) {
            let (first, second) = quotes.split_once(" and then ").unwrap();
            prop_assert_ne!(first, second);
        }
    }
}

#[test]
fn a_server_s_record_and_link_keep_their_format() {
    let stored: Value = serde_json::from_str(include_str!("../../../tests/fixtures/format-1/server.json")).unwrap();
    let record = Record::from_json(&stored["record"].to_string()).unwrap();
    assert_eq!(
        (serde_json::from_str::<Value>(&record.to_json()).unwrap(), record.to_link().into()),
        (stored["record"].clone(), stored["link"].clone())
    );
    let replayed = record.replay().unwrap();
    assert_eq!(
        (&replayed["steps"][1]["observation"], &replayed["metrics"]["reward"]),
        (&json!({"masked": "ab"}), &json!(1.25))
    );
    let linked = outside::read_link(stored["link"].as_str().unwrap(), 0).unwrap().record;
    assert_eq!(linked, Record { results: None, ..record });

    let mut short = stored["record"].clone();
    short["results"].as_array_mut().unwrap().pop();
    assert!(Record::from_json(&short.to_string()).unwrap_err().to_string().contains("one for each action"));
}

#[test]
fn without_a_schema_the_required_fields_are_learned_and_no_step_is_taken() {
    let server = StandIn::new("word_game");
    server.habits.hides_schema.set(true);
    let connection = server.connection();
    let action = &connection.server.env.schemas().action;
    assert_eq!((&action["required"], &action["properties"]["guess"]["type"]), (&json!(["guess"]), &json!("string")));
}
