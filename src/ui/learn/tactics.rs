//! Learn, for a game that has tactics in place of a table. A run is short and repeatable, so its link holds all of it.

use std::cell::OnceCell;

use super::LearnMessage;
use crate::engine::{Error, quoted};
use crate::envs::registry::tactics::Tactics;
use crate::lab::learn::{Algorithm, SETTINGS, Setting, Settings, TacticTraining, Yardsticks};
use crate::record::{Link, Record, View};
use crate::ui::shell::address::unknown_parameter;
use crate::ui::world::Draft;

pub const LAST_GROUP: usize = 200;
pub const WEIGHTS: [f64; 2] = [0.0, 2.0];
const USUAL_WEIGHT: f64 = 1.0;
const BEAT_MS: u32 = 400;

pub struct TacticLearn {
    pub tactics: &'static Tactics,
    pub plan: Plan,
    pub training: TacticTraining,
    /// See [`TacticTraining::mean_signals`]. It is found when it is first needed.
    mean_signals: OnceCell<Vec<Vec<f64>>>,
    pub is_running: bool,
    /// Whether the visitor has pressed Train or Step since the run, or the lesson's step, began.
    pub was_trained: bool,
}

/// All that decides a run. Any change to it starts the run again.
#[derive(Clone, PartialEq)]
pub struct Plan {
    pub record: Record,
    pub weights: Vec<f64>,
    pub settings: Settings,
    pub run: u64,
}

impl Plan {
    fn usual(tactics: &Tactics, record: Record) -> Self {
        Self { record, weights: vec![USUAL_WEIGHT; tactics.signals.len()], settings: Settings::default(), run: 0 }
    }

    fn begin(&self, tactics: &'static Tactics) -> Result<TacticTraining, Error> {
        let Self { record, weights, settings, run } = self.clone();
        let episode = record.env.reset(record.seed, &record.options)?;
        Ok(TacticTraining::new(tactics, episode, weights, settings, record.seed.wrapping_add(run)))
    }
}

impl TacticLearn {
    pub fn new(record: &Record) -> Option<Self> {
        let tactics = record.env.tactics?;
        let plan = Plan::usual(tactics, record.clone());
        Some(Self {
            tactics,
            training: plan.begin(tactics).ok()?,
            plan,
            mean_signals: OnceCell::new(),
            is_running: false,
            was_trained: false,
        })
    }

    /// A rollout is one choice, so there is nothing to discount.
    pub fn settings() -> impl Iterator<Item = &'static Setting> {
        SETTINGS.iter().filter(|setting| setting.algorithms.contains(&Algorithm::Grpo) && setting.name != "gamma")
    }

    /// A link that names no run, as from another view's tab, returns to the one that was left.
    pub fn follow(&mut self, link: &Link) -> Result<(), Error> {
        if link.extras.is_empty() || (link.extras == self.extras() && link.record == self.plan.record) {
            return Ok(());
        }
        let (mut plan, mut groups) = (Plan::usual(self.tactics, link.record.clone()), 0);
        let signals = || self.tactics.signals.iter().map(|signal| signal.name);
        for (name, text) in &link.extras {
            let refusal = |wanted: &str| Error::new(format!("{name} must be {wanted}, not {}", quoted(text)));
            match (name.as_str(), signals().position(|own| own == name), Self::settings().find(|own| own.name == name))
            {
                ("algorithm", ..) if Algorithm::named(text)? == Algorithm::Grpo => {}
                ("algorithm", ..) => return Err(refusal("grpo, since this game fits in no table")),
                ("run", ..) => plan.run = text.parse().map_err(|_| refusal("a whole number"))?,
                ("groups", ..) => {
                    let count = text.parse().ok().filter(|count| *count <= LAST_GROUP);
                    groups = count.ok_or_else(|| refusal(&format!("a whole number up to {LAST_GROUP}")))?;
                }
                (_, Some(signal), _) => {
                    let wanted = format!("a number from {} to {}", WEIGHTS[0], WEIGHTS[1]);
                    plan.weights[signal] = read_weight(text).ok_or_else(|| refusal(&wanted))?;
                }
                (.., Some(setting)) => setting.read(&mut plan.settings, text)?,
                _ => {
                    let own = ["seed", "algorithm", "run", "groups"].into_iter().chain(signals());
                    let own: Vec<&str> = own.chain(Self::settings().map(|setting| setting.name)).collect();
                    return Err(unknown_parameter(name, link, &own));
                }
            }
        }
        self.restart(plan);
        for _ in 0..groups {
            self.training.advance();
        }
        Ok(())
    }

    pub fn keep_in_step(&mut self, draft: &Draft) -> Link {
        if draft.record != self.plan.record {
            self.restart(Plan { record: draft.record.clone(), ..self.plan.clone() });
        }
        Link { extras: self.extras(), ..Link::to(View::Learn, draft.record.clone()) }
    }

    pub fn update(&mut self, message: LearnMessage) {
        let mut plan = self.plan.clone();
        match message {
            LearnMessage::Step => {
                self.is_running = false;
                self.advance();
            }

            LearnMessage::ToggleRunning => self.is_running = !self.is_running && !self.is_over(),
            LearnMessage::Restart => plan.run = plan.run.wrapping_add(1),
            LearnMessage::Set(setting, text) => drop(setting.read(&mut plan.settings, &text)),
            LearnMessage::Weigh(signal, text) => {
                plan.weights[signal] = read_weight(&text).unwrap_or(plan.weights[signal])
            }
            _ => {}
        }
        if plan != self.plan {
            self.restart(plan);
        }
    }

    /// What any tactic at random earns under these weights, and what the best one does.
    pub fn yardsticks(&self) -> Yardsticks {
        let paid =
            |signals: &Vec<f64>| signals.iter().zip(&self.plan.weights).map(|(signal, weight)| signal * weight).sum();
        let earned: Vec<f64> =
            self.mean_signals.get_or_init(|| self.training.mean_signals()).iter().map(paid).collect();
        let best = self.tactics.all.iter().zip(&earned).max_by(|one, other| one.1.total_cmp(other.1));
        Yardsticks {
            random: Some(earned.iter().sum::<f64>() / earned.len() as f64),
            best: best.map(|(tactic, earned)| (tactic.title.into(), *earned)),
            optimum: None,
        }
    }

    pub fn is_over(&self) -> bool {
        self.training.groups() == LAST_GROUP
    }

    pub fn beat_ms(&self) -> Option<u32> {
        self.is_running.then_some(BEAT_MS)
    }

    pub fn advance(&mut self) {
        if !self.is_over() {
            self.training.advance();
            self.was_trained = true;
        }
        self.is_running &= !self.is_over();
    }

    fn restart(&mut self, plan: Plan) {
        if let Ok(training) = plan.begin(self.tactics) {
            if plan.record != self.plan.record {
                self.mean_signals.take();
            }
            (self.training, self.plan, self.is_running, self.was_trained) = (training, plan, false, false);
        }
    }

    fn extras(&self) -> Vec<(String, String)> {
        let Plan { weights, settings, run, .. } = &self.plan;
        let weights =
            self.tactics.signals.iter().zip(weights).map(|(signal, &weight)| (signal.name, weight, USUAL_WEIGHT));
        let settings = Self::settings().map(|own| (own.name, own.get(*settings), own.get(Settings::default())));
        let changed = weights.chain(settings).filter(|(_, value, usual)| value != usual);
        let counts =
            [("run", *run), ("groups", self.training.groups() as u64)].into_iter().filter(|(_, count)| *count > 0);
        [("algorithm".into(), Algorithm::Grpo.id().into())]
            .into_iter()
            .chain(changed.map(|(name, value, _)| (name.into(), value.to_string())))
            .chain(counts.map(|(name, count)| (name.into(), count.to_string())))
            .collect()
    }
}

fn read_weight(text: &str) -> Option<f64> {
    text.parse().ok().filter(|weight| (WEIGHTS[0]..=WEIGHTS[1]).contains(weight))
}
