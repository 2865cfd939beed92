//! An environment as a user names it, and the way to it.

use std::path::{self, Path, PathBuf};
use std::rc::Rc;

use super::internet::Internet;
use super::python::{Child, Source, load_failure};
use crate::backend::python::{PythonEnvironment, Sandbox};
use crate::backend::remote::{Connection, Network, REPLY_SECONDS, RefusalKind, tasks_under};
use crate::engine::json::{Object, Options};
use crate::engine::{Error, decimal, quoted};
use crate::envs::openspiel::with_given;
use crate::envs::registry::{Address, Handle, Registry, Task, named_tasks};
use crate::files::python::{Project, gymnasium_id, has_ending};

/// A mistyped port is waited for too, so this is shorter than the time for a reply.
const USUAL_WAIT_SECONDS: f64 = 30.0;
const SECONDS_BETWEEN_TRIES: f64 = 0.25;

/// A game, a server, or Python on this machine.
#[derive(Clone)]
pub struct Target {
    pub env: Handle,
    /// The options that a game string stands for.
    pub named: Object,
    pub source: Option<Source>,
}

/// How an environment that runs elsewhere is reached.
pub struct Reach {
    pub python: PathBuf,
    pub reply_seconds: f64,
    /// How long a server that is starting, or full, is waited for.
    pub wait_seconds: f64,
    /// How much of what Python prints is shown, if not all.
    pub most_lines: Option<usize>,
}

impl Reach {
    /// `seconds` is the time both for a reply and for a start.
    pub fn new(python: PathBuf, seconds: Option<f64>) -> Self {
        Self {
            python,
            reply_seconds: seconds.unwrap_or(REPLY_SECONDS),
            wait_seconds: seconds.unwrap_or(USUAL_WAIT_SECONDS),
            most_lines: None,
        }
    }
}

impl Target {
    /// A game's id comes first, then a file or a folder, and only then an address. Finding a server contacts nothing.
    pub fn find(registry: &Registry, text: &str) -> Result<Self, Error> {
        let elsewhere = |address, source| Ok(Self { env: Handle::of_server(address), named: Object::new(), source });
        let (game, path) = (registry.find_game(text), Path::new(text));
        if let Some(id) = gymnasium_id(text) {
            let project = Project::of_gymnasium(id)?;
            elsewhere(Address::read(text)?, Some(Source::Gymnasium(project.into())))
        } else if game.is_err() && path.exists() {
            let unreadable = |error| Error::new(format!("{} cannot be read: {error}", quoted(text)));
            let path = if path.is_dir() { path.canonicalize() } else { path::absolute(path) }.map_err(unreadable)?;
            elsewhere(
                Address::of_file(&path.file_name().unwrap_or_default().to_string_lossy()),
                Some(Source::Path(path)),
            )
        } else if text.starts_with(['.', '/', '~'])
            || (has_ending(text, &["py", "ipynb", "zip"]) && !text.contains("://"))
        {
            Err(Error::new(format!("there is no file or folder {}", quoted(text))))
        } else if game.is_err() && Address::is_meant(text) {
            match Address::read(text)? {
                address if address.is_local() => Err(Error::new("give the path itself, with nothing before it")),
                address => elsewhere(address, None),
            }
        } else {
            game.map(|(env, named)| Self { env, named, source: None })
        }
    }

    pub fn options(&self, given: Option<&Object>) -> Options {
        with_given(self.named.clone(), given.cloned().unwrap_or_default())
    }

    /// `None` for a game in this process. `tell` hears why it takes long.
    pub async fn connect(
        &self,
        options: &Options,
        reach: &Reach,
        tell: &dyn Fn(&str),
    ) -> Result<Option<Connection>, Error> {
        let Some(address) = self.env.address() else { return Ok(None) };
        let Some(source) = &self.source else {
            return connect_to_server(&self.env, address, options, reach, tell).await.map(Some);
        };
        let request = source.request().map_err(|error| error.at(address.name()))?;
        let sandbox: Rc<dyn Sandbox> = match source {
            Source::Object(caller) => Rc::new(caller.clone()),
            _ => Rc::new(Child::start(&reach.python, reach.reply_seconds, reach.most_lines)?),
        };
        let environment =
            PythonEnvironment::start(sandbox, request).await.map_err(|fault| load_failure(address.name(), &fault))?;
        for note in environment.notes() {
            tell(&note);
        }
        Ok(Some(Connection::open(&self.env, Rc::new(environment), options).await?))
    }
}

async fn connect_to_server(
    env: &Handle,
    address: &Address,
    options: &Options,
    reach: &Reach,
    tell: &dyn Fn(&str),
) -> Result<Connection, Error> {
    let (network, mut has_told) = (Rc::new(Internet::new(address.clone(), reach.reply_seconds)), false);
    let mut waits_since = |cause: &str| {
        let has_time = network.now() < reach.wait_seconds;
        if has_time && !std::mem::replace(&mut has_told, true) {
            tell(&format!("Waiting for up to {} s, since {cause}.", decimal(reach.wait_seconds, 3)));
        }
        has_time
    };
    while network.may_be_starting().await && waits_since(&format!("{address} does not answer yet")) {
        network.wait(SECONDS_BETWEEN_TRIES).await?;
    }
    loop {
        match Connection::open(env, network.clone(), options).await {
            Err(refusal) if refusal.kind == RefusalKind::Full && waits_since(&refusal.message) => {}
            outcome => return Ok(outcome?),
        }
    }
}

/// The tasks that are to be played. A game has its task and its split among its options, so those are set instead.
pub fn chosen_tasks(
    env: &Handle,
    options: &mut Options,
    names: &[String],
    split: Option<&str>,
) -> Result<Vec<Task>, Error> {
    if !env.has_rules() {
        return named_tasks(&tasks_under(&env.tasks, options), names, split);
    }
    if names.len() > 1 {
        return Err(Error::new(format!("{} plays one task at a time", env.id())));
    }
    for (name, value) in [("task", names.first().map(String::as_str)), ("split", split)] {
        let Some(value) = value else { continue };
        env.option(name).ok_or_else(|| Error::new(format!("{} has no {name}s; a seed picks the episode", env.id())))?;
        options.set(name, serde_json::Value::from(value).into());
    }
    Ok(Vec::new())
}
