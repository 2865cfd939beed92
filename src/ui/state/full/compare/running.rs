//! Starts and stops Compare's runs, and acts on what they send.

use std::rc::Rc;

use super::{Compare, CompareMessage, Run};
use crate::backend::remote::Connection;
use crate::engine::Error;
use crate::lab::llm::{Client, Patience, RolloutResult};
use crate::record::{Link, Record, View};
use crate::ui::state::full::llm::{ModelForm, Trouble};
use crate::ui::state::full::{FullEffect, Task};
use crate::ui::state::{Message, Outbox, State, address};
use crate::ui::work::{Comparing, Goal, Job, News, Plan, Reply, ServerJob};

impl State {
    pub(in crate::ui::state::full) fn update_compare(&mut self, message: CompareMessage, out: &mut Outbox) {
        let message = match message {
            CompareMessage::Heard(reply) => return self.full.compare.hear_worker(reply, out),
            CompareMessage::News(job, news) => return self.full.compare.hear(job, news, &self.full.model_form, out),
            other => other,
        };
        let is_start = matches!(message, CompareMessage::Run | CompareMessage::GoOn);
        if is_start && !self.is_ready_to_start(&message, out) {
            return;
        }
        let Some(link) = self.setup.as_mut().filter(|link| link.view == View::Compare) else { return };
        let full = &mut self.full;
        let record = match &mut full.workspace {
            Some(workspace) if link.record.env.has_rules() => &mut workspace.draft.record,
            _ => &mut link.record,
        };
        let compare = &mut full.compare;
        compare.refusal.take_if(|_| !matches!(message, CompareMessage::Commit));
        compare.paid_runs.doomed.take_if(|_| !matches!(message, CompareMessage::Discard(_)));
        if is_start {
            compare.commit(record);
        }
        let connection = full.server.connection.clone().filter(|_| !record.env.has_rules());
        match message {
            _ if is_start && compare.refusal.is_some() => {}
            CompareMessage::Run => {
                let plan = compare.plan(record, &full.editor);
                compare.trouble = compare.start(plan, &full.model_form, connection, out).err();
            }
            CompareMessage::GoOn => compare.trouble = compare.go_on(record, &full.model_form, connection, out).err(),
            CompareMessage::Cancel => compare.stop(out),
            CompareMessage::Show(id) => compare.paid_runs.pick(id, record.clone()),
            CompareMessage::Discard(id) => compare.paid_runs.discard(id, out),
            CompareMessage::Watch { .. }
            | CompareMessage::ExportCsv
            | CompareMessage::ExportRecords
            | CompareMessage::ExportResults => {
                compare.export(message, record, out);
            }
            other => compare.edit(other, record),
        }
    }

    /// Applies the reset options that have been typed, and runs the editor's code if it has changed.
    fn is_ready_to_start(&mut self, message: &CompareMessage, out: &mut Outbox) -> bool {
        if self.place().is_none_or(|(env, _)| env.has_rules()) {
            return true;
        }
        if self.must_run_first(message.clone(), out) {
            return false;
        }
        self.apply_server_options(out).map_err(|error| out.report("The evaluation did not start", error)).is_ok()
    }

    /// Returns the link to Compare, if that is in view.
    pub(in crate::ui::state::full) fn settle_compare(&mut self, out: &mut Outbox) -> Option<Link> {
        let link = self.setup.as_ref().filter(|link| link.view == View::Compare);
        let is_covered = self.is_comparing_results()
            || self.full.class.as_ref().zip(link).is_some_and(|(class, link)| class.is_in(link));
        let full = &mut self.full;
        let (compare, is_connected) = (&mut full.compare, full.server.connection.is_some());
        let has_model = compare.has_model;
        let may_go_on = |run: &Run| {
            let is_in_sight = link.is_some() && !is_covered && run.paid.is_some() == has_model;
            run.is_free() || (is_in_sight && (is_connected || run.plan.setup.env.has_rules()))
        };
        if compare.running().is_some_and(|run| !may_go_on(run)) {
            compare.stop(out);
        }
        let record = &link?.record;
        let record = if record.env.has_rules() { &full.workspace.as_ref()?.draft.record } else { record };
        compare.paid_runs.recall_once(out);
        Some(compare.keep_in_step(record, &full.editor, out))
    }
}

impl Compare {
    fn running(&mut self) -> Option<&mut Run> {
        self.run.iter_mut().chain(&mut self.paid_runs.all).find(|run| run.is_running())
    }

    pub(super) fn stop(&mut self, out: &mut Outbox) {
        if let Some(run) = self.running() {
            run.job = None;
            self.trouble = None;
            out.effect(FullEffect::Cancel(Task::Evaluation));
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
        form: &ModelForm,
        connection: Option<Rc<Connection>>,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        if self.runs_unasked() {
            self.start_free(plan, out);
            return Ok(());
        }
        let endpoint = self.has_model.then(|| form.endpoint()).transpose()?;
        plan.model = self.has_model.then(|| form.settings(&plan.setup.env)).transpose()?;
        let client = endpoint
            .zip(plan.model.clone())
            .map(|(endpoint, settings)| Client::new(endpoint, settings, Patience::USUAL));
        let job = self.make_way(out);
        let run = if self.has_model { self.paid_runs.add(plan) } else { self.run.insert(Run::new(plan, None)) };
        run.launch(job, client, connection, out);
        Ok(())
    }

    /// The endpoint may have another key than last time.
    fn go_on(
        &mut self,
        record: &Record,
        form: &ModelForm,
        connection: Option<Rc<Connection>>,
        out: &mut Outbox,
    ) -> Result<(), Trouble> {
        let (endpoint, Some(position)) = (form.endpoint()?, self.paid_runs.shown(record)) else { return Ok(()) };
        let job = self.make_way(out);
        let run = &mut self.paid_runs.all[position];
        run.plan.scoring = self.setup.scoring.clone();
        run.store_setup(out);
        let client = run.plan.model.clone().map(|settings| Client::new(endpoint, settings, Patience::USUAL));
        run.launch(job, client, connection, out);
        Ok(())
    }

    pub(super) fn start_free(&mut self, plan: Plan, out: &mut Outbox) {
        let job = Some(self.make_way(out)).filter(|_| self.has_players());
        self.run = Some(Run { job, ..Run::new(plan, None) });
        if job.is_some() {
            self.ask_worker(Task::Evaluation, Goal::Compare, out);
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
        let job = Job::Evaluate { link: address::write(&link), list, code: plan.code.clone(), goal };
        out.effect(FullEffect::Cancel(task));
        out.effect(FullEffect::Work(task, Box::new(job)));
    }

    /// Opens or saves a part of the run in view.
    fn export(&mut self, message: CompareMessage, record: &Record, out: &mut Outbox) {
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
        self.ask_worker(Task::Export, goal, out);
    }

    pub(super) fn end_export(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.is_exporting) {
            out.effect(FullEffect::Cancel(Task::Export));
        }
    }

    fn hear_worker(&mut self, reply: Reply, out: &mut Outbox) {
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
            Reply::Progress { .. } | Reply::Learned { .. } => {}
        }
    }

    fn hear(&mut self, job: u64, news: News, form: &ModelForm, out: &mut Outbox) {
        let Some(run) = self.running().filter(|run| run.job == Some(job)) else { return };
        let client = run.paid.as_ref().and_then(|paid| paid.client.as_ref());
        let trouble = match &news {
            News::Retrying(failure) => Some(client.map(|client| form.trouble(failure, client))),
            News::Turn(_) | News::Ended(_) => Some(None),
            _ => None,
        };
        run.hear(news, out);
        if let Some(trouble) = trouble {
            self.trouble = trouble;
        }
    }
}

impl Run {
    /// Plays it on the page's own thread. The model's finished rollouts stay, and all else is played anew.
    fn launch(&mut self, job: u64, client: Option<Client>, connection: Option<Rc<Connection>>, out: &mut Outbox) {
        let (client, mut earlier) = (client.map(Rc::new), Vec::new());
        if let Some(paid) = &mut self.paid {
            paid.results.retain(|result| result.error.is_none());
            (paid.client, earlier) = (client.clone(), paid.results.clone());
        }
        // A stored run knows its server only by its address.
        if let Some(connection) = &connection {
            self.plan.setup.env = connection.server.env.clone();
        }
        (self.job, self.records) = (Some(job), Vec::new());
        let comparing = Comparing { plan: self.plan.clone(), connection, client, earlier };
        out.effect(FullEffect::OnServer(Task::Evaluation, Box::new(ServerJob::Compare(job, comparing))));
    }
}
