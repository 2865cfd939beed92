//! The arguments that say which world a command works on.

use std::io;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{files, tell};
use crate::engine::json::{Object, Options, read_seed, shown};
use crate::engine::{Error, counted, with_commas};
use crate::envs::built_in;
use crate::envs::openspiel::with_given;
use crate::envs::registry::Address;
use crate::envs::registry::list::{List, Unread};
use crate::envs::registry::{Handle, Registry};

use crate::files::documents::parse_json;
use crate::files::rows::{Pick, Question};
use crate::record::{Record, number_or_text};

/// `parse` gives the argument with this id a parser that knows the registry in use.
pub const ENV_ARGUMENT: &str = "environment";
const MOST_LISTED_FAULTS: usize = 50;

#[derive(clap::Args)]
pub struct Setup {
    /// An environment's id, as `list` prints it, or a game string such as catch(rows=5). `eval` also takes a server's address, or a Space's name
    #[arg(id = ENV_ARGUMENT, value_name = "ENV", value_parser = |text: &str| find(built_in(), text))]
    target: Target,
    /// The options, as a JSON object such as '{"max_attempts": 6}'
    #[arg(short = 'a', long, value_name = "JSON", value_parser = read_options)]
    env_args: Option<Object>,
    /// Take the environment's list, such as the word game's words, from a text, CSV, Excel or JSON file
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// The list's column, by its heading or its number, or `all`. For items, name the field too, as in question=2
    #[arg(long, value_name = "COLUMN", requires = "list", value_parser = |text: &str| Ok::<_, Error>(Pick::read(text)))]
    column: Vec<Pick>,
    /// From 0 to 2^64 - 1, and 0 if left out
    #[arg(long, allow_negative_numbers = true, value_parser = |text: &str| read_seed(&number_or_text(text)))]
    seed: Option<u64>,
}

/// An environment as the command line names it.
#[derive(Clone)]
pub struct Target {
    pub env: Handle,
    /// The options that a game string stands for.
    named: Object,
}

impl Target {
    pub fn options(&self, given: Option<&Object>) -> Options {
        with_given(self.named.clone(), given.cloned().unwrap_or_default())
    }
}

/// Finding a server contacts nothing.
pub fn find(registry: &Registry, text: &str) -> Result<Target, Error> {
    let (env, named) = if Address::is_meant(text) {
        (Handle::of_server(Address::read(text)?), Object::new())
    } else {
        registry.find_game(text)?
    };
    Ok(Target { env, named })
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
            let list = (option.read)(&files::read_list(path)?, &self.column).map_err(|unread| match unread {
                Unread::Refused(error) => files::refusal(path, error),
                Unread::Unclear(question) => files::refusal(path, unanswered(&question)),
            })?;
            tell_reading(path, &list);
            options.set(name, list.entries);
        }
        Ok(Record::new(&env, self.seed.unwrap_or(0), options))
    }
}

fn unanswered(question: &Question) -> Error {
    let field = question.field.map(|field| format!("{field}=")).unwrap_or_default();
    let by_number = if question.is_heading_certain { "" } else { " if the first row is not a heading" };
    let all = if question.field.is_none() { " --column all takes every cell." } else { "" };
    Error::new(format!(
        "it is not clear which column holds {}. The columns are {}. Add --column {field}HEADING, or --column {field}NUMBER{by_number}.{all}",
        question.holds,
        question.columns(),
    ))
}

fn tell_reading(path: &Path, list: &List) {
    let path = path.display();
    for remark in &list.remarks {
        tell(&format!("{path}: {remark}"));
    }
    for (place, error) in list.left_out.iter().take(MOST_LISTED_FAULTS) {
        tell(&format!("{path}, {place}: left out, as {error}"));
    }
    if !list.left_out.is_empty() || list.repeat_count > 0 {
        let [read, left_out] =
            [list.entries.entry_count().unwrap_or(0), list.left_out.len()].map(|count| with_commas(count as u64));
        tell(&format!(
            "{path}: {read} in play, {left_out} left out, {} counted once",
            counted(list.repeat_count, "repeat")
        ));
    }
}
