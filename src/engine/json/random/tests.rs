use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::{Clues, Refused, informed_action};
use crate::engine::Stream;
use crate::engine::json::{StepResult, misfit, plain_text};
use crate::testing::seeded;

const DRAWS: u64 = 200;

fn text() -> Value {
    json!({"type": "string"})
}

fn requiring(properties: Value) -> Value {
    let required: Vec<&String> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": properties, "required": required})
}

fn draws(schema: &Value, clues: &Clues) -> Vec<Value> {
    (0..DRAWS).map(|seed| informed_action(schema, clues, &mut Stream::for_learner(seed))).collect()
}

fn share(actions: &[Value], holds: impl Fn(&Value) -> bool) -> f64 {
    actions.iter().filter(|action| holds(action)).count() as f64 / actions.len() as f64
}

fn plausible(name: &str, field: Value, observation: Value) -> Value {
    Clues::of_observation(&observation).plausible_values(&requiring(json!({name: field})), name).into()
}

fn refused(action: Value, reason: &str) -> Refused {
    Refused { action, reason: reason.into() }
}

#[test]
fn a_description_gives_its_choices() {
    for (description, choices) in [
        ("One of: look, take key, open door", json!(["look", "take key", "open door"])),
        ("Move up, down, left or right", json!(["up", "down", "left", "right"])),
        ("The team (e.g., billing, sales, etc.)", json!(["billing", "sales"])),
        ("A square, e.g. e4", json!(["e4"])),
        ("One of: pass, hit or run, or fold", json!(["pass", "hit or run", "fold"])),
        ("yes or no | maybe", json!(["yes or no", "maybe"])),
        ("Level: low (minor), high (major, urgent), none", json!(["low", "high", "none"])),
        ("The agent's pick: 'buy' to add one, 'sell' to drop one", json!(["buy", "sell"])),
        ("Choices:\n- scan: looks around\n- dig(x): makes a hole", json!(["scan", "dig"])),
        (r#"JSON such as {"a": 1, "b": 2}"#, json!([r#"{"a": 1, "b": 2}"#])),
        ("What the user's friend said, in full", json!([])),
    ] {
        let field = json!({"type": "string", "description": description});
        assert_eq!(plausible("pick", field, json!({})), choices, "{description}");
    }
    assert_eq!(
        plausible("pick", json!({"type": "string", "pattern": "^(on|off-line)$"}), json!({})),
        json!(["on", "off-line"])
    );
    assert_eq!(
        plausible("zone", json!({"type": "integer", "description": "Zone: 1=front, 2=back"}), json!({})),
        json!([1, 2])
    );
}

#[test]
fn an_observation_gives_ids_and_choices() {
    for (name, observation, values) in [
        ("order_id", json!({"orders": [{"id": "A"}, {"id": "B"}], "shops": [{"id": "C"}]}), json!(["A", "B"])),
        ("order_id", json!({"current_order": {"id": "A"}, "orders": [{"id": "B"}]}), json!(["A"])),
        ("order_id", json!({"order_id": "A", "history": [{"order_id": "B"}]}), json!(["A"])),
        ("job_id", json!({"jobs": [{"id": "A", "status": "completed"}, {"id": "B"}]}), json!(["B"])),
        ("hostname", json!({"alerts": [{"target_host": "web"}]}), json!(["web"])),
        ("target_room", json!({"room_states": {"hall": 1, "attic": 2}}), json!(["hall", "attic"])),
        ("target", json!({"task_id": "easy", "doors": [{"door_id": "d"}]}), json!(["d"])),
        ("ticket_id", json!({"text": "Open: T1 (printer) and T2."}), json!(["T1", "T2"])),
        ("category", json!({"hints": {"allowed_categories": ["a", "b"]}}), json!(["a", "b"])),
        ("answer", json!({"options": ["a", "b"], "correct_answer": "a"}), json!(["a", "b"])),
        ("verdict", json!({"task": "Read it. Give a verdict: keep, fix, or drop."}), json!(["keep", "fix", "drop"])),
        ("action_type", json!({"task": "For each of them, use set_priority."}), json!(["set_priority"])),
        ("answer", json!({"expected_answer": "42"}), json!([])),
        ("guess", json!({"guesses": ["crane"]}), json!([])),
    ] {
        assert_eq!(plausible(name, text(), observation.clone()), values, "{observation}");
    }
    let numbers = json!({"type": "array", "items": {"type": "integer"}});
    assert_eq!(plausible("item_ids", numbers, json!({"items": [{"id": 40}, {"id": 41}]})), json!([40, 41]));
}

#[test]
fn a_refusal_teaches_each_field_its_own_choices() {
    let schema = requiring(json!({"size": text(), "colour": text()}));
    for reason in [
        "size: Input should be 'S' or 'M'; colour: Input should be 'red', 'blue' or 'grey'",
        "2 validation errors for Order size   Input should be 'S' or 'M' [type=enum, input_value='x', input_type=str] \
         colour   Input should be 'red', 'blue' or 'grey' [type=enum, input_value='y', input_type=str]",
        "Unknown size 'x'. Valid: ['S', 'M']. The colour must be one of red, blue, grey",
    ] {
        let refusals = [refused(json!({"size": "x", "colour": "y"}), reason)];
        let clues = Clues::of_observation(&Value::Null).hearing(&refusals, 0);
        assert_eq!(clues.plausible_values(&schema, "size"), ["S", "M"], "{reason}");
        assert_eq!(clues.plausible_values(&schema, "colour"), ["red", "blue", "grey"], "{reason}");
    }
}

#[test]
fn a_field_or_key_that_was_missed_is_sent_from_then_on() {
    let schema =
        json!({"properties": {"x": text(), "unit": text(), "data": {"type": "object"}}, "required": ["x", "data"]});
    let refusals = [refused(json!({"x": "1"}), "unit is required"), refused(json!({}), "data.city: Field required")];
    let actions = draws(&schema, &Clues::of_observation(&Value::Null).hearing(&refusals, 0));
    assert_eq!(share(&actions, |action| action["unit"].is_string() && action["data"]["city"].is_string()), 1.0);
}

#[test]
fn early_feedback_is_remembered_and_info_is_read() {
    let complaint = StepResult::from(json!({"observation": {"error": "Unknown command. Valid commands: dig, rest"}}));
    let latest = StepResult::from(json!({"observation": {}, "info": {"valid_spots": ["a", "b"]}}));
    let (schema, clues) =
        (requiring(json!({"command": text(), "spot": text()})), Clues::of_episode(&latest, [&complaint]));
    assert_eq!(clues.plausible_values(&schema, "command"), ["dig", "rest"]);
    assert_eq!(clues.plausible_values(&schema, "spot"), ["a", "b"]);
}

#[test]
fn a_verb_gets_its_own_arguments_and_seldom_others() {
    let schema = json!({"properties": {
        "action_type": {"type": "string", "default": "wait"},
        "colour": text(),
        "depth": {"type": "integer", "description": "Only for dig (2-4)"},
        "game_name": {"type": "string", "default": "mine"},
    }});
    let observation = json!({"available_actions": ["set_colour", "dig"]});
    let (digs, others): (Vec<_>, Vec<_>) =
        draws(&schema, &Clues::of_observation(&observation)).into_iter().partition(|own| own["action_type"] == "dig");
    assert_eq!(share(&digs, |action| (2..=4).contains(&action["depth"].as_i64().unwrap())), 1.0);
    assert_eq!(share(&others, |action| action["colour"].is_string() && action["game_name"].is_null()), 1.0);
    assert!(share(&others, |action| action["depth"].is_number()) < 0.2);
}

#[test]
fn a_listed_verb_goes_to_its_own_field_and_not_to_an_argument() {
    let arguments = requiring(json!({"service": text()}));
    let schema = json!({"required": ["input"], "properties": {"goal": {"enum": ["ask", "fix"]}, "tool_input": text(), "input": arguments}});
    let observation = json!({"valid_actions": ["ask"], "services": ["mail"]});
    let actions = draws(&schema, &Clues::of_observation(&observation));
    assert_eq!(share(&actions, |action| action["goal"] == "ask"), 1.0);
    assert!(share(&actions, |action| action["input"]["service"] == "mail") > 0.9);
}

#[test]
fn a_bare_value_is_named_by_its_verb() {
    let schema = requiring(json!({"action": {"enum": ["assign_team"]}, "value": text()}));
    let actions = draws(&schema, &Clues::of_observation(&json!({"available_teams": ["web"]})));
    assert_eq!(share(&actions, |action| action["value"] == "web"), 1.0);
}

#[test]
fn optional_fields_are_sparing_unless_there_are_no_others() {
    let clues = Clues::of_observation(&Value::Null);
    let mut schema = json!({"properties": {"row": {"type": "integer"}, "raw": text()}});
    assert_eq!(share(&draws(&schema, &clues), |action| *action == json!({})), 0.0);
    schema["required"] = json!(["row"]);
    assert!(share(&draws(&schema, &clues), |action| action["raw"].is_string()) < 0.4);
}

#[test]
fn a_free_object_gets_keys() {
    for (description, observation) in [
        ("", json!({"required_fields": ["city", "days"]})),
        ("", json!({"tools": [{"name": "book", "parameters": {"city": "str", "days": "int"}}]})),
        (r#"Such as {"city": "Oslo", "days": 3}"#, json!({})),
        ("Has the keys: city, days", json!({})),
        ("{city: str, days: int}", json!({})),
    ] {
        let schema =
            requiring(json!({"tool": {"enum": ["book"]}, "data": {"type": "object", "description": description}}));
        let action = &draws(&schema, &Clues::of_observation(&observation))[0];
        assert_eq!(action["data"].as_object().unwrap().keys().collect::<Vec<_>>(), ["city", "days"], "{action}");
    }
}

#[test]
fn a_template_is_filled_in() {
    let schema = requiring(json!({"command": {"type": "string", "description": "'take <item>' or 'go <in|out>'"}}));
    let observation = json!({"items": ["lamp"]});
    let actions = draws(&schema, &Clues::of_observation(&observation));
    let commands: BTreeSet<String> = actions.iter().map(|action| plain_text(&action["command"])).collect();
    assert_eq!(commands.iter().filter(|own| own.contains(' ')).collect::<Vec<_>>(), ["go in", "go out", "take lamp"]);
}

#[test]
fn examples_are_followed() {
    let schema = requiring(json!({
        "choice": {"type": "string", "examples": ["keep"]},
        "price": {"type": "integer", "examples": [5000]},
    }));
    let actions = draws(&schema, &Clues::of_observation(&Value::Null));
    assert!(share(&actions, |action| action["choice"] == "keep") > 0.7);
    assert_eq!(share(&actions, |action| (2500..=7500).contains(&action["price"].as_i64().unwrap())), 1.0);
}

fn odd_text() -> impl Strategy<Value = String> {
    let pieces = [
        "'", "\"", "`", "é", "—", " ", "\n", "- ", ":", ": ", ", ", " or ", "|", "(", ")", "[", "{", "}", "<", ">",
        ". ", "e.g.", "one of ", "a", "İ", "T1", "1-5", "1e308", "-7", " to ", "missing ", "required", "action",
        "item_id", "data",
    ];
    prop::collection::vec(select(pieces.to_vec()), 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn whatever_is_said_the_action_fits_its_schema(
        (description, seen, reason) in (odd_text(), odd_text(), odd_text()),
        in_a_row in 0..7u32,
        seed in any::<u64>(),
    ) {
        let mut schema = json!({"description": description, "required": ["item_id", "data"], "properties": {
            "action": {"type": "string", "maxLength": 8},
            "item_id": {"type": "integer", "minimum": 3, "examples": [1]},
            "share": {"type": "number", "exclusiveMinimum": 0, "maximum": 0.5, "examples": [40]},
            "start": {"type": "integer", "maximum": 5},
            "end": {"type": "integer", "minimum": 2},
            "note": {"anyOf": [{"type": "string", "minLength": 40}, {"type": "null"}]},
            "tags": {"type": "array", "items": {"enum": ["a", "<b>"]}, "minItems": 2},
            "data": {"type": "object", "additionalProperties": {"type": "integer", "maximum": -1}},
            "extra": {"type": "object"},
        }});
        for field in schema["properties"].as_object_mut().unwrap().values_mut() {
            field["description"] = description.as_str().into();
        }
        let observation = json!({"error": seen, "valid_tags": [seen], "items": [{"id": seen}, {"id": 2}], &seen: {&reason: 1}});
        let refusals = [refused(json!({"action": seen}), &reason)];
        let clues = Clues::of_observation(&observation).hearing(&refusals, in_a_row);
        let action = informed_action(&schema, &clues, &mut Stream::for_learner(seed));
        prop_assert_eq!(misfit(&action, &schema, "action"), None);
        prop_assert_eq!(action, informed_action(&schema, &clues, &mut Stream::for_learner(seed)));
    }
}
