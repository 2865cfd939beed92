//! A model entered in Compare. It starts only when asked. Its runs cost money, so each is kept until it is discarded.

use super::kept_run::SHELF;
use super::run::Server;
use super::{ModelForm, ModelRun, Rollouts, RolloutsMessage, Trouble};
use crate::engine::{Error, quoted};
use crate::eval::Evaluation;
use crate::json::Policy;
use crate::llm::{Cause, Failure, Finished, Plan, RolloutResult, Tokens};
use crate::record::Record;
use crate::ui::state::full::{FullEffect, FullMessage, ServerMessage, Task};
use crate::ui::state::{Message, Outbox, address};

const MOST_EPISODES: u64 = 1000;
pub const AT_A_TIME: usize = 4;

pub struct ModelRunner {
    pub episodes_text: String,
    /// Oldest first.
    pub runs: Vec<ModelRun>,
    /// The run that the user has asked to see, and the set-up that was in view then.
    picked: Option<(String, Record)>,
    /// The run whose Discard has been pressed once.
    pub doomed: Option<String>,
    pub trouble: Option<Trouble>,
    /// It keeps this tab's ids apart from another's.
    entropy: u64,
    has_recalled: bool,
}

#[derive(Clone)]
pub enum ModelRunMessage {
    SetEpisodes(String),
    Start(Record, Vec<Policy>),
    Stop,
    Turn(Tokens),
    Retrying(Failure),
    Finished(Box<Finished>),
    /// No more rollouts will come. The error is that of a reset.
    Ended(Option<Error>),
    /// Do something with the run that has this id.
    With(String, RunCommand),
}

#[derive(Clone)]
pub enum RunCommand {
    /// Show its table beside this set-up, which need not be its own.
    Show(Record),
    /// Play what failed or was stopped.
    GoOn,
    /// Open an episode of the player at this position in the report.
    Watch {
        player: usize,
        episode: u64,
    },
    ExportCsv,
    ExportResults,
    /// The first asks, and the second discards.
    Discard,
}

/// Whether every other rollout would fail in the same way.
pub fn stops_run(failure: &Failure) -> bool {
    failure.cause.ends_run() || failure.cause == Cause::Unreachable
}

impl ModelRunner {
    pub fn new(entropy: u64) -> Self {
        Self {
            episodes_text: "5".into(),
            runs: Vec::new(),
            picked: None,
            doomed: None,
            trouble: None,
            entropy,
            has_recalled: false,
        }
    }

    /// The run whose table belongs beside this set-up.
    pub fn shown(&self, setup: &Record, policies: &[Policy]) -> Option<&ModelRun> {
        let picked = self.picked.as_ref().filter(|(_, beside)| beside == setup).map(|(id, _)| id);
        let fits = |run: &&ModelRun| run.evaluation().setup == *setup && run.evaluation().policies == policies;
        let mut runs = self.runs.iter();
        runs.clone()
            .find(|run| run.is_running)
            .or(runs.clone().find(|run| Some(&run.id) == picked))
            .or(runs.rfind(fits))
    }

    pub fn update(&mut self, message: ModelRunMessage, form: &ModelForm, server: Server, out: &mut Outbox) {
        if let Err(trouble) = self.try_update(message, form, server, out) {
            self.trouble = Some(trouble);
        }
    }

    fn try_update(
        &mut self,
        message: ModelRunMessage,
        form: &ModelForm,
        server: Server,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        match (message, self.runs.iter_mut().find(|run| run.is_running)) {
            (ModelRunMessage::SetEpisodes(text), _) => self.episodes_text = text,
            (ModelRunMessage::Start(setup, policies), _) => self.start(setup, policies, form, server, out)?,
            (ModelRunMessage::With(id, command), _) => self.obey(id, command, form, server, out)?,
            (ModelRunMessage::Stop, _) => self.stop(out),
            (_, None) => {}
            (ModelRunMessage::Turn(tokens), Some(run)) => {
                run.count_turn(tokens, out);
                self.trouble.take_if(|_| run.scores.errors() == 0);
            }
            (ModelRunMessage::Retrying(failure), Some(run)) => run.complain(&failure, form)?,
            (ModelRunMessage::Finished(finished), Some(run)) => {
                run.add(&finished, out)?;
                finished.failure.iter().try_for_each(|failure| run.complain(failure, form))?;
            }
            (ModelRunMessage::Ended(error), Some(run)) => {
                run.is_running = false;
                error.map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }

    fn start(
        &mut self,
        setup: Record,
        policies: Vec<Policy>,
        form: &ModelForm,
        server: Server,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        let (endpoint, settings) = (form.endpoint()?, form.settings(setup.env)?);
        let plan = self.plan(setup, policies)?;
        self.stop(out);
        let number = self.runs.last().and_then(|run| run.id.split('-').next()?.parse::<u32>().ok()).unwrap_or(0);
        let mut run =
            ModelRun::new(format!("{:06}-{:x}", number.saturating_add(1), self.entropy >> 32), plan, settings);
        // A run that never got a reply cost nothing.
        self.runs.retain(|run| run.usage.turns > 0);
        run.play_missing(endpoint, server, out);
        self.runs.push(run);
        (self.picked, self.trouble) = (None, None);
        Ok(())
    }

    fn obey(
        &mut self,
        id: String,
        command: RunCommand,
        form: &ModelForm,
        server: Server,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        let is_confirmed = self.doomed.take().is_some_and(|doomed| doomed == id);
        if matches!(command, RunCommand::GoOn) {
            self.stop(out);
        }
        let Some(run) = self.runs.iter_mut().find(|run| run.id == id) else { return Ok(()) };
        match command {
            RunCommand::Show(setup) => self.picked = Some((id, setup)),
            RunCommand::GoOn => {
                self.trouble = None;
                run.play_missing(form.endpoint()?, server, out);
            }
            RunCommand::Watch { player: 0, episode } => {
                let rollouts = Rollouts::new("From Compare".into(), run.results.clone());
                out.send(RolloutsMessage::Show(Box::new(rollouts), episode));
            }
            RunCommand::Watch { episode, .. } if run.evaluation().setup.env.is_outside() => {
                let played = run.evaluation().played_ahead.get().and_then(|played| played.get(episode as usize));
                out.messages.extend(played.map(|(_, record)| ServerMessage::Show(record.clone()).into()));
            }
            RunCommand::Watch { player, episode } => {
                out.messages.extend(
                    address::long_list(&run.evaluation().setup).map(|list| FullMessage::HoldList(list.clone()).into()),
                );
                out.send(Message::Go(run.link_to(player - 1, episode)?));
            }
            RunCommand::ExportCsv => out.download(run.file_name("csv"), run.report.csv_of(&run.evaluation().setup)),
            RunCommand::ExportResults => {
                out.download(run.file_name("jsonl"), run.results.iter().map(RolloutResult::to_line).collect());
            }
            RunCommand::Discard if is_confirmed && !run.is_running => {
                out.effect(FullEffect::Unshelve(run.key("")));
                self.runs.retain(|run| run.id != id);
            }
            RunCommand::Discard => self.doomed = Some(id),
        }
        Ok(())
    }

    /// "Go on" plays the rest.
    pub fn stop(&mut self, out: &mut Outbox) {
        if self.runs.iter_mut().any(|run| std::mem::take(&mut run.is_running)) {
            out.effect(FullEffect::Cancel(Task::ModelEvaluation));
        }
    }

    pub fn plan(&self, setup: Record, policies: Vec<Policy>) -> Result<Plan, Error> {
        let text = &self.episodes_text;
        let episodes = text.replace([',', ' '], "").parse().ok().filter(|count| (1..=MOST_EPISODES).contains(count));
        let refusal =
            || Error::new(format!("episodes must be a whole number from 1 to {MOST_EPISODES}, not {}", quoted(text)));
        Plan::new(Evaluation::new(setup, episodes.ok_or_else(refusal)?, policies)?, 1)
    }

    /// Asks the browser for the runs of earlier visits.
    pub fn recall_once(&mut self, out: &mut Outbox) {
        if !std::mem::replace(&mut self.has_recalled, true) {
            out.effect(FullEffect::Recall(SHELF.into()));
        }
    }

    pub fn restore(&mut self, entries: &[(String, String)]) {
        let mut kept = ModelRun::read_all(entries);
        kept.retain(|run| self.runs.iter().all(|own| own.id != run.id));
        self.runs.splice(..0, kept);
    }
}
