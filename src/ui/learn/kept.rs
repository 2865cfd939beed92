//! A training run among the saved work. A tab has a slot for each world that it has trained on.

use serde::{Deserialize, Serialize};

use super::TableLearn;
use super::table::EarlierRun;
use crate::engine::json::{World, hash_of};
use crate::engine::{amount, with_commas};
use crate::envs::registry::Handle;
use crate::lab::eval::conditions;
use crate::lab::learn::{AgentFile, CurvePoint, Memory, Settings};
use crate::record::{Link, View};
use crate::ui::saved::{Kind, Saved, SavedMessage, Work};
use crate::ui::shell::Outbox;

#[derive(Serialize, Deserialize)]
pub struct KeptTraining {
    /// The link of Learn, which gives the world and the learner's settings.
    link: String,
    memory: Memory,
    curve: Vec<CurvePoint>,
    earlier_runs: Vec<EarlierRun>,
}

/// How far a run had come when it was saved: its number, its steps and its settings.
pub type Mark = (u64, u64, Settings);

pub fn slots_prefix(env: &Handle) -> String {
    format!("agent:{}:", env.id())
}

fn slot_of(env: &Handle, world: &World) -> String {
    format!("{}{:016x}", slots_prefix(env), hash_of(&world.options))
}

/// The slot and the work for a training run, as JSON.
pub fn work_of_training(text: &str) -> Option<(String, Work)> {
    KeptTraining::read(text)?.to_work()
}

impl KeptTraining {
    pub fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    pub fn link(&self) -> Option<Link> {
        Link::read(&self.link, None).ok()
    }

    pub fn to_work(&self) -> Option<(String, Work)> {
        let (record, Memory { algorithm, episodes, .. }) = (self.link()?.record, &self.memory);
        let summary = format!("{}, {}", amount(&with_commas(*episodes), algorithm.unit()), conditions(&record));
        let work = Work::new(
            Kind::Agent,
            record.env.id(),
            algorithm.title().into(),
            summary,
            serde_json::to_string(self).ok()?,
        );
        Some((slot_of(&record.env, &record.world().ok()?), work))
    }

    pub fn agent_file(&self) -> Option<String> {
        let record = self.link()?.record;
        Some(AgentFile::write(&record.env, &record.world().ok()?, &self.memory))
    }
}

impl TableLearn {
    /// Saves the run, if it has moved on since it was last saved.
    pub fn save(&mut self, out: &mut Outbox) {
        let Some(snapshot) = self.trainer.current().filter(|snapshot| snapshot.memory.steps > 0 && self.has_begun)
        else {
            return;
        };
        let mark = (self.run, snapshot.memory.steps, snapshot.memory.settings);
        if self.saved_at == Some(mark) {
            return;
        }
        let kept = KeptTraining {
            link: Link { extras: self.extras(), ..Link::to(View::Learn, self.trainer.record.clone()) }.write(),
            memory: snapshot.memory.clone(),
            curve: snapshot.curve.clone(),
            earlier_runs: self.earlier_runs.clone(),
        };
        let Some((slot, work)) = kept.to_work() else { return };
        // A new run leaves the one before among the saved work.
        if self.saved_at.replace(mark).is_none() {
            out.send(SavedMessage::Point(slot.clone(), None));
        }
        out.send(SavedMessage::Keep(slot, work));
    }

    /// Goes on with the run that this tab has for the trainer's world, unless `extras` ask for another learner.
    pub fn restore(&mut self, extras: &[(String, String)], saved: &Saved) -> Option<()> {
        let (_, work) = saved.in_slot(&slot_of(&self.trainer.record.env, &self.trainer.world))?;
        let kept = KeptTraining::read(&work.body)?;
        let own = kept.link().filter(|own| extras.is_empty() || extras == own.extras)?;
        kept.memory.check(&self.trainer.world).and_then(|()| self.follow(&own)).ok()?;
        self.saved_at = Some((self.run, kept.memory.steps, kept.memory.settings));
        // Adding the steps keeps the learner from meeting the same luck as at its start.
        let seed = self.run.wrapping_add(kept.memory.steps);
        self.trainer.resume(kept.memory, seed, 0);
        (self.trainer.earlier_curve, self.earlier_runs, self.has_begun) = (kept.curve, kept.earlier_runs, true);
        Some(())
    }
}
