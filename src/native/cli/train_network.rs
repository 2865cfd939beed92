//! The `train` command, for an agent that learns from observations.

use std::io;
use std::thread::available_parallelism;
use std::time::Instant;

use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::learn::{TrainArguments, save};
use super::summary::{Paragraph, Summary};
use super::{files, interrupt, progress_bar};
use crate::engine::{Error, decimal, listed, with_commas};
use crate::lab::eval::{Cell, mean_interval, number};
use crate::lab::learn::{Settings, gaming, gaming_in_words};
use crate::lab::neural::{Agent, Arena, Figures, Run, Stop, USUAL_SECONDS};
use crate::lab::player::Scoring;
use crate::record::Record;

/// A test on a slow environment starts no more episodes after this long, once it has a few.
const TEST_SECONDS: f64 = 3.0;

pub async fn trained(arguments: &TrainArguments, interrupt: &CancellationToken) -> io::Result<(Summary, String)> {
    let too_early = || interrupt::error("Interrupted before anything was learned.".into());
    let (mut run, setup) = interrupt.run_until_cancelled(begin(arguments)).await.ok_or_else(too_early)??;
    let (started, steps_before) = (Instant::now(), run.agent.progress.steps);
    let stop =
        interrupt.run_until_cancelled(learn(&mut run, arguments, interrupt)).await.unwrap_or(Ok(Stop::Interrupted));
    let (seconds, agent) = (started.elapsed().as_secs_f64(), run.snapshot());
    let file = agent.to_file(&setup);
    // What was learned before the environment failed is kept, unless it has diverged.
    if agent.progress.steps > steps_before && Agent::read(&file).is_ok() {
        save(arguments, &file)?;
    }
    let stop = stop.map_err(|error| error.at(&format!("after {} steps", with_commas(agent.progress.steps))))?;
    let test = if stop == Stop::Interrupted {
        None
    } else {
        interrupt.run_until_cancelled(run.finish(&deadline())).await.transpose()?
    };
    Ok((summary(&setup, &agent, stop, seconds, test), file))
}

fn deadline() -> impl Fn() -> bool {
    let started = Instant::now();
    move || started.elapsed().as_secs_f64() > TEST_SECONDS
}

async fn begin(arguments: &TrainArguments) -> io::Result<(Run, Record)> {
    let mut setup = arguments.setup.record()?;
    let connection = arguments.server.connect(&arguments.setup.target, &mut setup).await?;
    let tasks = arguments.server.reach.tasks(&setup.env, &mut setup.options)?;
    let mut agent = match &arguments.resume {
        Some(path) => resumed(&files::read_text(path)?, &mut setup, arguments.setup.has_options())
            .map_err(|error| files::refusal(path, error))?,
        None => Agent::blank(&setup, arguments.algorithm(), Settings::default(), setup.seed)?,
    };
    agent.settings = arguments.settings(agent.settings)?;
    let scoring = Scoring {
        success: arguments.success.clone().unwrap_or_default(),
        exceptions_waste_turns: arguments.exceptions_waste_turns,
    };
    // Python needs the other core more.
    let has_second_core = connection.is_none() && available_parallelism().is_ok_and(|cores| cores.get() > 1);
    let arena = Arena {
        setup: setup.clone(),
        tasks,
        scoring,
        connection: connection.map(Into::into),
        usage: arguments.server.usage(),
    };
    let mut run = Run::begin(arena, agent).await?;
    if arguments.threads.map_or(has_second_core, |threads| threads > 1) {
        run.threads = Some(rayon::ThreadPoolBuilder::new().num_threads(2).build().map_err(io::Error::other)?);
    }
    run.measure_yardsticks(&deadline()).await.map_err(|error| error.at("it cannot be learned"))?;
    Ok((run, setup))
}

fn resumed(text: &str, setup: &mut Record, has_options: bool) -> Result<Agent, Error> {
    let mut opened = Agent::read(text)?
        .ok_or_else(|| Error::new("the agent of a game's table goes on learning only in the page"))?;
    if !has_options {
        setup.options = opened.options.with(setup.options.clone());
    }
    if setup.options != opened.options {
        opened.agent.progress.yardsticks = Default::default();
    }
    opened.agent.check_fit(&opened.env_id, setup).map(|()| opened.agent)
}

async fn learn(run: &mut Run, arguments: &TrainArguments, interrupt: &CancellationToken) -> Result<Stop, Error> {
    let is_counted = arguments.steps.is_some() || arguments.num_examples.is_some();
    let seconds = arguments.seconds.unwrap_or(if is_counted { f64::INFINITY } else { USUAL_SECONDS });
    let (started, before, bar) = (Instant::now(), run.agent.progress.clone(), progress_bar(100, "part"));
    let mut shown_points = 0;
    loop {
        let progress = &run.agent.progress;
        let share = |count: u64, most: Option<u64>| most.map_or(0.0, |most| count as f64 / most as f64);
        let used = [
            (Stop::Steps, share(progress.steps - before.steps, arguments.steps)),
            (Stop::Episodes, share(progress.episodes - before.episodes, arguments.num_examples)),
            (Stop::Time, started.elapsed().as_secs_f64() / seconds),
            (Stop::Plateau, f64::from(!is_counted && run.has_levelled_off())),
            (Stop::Interrupted, f64::from(interrupt.is_cancelled())),
        ];
        if let Some((stop, _)) = used.iter().find(|(_, share)| *share >= 1.0) {
            return Ok(*stop);
        }
        if let Some(latest) = progress
            .curve
            .last()
            .filter(|_| std::mem::replace(&mut shown_points, progress.curve.len()) < progress.curve.len())
        {
            bar.set_position((100.0 * used.iter().map(|(_, share)| *share).fold(0.0, f64::max)) as u64);
            bar.set_message(format!(" at most; return {}", number(latest.mean_return, 3)));
        }
        run.tick().await?;
    }
}

fn summary(setup: &Record, agent: &Agent, stop: Stop, seconds: f64, test: Option<Figures>) -> Summary {
    let (progress, yardsticks) = (&agent.progress, &agent.progress.yardsticks);
    let interval = test.map(|test| mean_interval(test.mean_return, test.standard_error(), test.episodes));
    let figures = json!({
        "env": setup.env.id(), "algorithm": agent.algorithm.id(), "episodes": progress.episodes, "steps": progress.steps,
        "seconds": seconds, "stopped_by": stop, "test_episodes": test.map_or(0, |test| test.episodes),
        "mean_return": test.map(|test| test.mean_return), "mean_return_interval": interval,
        "success_rate": test.and_then(|test| test.success_rate()), "random_return": yardsticks.random,
        "best_return": yardsticks.optimum, "fields": agent.fields().iter().cloned().collect::<serde_json::Value>(),
        "actions": agent.actions.len(), "curve": progress.curve,
    });
    let heading =
        format!("{} and {} s. It stopped since {}.", agent.summary(), decimal(seconds, 1), stop.explanation());
    let fields: Vec<String> =
        agent.fields().iter().map(|(name, kind)| format!("{} ({kind})", name.escape_debug())).collect();
    let reading = (!fields.is_empty()).then(|| {
        format!(
            "It reads {}, and picks among {} actions.",
            listed(fields.iter().map(String::as_str)),
            agent.actions.len()
        )
    });
    let row = |name: &str, earned: f64, note: String| -> Vec<Cell> {
        vec![(name.into(), String::new()), (number(earned, 3), note)]
    };
    let own = test.zip(interval).map(|(test, [low, high])| {
        let won =
            test.success_rate().map(|rate| format!("; {}% succeeded", decimal(100.0 * rate, 1))).unwrap_or_default();
        row(
            "the agent",
            test.mean_return,
            format!("{} to {}, on {} new episodes{won}", number(low, 3), number(high, 3), with_commas(test.episodes)),
        )
    });
    let others = [
        yardsticks.random.map(|earned| ("random", earned)),
        yardsticks.best.as_ref().map(|(name, earned)| (name.as_str(), *earned)),
        yardsticks.optimum.map(|earned| ("the optimum", earned)),
    ];
    let headings = ["player", "mean return"].map(|text| (text.into(), String::new())).into();
    let rows = [headings]
        .into_iter()
        .chain(own)
        .chain(others.into_iter().flatten().map(|(name, earned)| row(name, earned, String::new())));
    let warning = gaming(&progress.curve, 0).map(|marks| gaming_in_words(marks) + " `check` may show how.");
    let paragraphs = vec![
        Paragraph::Text(heading),
        Paragraph::Text(reading.unwrap_or_default()),
        Paragraph::Table(rows.collect()),
        Paragraph::Text(warning.unwrap_or_default()),
    ];
    Summary { figures, paragraphs, episodes: Vec::new() }
}
