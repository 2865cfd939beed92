//! What the stand-in browser does with each effect.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::Page;
use super::stand_ins::{StandInCode, StandIns};
use crate::backend::remote::testing::at_once;
use crate::lab::player::Code;
use crate::ui::compare::evaluate;
use crate::ui::learn::{learn, train_on_game};
use crate::ui::lessons::FETCHING;
use crate::ui::open::READING;
use crate::ui::saved::{RETRYING, SavedMessage};
use crate::ui::server::CONFIRMING;
use crate::ui::shell::{Effect, FeatureEffect, Message, Task};
use crate::ui::work::{Job, Reply};

const TIMERS: [Task; 2] = [RETRYING, CONFIRMING];

impl Page {
    pub fn carry_out(&mut self, effects: Vec<Effect>) {
        let mut effects = VecDeque::from(effects);
        let mut messages = VecDeque::new();
        loop {
            while let Some(effect) = effects.pop_front() {
                messages.extend(self.outcome_of(effect));
            }
            let Some(message) = messages.pop_front() else { return };
            effects.extend(self.state.update(message));
        }
    }

    fn outcome_of(&mut self, effect: Effect) -> Vec<Message> {
        match effect {
            Effect::PushAddress(hash) => self.push(hash),
            Effect::ApplyModes(modes) => {
                self.modes.insert(self.history.len() - 1, modes.clone());
                self.unhandled.push(Effect::ApplyModes(modes));
            }
            Effect::ReplaceAddress(hash) => *self.history.last_mut().unwrap() = hash,
            Effect::KeepEpisodes(text) => self.episodes = text,
            Effect::Download { name, text } => self.downloads.push((name, text)),
            Effect::Copy(text) => {
                self.clipboard = text.clone();
                return vec![Message::Copied { text, succeeded: true }];
            }
            Effect::Feature(FeatureEffect::Cancel(task)) => {
                self.trainings.remove(&task);
                self.sleeping.remove(&task);
                self.held.retain(|held| task_of(held) != Some(task));
            }
            Effect::Feature(effect) if self.is_holding && task_of(&effect).is_some() => self.held.push(effect),
            Effect::Feature(effect) => return self.outcome_of_feature(effect),
            other => self.unhandled.push(other),
        }
        Vec::new()
    }

    fn outcome_of_feature(&mut self, effect: FeatureEffect) -> Vec<Message> {
        match effect {
            FeatureEffect::Write { text: Some(_), number, .. } if self.is_full => {
                vec![SavedMessage::Written(number, Err("it is full".into())).into()]
            }
            FeatureEffect::Write { key, text, number } => {
                let text = text.map(|text| text.to_string());
                self.changes.push((key.clone(), text.clone()));
                self.write(key, text);
                vec![SavedMessage::Written(number, Ok(())).into()]
            }
            FeatureEffect::Read(id, on_parts) => {
                let parts = self.database.clone().into_iter().filter(|(key, _)| key.starts_with(&id)).collect();
                vec![SavedMessage::PartsRead(id, parts, on_parts).into()]
            }
            FeatureEffect::SetSlot(slot, id) => {
                self.slots.remove(&slot);
                self.slots.extend(id.map(|id| (slot, id)));
                Vec::new()
            }
            FeatureEffect::ForgetOldEntries(keys) => {
                self.old_entries.retain(|(key, _)| !keys.contains(key));
                Vec::new()
            }
            FeatureEffect::GuardUnload(_, is_guarded) => {
                self.guards_unload = is_guarded;
                Vec::new()
            }
            FeatureEffect::AskWorker(task, job, wrap) => vec![wrap(self.work(task, *job))],
            FeatureEffect::Spawn(task, work) => {
                let files = if task == READING { std::mem::take(&mut self.files) } else { Vec::new() };
                let outside = Rc::new(StandIns {
                    server: self.server.clone(),
                    model_says: self.model_says,
                    own_lesson: self.own_lesson.clone(),
                    files,
                    ..StandIns::default()
                });
                let work = work(outside.clone());
                if TIMERS.contains(&task) {
                    self.sleeping.insert(task, (work, outside));
                    return Vec::new();
                }
                let last = at_once(work);
                self.model_requests += outside.model_requests.get();
                outside.messages.take().into_iter().chain([last]).take(self.most_news).collect()
            }
            other => {
                self.unhandled.push(other.into());
                Vec::new()
            }
        }
    }

    /// A learner's clock moves at each reading, so that a slice of its work is the same on every machine.
    fn work(&mut self, task: Task, job: Job) -> Reply {
        thread_local!(static NOW: Cell<f64> = const { Cell::new(0.0) });
        let clock = || NOW.replace(NOW.get() + 2.9);
        match job {
            Job::Train { agent, seed } => {
                at_once(train_on_game(&agent, seed, || NOW.replace(NOW.get() + 30.0), &|_| {}))
            }
            Job::Evaluate { link, list, agent, code, goal } => {
                let code = code.map(StandInCode);
                at_once(evaluate(
                    &link,
                    list.as_deref(),
                    agent.as_deref(),
                    code.as_ref().map(|code| code as &dyn Code),
                    goal,
                    || 0.0,
                    &|_| {},
                ))
            }
            Job::Learn(job) => learn(job, self.trainings.entry(task).or_default(), clock),
        }
    }
}

/// The task of work that can be held. Files and lessons always come at once.
fn task_of(effect: &FeatureEffect) -> Option<Task> {
    match effect {
        FeatureEffect::AskWorker(task, ..) | FeatureEffect::Spawn(task, _) => {
            Some(*task).filter(|task| ![READING, FETCHING].contains(task) && !TIMERS.contains(task))
        }

        _ => None,
    }
}
