//! The `serve` command: its flags, which environment variables can set too, and its log.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::setup::read_options;
use crate::backend::remote::REPLY_SECONDS;
use crate::engine::json::{Object, Options};
use crate::engine::{Error, quoted};
use crate::envs::openspiel;
use crate::envs::registry::{Address, Handle, Registry};
use crate::native::internet::Internet;
use crate::native::python::{PYTHON_VARIABLE, USUAL_PYTHON};
use crate::native::server::{self, Local, Origin, Relayed, Settings, Site};
use crate::native::target::Target;

const YEAR_SECONDS: u64 = 365 * 24 * 3600;

#[derive(clap::Args)]
pub struct Arguments {
    /// Your own environment, as a folder, a file or gymnasium:ID. The page opens it, and loads it again when you save a file
    #[arg(value_name = "PATH")]
    path: Option<String>,
    /// The interpreter that runs it
    #[arg(long, env = PYTHON_VARIABLE, value_name = "FILE", default_value = USUAL_PYTHON, hide_env_values = true)]
    python: PathBuf,
    /// Serve this environment at the root too; `openspiel` takes its game from OPENSPIEL_GAME
    #[arg(long, env = "PLAYGROUND_ENV", value_name = "ID")]
    env: Option<String>,
    /// Options that resets at the root start from, as a JSON object
    #[arg(short = 'a', long, env = "PLAYGROUND_ENV_ARGS", value_name = "JSON", value_parser = read_options, requires = "env")]
    env_args: Option<Object>,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, env = "PLAYGROUND_HOST", default_value = "127.0.0.1")]
    host: String,
    /// 0 picks a free one
    #[arg(long, env = "PLAYGROUND_PORT", default_value_t = 8000)]
    port: u16,
    /// Threads that answer requests; slow work gets threads of its own besides
    #[arg(long, env = "PLAYGROUND_THREADS", value_name = "N", default_value_t = 1)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=256))]
    threads: usize,
    /// The most sessions open at once
    #[arg(long, env = "PLAYGROUND_MAX_SESSIONS", value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=10_000_000))]
    max_sessions: usize,
    /// The most memory for what sessions are given, such as word lists; equal lists count once
    #[arg(long, env = "PLAYGROUND_MAX_MEMORY", value_name = "MB", default_value_t = 500)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_memory: u32,
    /// End a session, or close a connection, that has been silent for this long
    #[arg(long, env = "PLAYGROUND_IDLE_TIMEOUT", value_name = "SECONDS", default_value_t = 3600)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=YEAR_SECONDS))]
    idle_timeout: u64,
    /// The largest message or request body
    #[arg(long, env = "PLAYGROUND_MAX_MESSAGE_SIZE", value_name = "BYTES", default_value_t = 16 << 20)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(256..=1 << 30))]
    max_message_size: usize,
    /// Other sites whose pages may use the server, such as https://example.org, with commas between; * for any
    #[arg(long, env = "PLAYGROUND_ALLOWED_ORIGINS", value_name = "ORIGINS", value_delimiter = ',')]
    allowed_origins: Vec<Origin>,
    /// Leave hidden answers out of the state, and seeds out of ids
    #[arg(long, env = "PLAYGROUND_WITHHOLD_STATE", value_parser = BoolishValueParser::new())]
    withhold_state: bool,
    /// Relay for this server, so that the page can reach all its routes. Repeat it for several
    #[arg(long, env = "PLAYGROUND_REMOTE", value_name = "ADDRESS", value_delimiter = ',', value_parser = Address::read)]
    remote: Vec<Address>,
    /// List the clients' latest episodes on the page's home, where anyone who can open the page can replay them
    #[arg(long, env = "PLAYGROUND_WATCH", value_parser = BoolishValueParser::new())]
    watch: bool,
    /// Serve this built page at /web, in place of the one in the binary
    #[arg(long, env = "PLAYGROUND_WEB_DIR", value_name = "FOLDER")]
    web_dir: Option<PathBuf>,
}

pub fn run(registry: Registry, arguments: Arguments) -> io::Result<()> {
    if arguments.watch && arguments.withhold_state {
        return Err(io::Error::other(
            "--watch shows each episode's seed, which gives away what --withhold-state hides; use one of them",
        ));
    }
    let root = arguments
        .env
        .filter(|id| !id.is_empty())
        .map(|id| root(&registry, &id, arguments.env_args.unwrap_or_default()));
    let site = arguments.web_dir.map_or(Ok(Site::embedded()), |folder| {
        Site::read(&folder).map_err(|error| io::Error::other(format!("cannot serve {}: {error}", folder.display())))
    })?;
    let own = arguments.path.map(|path| own_environment(&path, arguments.python)).transpose()?;
    let servers = arguments
        .remote
        .into_iter()
        .map(|address| (address.clone(), Relayed::Server(Internet::new(address, REPLY_SECONDS))));
    let settings = Settings {
        root: root.transpose()?,
        registry,
        site,
        host: arguments.host,
        port: arguments.port,
        threads: arguments.threads,
        max_sessions: arguments.max_sessions,
        max_memory_bytes: (arguments.max_memory as usize).saturating_mul(1_000_000),
        idle_timeout: Duration::from_secs(arguments.idle_timeout),
        max_message_bytes: arguments.max_message_size,
        allowed_origins: arguments.allowed_origins,
        withholds_state: arguments.withhold_state,
        remotes: own.into_iter().chain(servers).collect(),
        is_watched: arguments.watch,
    };
    start_log()?;
    server::run(settings)
}

fn own_environment(path: &str, python: PathBuf) -> Result<(Address, Relayed), Error> {
    let found = Target::find(&Registry::new(), path)
        .ok()
        .and_then(|target| Some((target.env.address()?.clone(), target.source?)));
    let advice = "To serve a game at the root, use --env; to reach a server, use --remote";
    let (address, source) =
        found.ok_or_else(|| Error::new(format!("there is no file or folder {}. {advice}", quoted(path))))?;
    let local = Local::new(address.name(), source, python);
    Ok((address, Relayed::Local(local.into())))
}

/// The environment to serve at the root. A reset is tried now, so that wrong options stop the server at start-up.
fn root(registry: &Registry, id: &str, given: Object) -> Result<(Handle, Options), Error> {
    let (env, named) = match id {
        openspiel::FAMILY => openspiel::chosen(registry, variable)?,
        _ => registry.find_game(id)?,
    };
    let mut options = openspiel::with_given(named, given);
    env.reset(0, &options).map_err(|error| error.at(env.id()))?;
    options.retain(&|_, value| !value.is_null());
    Ok((env, options))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn start_log() -> io::Result<()> {
    let usual = || Ok(Targets::new().with_default(Level::INFO));
    let filter = variable("RUST_LOG").map_or_else(usual, |text| text.parse::<Targets>());
    let filter = filter.map_err(|error| io::Error::other(format!("RUST_LOG cannot be read: {error}")))?;
    let has_colour = io::stderr().is_terminal() && variable("NO_COLOR").is_none();
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false).with_ansi(has_colour);
    // Reporting a closed standard error on standard error would panic.
    tracing_subscriber::registry().with(lines.log_internal_errors(false)).with(filter).init();
    Ok(())
}
