//! Lessons: data files with steps of text, each with a task that the page can check. See docs/teaching.md.

mod check;
pub mod facts;
pub mod markup;
mod source;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::engine::json::{Object, plain_text, shown};
use crate::engine::{Error, listed, quoted};
use crate::envs::registry::Handle;
use crate::files::python::{EXAMPLES, Project};
use crate::record::{Link, outside};
use source::Source;

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a lesson, as a JSON object")]
pub struct Lesson {
    pub title: String,
    #[serde(default)]
    pub summary: String,
    pub steps: Vec<Step>,
    /// The checks that can never hold, and the links that their view refuses. The rest of the lesson still opens.
    #[serde(skip)]
    pub flaws: Vec<Error>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a step, as a JSON object")]
pub struct Step {
    /// Progress is stored under the title, so that steps can be added and moved.
    pub title: String,
    /// A link that the step opens. Without one, the playground stays as it is.
    pub open: Option<String>,
    /// The lines of the code that comes with `open`: an environment for the editor, or else a policy.
    #[serde(default)]
    pub code: Vec<String>,
    /// The name of one of the page's Python examples, which then is the code.
    example: Option<String>,
    #[serde(default)]
    pub text: Vec<String>,
    pub diagram: Option<Diagram>,
    pub task: Option<String>,
    /// What must hold for the task to be done.
    check: Option<Object>,
    /// The answers to choose from, if the task is a question and has no `check`.
    #[serde(default)]
    pub choices: Vec<String>,
    answer: Option<String>,
    /// For a wrong choice, why it is wrong.
    #[serde(default)]
    reasons: BTreeMap<String, String>,
    /// What to say while the task looks done, and is not.
    #[serde(default)]
    hints: Vec<Hint>,
    /// Whether the task needs the side panel, which presenting would hide.
    #[serde(default)]
    pub panel: bool,
    /// Text that is shown once the task is done.
    pub then: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a hint, as a JSON object")]
struct Hint {
    when: Object,
    say: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Diagram {
    /// The agent and the environment, with what the episode in Play has just passed between them.
    Loop,
}

/// A mistake, with the names that lead from its step to the part that has it.
type Mistake<'a> = (Vec<&'a str>, Error);

/// Checks that a lesson's id is safe to use in a URL.
pub fn check_id(id: &str) -> Result<(), Error> {
    if !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')) {
        Ok(())
    } else {
        Err(Error::new(format!("a lesson's name has only letters, digits, - and _, unlike {}", quoted(id))))
    }
}

/// Reads `lessons/index.json`. Each entry comes once, with what is wrong with it if it cannot name a lesson.
pub fn read_index(text: &str) -> Result<Vec<(String, Option<Error>)>, Error> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Index {
        lessons: Vec<Value>,
    }
    let (source, mut entries) = (Source(text), Vec::<(String, _)>::new());
    for (position, entry) in source.read::<Index>()?.lessons.iter().enumerate() {
        let not_text = || Err(Error::new(format!("a lesson's name stands between quotes, unlike {}", shown(entry))));
        let located = |error| source.locate(error, &["lessons".into(), position.to_string()]).at("lessons/index.json");
        let (id, fault) = (plain_text(entry), entry.as_str().map_or_else(not_text, check_id).err().map(located));
        if entries.iter().all(|(earlier, _)| *earlier != id) {
            entries.push((id, fault));
        }
    }
    Ok(entries)
}

impl Lesson {
    /// Reads the lesson called `name`. `check_link` says what the page would refuse in a step's link.
    pub fn read(name: &str, text: &str, check_link: impl Fn(&Link) -> Result<(), Error>) -> Result<Self, Error> {
        let source = Source(text);
        let (mut lesson, mut scene, mut project) = (source.read::<Self>()?, None, None);
        for step in &mut lesson.steps {
            if let Some((_, code)) = EXAMPLES.iter().find(|(name, _)| step.example.as_deref() == Some(name)) {
                step.code = code.lines().map(String::from).collect();
            }
        }
        for (position, step) in lesson.steps.iter().enumerate() {
            let located = |(names, error): Mistake| {
                let path =
                    ["steps".into(), position.to_string()].into_iter().chain(names.into_iter().map(String::from));
                source.locate(error, &path.collect::<Vec<_>>())
            };
            if lesson.steps[..position].iter().any(|earlier| earlier.title == step.title) {
                return Err(located((vec!["title"], Error::new("an earlier step has the same title"))));
            }
            let in_open = |error: Error| located((vec!["open"], error.at("open")));
            let link = step.link().map_err(in_open)?;
            step.check_form().map_err(located)?;
            lesson.flaws.extend(link.as_ref().and_then(|link| check_link(link).err()).map(in_open));
            scene = link.map(|link| link.record.env).or(scene);
            if !step.code.is_empty() && scene.as_ref().is_some_and(|env| env.has_code()) {
                project = Some(Project::of_lesson(name, "").name);
            }
            let check = step.check.as_ref();
            if let Some((fact, reason)) =
                check.and_then(|check| check::why_never(check, scene.as_ref(), project.as_deref()))
            {
                let flaw = Error::new(format!("the check can never hold, since {reason}"));
                lesson.flaws.push(located((vec!["check", fact], flaw)));
            }
        }
        if lesson.steps.is_empty() { Err(Error::new("it has no steps")) } else { Ok(lesson) }
    }

    /// The step whose code goes with the scene of `step`: the latest that has code for the same environment.
    pub fn coded_step(&self, step: usize) -> Option<&Step> {
        let scene = self.scene(step)?;
        let env = self.steps[scene].env();
        self.steps[..=scene].iter().rfind(|earlier| !earlier.code.is_empty() && earlier.env() == env)
    }

    /// The position of the step that sets the scene for `step`: itself, or else the latest before it that has a link.
    pub fn scene(&self, step: usize) -> Option<usize> {
        self.steps[..=step].iter().rposition(|step| step.open.is_some())
    }
}

impl Step {
    /// `facts` is what the playground shows now.
    pub fn is_met(&self, facts: &Value) -> bool {
        self.check.as_ref().is_some_and(|check| check::holds(check, facts))
    }

    pub fn hint(&self, facts: &Value) -> Option<&str> {
        self.hints.iter().find(|hint| check::holds(&hint.when, facts)).map(|hint| hint.say.as_str())
    }

    pub fn reason_against(&self, choice: usize) -> Option<&str> {
        self.reasons.get(self.choices.get(choice)?).map(String::as_str)
    }

    pub fn is_answer(&self, choice: usize) -> bool {
        self.answer.is_some() && self.choices.get(choice) == self.answer.as_ref()
    }

    /// The environment that the step opens. It is `None` if the step opens nothing, or the home page.
    pub fn env(&self) -> Option<Handle> {
        Some(self.link().ok()??.record.env)
    }

    fn link(&self) -> Result<Option<Link>, Error> {
        let Some(address) = self.open.as_deref().filter(|address| *address != "#/") else { return Ok(None) };
        if !address.starts_with("#/") {
            return Err(Error::new("it must be a link from its # on"));
        }
        if outside::is_link(address) {
            return outside::read_link(address, 0).map(Some);
        }
        let link = Link::read(address, Some(0))?;
        link.record.play(|_, _| {})?;
        Ok(Some(link))
    }

    fn check_form(&self) -> Result<(), Mistake<'_>> {
        let mistake = |name, message: &str| Err((vec![name], Error::new(message)));
        if let Some(name) = self.example.as_ref().filter(|_| self.code.is_empty()) {
            let known = listed(EXAMPLES.map(|(name, _)| name));
            return mistake("example", &format!("unknown example {}; the examples are {known}", quoted(name)));
        }
        if !self.code.is_empty() && self.env().is_none() {
            return mistake("code", "code needs an open in the same step, which names its environment");
        }
        if self.reasons.keys().any(|choice| !self.choices.contains(choice)) {
            return mistake("reasons", "a reason stands under one of the choices, letter for letter");
        }
        for (path, wanted) in self.hints.iter().flat_map(|hint| &hint.when) {
            check::check_form(path, wanted).map_err(|error| (vec!["hints"], error))?;
        }
        match (&self.task, &self.check, &self.answer, self.choices.is_empty()) {
            (None, None, None, true) => Ok(()),
            (None, ..) => mistake("task", "a check or a question needs a task, which tells the student what to do"),
            (_, Some(check), None, true) if check.is_empty() => mistake("check", "the check names no fact"),
            (_, Some(check), None, true) => check.iter().try_for_each(|(path, wanted)| {
                check::check_form(path, wanted).map_err(|error| (vec!["check", path], error))
            }),
            (_, None, Some(answer), _) if self.choices.contains(answer) => Ok(()),
            (_, None, Some(_), false) => mistake("answer", "the answer must be one of the choices, letter for letter"),
            _ => mistake("task", "a task needs either a check, or choices and an answer that is one of them"),
        }
    }
}
