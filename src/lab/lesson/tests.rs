use proptest::prelude::*;
use serde_json::{Value, json};

use super::markup::spans;
use super::{Lesson, read_index};
use crate::testing::seeded;

fn read(text: &str) -> Result<Lesson, String> {
    Lesson::read("mine", text, |_| Ok(())).map_err(|error| error.to_string())
}

/// The step starts on line 8, and each of its members has a line of its own.
fn lesson_of(step: Value) -> Result<Lesson, String> {
    let lesson = json!({"format": 1, "title": "T", "steps": [{"title": "First"}, step]});
    read(&serde_json::to_string_pretty(&lesson).unwrap())
}

fn flaw_of(check: Value) -> String {
    let lesson = lesson_of(json!({"title": "S", "task": "Do.", "check": check})).unwrap();
    lesson.flaws.iter().map(ToString::to_string).collect()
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
fn a_mistake_is_named_with_its_step_and_its_line() {
    for (step, cause) in [
        (json!({"title": "First"}), "step 2, line 9: an earlier step has the same title"),
        (json!({"title": "S", "txet": []}), "step 2, line 10: unknown field `txet`"),
        (json!({"title": "S", "text": ["a", 7]}), "step 2, line 12: invalid type: integer `7`"),
        (json!({"text": []}), "step 2, line 8: missing field `title`"),
        (json!("S"), "step 2, line 8: invalid type: string \"S\", expected a step"),
        (json!({"title": "S", "open": "#/grid_world?size=99"}), "step 2, line 10: open: size must be"),
        (json!({"title": "S", "open": "https://example.com/#/catch"}), "step 2, line 10: open: it must be a link"),
        (json!({"title": "S", "code": ["pass"]}), "step 2, line 10: code needs an open"),
        (json!({"title": "S", "example": "maze"}), "step 2, line 10: unknown example \"maze\"; the examples are guess"),
        (json!({"title": "S", "diagram": "pie"}), "step 2, line 10: unknown variant `pie`"),
        (json!({"title": "S", "task": "Do."}), "step 2, line 10: a task needs"),
        (json!({"title": "S", "check": {"done": true}}), "step 2, line 8: a check or a question needs a task"),
        (json!({"title": "S", "task": "?", "answer": "b", "choices": ["a"]}), "step 2, line 11: the answer must be"),
        (
            json!({"title": "S", "task": "Do.", "check": {"done": true, "retrun": 1}}),
            "line 13: unknown fact \"retrun\"",
        ),
        (json!({"title": "S", "task": "Do.", "check": {"return": {"above": 1}}}), "line 12: \"return\" takes a value"),
        (json!({"title": "S", "task": "Do.", "check": {}}), "step 2, line 11: the check names no fact"),
    ] {
        let error = lesson_of(step).err().unwrap();
        assert!(error.contains(cause), "{error}");
    }
    assert!(read(r#"{"format": 2, "pages": []}"#).err().unwrap().contains("format 2 is unknown"));
}

#[test]
fn broken_json_is_named_with_its_step_and_its_line_however_the_file_was_saved() {
    for (second, place) in [
        ("{\"title\": \"B\",\n\"task\": \"x\" \"then\": \"y\"}]}", "step 2, line 4: this is not valid JSON"),
        ("{\"title\": \"B\nC\"}]}", "step 2, line 3: this is not valid JSON"),
        ("{\"title\": \"B\"}]}\n}", "line 4: this is not valid JSON"),
        ("{\"title\": \"B\",\n\"text\": [\"a\"", "step 2, line 4: the JSON is cut short"),
    ] {
        let text = format!("{{\"format\": 1, \"title\": \"T\", \"steps\": [\n{{\"title\": \"A\"}},\n{second}");
        let error_of = |text: &str| read(text).err().unwrap();
        for saved in [text.clone(), format!("\u{feff}{text}\n"), text.replace('\n', "\r\n")] {
            assert!(error_of(&saved).starts_with(place), "{}", error_of(&saved));
        }
        let lower = place.replace("line 4", "line 6").replace("line 3", "line 5");
        assert!(error_of(&format!("\n```json\n{text}```")).starts_with(&lower));
    }
}

#[test]
fn a_check_that_can_never_hold_is_reported_and_the_lesson_still_opens() {
    for (check, reason) in [
        (json!({"steps": {"at_least": 5, "at_most": 2}}), "steps cannot be both at least 5 and at most 2"),
        (json!({"steps": 1.5}), "steps is a whole number from 0 up, never 1.5"),
        (json!({"env": "gridworld"}), "grid_world, kuhn_poker, remote"),
        (json!({"env": "catch", "view": "edit"}), "view is one of check, compare, learn, play, never \"edit\""),
        (json!({"done": "true"}), "done is true or false, never \"true\""),
        (json!({"done": true, "gap": 0}), "gap is shown only in Learn"),
        (json!({"env": "echo", "gap": 0}), "gap is shown only in Learn"),
        (json!({"env": "wordle", "gap": 0}), "wordle has no gap"),
        (json!({"env": "grid_world", "ending": "won"}), "ending is one of solved, pit, max_steps, never \"won\""),
        (json!({"options.slipp": 0, "env": "grid_world"}), "grid_world has no \"options.slipp\""),
        (json!({"env": "grid_world", "options.slip": {"at_least": 2}}), "options.slip is a number from 0 to 1"),
        (json!({"env": "grid_world", "options.suggest": "yes"}), "suggest must be"),
        (json!({"env": "catch", "metrics.score": 1}), "catch has no \"metrics.score\""),
        (json!({"env": "catch", "success_rate.solver": 1}), "catch has no \"success_rate.solver\""),
        (json!({"success_rate.random": {"at_least": 25}}), "is a number from 0 to 1"),
        (json!({"success_rate": 1}), "after \"success_rate.\" comes one of random"),
        (json!({"env": "catch", "player": "You"}), "player is one of random"),
        (json!({"tab": "JSON"}), "tab is one of Episode"),
        (json!({"algorithm": "Q-learning"}), "algorithm is one of value_iteration"),
        (json!({"settings.alpha": 3}), "settings.alpha is a number from 0 to 2"),
        (json!({"steps.total": 1}), "steps has no parts"),
        (json!({"env": "build", "found.loop": true}), "build has no \"found.loop\""),
        (json!({"env": "catch", "exported": true}), "which only build has"),
    ] {
        let flaw = flaw_of(check);
        assert!(
            flaw.starts_with("step 2, line 1") && flaw.contains("can never hold") && flaw.contains(reason),
            "{flaw}"
        );
    }
    for check in [
        json!({"options.slip": 0.5}),
        json!({"env": "catch", "options.game_params.rows": 4, "player": "learned"}),
        json!({"env": "remote", "options.anything": "x", "success_rate.random": 1}),
        json!({"env": "wordle", "settings.greens": 0, "chance.repeat": {"at_most": 0.1}}),
    ] {
        assert_eq!(flaw_of(check), "");
    }
}

#[test]
fn a_bad_entry_of_the_index_spoils_no_other() {
    let entries = read_index("{\"format\": 1, \"lessons\": [\"a\",\n\"../b\",\n7, \"c\", \"a\"]}").unwrap();
    let shown =
        entries.iter().map(|(id, fault)| format!("{id} {}", fault.as_ref().map_or(String::new(), ToString::to_string)));
    assert_eq!(
        shown.collect::<Vec<_>>(),
        [
            "a ",
            "../b lessons/index.json: line 2: a lesson's name has only letters, digits, - and _, unlike \"../b\"",
            "7 lessons/index.json: line 3: a lesson's name stands between quotes, unlike 7",
            "c "
        ]
    );
}

fn as_tags(text: &str) -> String {
    let tagged = spans(text).into_iter().map(|span| {
        let inner = if span.is_code { format!("<c>{}</c>", span.text) } else { span.text.into() };
        if span.is_bold { format!("<b>{inner}</b>") } else { inner }
    });
    tagged.collect()
}

#[test]
fn only_paired_marks_around_words_are_markup() {
    for plain in ["2**3", "2**3 and 4**2", "2 ** 3 ** 4", "(a)**2 + (b)**2", "f(**args, **more)", "a ` b", "``", "****"]
    {
        assert_eq!(as_tags(plain), plain);
    }
    for (text, tags) in [
        ("A **bold** word, `code`.", "A <b>bold</b> word, <c>code</c>."),
        ("**2**3 is 8**.", "<b>2**3 is 8</b>."),
        ("`2**3` and `4**2`", "<c>2**3</c> and <c>4**2</c>"),
        ("**Use `x`** now", "<b>Use </b><b><c>x</c></b> now"),
        ("这是**重点**内容", "这是<b>重点</b>内容"),
    ] {
        assert_eq!(as_tags(text), tags);
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn markup_drops_nothing_but_its_own_marks(text in "[a2é *`()]{0,16}") {
        let without_marks = |text: &str| text.replace(['*', '`'], "");
        let kept: String = spans(&text).iter().map(|span| span.text).collect();
        prop_assert_eq!(without_marks(&kept), without_marks(&text));
        prop_assert_eq!((text.len() - kept.len()) % 2, 0);
    }
}
