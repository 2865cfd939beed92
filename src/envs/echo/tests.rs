use serde_json::{Value, json};

use crate::record::Record;
use crate::testing::setup;

fn observe(action: Value) -> Value {
    Record { actions: vec![action], ..setup("echo", 0, "{}") }.replay().unwrap()["steps"][0]["observation"].take()
}

#[test]
fn the_tools_are_listed_and_answer() {
    let tools = observe(json!({"type": "list_tools"}))["tools"].take();
    assert_eq!([&tools[0]["name"], &tools[1]["input_schema"]["required"][0]], ["echo_message", "message"]);

    let result = json!({"content": [{"type": "text", "text": "hi"}], "structured_content": {"result": "hi"}, "data": "hi", "is_error": false});
    assert_eq!(
        observe(json!({"tool_name": "echo_message", "arguments": {"message": "hi"}})),
        json!({"tool_name": "echo_message", "result": result, "error": null, "metadata": {}})
    );
    let measured =
        observe(json!({"type": "call_tool", "tool_name": "echo_with_length", "arguments": {"message": "é😀"}}));
    assert_eq!(measured["result"]["structured_content"], json!({"message": "é😀", "length": 2}));
}

#[test]
fn a_failed_call_is_an_observation() {
    for (name, arguments, kind) in
        [("shout", json!({}), "tool_not_found"), ("echo_message", json!({"message": 1}), "invalid_args")]
    {
        let seen = observe(json!({"tool_name": name, "arguments": arguments}));
        assert_eq!((&seen["result"], &seen["error"]["error_type"]), (&Value::Null, &json!(kind)));
    }
}
