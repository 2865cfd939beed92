//! The worker's side: it takes jobs and sends replies, both as JSON. A link stands for each set-up.

use gloo::events::EventListener;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::js_sys::Date;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

use super::code::{Fault, contest};
use super::compare::Setup;
use crate::engine::Error;
use crate::lab::compare::{Evaluation, Report};
use crate::lab::learn::{Memory, Settings, Snapshot, Training};
use crate::record::{Link, MAX_RECORD_BYTES, MAX_RECORDS_IN_PAGE, View};

pub const REPORT_EVERY_MS: f64 = 100.0;
/// The most that a learner works before it shows where it is and looks at the sliders again.
const SLICE_MS: f64 = 45.0;

#[derive(Serialize, Deserialize)]
pub enum Job {
    Compare {
        link: String,
    },
    FindEpisode {
        link: String,
        entrant: usize,
        episode: u64,
    },
    ExportRecords {
        link: String,
    },
    /// One of the three above, with the student's code as the last player.
    WithCode(String, Box<Job>),
    /// Starts a run, and takes it towards `until` at once.
    Begin {
        link: String,
        memory: Memory,
        seed: u64,
        until: u64,
    },
    Advance {
        settings: Settings,
        updates: u64,
        until: u64,
    },
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Reply {
    Progress {
        report: Report,
        seconds: f64,
    },
    Episode {
        link: String,
    },
    Records {
        text: String,
        count: usize,
    },
    /// The names come with the first of a run.
    Learned {
        snapshot: Box<Snapshot>,
        state_names: Option<Vec<String>>,
    },
    Failed(String),
    CodeFailed(Fault),
}

/// As many lines as the page can open again.
#[derive(Default)]
pub struct Export {
    text: String,
    count: usize,
}

impl Export {
    /// Returns whether there was room.
    pub fn add(&mut self, line: &str) -> bool {
        let has_room = self.count < MAX_RECORDS_IN_PAGE && self.text.len() + line.len() <= MAX_RECORD_BYTES;
        if has_room {
            self.text += line;
            self.count += 1;
        }
        has_room
    }
}

impl From<Export> for Reply {
    fn from(Export { text, count }: Export) -> Self {
        Self::Records { text, count }
    }
}

pub fn serve(scope: DedicatedWorkerGlobalScope) {
    let (mut training, target) = (None, scope.clone());
    let receive = move |event: &web_sys::Event| {
        let scope = scope.clone();
        let send =
            move |reply: Reply| drop(scope.post_message(&serde_json::to_string(&reply).unwrap_or_default().into()));
        match serde_json::from_str(&event.unchecked_ref::<MessageEvent>().data().as_string().unwrap_or_default()) {
            Ok(Job::WithCode(code, job)) => {
                spawn_local(
                    async move { send(contest::work(&code, *job, &send).await.unwrap_or_else(Reply::CodeFailed)) },
                );
            }
            Ok(job) => send(work(job, &mut training, &send).unwrap_or_else(|error| Reply::Failed(error.to_string()))),
            Err(error) => send(Reply::Failed(error.to_string())),
        }
    };
    EventListener::new(&target, "message", receive).forget();
}

fn work(job: Job, training: &mut Option<Training>, send: &dyn Fn(Reply)) -> Result<Reply, Error> {
    match job {
        Job::Compare { link } => compare(&evaluation_of(&link)?.1, send),
        Job::FindEpisode { link, entrant, episode } => {
            let (link, evaluation) = evaluation_of(&link)?;
            let player = evaluation.entrants[entrant].player.clone();
            let record =
                link.record.of_episode(evaluation.runner().transcript(episode, &evaluation.entrants[entrant])?);
            Ok(Reply::Episode {
                link: Link { player: Some(player), agent: link.agent, ..Link::to(View::Play, record) }.write(),
            })
        }
        Job::ExportRecords { link } => {
            let ((link, evaluation), mut export) = (evaluation_of(&link)?, Export::default());
            for line in link.record.lines_of(&evaluation) {
                if !export.add(&line?) {
                    break;
                }
            }
            Ok(export.into())
        }
        Job::WithCode(..) => Err(Error::new("this job is not done in one go")),
        Job::Begin { link, memory, seed, until } => {
            let training = training.insert(Link::read(&link, None)?.record.training(memory, seed)?);
            Ok(Reply::Learned { snapshot: learn(training, u64::MAX, until), state_names: Some(training.state_names()) })
        }
        Job::Advance { settings, updates, until } => {
            let training = training.as_mut().ok_or_else(|| Error::new("no run has begun"))?;
            training.set_settings(settings);
            Ok(Reply::Learned { snapshot: learn(training, updates, until), state_names: None })
        }
    }
}

pub fn evaluation_of(link: &str) -> Result<(Link, Evaluation), Error> {
    let link = Link::read(link, None)?;
    let setup = Setup::read(&link)?;
    let evaluation = link.record.evaluation(setup.episodes, setup.entrants(link.record.env))?;
    Ok((link, evaluation))
}

/// It never looks for another job: the page cancels it by ending the worker.
fn compare(evaluation: &Evaluation, send: &dyn Fn(Reply)) -> Result<Reply, Error> {
    let (mut runner, mut tally, mut pace) = (evaluation.runner(), evaluation.empty_tally(), Pace::new());
    let mut report_at = REPORT_EVERY_MS;
    loop {
        let first = tally.episodes;
        runner.play(first..evaluation.episodes.min(first + pace.chunk), &evaluation.entrants, &mut tally)?;
        let elapsed = pace.lap();
        let progress = || Reply::Progress { report: evaluation.report(&tally), seconds: elapsed / 1000.0 };
        if tally.episodes == evaluation.episodes {
            return Ok(progress());
        }
        if elapsed >= report_at {
            send(progress());
            report_at = elapsed + REPORT_EVERY_MS;
        }
    }
}

fn learn(training: &mut Training, mut updates: u64, until: u64) -> Box<Snapshot> {
    let mut pace = Pace::new();
    while updates > 0 && training.episodes() < until && training.halt().is_none() {
        let chunk = pace.chunk.min(updates);
        training.advance(chunk, until);
        updates -= chunk;
        if pace.lap() >= SLICE_MS {
            break;
        }
    }
    Box::new(training.snapshot())
}

/// Finds a chunk of work that takes a few milliseconds, so that the clock is read neither often nor late.
struct Pace {
    chunk: u64,
    started: f64,
    elapsed: f64,
}

impl Pace {
    fn new() -> Self {
        Self { chunk: 1, started: Date::now(), elapsed: 0.0 }
    }

    /// Call it after each chunk. Returns the milliseconds since the start.
    fn lap(&mut self) -> f64 {
        let elapsed = Date::now() - self.started;
        if elapsed - std::mem::replace(&mut self.elapsed, elapsed) < 3.0 {
            self.chunk = (2 * self.chunk).min(1 << 20);
        }
        elapsed
    }
}
