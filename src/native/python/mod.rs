//! Users' Python on their own machine: what is to be run, and the interpreter that runs it.

mod caller;
mod child;
mod last_words;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};

pub use caller::{Caller, Errand};
pub use child::{Child, SOURCES};

use crate::backend::python::{Fault, PythonEnvironment};
use crate::engine::Error;
use crate::engine::json::hash_of;
use crate::files::documents::{MAX_RECORD_BYTES, check_size};
use crate::files::python::{Project, has_ending};

/// The variable that `--python` may be given by. The Python package sets it to its own interpreter.
pub const PYTHON_VARIABLE: &str = "PLAYGROUND_PYTHON";
pub const USUAL_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// A folder with more files than this is watched only in part.
const MOST_WATCHED: usize = 5000;

/// An environment that is written in Python.
#[derive(Clone)]
pub enum Source {
    /// An absolute path, to a folder, a `.py` file, a notebook or a zip.
    Path(PathBuf),
    Gymnasium(Box<Project>),
    /// An object of the program that has called the Python package.
    Object(Caller),
}

impl Source {
    /// The request that loads it. Files that Python can import stay where they are.
    pub fn request(&self) -> Result<Value, Error> {
        match self {
            Self::Object(_) => Ok(json!({"do": "load_object"})),
            Self::Gymnasium(project) => Ok(PythonEnvironment::request_for(project)),
            Self::Path(path) if path.is_dir() || has_ending(&path.to_string_lossy(), &["py"]) => {
                Ok(json!({"do": "load_path", "path": path.to_string_lossy()}))
            }
            Self::Path(path) => read_project(path).map(|project| PythonEnvironment::request_for(&project)),
        }
    }

    /// A number that changes when one of its files is saved. What it writes itself, such as a log, does not count.
    pub fn version(&self) -> u64 {
        let Self::Path(path) = self else { return 0 };
        let folder = if has_ending(&path.to_string_lossy(), &["py"]) { path.parent().unwrap_or(path) } else { path };
        let is_own = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_tools = name.starts_with('.') || ["__pycache__", "node_modules"].contains(&&*name);
            entry.depth() == 0
                || !(is_tools || (entry.file_type().is_dir() && entry.path().join("pyvenv.cfg").exists()))
        };
        let depth = if folder == path { usize::MAX } else { 2 };
        let entries = walkdir::WalkDir::new(folder)
            .max_depth(depth)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_own)
            .flatten();
        let files = entries.take(MOST_WATCHED).map(walkdir::DirEntry::into_path).chain([path.clone()]);
        let is_watched =
            |file: &PathBuf| file.is_file() && (file == path || has_ending(&file.to_string_lossy(), &["py", "yaml"]));
        let stamp = |file: PathBuf| fs::metadata(file).and_then(|about| Ok((about.len(), about.modified()?))).ok();
        hash_of(&files.filter(is_watched).map(stamp).collect::<Vec<_>>())
    }
}

/// Reads a file as the page would.
pub fn read_project(path: &Path) -> Result<Project, Error> {
    let unreadable = |error: io::Error| Error::new(format!("it cannot be read: {error}"));
    check_size("it", fs::metadata(path).map_err(unreadable)?.len(), MAX_RECORD_BYTES)?;
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Project::read(vec![(name, fs::read(path).map_err(unreadable)?)])?.0)
}

pub fn load_failure(name: &str, fault: &Fault) -> Error {
    Error::new(format!("{name} could not be loaded: {}", fault.with_traceback()))
}
