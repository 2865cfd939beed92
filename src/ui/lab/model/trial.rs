//! A model entered in Compare. It starts only when asked, and what it has played outlasts changes to the set-up.

use std::rc::Rc;

use yew::Callback;

use super::advice::Trouble;
use super::fetch::Fetch;
use super::{ModelForm, Rollouts};
use crate::engine::{Error, Player, quoted};
use crate::lab::compare::{Entrant, Report};
use crate::model::{Cause, Client, Failure, Patience, Rollout, RolloutResult, Settings, Trial};
use crate::record::{Link, Record, View};
use crate::ui::bridge::ToPage;
use crate::ui::files::{download, download_csv};
use crate::ui::lab::task::Task;

const MOST_EPISODES: u64 = 1000;
const AT_A_TIME: usize = 4;

pub struct ModelTrial {
    pub(super) episodes_text: String,
    pub(super) run: Option<Run>,
    pub(super) trouble: Option<Trouble>,
    pub(super) dispatch: Callback<TrialMessage>,
}

pub(super) struct Run {
    pub setup: Record,
    policies: Vec<Entrant>,
    client: Rc<Client>,
    pub trial: Trial,
    pub report: Report,
    pub results: Vec<RolloutResult>,
    /// Numbers of rollouts, the next one last.
    waiting: Vec<u64>,
    running: Vec<(u64, Task)>,
    pub turns: u64,
}

#[derive(Clone)]
pub enum TrialMessage {
    SetEpisodes(String),
    Start(Record, Vec<Entrant>),
    /// Play what failed or was stopped.
    GoOn,
    Stop,
    Turn,
    Retrying(Failure),
    Finished(u64, Box<Rollout>, Option<Failure>),
    Watch {
        entrant: usize,
        episode: u64,
    },
    ExportCsv,
    ExportResults,
}

impl ModelTrial {
    pub fn new(dispatch: Callback<TrialMessage>) -> Self {
        Self { episodes_text: "5".into(), run: None, trouble: None, dispatch }
    }

    /// Returns the rollouts to browse, if that is what was asked.
    pub fn update(&mut self, message: TrialMessage, form: &ModelForm) -> Option<Rollouts> {
        let outcome = match (message, &mut self.run) {
            (TrialMessage::SetEpisodes(text), _) => {
                self.episodes_text = text;
                Ok(())
            }
            (TrialMessage::Start(setup, policies), _) => self.start(setup, policies, form),
            (_, None) => Ok(()),
            (TrialMessage::GoOn, Some(run)) => {
                self.trouble = None;
                form.endpoint()
                    .map(|endpoint| run.go_on(Client::new(endpoint, run.settings().clone(), Patience::USUAL)))
            }
            (TrialMessage::Stop, Some(run)) => {
                run.stop();
                Ok(())
            }
            (TrialMessage::Turn, Some(run)) => {
                run.turns += 1;
                self.trouble.take_if(|_| run.trial.errors == 0);
                Ok(())
            }
            (TrialMessage::Retrying(failure), Some(run)) => Err(Trouble::of(&failure, &run.client.endpoint)),
            (TrialMessage::Finished(number, rollout, failure), Some(run)) => run.finish(number, &rollout, failure),
            (TrialMessage::Watch { entrant: 0, episode }, Some(run)) => {
                let mut rollouts = Rollouts::new("From Compare".into(), run.results.clone());
                rollouts.open_example(episode);
                return Some(rollouts);
            }
            (TrialMessage::Watch { entrant, episode }, Some(run)) => run.watch_policy(entrant - 1, episode),
            (TrialMessage::ExportCsv, Some(run)) => {
                download_csv(&run.file_name("csv"), &run.setup.csv_of(&run.report));
                Ok(())
            }
            (TrialMessage::ExportResults, Some(run)) => {
                download(&run.file_name("jsonl"), &run.results.iter().map(RolloutResult::to_line).collect::<String>());
                Ok(())
            }
        };
        let filled = self.run.iter_mut().try_for_each(|run| run.fill(&self.dispatch));
        self.trouble = outcome.and(filled).err().or(self.trouble.take());
        None
    }

    /// "Go on" plays the rest.
    pub fn stop(&mut self) {
        self.run.iter_mut().for_each(Run::stop);
    }

    pub(super) fn plan(&self, setup: &Record, model: &str, policies: Vec<Entrant>) -> Result<Trial, Error> {
        let text = &self.episodes_text;
        let episodes = text.replace([',', ' '], "").parse().ok().filter(|count| (1..=MOST_EPISODES).contains(count));
        let refusal =
            || Error::new(format!("episodes must be a whole number from 1 to {MOST_EPISODES}, not {}", quoted(text)));
        Trial::new(setup, model, policies, [episodes.ok_or_else(refusal)?, 1])
    }

    fn start(&mut self, setup: Record, policies: Vec<Entrant>, form: &ModelForm) -> Result<(), Trouble> {
        let client = Rc::new(Client::new(form.endpoint()?, form.settings(setup.env)?, Patience::USUAL));
        let trial = self.plan(&setup, &client.settings.model, policies.clone())?;
        let waiting = (0..trial.rollout_count()).rev().collect();
        let (report, results, running) = Default::default();
        self.run = Some(Run { setup, policies, client, trial, report, results, waiting, running, turns: 0 });
        self.trouble = None;
        Ok(())
    }
}

impl Run {
    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn settings(&self) -> &Settings {
        &self.client.settings
    }

    pub fn players(&self) -> impl Iterator<Item = &Player> {
        self.policies.iter().map(|policy| &policy.player)
    }

    fn fill(&mut self, dispatch: &Callback<TrialMessage>) -> Result<(), Trouble> {
        while self.running.len() < AT_A_TIME
            && let Some(number) = self.waiting.pop()
        {
            let mut rollout = Rollout::new(self.trial.start(number), Default::default())?;
            let (client, dispatch) = (Rc::clone(&self.client), dispatch.clone());
            let task = Task::start(async move {
                let transport = Fetch { on_retry: dispatch.reform(TrialMessage::Retrying) };
                let failure = rollout.play_out(&client, &transport, || dispatch.emit(TrialMessage::Turn)).await.err();
                dispatch.emit(TrialMessage::Finished(number, Box::new(rollout), failure));
            });
            self.running.push((number, task));
        }
        Ok(())
    }

    fn finish(&mut self, number: u64, rollout: &Rollout, failure: Option<Failure>) -> Result<(), Trouble> {
        if self.running.extract_if(.., |(running, _)| *running == number).count() == 0 {
            return Ok(());
        }
        let error = failure.as_ref().map(Failure::to_string);
        self.results.push(RolloutResult::new(self.trial.place(number), rollout, self.settings(), error));
        self.trial.add(number, rollout)?;
        self.report = self.trial.report();
        let Some(failure) = failure else { return Ok(()) };
        if failure.cause.ends_run() || failure.cause == Cause::Unreachable {
            self.stop();
        }
        Err(Trouble::of(&failure, &self.client.endpoint))
    }

    fn stop(&mut self) {
        self.waiting.clear();
        self.running.clear();
    }

    /// `client` may have another key.
    fn go_on(&mut self, client: Client) {
        self.results.retain(|result| result.error.is_none());
        let is_missing = |number: &u64| self.results.iter().all(|result| result.example != *number);
        self.waiting = (0..self.trial.rollout_count()).rev().filter(is_missing).collect();
        (self.client, self.trial.errors) = (Rc::new(client), 0);
    }

    fn watch_policy(&mut self, position: usize, episode: u64) -> Result<(), Trouble> {
        let (record, player) = (self.trial.policy_record(position, episode)?, self.policies[position].player.clone());
        let agent = if let Player::Agent(agent) = &player { Some(agent.clone()) } else { None };
        ToPage::Go(Link { player: Some(player), agent, ..Link::to(View::Play, record) }.write()).send();
        Ok(())
    }

    fn file_name(&self, extension: &str) -> String {
        format!("{}-model-{}.{extension}", self.setup.env.id(), self.setup.seed)
    }
}
