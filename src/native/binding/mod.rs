//! The native module of the pip package. python/openenv_playground wraps it, and `_native.pyi` there has its types.
//!
//! Options, actions and results cross as JSON text, except in a batch, whose numbers cross as numpy arrays.

mod batch;
mod chat;
mod commands;
mod elsewhere;
mod session;
mod worker;

use std::collections::HashMap;
use std::ffi::OsString;

use pyo3::import_exception;
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::backend::openenv::{Fault, parse_object};
use crate::engine::Error;
use crate::engine::json::Options;
use crate::envs::built_in;
use crate::envs::openspiel::with_given;
use crate::envs::registry::{Handle, Registry};
use crate::native::python::SOURCES;
use crate::native::target::Target;

import_exception!(openenv_playground._shared, PlaygroundError);

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        PlaygroundError::new_err(error.to_string())
    }
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        PlaygroundError::new_err(fault.message)
    }
}

/// `id` may be a game string, whose parameters join the options.
fn find(id: &str, options: &str) -> PyResult<(Handle, Options)> {
    let (env, named) = built_in().find_game(id)?;
    let mut options = with_given(named, parse_object(options.as_bytes())?);
    options.retain(&|name, value| !value.is_null() || env.option(name).is_none());
    Ok((env, options))
}

/// A JSON object with an entry for each environment.
#[pyfunction]
fn environments() -> String {
    let about = |env: &Handle| {
        let policies: Vec<&str> = env.policies.iter().map(|policy| policy.name.as_str()).collect();
        json!({"summary": env.summary(), "policies": policies, "has_gymnasium_id": env.batch.is_some()})
    };
    built_in().iter().map(|env| (env.id(), about(env))).collect::<Value>().to_string()
}

#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| crate::native::cli::run_line(Registry::built_in(), words))
}

/// Whether `target` names anything but one of our games. A name that is neither is an error.
#[pyfunction]
fn is_elsewhere(target: &str) -> PyResult<bool> {
    Ok(!Target::find(built_in(), target)?.env.has_rules())
}

/// The modules that play users' Python, by their names.
#[pyfunction]
fn python_sources() -> HashMap<&'static str, &'static str> {
    SOURCES.iter().copied().collect()
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(environments, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(is_elsewhere, module)?)?;
    module.add_function(wrap_pyfunction!(python_sources, module)?)?;
    module.add_function(wrap_pyfunction!(commands::evaluate, module)?)?;
    module.add_function(wrap_pyfunction!(commands::examine, module)?)?;
    module.add_function(wrap_pyfunction!(commands::train, module)?)?;
    module.add_class::<elsewhere::RemoteExamples>()?;
    module.add_class::<elsewhere::RemoteSession>()?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<chat::Examples>()?;
    module.add_class::<chat::Chat>()?;
    module.add_class::<session::PySession>()
}
