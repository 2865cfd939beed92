use std::cell::Cell;
use std::collections::HashSet;
use std::future::ready;
use std::rc::Rc;

use serde_json::{Value, json};

use super::{find, tasks_under};
use crate::backend::Pending;
use crate::backend::remote::testing::at_once;
use crate::backend::remote::{Client, HttpReply, HttpRequest, Network, Socket};
use crate::engine::Stream;
use crate::engine::json::Options;
use crate::envs::registry::{Task, named_tasks};

type Reset = dyn Fn(&Value, u64) -> Result<Value, String>;

/// A server that has some documents, and a reset which is given its options and the number of resets so far.
#[derive(Clone)]
struct Mock {
    documents: Value,
    reset: Rc<Reset>,
    resets: Rc<Cell<u64>>,
}

impl Network for Mock {
    fn connect(&self) -> Pending<'_, Box<dyn Socket>> {
        Box::pin(ready(Ok(Box::new(self.clone()) as _)))
    }

    fn send(&self, request: HttpRequest) -> Pending<'_, HttpReply> {
        let own = self.documents.get(&request.route);
        let own = request.body.map_or(own, |body| own?.get(body["split"].as_str()?));
        Box::pin(ready(Ok(HttpReply::of(own.cloned()))))
    }

    fn wait(&self, _seconds: f64) -> Pending<'_, ()> {
        Box::pin(ready(Ok(())))
    }

    fn now(&self) -> f64 {
        0.0
    }
}

impl Socket for Mock {
    fn ask(&mut self, text: String) -> Pending<'_, String> {
        let request: Value = serde_json::from_str(&text).unwrap();
        let reply = if request["type"] == "reset" {
            match (self.reset)(&request["data"], self.resets.replace(self.resets.get() + 1)) {
                Ok(observation) => json!({"type": "observation", "data": {"observation": observation}}),
                Err(message) => json!({"type": "error", "data": {"message": message}}),
            }
        } else {
            json!({"type": "state", "data": {}})
        };
        Box::pin(ready(Ok(reply.to_string())))
    }

    fn leave(self: Box<Self>, _text: String) -> Pending<'static, ()> {
        Box::pin(ready(Ok(())))
    }
}

fn tasks_of(documents: Value, reset: impl Fn(&Value, u64) -> Result<Value, String> + 'static) -> Vec<Task> {
    let server = Mock { documents, reset: Rc::new(reset), resets: Rc::default() };
    let mut client = at_once(Client::open(&server)).unwrap();
    at_once(find(&server, &mut client, &Value::Null, &Options::default())).unwrap().tasks
}

fn options_of(tasks: &[Task]) -> Value {
    tasks.iter().map(|task| Value::from(task.options.to_object())).collect()
}

/// It falls back to its first task, and shows only the task's text.
fn lenient(key: &'static str, names: &'static [&str]) -> impl Fn(&Value, u64) -> Result<Value, String> {
    move |options, _| Ok(json!({"text": names.iter().position(|name| options[key] == *name).unwrap_or(0)}))
}

#[test]
fn each_shape_of_list_gives_the_option_that_the_reset_heeds() {
    for list in [
        json!({"tasks": [{"id": "sort", "name": "Sort mail"}, {"id": "reply", "name": "Reply"}]}),
        json!({"tasks": ["sort", "reply"]}),
        json!([{"task_id": "sort"}, {"task_id": "reply"}]),
        json!([{"id": 1, "name": "sort"}, {"id": 2, "name": "reply"}]),
        json!({"tasks": {"sort": {}, "reply": {}}}),
    ] {
        let tasks = tasks_of(json!({"tasks": list}), lenient("task_name", &["sort", "reply"]));
        assert_eq!(options_of(&tasks), json!([{"task_name": "sort"}, {"task_name": "reply"}]), "{list}");
    }
}

#[test]
fn tasks_that_no_route_lists_are_found_from_a_refusal_or_by_their_usual_names() {
    let strict = |options: &Value, _| match options.get("task").map(|task| task.as_str().unwrap_or_default()) {
        None | Some("fix-join" | "fix-index") => Ok(json!({})),
        Some(other) => Err(format!("Unknown task '{other}'. Choose from: fix-join, fix-index.")),
    };
    assert_eq!(options_of(&tasks_of(json!({}), strict)), json!([{"task": "fix-join"}, {"task": "fix-index"}]));
    let levels = tasks_of(json!({}), lenient("difficulty", &["easy", "medium", "hard"]));
    assert_eq!(options_of(&levels), json!([{"difficulty": "easy"}, {"difficulty": "medium"}, {"difficulty": "hard"}]));
}

#[test]
fn an_option_that_is_ignored_picks_no_task() {
    const LEVELS: [&str; 3] = ["easy", "medium", "hard"];
    let listed = json!({"tasks": LEVELS});
    assert!(tasks_of(listed.clone(), |_, count| Ok(json!({"task_id": LEVELS[count as usize % 3]}))).is_empty());
    assert!(
        tasks_of(listed.clone(), |options, _| Ok(json!({"task_id": options["task_id"], "text": "one"}))).is_empty()
    );
    assert!(
        tasks_of(json!({}), |_, count| if count % 3 == 1 { Err("try again later".into()) } else { Ok(json!({})) })
            .is_empty()
    );
    for seed in 0..100 {
        let drawn = move |_: &Value, count| {
            let level = Stream::for_learner(1000 * seed + count).next_seed() as usize % 3;
            Ok(json!({"difficulty": LEVELS[level], "text": level}))
        };
        assert!(tasks_of(listed.clone(), drawn).is_empty(), "{seed}");
    }
}

#[test]
fn a_small_split_has_a_task_for_each_entry_and_a_large_one_is_gone_through_once() {
    let documents = json!({
        "list_environments": ["sums"],
        "sums/splits": [{"name": "train"}, {"name": "test"}],
        "sums/num_tasks": {"train": {"num_tasks": 90}, "test": {"num_tasks": 2}},
        "sums/tasks": {"test": {"tasks": [{"id": "a"}, {"id": "b"}]}},
    });
    let tasks = tasks_of(documents, |options, _| Ok(json!({"text": [options["split"], options["index"]]})));
    let names = |tasks: &[Task]| tasks.iter().map(|task| task.name.clone()).collect::<Vec<_>>();
    assert_eq!(names(&tasks), ["train", "test/a", "test/b"]);
    let indices: HashSet<u64> = (0..90).map(|number| tasks[0].options_for(number)["index"].as_u64().unwrap()).collect();
    assert_eq!(indices, (0..90).collect());

    assert_eq!(names(&named_tasks(&tasks, &[], Some("test")).unwrap()), ["test/a", "test/b"]);
    let picked = named_tasks(&tasks, &["b".into(), "train/89".into()], None).unwrap();
    assert_eq!(options_of(&picked), json!([{"split": "test", "index": 1}, {"split": "train", "index": 89}]));
    assert!(
        named_tasks(&tasks, &["train/90".into()], None).err().unwrap().to_string().contains("train, test/a, test/b")
    );
    assert_eq!(names(&tasks_under(&tasks, &Options::of_json(r#"{"split": "test", "size": 3}"#))), ["test/a", "test/b"]);
    assert!(tasks_under(&tasks, &Options::of_json(r#"{"difficulty": "hard"}"#)).is_empty());
}
