//! The arguments that say which world a command works on.

use std::io;
use std::num::NonZero;
use std::path::PathBuf;

use serde_json::Value;

use super::{files, list_file};
use crate::engine::Error;
use crate::engine::json::{Object, Options, read_seed, shown};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::native::target::Target;

use crate::files::documents::parse_json;
use crate::files::rows::{Choice, Pick};
use crate::record::{Record, number_or_text};

/// `parse` gives the argument with this id a parser that knows the registry in use.
pub const ENV_ARGUMENT: &str = "environment";

#[derive(clap::Args)]
pub struct Setup {
    /// An environment's id, as `list` prints it, or a game string such as catch(rows=5). `eval` and `train` also take a server's address or port, a Space's name, a path, or gymnasium:ID
    #[arg(id = ENV_ARGUMENT, value_name = "ENV", value_parser = |text: &str| Target::find(built_in(), text))]
    pub target: Target,
    /// The options, as a JSON object such as '{"max_attempts": 6}'
    #[arg(short = 'a', long, value_name = "JSON", value_parser = read_options)]
    env_args: Option<Object>,
    /// Take the environment's list, such as the word game's words, from a text, CSV, Excel or JSON file
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// A column of the list, by its heading or its number, or `all`. It may be repeated. For items, name the field too, as in question=2
    #[arg(long, value_name = "COLUMN", requires = "list", value_parser = |text: &str| Ok::<_, Error>(Pick::read(text)))]
    column: Vec<Pick>,
    /// The number of the list's first row to read, below any title and headings
    #[arg(long, value_name = "ROW", requires = "list")]
    first_row: Option<NonZero<usize>>,
    /// From 0 to 2^64 - 1, and 0 if left out
    #[arg(long, allow_negative_numbers = true, value_parser = |text: &str| read_seed(&number_or_text(text)))]
    seed: Option<u64>,
}

pub fn read_options(text: &str) -> Result<Object, Error> {
    match parse_json(text)? {
        Value::Object(options) => Ok(options),
        other => Err(Error::new(format!("the options must be a JSON object, not {}", shown(&other)))),
    }
}

impl Setup {
    pub fn has_options(&self) -> bool {
        self.env_args.is_some() || !self.target.named.is_empty()
    }

    /// The environment and the options as given, without the file of `--list`.
    pub fn env_and_options(&self) -> (Handle, Options) {
        (self.target.env.clone(), self.target.options(self.env_args.as_ref()))
    }

    /// Takes out of the options the keys with which verifiers' environments choose their examples, and returns how many
    /// examples they allow. A server, and a game with an option of such a name, get their options as they are.
    pub fn take_split(&mut self) -> Result<Option<u64>, Error> {
        let env = &self.target.env;
        let Some(options) = self.env_args.as_mut().filter(|_| env.has_rules()) else { return Ok(None) };
        let mut take =
            |name| env.option(name).is_none().then(|| options.shift_remove(name))?.filter(|value| !value.is_null());
        if let Some(seed) = take("seed").map(|seed| read_seed(&seed)).transpose()?
            && self.seed.replace(seed).is_some_and(|other| other != seed)
        {
            return Err(Error::new("--seed and the seed in the options differ; give only one"));
        }
        let [all, for_evaluation] = ["num_examples", "eval_examples"].map(|name| {
            let refusal = |given| Error::new(format!("{name} must be a whole number from 1 up, not {}", shown(&given)));
            take(name)
                .map(|given| read_seed(&given).ok().filter(|count| *count > 0).ok_or_else(|| refusal(given)))
                .transpose()
        });
        Ok(for_evaluation?.or(all?))
    }

    pub fn list_file(&self) -> Option<files::Named<'_>> {
        self.list.as_deref().map(|path| ("--list", path))
    }

    pub fn record(&self) -> io::Result<Record> {
        let (env, mut options) = self.env_and_options();
        if let Some(path) = &self.list {
            let (name, option) = (env.list_name().zip(env.list_option))
                .ok_or_else(|| io::Error::other(format!("{} takes no list", env.id())))?;
            if options.get(name).is_some() {
                return Err(io::Error::other(format!("{name} is given both by --list and in the options")));
            }
            let picks = (!self.column.is_empty()).then(|| self.column.clone());
            let choice = Choice { picks, first_row: self.first_row.map(NonZero::get), ..Choice::default() };
            options.set(name, list_file::read(path, option, &choice)?);
        }
        Ok(Record::new(&env, self.seed.unwrap_or(0), options))
    }
}
