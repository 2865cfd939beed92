//! Lessons: data files with steps of text, each with a task that the page can check. See docs/teaching.md.

mod condition;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::engine::{Error, ErrorKind, quoted};
use crate::json::{Object, shown};
use crate::record::{Link, parse_json};

const FORMAT: u64 = 1;

/// The contents of `lessons/index.json`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Index {
    pub lessons: Vec<String>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub title: String,
    #[serde(default)]
    pub summary: String,
    pub steps: Vec<Step>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Progress is stored under the title, so that steps can be added and moved.
    pub title: String,
    /// A link that the step opens. Without one, the playground stays as it is.
    pub open: Option<String>,
    #[serde(default)]
    pub text: Vec<String>,
    pub task: Option<String>,
    /// What must hold for the task to be done.
    check: Option<Object>,
    /// The answers to choose from, if the task is a question and has no `check`.
    #[serde(default)]
    pub choices: Vec<String>,
    answer: Option<String>,
    /// Text that is shown once the task is done.
    pub then: Option<String>,
}

/// Checks that a lesson's id is safe to use in a URL.
pub fn check_id(id: &str) -> Result<(), Error> {
    match !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')) {
        true => Ok(()),
        false => Err(Error::new(format!("a lesson's name has only letters, digits, - and _, unlike {}", quoted(id)))),
    }
}

impl Index {
    pub fn read(text: &str) -> Result<Self, Error> {
        let index: Self = read_versioned(text)?;
        index.lessons.iter().try_for_each(|id| check_id(id)).map(|()| index)
    }
}

impl Lesson {
    pub fn read(text: &str) -> Result<Self, Error> {
        let lesson: Self = read_versioned(text)?;
        for (position, step) in lesson.steps.iter().enumerate() {
            let is_repeated = lesson.steps[..position].iter().any(|earlier| earlier.title == step.title);
            let checked =
                if is_repeated { Err(Error::new("an earlier step has the same title")) } else { step.checked() };
            checked.map_err(|error| error.at(&format!("step {}", position + 1)))?;
        }
        if lesson.steps.is_empty() { Err(Error::new("it has no steps")) } else { Ok(lesson) }
    }

    /// The link that sets the scene for a step: its own, or else the latest before it.
    pub fn scene(&self, step: usize) -> Option<&str> {
        self.steps[..=step].iter().rev().find_map(|step| step.open.as_deref())
    }
}

impl Step {
    /// `facts` is what the playground shows now.
    pub fn is_met(&self, facts: &Value) -> bool {
        self.check.as_ref().is_some_and(|check| condition::holds(check, facts))
    }

    pub fn is_answer(&self, choice: usize) -> bool {
        self.answer.is_some() && self.choices.get(choice) == self.answer.as_ref()
    }

    fn checked(&self) -> Result<(), Error> {
        if let Some(link) = &self.open {
            let Link { record, .. } = Link::read(link, Some(0)).map_err(|error| error.at("open"))?;
            record.play(|_, _| {}).map_err(|error| error.at("open"))?;
            if !link.starts_with("#/") {
                return Err(Error::new("open must be a link from its # on"));
            }
        }
        match (&self.task, &self.check, &self.answer) {
            (None, None, None) if self.choices.is_empty() => Ok(()),
            (Some(_), Some(check), None) if self.choices.is_empty() => condition::check_form(check),
            (Some(_), None, Some(answer)) if self.choices.contains(answer) => Ok(()),
            _ => Err(Error::new("a task needs either a check, or choices and an answer that is one of them")),
        }
    }
}

fn read_versioned<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    let mut value = parse_json(text)?;
    match value.as_object_mut().and_then(|members| members.shift_remove("format")) {
        Some(format) if format == FORMAT => T::deserialize(value).map_err(|error| Error::new(error.to_string())),
        Some(format) => Err(Error::of(
            ErrorKind::UnknownFormat,
            format!("format {} is unknown; this version reads format {FORMAT}", shown(&format)),
        )),
        None => Err(Error::new(format!("it must be a JSON object with \"format\": {FORMAT}"))),
    }
}
