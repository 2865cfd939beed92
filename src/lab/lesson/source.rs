//! Reads the JSON of a lesson or of the index, and tells on which line and in which step a part of it stands.

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;
use serde_path_to_error::{Path, Segment, deserialize};

use crate::engine::json::shown;
use crate::engine::{Error, ErrorKind};
use crate::files::documents::{json_part, parse_json};

const FORMAT: u64 = 1;

pub struct Source<'a>(pub &'a str);

impl Source<'_> {
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let mut value = parse_json(self.0).map_err(|error| self.locate_syntax(error))?;
        match value.as_object_mut().and_then(|members| members.shift_remove("format")) {
            Some(format) if format == FORMAT => deserialize(value)
                .map_err(|fault| self.locate(Error::new(fault.inner().to_string()), &names(fault.path()))),
            Some(format) => Err(Error::of(
                ErrorKind::UnknownFormat,
                format!("format {} is unknown; this version reads format {FORMAT}", shown(&format)),
            )),
            None => Err(Error::new(format!("it must be a JSON object with \"format\": {FORMAT}"))),
        }
    }

    /// `path` has the names and positions that lead to the faulty part. It is followed as far as it exists.
    pub fn locate(&self, error: Error, path: &[String]) -> Error {
        let mut part = json_part(self.0);
        for name in path {
            let member = || serde_json::from_str::<HashMap<String, &RawValue>>(part).ok()?.remove(name);
            let item = || serde_json::from_str::<Vec<&RawValue>>(part).ok()?.get(name.parse::<usize>().ok()?).copied();
            let Some(inner) = member().or_else(item) else { break };
            part = inner.get();
        }
        placed(error, path, self.line_of(part))
    }

    fn locate_syntax(&self, error: Error) -> Error {
        let json = json_part(self.0);
        let mut reader = serde_json::Deserializer::from_str(json);
        let (path, fault) = match deserialize::<_, Value>(&mut reader) {
            Ok(_) => (Vec::new(), reader.end().err()),
            Err(fault) => (names(fault.path()), Some(fault.into_inner())),
        };
        match fault.filter(|_| error.kind() == ErrorKind::Malformed && !json.is_empty()) {
            // Column 0 stands for the line break that ends the line before.
            Some(fault) => {
                let lines_down = fault.line().saturating_sub(1 + usize::from(fault.column() == 0));
                placed(error, &path, self.line_of(json) + lines_down)
            }
            None => error,
        }
    }

    /// `part` is a slice of this text.
    fn line_of(&self, part: &str) -> usize {
        1 + self.0[..part.as_ptr().addr() - self.0.as_ptr().addr()].matches('\n').count()
    }
}

fn names(path: &Path) -> Vec<String> {
    let name = |segment: &Segment| match segment {
        Segment::Seq { index } => index.to_string(),
        other => other.to_string(),
    };
    path.iter().map(name).collect()
}

fn placed(error: Error, path: &[String], line: usize) -> Error {
    let step = path.get(1).filter(|_| path[0] == "steps").and_then(|position| position.parse::<usize>().ok());
    error.at(&step.map_or(format!("line {line}"), |step| format!("step {}, line {line}", step + 1)))
}
