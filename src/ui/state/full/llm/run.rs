//! One run of a model in Compare: what it has played, and what that has cost.

use std::collections::HashSet;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{ModelForm, Trouble};
use crate::backend::briefing::USUAL_STEP_LIMIT;
use crate::engine::Error;
use crate::eval::{Evaluation, Report};
use crate::llm::{
    Client, Endpoint, Failure, Finished, ModelEvaluation, Patience, Plan, RolloutResult, Settings, Tokens,
};
use crate::record::Link;
use crate::remote::Connection;
use crate::ui::state::full::FullEffect;
use crate::ui::state::{Outbox, address};

/// The server that the page is connected to.
pub type Server<'a> = Option<&'a Rc<Connection>>;

pub struct ModelRun {
    pub id: String,
    pub settings: Settings,
    pub scores: ModelEvaluation,
    pub report: Report,
    pub results: Vec<RolloutResult>,
    pub usage: Usage,
    pub is_running: bool,
    /// It is `None` until the run has been started in this visit.
    client: Option<Rc<Client>>,
}

/// Every reply counts, also those of rollouts that were stopped or that failed.
#[derive(Default, Serialize, Deserialize)]
pub struct Usage {
    pub turns: u64,
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

impl ModelRun {
    pub fn new(id: String, plan: Plan, settings: Settings) -> Self {
        let (scores, report) = (ModelEvaluation::new(plan, &settings.model), Report::default());
        Self {
            id,
            settings,
            scores,
            report,
            results: Vec::new(),
            usage: Usage::default(),
            is_running: false,
            client: None,
        }
    }

    pub fn evaluation(&self) -> &Evaluation {
        &self.scores.plan.evaluation
    }

    pub fn caveat(&self) -> Option<&'static str> {
        self.client.as_ref()?.caveat()
    }

    /// `endpoint` may have another key than last time.
    pub(super) fn play_missing(&mut self, endpoint: Endpoint, server: Server, out: &mut Outbox) {
        self.results.retain(|result| result.error.is_none());
        let finished: HashSet<u64> = self.results.iter().map(|result| result.example).collect();
        let numbers = (0..self.scores.plan.rollout_count()).filter(|number| !finished.contains(number)).collect();
        let client = self.client.insert(Rc::new(Client::new(endpoint, self.settings.clone(), Patience::USUAL))).clone();
        (self.scores.failures, self.is_running) = (Default::default(), true);
        let mut plan = self.scores.plan.clone();
        let server = server.filter(|connection| connection.server.env == plan.evaluation.setup.env);
        plan.server = server.map(|connection| (connection.clone(), USUAL_STEP_LIMIT.1));
        out.effect(FullEffect::EvaluateModel { client, plan, numbers });
    }

    pub(super) fn count_turn(&mut self, tokens: Tokens, out: &mut Outbox) {
        self.usage.turns += 1;
        self.usage.prompt_tokens += u64::from(tokens.prompt_tokens);
        self.usage.completion_tokens += u64::from(tokens.completion_tokens);
        self.shelve_usage(out);
    }

    pub(super) fn add(&mut self, finished: &Finished, out: &mut Outbox) -> Result<(), Error> {
        let result = self.scores.plan.result(finished, &self.settings);
        self.shelve_result(&result, out);
        self.results.push(result);
        self.scores.add(finished)?;
        self.report = self.scores.report();
        Ok(())
    }

    pub(super) fn complain(&self, failure: &Failure, form: &ModelForm) -> Result<(), Trouble> {
        self.client.as_ref().map_or(Ok(()), |client| Err(form.trouble(failure, client)))
    }

    pub(super) fn link_to(&self, position: usize, episode: u64) -> Result<String, Error> {
        let (evaluation, policy) = (self.evaluation(), &self.evaluation().policies[position]);
        Ok(address::write(&Link::to_play_of(
            evaluation.policy_record(evaluation.runner().start(episode), policy)?,
            policy,
        )))
    }

    pub(super) fn file_name(&self, extension: &str) -> String {
        let setup = &self.evaluation().setup;
        format!("{}-model-{}.{extension}", setup.env.file_name(), setup.seed)
    }
}
