//! Seeded properties of the protocol, for every environment.

use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::testing::{answer, started};
use super::{Code, Fault, parse_object};
use crate::engine::json::fields;
use crate::engine::json::tool::Effect;
use crate::envs::built_in;
use crate::testing::{find, seeded};

/// Objects made of the protocol's own words, so that many get past the first check.
fn data() -> impl Strategy<Value = Value> {
    let schemas = built_in().iter().flat_map(|env| [&env.schemas().options, &env.schemas().action]);
    let own = ["seed", "episode_id", "metadata", "jsonrpc", "method", "id", "params", "flag", "confidence"];
    let keys: Vec<&str> = schemas.flat_map(fields).map(|field| field.name).chain(own).collect();
    let tools = built_in().iter().flat_map(|env| env.tools.iter()).map(|tool| &*tool.name);
    let words: Vec<&str> =
        tools.chain(["list_tools", "call_tool", "2.0", "tools/call", "a", "2", "yes", "UP"]).collect();
    let leaf = prop_oneof![
        select(vec![Value::Null, json!(true), json!(1e300), json!(u64::MAX), json!(0.5)]),
        (-1..12).prop_map(Value::from),
        select(words).prop_map(Value::from),
        ".{0,4}".prop_map(Value::from),
    ];
    let object = move |values: BoxedStrategy<Value>| {
        prop::collection::vec((select(keys.clone()), values), 0..3).prop_map(Value::from_iter)
    };
    let nested = object.clone();
    let value = leaf.prop_recursive(2, 8, 3, move |inner| {
        prop_oneof![prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from), nested(inner)]
    });
    object(value.boxed())
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_refusal_names_a_cause_and_changes_nothing(kind in select(&["reset", "step", "mcp"]), data in data()) {
        let text = json!({"type": kind, "data": data}).to_string();
        for env in built_in().iter() {
            let mut session = started(env);
            let before = session.state();
            if let Err(fault) = answer(&mut session, text.as_bytes()) {
                prop_assert!(!fault.message.is_empty());
                prop_assert_eq!(fault.issues.is_empty(), fault.code != Code::Validation);
                prop_assert_eq!(session.state(), before);
            }
        }
    }

    #[test]
    fn a_damaged_message_gets_an_answer_that_is_json(position in 0..48usize, byte: u8) {
        let mut text = br#"{"type":"reset","data":{"seed":12,"word":"tree"}}"#.to_vec();
        text[position] = byte;
        let reply = answer(&mut started(find("word_game")), &text).unwrap_or_else(Fault::socket_message);
        prop_assert!(parse_object(reply.to_string().as_bytes()).is_ok());
    }
}

#[test]
fn every_tool_has_a_sound_schema_and_one_that_plays_takes_a_step() {
    for env in built_in().iter() {
        for tool in env.tools.iter() {
            let schema = tool.input_schema(&env.schemas().action);
            jsonschema::meta::validate(&schema).unwrap();
            let Effect::Step(action) = tool.effect else { continue };
            let mut session = env.reset(7, &Default::default()).unwrap();
            let arguments = match tool.parameters {
                None => session.legal_actions().remove(0),
                Some(_) => json!({"flag": true, "confidence": 0.9}),
            };
            let arguments = arguments.as_object().unwrap();
            env.step(&mut session, &action(arguments.clone()).into()).unwrap();
            assert_eq!(started(env).call_tool(&tool.name, arguments.clone()).unwrap()["data"], session.result());
        }
    }
}
