//! The runs in which a model took part. They cost money, so each is kept until it is discarded.

use std::collections::HashSet;

use super::{CompareMessage, Paid, Plan, Run};
use crate::envs::registry::Handle;
use crate::record::Record;
use crate::ui::saved::{Kind, Saved, SavedMessage};
use crate::ui::shell::Outbox;

#[derive(Default)]
pub struct PaidRuns {
    /// Oldest first.
    pub all: Vec<Run>,
    /// The run that the user has asked to see, and the set-up that was in view then.
    picked: Option<(String, Record)>,
    /// The ids of the saved runs that have been asked for.
    asked: HashSet<String>,
}

impl Run {
    pub fn id(&self) -> &str {
        self.paid.as_ref().map_or("", |paid| &paid.id)
    }
}

impl PaidRuns {
    /// The position of the run whose table belongs beside this set-up.
    pub(super) fn shown(&self, setup: &Record) -> Option<usize> {
        let picked = self.picked.as_ref().filter(|(_, beside)| beside == setup).map(|(id, _)| id.as_str());
        let runs = || self.all.iter();
        let running = runs().position(Run::is_running);
        running.or(runs().position(|run| Some(run.id()) == picked)).or(runs().rposition(|run| run.plan.setup == *setup))
    }

    pub(super) fn add(&mut self, id: String, plan: Plan) -> &mut Run {
        // A run that never got a reply cost nothing.
        self.all.retain(|run| run.paid.as_ref().is_some_and(|paid| paid.usage.turns > 0));
        self.picked = None;
        self.all.push_mut(Run::new(plan, Some(Paid { id, ..Paid::default() })))
    }

    pub(super) fn pick(&mut self, id: String, beside: Record) {
        self.picked = Some((id, beside));
    }

    /// Drops the runs that have been deleted, and asks for the saved runs on `env` that are not here.
    pub(super) fn follow(&mut self, env: &Handle, saved: &Saved, out: &mut Outbox) {
        let is_saved = |id: &str| saved.get(id).is_some();
        self.all.retain(|run| {
            run.is_running() || is_saved(run.id()) || run.paid.as_ref().is_some_and(|paid| paid.usage.turns == 0)
        });
        self.asked.retain(|id| is_saved(id));
        for (id, _) in
            saved.all(Kind::Run).filter(|(id, work)| work.env == env.id() && self.all.iter().all(|run| run.id() != *id))
        {
            if self.asked.insert(id.into()) {
                let own = id.to_owned();
                out.send(SavedMessage::read(id.into(), move |parts| CompareMessage::Restore(own.clone(), parts)));
            }
        }
    }

    /// It is read again when it is next wanted.
    pub(super) fn forget(&mut self, id: &str) {
        self.all.retain(|run| run.is_running() || run.id() != id);
        self.asked.remove(id);
    }

    pub(super) fn restore(&mut self, run: Run) {
        self.all.retain(|other| other.id() != run.id());
        self.all.insert(self.all.partition_point(|other| other.id() < run.id()), run);
    }
}
