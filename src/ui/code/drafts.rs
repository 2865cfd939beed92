//! The visitor's drafts, as they stand among the saved work.

use std::sync::LazyLock;

use crate::engine::counted;
use crate::envs::registry::Handle;
use crate::files::python::{EXAMPLES, Project};
use crate::ui::saved::{Kind, Saved, Work};

/// What a slot holds in the place of a draft's id while an example is open.
pub const FIRST_EXAMPLE: &str = "example:0";
pub const PYTHON_EXAMPLE: &str = "example:python";
/// The drafts of projects are for this environment, as a policy's are for its own.
const PROJECTS_ID: &str = "python://project";

/// What a draft is of.
#[derive(Clone, PartialEq)]
pub enum Subject {
    /// A policy for this environment.
    Policy(Handle),
    /// A Python environment.
    Project,
}

impl Subject {
    pub fn id(&self) -> &str {
        match self {
            Self::Policy(env) => env.id(),
            Self::Project => PROJECTS_ID,
        }
    }

    /// The text of the example that a slot names.
    pub fn example(&self, held: &str) -> Option<&str> {
        static PROJECTS: LazyLock<Vec<String>> =
            LazyLock::new(|| EXAMPLES.map(|example| Project::example(example).to_draft()).into());
        let name = held.strip_prefix("example:")?;
        match self {
            Self::Project => PROJECTS.get(name.parse().unwrap_or(0)).map(String::as_str),
            Self::Policy(env) if held == PYTHON_EXAMPLE => {
                Some(env.example_python.as_deref().unwrap_or(include_str!("../../envs/registry/policy.py")))
            }
            Self::Policy(env) => Some(env.example_code.as_deref().unwrap_or_default()),
        }
    }
}

pub fn slot_of(subject_id: &str) -> String {
    format!("draft:{subject_id}")
}

/// What a slot holds while the example project at this position is open.
pub fn example_project(position: usize) -> String {
    format!("example:{position}")
}

pub fn work_of_draft(subject_id: &str, name: String, text: String) -> Work {
    if subject_id == PROJECTS_ID {
        Work::new(Kind::Project, subject_id, name, Project::name_in_draft(&text).into(), text)
    } else {
        Work::new(Kind::Policy, subject_id, name, counted(text.lines().count(), "line"), text)
    }
}

#[derive(Clone, Copy)]
pub struct Drafts<'a>(pub &'a Saved);

impl<'a> Drafts<'a> {
    /// Each draft with its id, oldest first.
    pub fn all(self, subject: &Subject) -> Vec<(&'a str, &'a Work)> {
        let kind = if *subject == Subject::Project { Kind::Project } else { Kind::Policy };
        self.0.all(kind).filter(|(_, work)| work.env == subject.id()).collect()
    }

    /// The id of the draft or the example in view. A tab that has opened none shows the draft that was written last.
    pub fn open(self, subject: &Subject) -> &'a str {
        let own = self
            .0
            .slot(&slot_of(subject.id()))
            .filter(|held| self.0.get(held).is_some() || subject.example(held).is_some());
        let latest = || self.all(subject).into_iter().max_by_key(|(_, work)| work.date).map(|(id, _)| id);
        let has_python = matches!(subject, Subject::Policy(env) if env.example_python.is_some());
        own.or_else(latest).unwrap_or(if has_python { PYTHON_EXAMPLE } else { FIRST_EXAMPLE })
    }

    pub fn code(self, subject: &'a Subject) -> &'a str {
        let open = self.open(subject);
        self.0.get(open).map(|work| work.body.as_str()).or_else(|| subject.example(open)).unwrap_or_default()
    }

    pub fn shows_example(self, subject: &Subject) -> bool {
        self.0.get(self.open(subject)).is_none()
    }
}
