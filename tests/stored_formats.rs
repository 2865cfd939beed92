//! Links and records that users have stored keep their episodes.
#![cfg(test)]

use openenv_playground::Record;
use serde_json::Value;

/// Messages may be reworded.
fn remove_messages(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.remove("message");
            members.values_mut().for_each(remove_messages);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_messages),
        _ => {}
    }
}

#[test]
fn format_1_links_and_records_keep_their_episodes() {
    let lines: Vec<&str> = include_str!("fixtures/format-1/episodes.jsonl").lines().collect();
    assert!(lines.len() >= 25);
    for line in lines {
        let stored: Value = serde_json::from_str(line).unwrap();
        let link = stored["link"].as_str().unwrap();
        let record = Record::from_json(stored["record"].as_str().unwrap()).unwrap();
        assert_eq!(Record::from_link(link).unwrap(), record);
        assert_eq!(record.to_link(), link);

        let mut results = record.replay().unwrap();
        remove_messages(&mut results);
        assert_eq!(results, stored["results"], "{link}");
    }
}
