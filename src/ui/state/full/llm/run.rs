//! A model entered in Compare. It starts only when asked, and what it has played outlasts changes to the set-up.

use std::collections::HashSet;
use std::rc::Rc;

use super::{ModelForm, Rollouts, RolloutsMessage, Trouble};
use crate::engine::{Error, quoted};
use crate::eval::{Evaluation, Report};
use crate::json::Policy;
use crate::llm::{Cause, Client, Failure, Finished, ModelEvaluation, Patience, Plan, RolloutResult};
use crate::record::{Link, Record};
use crate::ui::state::full::{FullEffect, Task};
use crate::ui::state::{Message, Outbox};

const MOST_EPISODES: u64 = 1000;
pub const AT_A_TIME: usize = 4;

pub struct ModelRunner {
    pub episodes_text: String,
    pub run: Option<ModelRun>,
    pub trouble: Option<Trouble>,
}

pub struct ModelRun {
    pub client: Rc<Client>,
    pub scores: ModelEvaluation,
    pub report: Report,
    pub results: Vec<RolloutResult>,
    pub is_running: bool,
    pub turns: u64,
}

#[derive(Clone)]
pub enum ModelRunMessage {
    SetEpisodes(String),
    Start(Record, Vec<Policy>),
    /// Play what failed or was stopped.
    GoOn,
    Stop,
    Turn,
    Retrying(Failure),
    Finished(Box<Finished>),
    /// No more rollouts will come. The error is that of a reset.
    Ended(Option<Error>),
    /// Open an episode of the player at this position in the report.
    Watch {
        player: usize,
        episode: u64,
    },
    ExportCsv,
    ExportResults,
}

/// Whether every other rollout would fail in the same way.
pub fn stops_run(failure: &Failure) -> bool {
    failure.cause.ends_run() || failure.cause == Cause::Unreachable
}

impl Default for ModelRunner {
    fn default() -> Self {
        Self { episodes_text: "5".into(), run: None, trouble: None }
    }
}

impl ModelRunner {
    pub fn update(&mut self, message: ModelRunMessage, form: &ModelForm, out: &mut Outbox) {
        if let Err(trouble) = self.try_update(message, form, out) {
            self.trouble = Some(trouble);
        }
    }

    fn try_update(&mut self, message: ModelRunMessage, form: &ModelForm, out: &mut Outbox) -> Result<(), Trouble> {
        match (message, &mut self.run) {
            (ModelRunMessage::SetEpisodes(text), _) => self.episodes_text = text,
            (ModelRunMessage::Start(setup, policies), _) => {
                let client = Client::new(form.endpoint()?, form.settings(setup.env)?, Patience::USUAL);
                let scores = ModelEvaluation::new(self.plan(setup, policies)?, &client.settings.model);
                let (client, report, results) = (Rc::new(client), Report::default(), Vec::new());
                self.run
                    .insert(ModelRun { client, scores, report, results, is_running: false, turns: 0 })
                    .play_missing(out);
                self.trouble = None;
            }
            (_, None) => {}
            (ModelRunMessage::GoOn, Some(run)) => {
                self.trouble = None;
                // The endpoint may have another key by now.
                run.client = Rc::new(Client::new(form.endpoint()?, run.client.settings.clone(), Patience::USUAL));
                run.play_missing(out);
            }
            (ModelRunMessage::Stop, Some(_)) => self.stop(out),
            (ModelRunMessage::Turn, Some(run)) => {
                run.turns += 1;
                self.trouble.take_if(|_| run.scores.errors == 0);
            }
            (ModelRunMessage::Retrying(failure), Some(run)) => return Err(form.trouble(&failure, &run.client)),
            (ModelRunMessage::Finished(finished), Some(run)) => {
                run.results.push(run.scores.plan.result(&finished, &run.client.settings));
                run.scores.add(&finished)?;
                run.report = run.scores.report();
                finished.failure.iter().try_for_each(|failure| Err(form.trouble(failure, &run.client)))?;
            }
            (ModelRunMessage::Ended(error), Some(run)) => {
                run.is_running = false;
                error.map_or(Ok(()), Err)?;
            }
            (ModelRunMessage::Watch { player: 0, episode }, Some(run)) => {
                let rollouts = Rollouts::new("From Compare".into(), run.results.clone());
                out.send(RolloutsMessage::Show(Box::new(rollouts), episode));
            }
            (ModelRunMessage::Watch { player, episode }, Some(run)) => {
                out.send(Message::Go(run.link_to(player - 1, episode)?))
            }
            (ModelRunMessage::ExportCsv, Some(run)) => {
                out.download(run.file_name("csv"), run.report.csv_of(&run.evaluation().setup))
            }
            (ModelRunMessage::ExportResults, Some(run)) => {
                out.download(run.file_name("jsonl"), run.results.iter().map(RolloutResult::to_line).collect());
            }
        }
        Ok(())
    }

    /// "Go on" plays the rest.
    pub fn stop(&mut self, out: &mut Outbox) {
        if self.run.as_mut().is_some_and(|run| std::mem::take(&mut run.is_running)) {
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
}

impl ModelRun {
    pub fn evaluation(&self) -> &Evaluation {
        &self.scores.plan.evaluation
    }

    fn play_missing(&mut self, out: &mut Outbox) {
        self.results.retain(|result| result.error.is_none());
        let finished: HashSet<u64> = self.results.iter().map(|result| result.example).collect();
        let numbers = (0..self.scores.plan.rollout_count()).filter(|number| !finished.contains(number)).collect();
        (self.scores.errors, self.is_running) = (0, true);
        out.effect(FullEffect::EvaluateModel { client: self.client.clone(), plan: self.scores.plan.clone(), numbers });
    }

    fn link_to(&self, position: usize, episode: u64) -> Result<String, Error> {
        let (evaluation, policy) = (self.evaluation(), &self.evaluation().policies[position]);
        Ok(Link::to_play_of(evaluation.policy_record(evaluation.runner().start(episode), policy)?, policy).write())
    }

    fn file_name(&self, extension: &str) -> String {
        let setup = &self.evaluation().setup;
        format!("{}-model-{}.{extension}", setup.env.id(), setup.seed)
    }
}
