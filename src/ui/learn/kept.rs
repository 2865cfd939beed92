//! A training run in the tab's storage, so that it outlasts a reload and a visit to another environment.

use serde::{Deserialize, Serialize};

use super::TableLearn;
use super::table::EarlierRun;
use crate::lab::learn::{CurvePoint, Memory};
use crate::record::{Link, View};
use crate::ui::shell::Stored;

#[derive(Serialize, Deserialize)]
pub struct KeptTraining {
    /// The link of Learn, which gives the world and the learner's settings.
    link: String,
    memory: Memory,
    curve: Vec<CurvePoint>,
    earlier_runs: Vec<EarlierRun>,
}

impl KeptTraining {
    pub fn read(stored: &Stored) -> Option<Self> {
        serde_json::from_str(&stored.text).ok()
    }

    pub fn link(&self) -> Option<Link> {
        Link::read(&self.link, None).ok()
    }
}

impl TableLearn {
    /// `None` while the worker has yet to answer, or if merely looking at another world would replace the `earlier` run.
    pub fn to_stored(&self, earlier: Option<&Stored>) -> Option<Stored> {
        let (snapshot, record) = (self.trainer.current()?, &self.trainer.record);
        let earlier_world = || earlier.and_then(KeptTraining::read)?.link()?.record.world().ok();
        if snapshot.memory.steps == 0 && earlier_world().is_some_and(|world| world != self.trainer.world) {
            return None;
        }
        let kept = KeptTraining {
            link: Link { extras: self.extras(), ..Link::to(View::Learn, record.clone()) }.write(),
            memory: snapshot.memory.clone(),
            curve: snapshot.curve.clone(),
            earlier_runs: self.earlier_runs.clone(),
        };
        Some(Stored::new(Stored::TRAINING, record.env.id(), serde_json::to_string(&kept).ok()?))
    }

    /// Goes on with `kept`, unless `link` asks for another world or another learner.
    pub fn restore(&mut self, kept: KeptTraining, link: &Link) {
        let is_wanted = |own: &Link| {
            (link.extras.is_empty() || link.extras == own.extras)
                && own.record.world().is_ok_and(|world| world == self.trainer.world)
        };
        let Some(own) = kept.link().filter(is_wanted) else { return };
        if kept.memory.check(&self.trainer.world).is_ok() && self.follow(&own).is_ok() {
            // Adding the steps keeps the learner from meeting the same luck as at its start.
            let seed = self.run.wrapping_add(kept.memory.steps);
            self.trainer.resume(kept.memory, seed, 0);
            (self.trainer.earlier_curve, self.earlier_runs, self.has_begun) = (kept.curve, kept.earlier_runs, true);
        }
    }
}
