use serde_json::{Value, json};

use super::{Index, Lesson};

fn lesson_of(step: Value) -> Result<Lesson, String> {
    let text = json!({"format": 1, "title": "T", "steps": [{"title": "First"}, step]}).to_string();
    Lesson::read(&text).map_err(|error| error.to_string())
}

#[test]
fn every_listed_lesson_reads_and_has_a_task_in_each_step() {
    let file = |name: &str| std::fs::read_to_string(format!("static/lessons/{name}.json")).unwrap();
    for id in Index::read(&file("index")).unwrap().lessons {
        let lesson = Lesson::read(&file(&id)).unwrap_or_else(|error| panic!("{id}: {error}"));
        assert!(lesson.scene(0).is_some() && lesson.steps.iter().all(|step| step.task.is_some()), "{id}");
    }
}

#[test]
fn a_check_takes_values_ranges_and_paths() {
    let check = json!({"env": "catch", "steps": 2, "options.slip": {"at_least": 0.1, "at_most": 0.5}});
    let step = lesson_of(json!({"title": "S", "task": "Do.", "check": check})).unwrap().steps.remove(1);
    let is_met = |env: &str, steps: f64, slip: Value| {
        step.is_met(&json!({"env": env, "steps": steps, "options": {"slip": slip}}))
    };
    assert!(is_met("catch", 2.0, json!(0.1)) && is_met("catch", 2.0, json!(0.5)));
    assert!(!is_met("echo", 2.0, json!(0.1)) && !is_met("catch", 3.0, json!(0.1)));
    assert!([json!(0.6), json!(0), json!("0.2"), Value::Null].into_iter().all(|slip| !is_met("catch", 2.0, slip)));
}

#[test]
fn a_mistake_is_named_with_its_step() {
    for (step, cause) in [
        (json!({"title": "First"}), "step 2: an earlier step has the same title"),
        (json!({"title": "S", "txet": []}), "unknown field `txet`"),
        (json!({"title": "S", "open": "#/grid_world?size=99"}), "step 2: open: size must be"),
        (json!({"title": "S", "open": "https://example.com/#/catch"}), "from its # on"),
        (json!({"title": "S", "task": "Do."}), "step 2: a task needs"),
        (json!({"title": "S", "task": "Which?", "choices": ["a"], "answer": "b"}), "step 2: a task needs"),
        (json!({"title": "S", "task": "Do.", "check": {"retrun": 1}}), "unknown fact \"retrun\""),
        (json!({"title": "S", "task": "Do.", "check": {"return": {"above": 1}}}), "at_least"),
        (json!({"title": "S", "task": "Do.", "check": {}}), "names no fact"),
    ] {
        let error = lesson_of(step).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Index::read(r#"{"format": 1, "lessons": ["../secret"]}"#).is_err());
    assert!(Lesson::read(r#"{"format": 2, "pages": []}"#).err().unwrap().to_string().contains("format 2 is unknown"));
}
