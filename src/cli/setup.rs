//! The arguments that say which world a command works on.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{files, tell};
use crate::backend::Entry;
use crate::engine::{Error, counted};
use crate::envs::built_in;
use crate::json::{Object, read_seed, shown};
use crate::record::{Record, number_or_text, parse_json};

/// `parse` gives the argument with this id a parser that knows the registry in use.
pub const ENV_ARGUMENT: &str = "environment";
const MOST_LISTED_FAULTS: usize = 50;

#[derive(clap::Args)]
pub struct Setup {
    /// An environment's id, as `list` prints it
    #[arg(id = ENV_ARGUMENT, value_name = "ENV", value_parser = |id: &str| built_in().find(id))]
    env: &'static Entry,
    /// The options, as a JSON object such as '{"max_attempts": 6}'
    #[arg(short = 'a', long, value_name = "JSON", value_parser = read_options)]
    env_args: Option<Object>,
    /// Take the environment's list, such as the word game's words, from a text or CSV file
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// From 0 to 2^64 - 1
    #[arg(long, default_value_t = 0, allow_negative_numbers = true, value_parser = |text: &str| read_seed(&number_or_text(text)))]
    seed: u64,
}

pub fn read_options(text: &str) -> Result<Object, Error> {
    match parse_json(text)? {
        Value::Object(options) => Ok(options),
        other => Err(Error::new(format!("the options must be a JSON object, not {}", shown(&other)))),
    }
}

impl Setup {
    pub fn has_options(&self) -> bool {
        self.env_args.is_some()
    }

    /// The environment and the options as given, without the file of `--list`.
    pub fn env_and_options(&self) -> (&'static Entry, Object) {
        (self.env, self.env_args.clone().unwrap_or_default())
    }

    pub fn record(&self) -> io::Result<Record> {
        let mut options = self.env_args.clone().unwrap_or_default();
        if let Some(path) = &self.list {
            let (name, entries) = self.read_list(path)?;
            if options.insert(name.into(), entries.into()).is_some() {
                return Err(io::Error::other(format!("{name} is given both by --list and in the options")));
            }
        }
        Ok(Record::new(self.env, self.seed, options))
    }

    fn read_list(&self, path: &Path) -> io::Result<(&'static str, Vec<Value>)> {
        let option =
            self.env.list_option.ok_or_else(|| io::Error::other(format!("{} takes no list", self.env.id())))?;
        let list = (option.read)(&files::read_text(path)?).map_err(|error| files::refusal(path, error))?;
        for (line, error) in list.left_out.iter().take(MOST_LISTED_FAULTS) {
            tell(&format!("{}, line {line}: left out, as {error}", path.display()));
        }
        if let Some(more @ 1..) = list.left_out.len().checked_sub(MOST_LISTED_FAULTS) {
            tell(&format!("{}: and {} left out", path.display(), counted(more, "other")));
        }
        Ok((option.name, list.entries))
    }
}
