//! `eval ADDRESS`: the random policy on an OpenEnv server, and the connection that a model plays over.

use std::io::{self, Write};
use std::time::Instant;

use serde_json::{Value, json};

use super::{Arguments, output};
use crate::backend::Backend;
use crate::backend::briefing::USUAL_STEP_LIMIT;
use crate::cli::remote::{self, read_seconds};
use crate::cli::{files, progress_bar, tell};
use crate::engine::{Error, MAX_STEPS, Score, counted, with_commas};
use crate::eval::{Evaluation, SUCCESS_ON_A_SERVER, ServerRun, USUAL_SESSIONS, play_on_server};
use crate::record::Record;
use crate::remote::{Connection, REPLY_SECONDS, RandomPlayer, Usage};

const USUAL_EPISODES: u64 = 100;

#[derive(clap::Args)]
#[command(next_help_heading = "A server")]
pub struct ServerArguments {
    /// The most sessions that the random policy plays at once, if the server has room: 32 if left out
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    sessions: Option<u16>,
    /// Cut an episode off after this many steps: 1,000 if left out
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_STEPS)))]
    max_steps: Option<u32>,
    /// The time that the server may take for one reply: 60 if left out
    #[arg(long, value_name = "SECONDS", value_parser = read_seconds)]
    server_timeout: Option<f64>,
}

impl ServerArguments {
    pub fn step_limit(&self) -> u32 {
        self.max_steps.unwrap_or(USUAL_STEP_LIMIT.1)
    }

    pub fn refuse_for_game(&self) -> io::Result<()> {
        match self.sessions.is_some() || self.max_steps.is_some() || self.server_timeout.is_some() {
            true => Err(io::Error::other(
                "--sessions, --max-steps and --server-timeout are for a server. A game's step limit is one of its options",
            )),
            false => Ok(()),
        }
    }

    /// Gives `setup` the entry that the server describes, and tells what the server cannot do.
    pub async fn connect(&self, setup: &mut Record) -> Result<Connection, Error> {
        let connection = remote::connect(setup.env.id(), self.server_timeout.unwrap_or(REPLY_SECONDS)).await?;
        setup.env = connection.server.env;
        if let Err(error) = &connection.server.published {
            tell(&format!("{error}, so the action's required fields were learned from the server's errors."));
        }
        connection.try_seed(&setup.options).await?;
        if !connection.replays() {
            tell("This server ignores the seed, so each run and each player meets other episodes.");
        }
        Ok(connection)
    }
}

#[derive(Default)]
struct Mishaps {
    refused_actions: u64,
    null_rewards: u64,
    cut_off: u64,
    latest_error: Option<Error>,
}

pub async fn run(arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    let mut setup = arguments.setup.record()?;
    arguments.check_outputs(None)?;
    let connection = arguments.server.connect(&mut setup).await?;
    arguments.policy.iter().try_for_each(|name| setup.env.policy(name, None).map(drop))?;
    let evaluation = Evaluation::new(setup, arguments.num_examples.unwrap_or(USUAL_EPISODES), Vec::new())?;
    let (setup, step_limit) = (&evaluation.setup, arguments.server.step_limit());
    let most_sessions = arguments.server.sessions.map_or(USUAL_SESSIONS, usize::from).min(evaluation.episodes as usize);

    let started = Instant::now();
    let backend = connection
        .backend(&setup.options, Usage { most_sessions, step_limit, keeps_results: arguments.records.is_some() })
        .await?;
    let sessions = backend.most_sessions();
    if sessions < most_sessions {
        tell(&format!(
            "The server has room for {}. Its max_concurrent_envs sets how many.",
            counted(sessions, "session")
        ));
    }
    let (mut run, mut mishaps, bar) =
        (ServerRun::new(vec!["random".into()]), Mishaps::default(), progress_bar(evaluation.episodes, "episode"));
    let mut records = Vec::new();
    let on_played = |episode, player: &RandomPlayer, outcome: Result<(Score, Record), Error>| {
        bar.inc(1);
        mishaps.refused_actions += player.refused;
        mishaps.null_rewards += player.unrewarded;
        match outcome {
            Ok((score, record)) => {
                mishaps.cut_off += u64::from(score.steps >= step_limit);
                records.extend(arguments.records.is_some().then_some((episode, record)));
                run.add(0, episode, score);
            }
            Err(error) => mishaps.latest_error = Some(error),
        }
        Ok(())
    };
    let outcome =
        play_on_server(&evaluation, &backend, 0..evaluation.episodes, &|_| RandomPlayer::default(), on_played).await;
    let (report, seconds) = (run.report(), started.elapsed().as_secs_f64());
    backend.close().await;
    drop(bar);

    let unplayed = evaluation.episodes - report.episodes();
    if arguments.json {
        let mut summary = output::as_json(setup, &report, seconds);
        output::add_missing(
            &mut summary,
            json!({"errors": unplayed, "sessions": sessions, "refused_actions": mishaps.refused_actions}),
        );
        writeln!(output, "{}", Value::from(summary))?;
    } else {
        writeln!(output, "{}\n{SUCCESS_ON_A_SERVER}", output::as_text(setup, &report, seconds))?;
    }
    output.flush()?;
    mishaps.tell(step_limit);
    output::write_csv(arguments.csv.as_deref(), setup, &report)?;
    if let Some(path) = &arguments.records {
        records.sort_by_key(|(episode, _)| *episode);
        files::write(path, records.iter().map(|(_, record)| Ok(record.line_of("random"))))?;
    }
    let failure = mishaps.latest_error.or(outcome.err());
    failure.map_or(Ok(()), |error| {
        Err(error
            .at(&format!("{} could not be played, and had no score", counted(unplayed as usize, "episode")))
            .into())
    })
}

impl Mishaps {
    fn tell(&self, step_limit: u32) {
        if self.refused_actions > 0 {
            tell(&format!(
                "The server refused {}, and others were drawn. The check command tells why.",
                counted(self.refused_actions as usize, "action")
            ));
        }
        if self.null_rewards > 0 {
            tell(&format!(
                "{} had a null reward, as NaN arrives too, and counted as 0.",
                counted(self.null_rewards as usize, "step")
            ));
        }
        if self.cut_off > 0 {
            tell(&format!(
                "{} reached --max-steps, which is {}.",
                counted(self.cut_off as usize, "episode"),
                with_commas(step_limit.into())
            ));
        }
    }
}
