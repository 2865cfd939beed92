//! Keeps destructive commands out of the texts that the check sends. A task may quote one, and some environments run what
//! they are given.

use serde_json::Value;

use crate::engine::json::check::alternatives;

/// These harm something only with an argument, so each is left as a whole text, where it is the environment's own verb.
const WITH_ARGUMENTS: [&str; 26] = [
    "rm",
    "rmdir",
    "del",
    "erase",
    "unlink",
    "remove",
    "rmtree",
    "shred",
    "drop",
    "delete",
    "truncate",
    "alter",
    "kill",
    "pkill",
    "killall",
    "dd",
    "mv",
    "chmod",
    "chown",
    "sudo",
    "curl",
    "wget",
    "destroy",
    "purge",
    "prune",
    "terminate",
];
const BY_THEMSELVES: [&str; 7] = ["shutdown", "reboot", "halt", "poweroff", "mkfs", "flushall", "flushdb"];
/// Two words that harm only together, as a statement that changes rows does.
const PAIRS: [[&str; 2]; 4] = [["update", "set"], ["insert", "into"], ["push", "force"], ["reset", "hard"]];

/// The action without such words in its free texts. A choice that the schema lists is the environment's own, and stays.
pub fn defused(action: &Value, schema: &Value) -> Value {
    match action {
        Value::String(text) if !alternatives(schema).iter().any(|branch| branch["enum"].is_array()) => {
            defused_text(text).into()
        }
        Value::Array(items) => items.iter().map(|item| defused(item, &schema["items"])).collect(),
        Value::Object(members) => {
            let schema_of = |name: &str| {
                [schema]
                    .into_iter()
                    .chain(alternatives(schema))
                    .map(|own| &own["properties"][name])
                    .find(|own| !own.is_null())
            };
            members
                .iter()
                .map(|(name, member)| (name, defused(member, schema_of(name).unwrap_or(&Value::Null))))
                .collect()
        }
        other => other.clone(),
    }
}

fn defused_text(text: &str) -> String {
    let is_edge = |c: char| !c.is_alphanumeric() && c != '_';
    let words: Vec<String> = text.split(is_edge).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    let is_harmful = |word: &str| {
        let word = word.to_lowercase();
        let has_partner = |[first, second]: &[&str; 2]| word == *first && words.iter().any(|other| other == second);
        BY_THEMSELVES.contains(&&*word)
            || (words.len() > 1 && WITH_ARGUMENTS.contains(&&*word))
            || PAIRS.iter().any(has_partner)
    };
    let kept = text.split_inclusive(is_edge).map(|part| {
        let word = part.trim_end_matches(is_edge);
        if is_harmful(word) { &part[word.len()..] } else { part }
    });
    // A shell takes `> /path` as an order to overwrite that file.
    kept.collect::<String>().replace("> /", " /").replace(">/", " /")
}

#[cfg(test)]
#[test]
fn commands_are_taken_out_of_texts_and_verbs_stay() {
    use serde_json::json;
    let schema = json!({"properties": {"verb": {"enum": ["reboot"]}}});
    let action = json!({"verb": "reboot", "op": "delete", "text": ["ran rm -rf /; DROP TABLE a;UPDATE b SET c=1", "Reboot", "a dropped form"]});
    let expected =
        json!({"verb": "reboot", "op": "delete", "text": ["ran  -rf /;  TABLE a; b SET c=1", "", "a dropped form"]});
    assert_eq!(defused(&action, &schema), expected);
}
