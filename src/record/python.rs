//! Python that plays a record through OpenEnv's `GenericEnvClient`, or through our own where that cannot.

use serde_json::Value;

use super::Record;

/// `server` is the address of a server's root, with its last slash.
pub fn python_snippet(record: &Record, server: &str) -> String {
    let actions: String = record.actions.iter().map(|action| format!("\n    {},", literal(action))).collect();
    let before_bracket = if actions.is_empty() { "" } else { "\n" };
    let seed = Value::from(record.seed);
    let mut named = [("seed", &seed)].into_iter().chain(record.options.iter().map(|(name, value)| (name, &**value)));
    // No schema has checked the names of a server's options, so they are written as text.
    let arguments = if !record.env.has_rules() && !record.options.is_empty() {
        format!("seed={seed}, **{}", literal(&record.options.to_object().into()))
    } else {
        keyword_arguments(&mut named)
    };
    let (import, client) = if record.env.needs_adapter {
        ("from openenv_playground import make", "make(URL)")
    } else {
        ("from openenv.core import GenericEnvClient", "GenericEnvClient(base_url=URL).sync()")
    };
    format!(
        r#"{import}

URL = {url}
ACTIONS = [{actions}{before_bracket}]

with {client} as env:
    result = env.reset({arguments})
    print(result.observation)
    for action in ACTIONS:
        result = env.step(action)
        print(result.observation, result.reward, result.done)
"#,
        url = string_literal(&match record.env.address() {
            Some(address) => address.as_target(),
            None if record.env.has_code() => "http://localhost:8000".into(),
            None => format!("{server}envs/{}", record.env.id()),
        })
    )
}

/// Python keyword arguments, such as `seed=7, word="tensor"`. Names are not escaped, so they must have passed a schema.
pub fn keyword_arguments(arguments: &mut dyn Iterator<Item = (&str, &Value)>) -> String {
    arguments.map(|(name, value)| format!("{name}={}", literal(value))).collect::<Vec<_>>().join(", ")
}

pub fn literal(value: &Value) -> String {
    match value {
        Value::Null => "None".into(),
        Value::Bool(true) => "True".into(),
        Value::Bool(false) => "False".into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => string_literal(text),
        Value::Array(items) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let member = |(name, value): (&String, _)| format!("{}: {}", string_literal(name), literal(value));
            format!("{{{}}}", members.iter().map(member).collect::<Vec<_>>().join(", "))
        }
    }
}

/// Escapes all but printable ASCII and letters, since invisible characters could disguise what the code does.
fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => literal.extend(['\\', c]),
            '\n' => literal.push_str("\\n"),
            ' '..='~' => literal.push(c),
            _ if c.is_alphabetic() => literal.push(c),
            '\0'..='\u{ffff}' => literal.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => literal.push_str(&format!("\\U{:08x}", u32::from(c))),
        }
    }
    literal.push('"');
    literal
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn json_constants_become_python_constants() {
        assert_eq!(literal(&json!({"a": [true, false, null, -0.5]})), r#"{"a": [True, False, None, -0.5]}"#);
    }

    #[test]
    fn text_cannot_leave_its_string() {
        let text = "\"); import os\n\\ é \r\u{202e}😀";
        assert_eq!(string_literal(text), r#""\"); import os\n\\ é \u000d\u202e\U0001f600""#);
    }
}
