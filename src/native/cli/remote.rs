//! What the commands that play an environment elsewhere share.

use std::io;
use std::path::PathBuf;

use tokio::runtime::{Builder, Runtime};

use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::registry::{Handle, Task};
use crate::native::python::{PYTHON_VARIABLE, USUAL_PYTHON};
use crate::native::target::{Reach, chosen_tasks};

#[derive(clap::Args)]
pub struct ReachArguments {
    /// A task to play, of those that the environment lists. It may be repeated; without it, all are played
    #[arg(long, value_name = "NAME")]
    task: Vec<String>,
    /// Play only the tasks of this split
    #[arg(long, value_name = "NAME")]
    split: Option<String>,
    /// The interpreter for a path, for gymnasium:ID and for a Python policy
    #[arg(long, env = PYTHON_VARIABLE, value_name = "FILE", default_value = USUAL_PYTHON, hide_env_values = true)]
    python: PathBuf,
    /// The time that a server or Python may take for one reply or to have room (60 if left out), and that a server may take to start (30)
    #[arg(long, value_name = "SECONDS", value_parser = read_seconds)]
    server_timeout: Option<f64>,
}

impl ReachArguments {
    pub fn reach(&self) -> Reach {
        Reach::new(self.python.clone(), self.server_timeout)
    }

    pub fn tasks(&self, env: &Handle, options: &mut Options) -> Result<Vec<Task>, Error> {
        chosen_tasks(env, options, &self.task, self.split.as_deref())
    }
}

/// Sockets belong to the runtime that opened them, so a command has one.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

pub fn read_seconds(text: &str) -> Result<f64, Error> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
    seconds.ok_or_else(|| Error::new("it must be a number of seconds, from 0.001 to 86400"))
}
