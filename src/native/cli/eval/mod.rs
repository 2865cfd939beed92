#[cfg(feature = "python")]
pub mod called;
pub mod code;
mod model;
mod notable;
mod output;
mod play;
pub mod server;
mod threads;

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use code::PolicyFile;
use model::{ModelArguments, ModelRun};
use server::ServerArguments;

use super::setup::Setup;
use super::{files, interrupt, remote, tell};
use crate::backend::remote::Connection;
use crate::engine::json::Policy;
use crate::engine::{Error, counted};
use crate::envs::registry::Registry;
use crate::lab::eval::{Entrant, Evaluation};
use crate::lab::learn::AgentFile;
use crate::lab::neural::Agent;
use crate::lab::player::{Scoring, SuccessRule};
use crate::record::Record;

/// A game in this process plays this many episodes if no number is given.
const USUAL_EPISODES: u64 = 10_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    setup: Setup,
    /// A policy's name, a Python file or an agent's file. Repeat it to compare; if left out, all the policies, or none beside a model
    #[arg(long)]
    policy: Vec<String>,
    /// Episodes for each policy: 10,000 if left out, 100 on a server, or 5 with a model, rounded up to play each task equally often
    #[arg(short = 'n', long, value_name = "N", allow_negative_numbers = true)]
    num_examples: Option<u64>,
    /// What counts as a success: a field of the last observation, FIELD=VALUE, or 'return>=X'
    #[arg(long, value_name = "RULE", value_parser = SuccessRule::read)]
    success: Option<SuccessRule>,
    /// Count an exception in a step as a wasted turn, for an environment that raises one to refuse a move
    #[arg(long)]
    exceptions_waste_turns: bool,
    /// Exit with 1 if a player's mean return is lower
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = read_return)]
    min_return: Option<f64>,
    /// Exit with 1 if a player's mean return is higher
    #[arg(long, value_name = "X", allow_negative_numbers = true, value_parser = read_return)]
    max_return: Option<f64>,
    /// One for each core if left out. The results do not depend on it
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also write the table as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write every scored episode as a record when it ends, in JSON Lines
    #[arg(long, value_name = "FILE")]
    records: Option<PathBuf>,
    #[command(flatten)]
    server: ServerArguments,
    #[command(flatten)]
    model: Option<ModelArguments>,
    /// The size of the evaluation's split, if the options name one.
    #[arg(skip)]
    split_size: Option<u64>,
    /// Whether each player's best and worst episode are kept, to be shown.
    #[arg(skip)]
    keeps_notable: bool,
}

fn read_return(text: &str) -> Result<f64, Error> {
    text.parse().ok().filter(|value: &f64| value.is_finite()).ok_or_else(|| Error::new("it must be a number"))
}

impl Arguments {
    /// The number of examples to play. `usual` is the number if none is asked for.
    fn example_count(&self, usual: u64) -> u64 {
        let count = self.num_examples.unwrap_or(usual).min(self.split_size.unwrap_or(u64::MAX));
        if self.num_examples.is_some_and(|asked| asked > count) {
            tell(&format!("Playing {}, since the options make no more.", counted(count as usize, "example")));
        }
        count
    }

    /// `results` is the file of a model's rollouts.
    fn check_outputs(&self, results: Option<&Path>) -> io::Result<()> {
        let agents = self.policy.iter().filter(|name| self.setup.env_and_options().0.policy(name, None).is_err());
        let inputs: Vec<_> = agents.map(|name| ("--policy", Path::new(name))).chain(self.setup.list_file()).collect();
        let outputs =
            [("--save-results", results), ("--csv", self.csv.as_deref()), ("--records", self.records.as_deref())];
        files::check_outputs(
            &inputs,
            &outputs.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect::<Vec<_>>(),
        )
    }
}

/// All that is known before the first episode.
struct Plan<'a> {
    arguments: &'a Arguments,
    evaluation: Evaluation,
    policies: Vec<Policy>,
    /// They play after the policies.
    codes: Vec<PolicyFile>,
    connection: Option<Connection>,
    model: Option<ModelRun<'a>>,
}

pub fn run(registry: &Registry, mut arguments: Arguments, output: &mut impl Write) -> io::Result<()> {
    arguments.split_size = arguments.setup.take_split()?;
    let runtime = remote::runtime()?;
    let outcome = runtime.block_on(evaluate(registry, &arguments, output));
    // A request that nobody waits for any more must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

async fn evaluate(registry: &Registry, arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let plan = Plan::new(registry, arguments).await.inspect_err(|_| model::log_failed_start(arguments, output))?;
    let (interrupt, started) = (interrupt::watch()?, Instant::now());
    let played = play::play(registry, &plan, &interrupt, output).await?;
    output::summarise(&plan, &played, started.elapsed().as_secs_f64(), interrupt.is_cancelled(), output)
}

impl<'a> Plan<'a> {
    async fn new(registry: &Registry, arguments: &'a Arguments) -> io::Result<Self> {
        let mut setup = arguments.setup.record()?;
        let model = arguments.model.as_ref().map(|own| ModelRun::new(own, &setup.env)).transpose()?;
        if model.is_none() && arguments.policy.is_empty() && env::var_os("MODEL_NAME").is_some() {
            tell(
                "Playing the built-in policies. To play $MODEL_NAME, add a flag of a model's, such as --save-results.",
            );
        }
        let codes = PolicyFile::read_all(&arguments.policy, &arguments.server.reach.reach())?;
        let connection = arguments.server.connect(&arguments.setup.target, &mut setup).await?;
        let tasks = arguments.server.reach.tasks(&setup.env, &mut setup.options)?;
        let policies = policies(registry, arguments, &mut setup)?;
        let usual = if model.is_some() {
            model::USUAL_EXAMPLES
        } else if connection.is_some() {
            setup.env.usual_episodes
        } else {
            USUAL_EPISODES
        };
        let success = arguments.success.clone().unwrap_or_default();
        let scoring = Scoring { success, exceptions_waste_turns: arguments.exceptions_waste_turns };
        let examples = arguments.example_count(usual.next_multiple_of(tasks.len().max(1) as u64));
        let evaluation = Evaluation {
            tasks,
            step_limit: arguments.server.usage().step_limit,
            ..Evaluation::new(setup, examples, scoring)?
        };
        if let Some(model) = &model {
            model.check(&evaluation)?;
        }
        arguments.check_outputs(model.as_ref().and_then(ModelRun::named_path))?;
        Ok(Self { arguments, evaluation, policies, codes, connection, model })
    }

    /// All the players but a model.
    fn entrants(&self) -> impl Iterator<Item = Entrant<'_>> {
        self.policies.iter().map(Entrant::Policy).chain(self.codes.iter().map(|file| Entrant::Code(&file.code)))
    }
}

/// The policies to evaluate. If no options were given, `setup` takes those of the first agent's world.
fn policies(registry: &Registry, arguments: &Arguments, setup: &mut Record) -> io::Result<Vec<Policy>> {
    let env = setup.env.clone();
    if arguments.policy.is_empty() && arguments.model.is_none() {
        return Ok(env.policies.clone());
    }
    let (mut policies, mut has_world) = (Vec::<Policy>::new(), arguments.setup.has_options());
    for name in arguments.policy.iter().filter(|name| !code::is_code(name)) {
        let path = Path::new(name);
        let mut policy = match env.policy(name, None) {
            Err(_) if path.exists() || path.extension().is_some() => {
                let refusal = |error| files::refusal(path, error);
                let takes_options = !std::mem::replace(&mut has_world, true);
                agent_in(&files::read_text(path)?, registry, setup, takes_options).map_err(refusal)?
            }
            named => named?,
        };
        policy.name = name.clone();
        if policies.iter().all(|earlier| earlier.name != *name) {
            policies.push(policy);
        }
    }
    Ok(policies)
}

/// With `takes_options`, a game's `setup` gets the options that the agent was trained under.
fn agent_in(text: &str, registry: &Registry, setup: &mut Record, takes_options: bool) -> Result<Policy, Error> {
    if let Some(opened) = Agent::read(text)? {
        if takes_options && setup.env.has_rules() && opened.env_id == setup.env.id() {
            setup.options = opened.options.with(setup.options.clone());
        }
        opened.agent.check_fit(&opened.env_id, setup)?;
        return Ok(Arc::new(opened.agent).policy(setup));
    }
    let file = AgentFile::read(registry, text)?;
    if takes_options && file.home.env == setup.env {
        setup.options = file.home.options.clone();
    }
    file.check_world(setup)?;
    setup.options = setup.world()?.reset_options();
    setup.env.agent_policy(&file.agent).ok_or_else(|| Error::new("this environment has no table"))
}
