//! Starts and stops Compare's runs, and acts on what they send.

use std::collections::HashMap;
use std::rc::Rc;

use super::job::Comparing;
use super::run::UsedEndpoint;
use super::{Compare, CompareMessage, News, Plan, Run, has_changed};
use crate::backend::python::PythonEnvironment;
use crate::backend::remote::Connection;
use crate::engine::Error;
use crate::lab::llm::{Client, Endpoint, Patience, RolloutResult};
use crate::record::{Link, Record, View};
use crate::ui::model::{FormMessage, ModelForm, Trouble};
use crate::ui::saved::{Parts, SavedMessage};
use crate::ui::server::ServerMessage;
use crate::ui::shell::{FeatureEffect, Features, Message, Outbox, State, Task, address};
use crate::ui::work::{Goal, Job, Reply};

/// The run, in a worker or on the page's own thread.
const EVALUATION: Task = Task("evaluation");
/// The worker that finds one of the episodes, or writes the records.
const EXPORT: Task = Task("exporting episodes");
/// The slot of the model's run that the tab is showing.
pub const RUN_SLOT: &str = "run";

impl Compare {
    /// First runs the editor's code if it has changed, and applies what has been typed.
    pub(super) fn press_run(&mut self, message: CompareMessage, mut record: Record, state: &State, out: &mut Outbox) {
        let features @ Features { build, server, .. } = &state.features;
        if build.defers(message.clone(), state, out) {
            return;
        }
        if !record.env.has_rules() {
            match server.typed_options(&record.options) {
                Ok(options) => record.options = options,
                Err(error) => return out.report("The evaluation did not start", error),
            }
            out.send(ServerMessage::ApplyOptions);
        }
        self.commit(&record);
        record.seed = self.seed;
        if self.refusal.is_some() {
            return;
        }
        let connection = server.connection.clone().filter(|_| !record.env.has_rules());
        self.trouble = match message {
            CompareMessage::GoOn => self.go_on(&record, features, connection, out).err(),
            _ => self.start(self.plan(&record, features), state, connection, out).err(),
        };
    }

    /// The run that the tab was showing comes back into view, with its settings. Nothing is sent.
    pub(super) fn restore(&mut self, id: &str, parts: &Parts, state: &State, out: &mut Outbox) {
        let Some(run) = Run::read(id, parts) else { return };
        if let Some(record) = self
            .record(state)
            .filter(|record| *record == run.plan.setup && state.features.saved.slot(RUN_SLOT) == Some(id))
        {
            (self.has_model, self.has_code, self.model_episodes) = (true, run.plan.code.is_some(), run.plan.episodes);
            self.setup.policies = run.plan.policies.iter().map(|policy| policy.name.clone()).collect();
            self.paid_runs.pick(id.into(), record);
            run.fill_form(out);
        }
        self.paid_runs.restore(run);
    }

    pub(super) fn running(&mut self) -> Option<&mut Run> {
        self.run.iter_mut().chain(&mut self.paid_runs.all).find(|run| run.is_running())
    }

    pub(super) fn stop(&mut self, out: &mut Outbox) {
        if let Some(run) = self.running() {
            run.job = None;
            self.trouble = None;
            out.cancel(EVALUATION);
        }
    }

    /// Stops the run under way, and returns the number of the next.
    fn make_way(&mut self, out: &mut Outbox) -> u64 {
        self.stop(out);
        self.end_export(out);
        self.runs += 1;
        self.runs
    }

    fn start(
        &mut self,
        mut plan: Plan,
        state: &State,
        connection: Option<Rc<Connection>>,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        if self.runs_unasked() {
            self.start_free(plan, out);
            return Ok(());
        }
        let form = &state.features.model_form;
        let endpoint = self.has_model.then(|| form.endpoint()).transpose()?;
        plan.model = self.has_model.then(|| form.settings(&plan.setup.env)).transpose()?;
        let client = endpoint
            .zip(plan.model.clone())
            .map(|(endpoint, settings)| Client::new(endpoint, settings, Patience::USUAL));
        let job = self.make_way(out);
        let run = if self.has_model {
            self.paid_runs.add(format!("run:{}", state.features.saved.new_id(state)), plan)
        } else {
            self.run.insert(Run::new(plan, None))
        };
        run.launch(job, client, connection, out);
        Ok(())
    }

    /// The run goes on with its own settings, at its own endpoint. Only the key comes from the form.
    fn go_on(
        &mut self,
        record: &Record,
        features: &Features,
        connection: Option<Rc<Connection>>,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        let Some(position) = self.paid_runs.shown(record) else { return Ok(()) };
        let run = &self.paid_runs.all[position];
        if has_changed(run.plan.source, features.source_of(&record.env)) {
            return Err(
                Error::new("the environment has changed since this run began, so press Run for a new one").into()
            );
        }
        if connection.is_none() && !record.env.has_rules() {
            return Err(Error::new("connect to the server first").into());
        }
        run.fill_form(out);
        let endpoint = run.endpoint(&features.model_form)?;
        let job = self.make_way(out);
        let run = &mut self.paid_runs.all[position];
        run.plan.scoring = self.setup.scoring.clone();
        run.store(true, out);
        let client = run.plan.model.clone().map(|settings| Client::new(endpoint, settings, Patience::USUAL));
        run.launch(job, client, connection, out);
        Ok(())
    }

    pub(super) fn start_free(&mut self, plan: Plan, out: &mut Outbox) {
        let job = Some(self.make_way(out)).filter(|_| self.has_players());
        self.run = Some(Run { job, ..Run::new(plan, None) });
        if job.is_some() {
            self.ask_worker(EVALUATION, Goal::Compare, out);
        }
    }

    /// A worker never looks for another job while it evaluates, so each job gets a new worker.
    fn ask_worker(&self, task: Task, goal: Goal, out: &mut Outbox) {
        let Some(Run { plan, .. }) = &self.run else { return };
        let link = Link {
            agent: self.agent().cloned(),
            extras: self.setup.extras(),
            ..Link::to(View::Compare, plan.setup.clone())
        };
        let list = address::long_list(&link.record).and_then(|list| serde_json::to_string(&**list).ok());
        let agent = plan.policies.iter().find_map(|policy| Some(policy.file.as_deref()?.into()));
        let job = Job::Evaluate { link: address::write(&link), list, agent, code: plan.code.clone(), goal };
        out.cancel(task);
        out.effect(FeatureEffect::AskWorker(task, Box::new(job), |reply| CompareMessage::Replied(reply).into()));
    }

    /// Opens or saves a part of the run in view.
    pub(super) fn export(&mut self, message: CompareMessage, record: &Record, out: &mut Outbox) {
        let Some(run) = self.shown(record) else { return };
        let goal = match message {
            CompareMessage::Watch { player, episode } => {
                let Some(player) = run.plan.names().iter().position(|name| *name == player) else { return };
                if !run.is_free() {
                    return run.watch(player, episode, out);
                }
                Goal::FindEpisode { player, episode }
            }
            CompareMessage::ExportRecords if run.is_free() => Goal::ExportRecords { episodes: run.finished() },
            CompareMessage::ExportRecords => return run.export_kept(out),
            CompareMessage::ExportResults => {
                let lines = run.paid.iter().flat_map(|paid| &paid.results).map(RolloutResult::to_line);
                return out.download(run.file_name("model", "jsonl"), lines.collect());
            }
            _ => return out.download(run.file_name("compare", "csv"), run.report.csv_of(&run.plan.setup)),
        };
        self.is_exporting = true;
        self.ask_worker(EXPORT, goal, out);
    }

    pub(super) fn end_export(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.is_exporting) {
            out.cancel(EXPORT);
        }
    }

    pub(super) fn receive_reply(&mut self, reply: Reply, out: &mut Outbox) {
        if !matches!(reply, Reply::Progress { .. }) {
            self.end_export(out);
        }
        let Some(run) = self.run.as_mut().filter(|run| run.is_free()) else { return };
        match reply {
            Reply::Progress { report, seconds } if run.is_running() => {
                let is_over = report.counts.iter().all(|counts| counts.not_started() == 0 || counts.stop.is_some());
                (run.report, run.seconds) = (report, seconds);
                if is_over {
                    self.stop(out);
                }
            }
            Reply::Episode { link } => out.send(Message::Go(link)),
            Reply::Records { text, count } => run.download_records(text, count, out),
            Reply::Failed(cause) => {
                self.stop(out);
                out.report("The evaluation stopped", Error::new(cause));
            }
            Reply::Progress { .. } | Reply::Learned { .. } | Reply::Trained(_) => {}
        }
    }

    pub(super) fn receive(&mut self, job: u64, news: News, features: &Features, out: &mut Outbox) {
        let Some(run) = self.running().filter(|run| run.job == Some(job)) else { return };
        let client = run.paid.as_ref().and_then(|paid| paid.client.as_ref());
        let trouble = match &news {
            News::Retrying(failure) => Some(client.map(|client| features.model_form.trouble(failure, client))),
            News::Turn(..) | News::Ended(_) => Some(None),
            _ => None,
        };
        run.receive(news, &features.saved, out);
        if let Some(trouble) = trouble {
            self.trouble = trouble;
        }
    }
}

impl Run {
    fn fill_form(&self, out: &mut Outbox) {
        let address = self.paid.as_ref().and_then(|paid| Some(paid.endpoint.as_ref()?.address.clone()));
        if let Some(settings) = self.plan.model.clone() {
            out.send(FormMessage::Fill(self.plan.setup.env.clone(), address, settings));
        }
    }

    /// A key is only ever sent to the endpoint that it was entered for.
    fn endpoint(&self, form: &ModelForm) -> Result<Endpoint, Trouble> {
        let Some((paid, used)) = self.paid.as_ref().and_then(|paid| Some((paid, paid.endpoint.as_ref()?))) else {
            return form.endpoint();
        };
        let endpoint = match form.endpoint() {
            Ok(entered) if entered.address() == used.address => entered,
            _ => Endpoint::new(&used.address)?,
        };
        let is_finished =
            paid.results.iter().filter(|result| result.error.is_none()).count() as u64 == self.plan.episodes;
        if used.needs_key && endpoint.key().is_none() && !is_finished {
            return Err(Trouble {
                cause: format!("the key for {} is not kept", used.address),
                advice: "Enter it below, then press Go on.".into(),
            });
        }
        Ok(endpoint)
    }

    /// Plays it on the page's own thread. The model's finished rollouts stay, and all else is played anew.
    fn launch(&mut self, job: u64, client: Option<Client>, connection: Option<Rc<Connection>>, out: &mut Outbox) {
        let (client, mut earlier, mut replies) = (client.map(Rc::new), Vec::new(), HashMap::new());
        if let Some(paid) = &mut self.paid {
            paid.results.retain(|result| result.error.is_none());
            (paid.client, earlier, replies) = (client.clone(), paid.results.clone(), paid.replies.clone());
            let used = |client: &Rc<Client>| UsedEndpoint {
                address: client.endpoint.address(),
                needs_key: client.endpoint.key().is_some(),
            };
            paid.endpoint = paid.endpoint.take().or(client.as_ref().map(used));
            out.send(SavedMessage::Point(RUN_SLOT.into(), Some(paid.id.clone())));
        }
        // A stored run knows its server only by its address.
        if let Some(connection) = &connection {
            self.plan.setup.env = connection.server.env.clone();
        }
        (self.job, self.records) = (Some(job), Vec::new());
        let comparing = Comparing { plan: self.plan.clone(), connection, client, earlier, replies };
        out.spawn(EVALUATION, async move |outside| {
            let ending = comparing.run(outside, &|news| outside.send(CompareMessage::News(job, news))).await;
            if let Some(connection) = &comparing.connection {
                PythonEnvironment::discard_output(connection);
            }
            CompareMessage::News(job, News::Ended(ending))
        });
    }
}
