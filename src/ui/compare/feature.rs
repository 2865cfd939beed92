//! What Compare does with its messages, and how it follows the rest of the page.

use super::running::RUN_SLOT;
use super::{Compare, CompareMessage, Run};
use crate::engine::Error;
use crate::lab::llm::RolloutResult;
use crate::record::{Link, View};
use crate::ui::saved::{Kind, SavedMessage, Whole, report_damaged};
use crate::ui::shell::{Event, Feature, Features, Message, Outbox, State};

impl Feature for Compare {
    type Message = CompareMessage;

    fn update(&mut self, message: CompareMessage, state: &State, out: &mut Outbox) {
        let message = match message {
            CompareMessage::Replied(reply) => return self.receive_reply(reply, out),
            CompareMessage::News(job, news) => return self.receive(job, news, &state.features, out),
            CompareMessage::Restore(id, parts) => return self.restore(&id, &parts, state, out),
            other => other,
        };
        let Some(record) = self.record(state) else { return };
        self.refusal.take_if(|_| !matches!(message, CompareMessage::Commit));
        if matches!(message, CompareMessage::ToggleModel) {
            out.send(SavedMessage::Point(RUN_SLOT.into(), None));
        }
        match message {
            CompareMessage::Run | CompareMessage::GoOn => self.press_run(message, record, state, out),
            CompareMessage::EnterCode => {
                self.has_code = true;
                if self.runs_unasked() {
                    out.send(CompareMessage::Run);
                }
            }
            CompareMessage::Cancel => self.stop(out),
            CompareMessage::Show(id) => self.paid_runs.pick(id, record),

            CompareMessage::Watch { .. }
            | CompareMessage::ExportCsv
            | CompareMessage::ExportRecords
            | CompareMessage::ExportResults => self.export(message, &record, out),
            other => self.edit(other, &record),
        }
    }

    fn on_event(&mut self, event: &Event, _state: &State, out: &mut Outbox) {
        match event {
            Event::Opened { link, .. } if link.view == View::Compare => {
                let followed = self.follow(link, out);
                out.report_left_out(followed);
            }
            Event::OpenWork(Whole { id, work, parts }) if work.kind == Kind::Run => {
                let Some(run) = Run::read(id, parts) else { return report_damaged(work, out) };
                self.paid_runs.forget(id);
                out.send(SavedMessage::Point(RUN_SLOT.into(), Some(id.clone())));
                out.send(Message::Go(run.link().write()));
            }
            Event::DownloadWork(Whole { id, work, parts }) if work.kind == Kind::Run => match Run::read(id, parts)
                .and_then(|run| run.paid)
            {
                Some(paid) if paid.results.is_empty() => {
                    out.report("Nothing was downloaded", Error::new("no rollout is finished; open the run, and go on"))
                }
                Some(paid) => {
                    out.download(work.file_name("jsonl"), paid.results.iter().map(RolloutResult::to_line).collect())
                }
                None => report_damaged(work, out),
            },
            Event::WorkChanged(id) => self.paid_runs.forget(id),
            Event::CodeChanged | Event::CodeReplaced => self.forget_run(out),
            Event::Afresh(_) => self.clear(out),
            _ => {}
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let features @ Features { results, class, server, learn, saved, .. } = &state.features;
        self.follow_learner(learn, state.setup_of(View::Compare).is_some(), out);
        let is_covered = |link: &Link| {
            results.as_ref().is_some_and(|results| results.is_in_view(state))
                || class.as_ref().is_some_and(|class| class.is_in(link))
        };
        let (is_in_sight, has_model) =
            (state.setup_of(View::Compare).is_some_and(|link| !is_covered(link)), self.has_model);
        let may_go_on = |run: &Run| {
            let can_play = server.connection.is_some() || run.plan.setup.env.has_rules();
            run.is_free() || (is_in_sight && run.paid.is_some() == has_model && can_play)
        };
        if self.running().is_some_and(|run| !may_go_on(run)) {
            self.stop(out);
        }
        if let Some(record) = self.record(state) {
            self.paid_runs.follow(&record.env, saved, out);
            let link = self.keep_in_step(&record, features, out);
            out.keep_link(link, state);
        }
    }
}
