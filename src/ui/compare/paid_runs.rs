//! The runs in which a model took part. They cost money, so each is kept until it is discarded.

use super::stored_run::KEY_PREFIX;
use super::{Paid, Plan, Run};
use crate::record::Record;
use crate::ui::shell::{FeatureEffect, Outbox};

#[derive(Default)]
pub struct PaidRuns {
    /// Oldest first.
    pub all: Vec<Run>,
    /// The run that the user has asked to see, and the set-up that was in view then.
    picked: Option<(String, Record)>,
    /// The run whose Discard has been pressed once.
    pub doomed: Option<String>,
    /// It keeps this tab's ids apart from another's.
    entropy: u64,
    has_loaded: bool,
}

impl Run {
    pub fn id(&self) -> &str {
        self.paid.as_ref().map_or("", |paid| &paid.id)
    }
}

impl PaidRuns {
    pub fn new(entropy: u64) -> Self {
        Self { entropy, ..Self::default() }
    }

    /// The position of the run whose table belongs beside this set-up.
    pub(super) fn shown(&self, setup: &Record) -> Option<usize> {
        let picked = self.picked.as_ref().filter(|(_, beside)| beside == setup).map(|(id, _)| id.as_str());
        let runs = || self.all.iter();
        let running = runs().position(Run::is_running);
        running.or(runs().position(|run| Some(run.id()) == picked)).or(runs().rposition(|run| run.plan.setup == *setup))
    }

    pub(super) fn add(&mut self, plan: Plan) -> &mut Run {
        let number = self.all.last().and_then(|run| run.id().split('-').next()?.parse::<u32>().ok()).unwrap_or(0);
        let id = format!("{:06}-{:x}", number.saturating_add(1), self.entropy >> 32);
        // A run that never got a reply cost nothing.
        self.all.retain(|run| run.paid.as_ref().is_some_and(|paid| paid.usage.turns > 0));
        self.picked = None;
        self.all.push_mut(Run::new(plan, Some(Paid { id, ..Paid::default() })))
    }

    pub(super) fn pick(&mut self, id: String, beside: Record) {
        self.picked = Some((id, beside));
    }

    /// The first call for a run only asks.
    pub(super) fn discard(&mut self, id: String, out: &mut Outbox) {
        if self.doomed.take().as_ref() != Some(&id) {
            self.doomed = Some(id);
            return;
        }
        for paid in self.all.extract_if(.., |run| run.id() == id && !run.is_running()).filter_map(|run| run.paid) {
            out.effect(FeatureEffect::Delete(paid.key("")));
        }
    }

    /// Asks the browser for the runs of earlier visits.
    pub fn load_once(&mut self, out: &mut Outbox) {
        if !std::mem::replace(&mut self.has_loaded, true) {
            out.effect(FeatureEffect::Load(KEY_PREFIX.into()));
        }
    }

    pub fn restore(&mut self, entries: &[(String, String)]) {
        let mut stored = Run::read_all(entries);
        stored.retain(|run| self.all.iter().all(|own| own.id() != run.id()));
        self.all.splice(..0, stored);
    }
}
