//! Policies in Python files.

use std::path::{self, Path};
use std::rc::Rc;

use serde_json::{Value, json};

use crate::engine::Error;
use crate::files::python::has_ending;
use crate::lab::player::UsersCode;
use crate::native::python::{Child, read_project};
use crate::native::target::Reach;

pub struct PolicyFile {
    /// The request that loads it into an interpreter.
    pub load: Value,
    /// The policy in a process of its own.
    pub code: UsersCode,
    /// Whether an environment's interpreter could load it too.
    pub may_play_inside: bool,
}

pub fn is_code(name: &str) -> bool {
    has_ending(name, &["py", "ipynb"])
}

impl PolicyFile {
    /// `names` are all that `--policy` was given.
    pub fn read_all(names: &[String], reach: &Reach) -> Result<Vec<Self>, Error> {
        let is_new = |(position, name): &(usize, &String)| is_code(name) && !names[..*position].contains(name);
        names
            .iter()
            .enumerate()
            .filter(is_new)
            .map(|(_, name)| Self::read(name, reach).map_err(|error| error.at(name)))
            .collect()
    }

    pub fn read(name: &str, reach: &Reach) -> Result<Self, Error> {
        let (project, file) = (read_project(Path::new(name))?, path::absolute(name).unwrap_or_default());
        let load = json!({"do": "load_policy", "code": project.main_code(), "file": file.to_string_lossy()});
        let mut code = UsersCode::new(
            load.clone(),
            true,
            Rc::new(Child::start(&reach.python, reach.reply_seconds, reach.most_lines)?),
        );
        code.name = name.into();
        Ok(Self { load, code, may_play_inside: true })
    }
}
