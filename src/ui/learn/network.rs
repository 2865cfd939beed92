//! Learn, for an agent that learns from observations. A job trains until it stops. To pause is to end that job, and to
//! go on is to start another from the latest agent.

use std::sync::Arc;

use super::LearnMessage;
use super::link::Learner;
use super::network_job::{Trained, train_elsewhere};
use super::showing::Showing;
use crate::engine::Error;
use crate::engine::json::Policy;
use crate::envs::registry::Handle;
use crate::lab::learn::{Algorithm, Mark, Settings, Yardsticks, gaming};
use crate::lab::neural::{Agent, Stop};
use crate::record::{Link, Record, View};
use crate::ui::compare::{CompareMessage, has_changed};
use crate::ui::play::PlayerChoice;
use crate::ui::saved::{Kind, Saved, SavedMessage, Work};
use crate::ui::server::ServerMessage;
use crate::ui::shell::{Command, FeatureEffect, Message, Outbox, State, Task};
use crate::ui::work::{Job, Reply};

const TRAINING: Task = Task("training a network");
const REPORTS_BETWEEN_SAVES: u32 = 25;

pub struct NetworkLearn {
    /// The environment and the options that the agent is for.
    pub setup: Record,
    /// See `Features::source_of`.
    source: Option<u64>,
    pub learner: Learner,
    pub agent: Option<Arc<Agent>>,
    /// The agent as a player.
    pub policy: Option<Policy>,
    pub showing: Showing,
    /// The returns of GRPO's latest group.
    pub group: Vec<f64>,
    pub is_running: bool,
    /// How the latest job ended, unless it was paused.
    pub outcome: Option<Result<Stop, Error>>,
    /// Whether the visitor has pressed Train since the run, or the lesson's step, began.
    pub was_trained: bool,
    /// Whether the tab's slot holds this run, and how many reports have come since it was written.
    is_in_slot: bool,
    unsaved_reports: u32,
}

pub fn slot_of(env: &Handle) -> String {
    format!("network:{}", env.id())
}

impl NetworkLearn {
    pub fn new(setup: Record, source: Option<u64>, learner: Learner) -> Self {
        Self {
            showing: Showing::new(&setup),
            setup,
            source,
            learner,
            agent: None,
            policy: None,
            group: Vec::new(),
            is_running: false,
            outcome: None,
            was_trained: false,
            is_in_slot: false,
            unsaved_reports: 0,
        }
    }

    /// The run that this tab last had on `env`.
    pub fn restored(env: &Handle, saved: &Saved) -> Option<Self> {
        let (_, work) = saved.in_slot(&slot_of(env))?;
        let opened = Agent::read(&work.body).ok()??;
        let source = work.origin.as_ref().and_then(|origin| origin.parse().ok());
        let mut restored = Self::of_agent(opened.agent, Record::new(env, 0, opened.options), source);
        (restored.is_in_slot, restored.unsaved_reports) = (true, 0);
        Some(restored)
    }

    pub fn of_agent(agent: Agent, setup: Record, source: Option<u64>) -> Self {
        let mut learn =
            Self::new(setup, source, Learner { algorithm: agent.algorithm, settings: agent.settings, run: 0 });
        learn.take(agent);
        learn
    }

    fn take(&mut self, agent: Agent) {
        let agent = Arc::new(agent);
        (self.policy, self.agent) = (Some(agent.policy(&self.setup)), Some(agent));
        self.unsaved_reports += 1;
    }

    /// A server's handle gets its schemas only once it is connected.
    pub fn follow_handle(&mut self, env: &Handle) {
        if self.setup.env == *env && !self.setup.env.is_same_as(env) {
            self.setup.env = env.clone();
            self.policy = self.agent.as_ref().map(|agent| agent.policy(&self.setup));
        }
    }

    /// Another world, or other code, gets another run. Returns the link to what is in view.
    pub fn keep_in_step(&mut self, record: &Record, state: &State, out: &mut Outbox) -> Link {
        let source = state.features.source_of(&record.env);
        let is_for = |own: &Self| own.setup.options == record.options && !has_changed(own.source, source);
        if !is_for(self) {
            self.pause(out);
            let earlier = Self::restored(&record.env, &state.features.saved)
                .filter(|own| is_for(own) && own.learner.algorithm == self.learner.algorithm);
            *self = earlier.unwrap_or_else(|| Self::new(record.clone(), source, self.learner));
        }
        (self.setup.seed, self.source) = (record.seed, source.or(self.source));
        if self.is_running && !record.env.has_rules() && state.features.server.connection.is_none() {
            self.pause(out);
        }
        Link { extras: self.learner.extras(Settings::default()), ..Link::to(View::Learn, record.clone()) }
    }

    /// Only another algorithm starts another run, since a reload keeps the agent and not the number of its run.
    pub fn follow(&mut self, linked: Learner, out: &mut Outbox) {
        if linked.algorithm == self.learner.algorithm {
            self.learner = linked;
        } else {
            self.restart(linked, out);
        }
    }

    /// Leaves the run among the saved work, and starts afresh.
    pub fn restart(&mut self, learner: Learner, out: &mut Outbox) {
        self.pause(out);
        out.send(SavedMessage::Point(slot_of(&self.setup.env), None));
        *self = Self::new(self.setup.clone(), self.source, learner);
    }

    pub fn update(&mut self, message: LearnMessage, state: &State, out: &mut Outbox) {
        match message {
            LearnMessage::PickAlgorithm(algorithm) if algorithm != self.learner.algorithm => {
                self.restart(Learner { algorithm, ..self.learner }, out)
            }
            LearnMessage::Restart => {
                self.restart(Learner { run: self.learner.run.wrapping_add(1), ..self.learner }, out)
            }
            LearnMessage::Set(setting, text) => {
                let has_changed = setting.read(&mut self.learner.settings, &text).is_ok();
                if has_changed && self.is_running {
                    self.press_train(state, out);
                }
            }
            LearnMessage::ToggleRunning if self.is_running => self.pause(out),
            LearnMessage::ToggleRunning => self.press_train(state, out),
            LearnMessage::Step => self.showing.toggle(&self.setup),
            LearnMessage::Enter(view) => self.enter(view, out),
            LearnMessage::OpenLoss => {
                if let Some(record) =
                    self.policy.as_ref().and_then(|policy| self.showing.lost_episode(&self.setup, policy))
                {
                    out.send(Command::show(&record));
                }
            }
            LearnMessage::Save => {
                if let Some(agent) = &self.agent {
                    out.download(
                        format!("{}-{}.agent.json", self.setup.env.file_name(), agent.algorithm.id()),
                        agent.to_file(&self.setup),
                    );
                }
            }
            LearnMessage::Trained(reply) if self.is_running => self.receive(reply, out),
            _ => {}
        }
    }

    fn press_train(&mut self, state: &State, out: &mut Outbox) {
        let (server, is_elsewhere) = (&state.features.server, !self.setup.env.has_rules());
        if state.features.build.defers(LearnMessage::ToggleRunning, state, out) {
            return;
        }
        if is_elsewhere && server.options_text.is_some() && !self.is_running {
            out.send(ServerMessage::ApplyOptions);
            if server.typed_options(&self.setup.options).is_ok_and(|typed| typed == self.setup.options) {
                out.send(LearnMessage::ToggleRunning);
            }
            return;
        }
        if let Some(connection) = &server.connection {
            self.follow_handle(&connection.server.env);
        }
        let (Learner { algorithm, settings, run }, setup) = (self.learner, self.setup.clone());
        let seed = setup.seed.wrapping_add(run);
        let agent = match &self.agent {
            Some(agent) => agent.check_fit(setup.env.id(), &setup).map(|()| Agent { settings, ..Agent::clone(agent) }),
            None => Agent::blank(&setup, algorithm, settings, seed),
        };
        let agent = match agent {
            Ok(agent) => agent,
            Err(error) => return self.outcome = Some(Err(error)),
        };
        out.cancel(TRAINING);
        match server.connection.clone() {
            _ if !is_elsewhere => {
                let job = Job::Train { agent: agent.to_file(&setup), seed };
                out.effect(FeatureEffect::AskWorker(TRAINING, Box::new(job), |reply| {
                    LearnMessage::Trained(reply).into()
                }));
            }
            Some(connection) => out.spawn(TRAINING, async move |outside| {
                LearnMessage::Trained(train_elsewhere(Record { seed, ..setup }, connection, agent, outside).await)
            }),
            None => return,
        }
        (self.is_running, self.was_trained, self.outcome) = (true, true, None);
    }

    fn receive(&mut self, reply: Reply, out: &mut Outbox) {
        match reply {
            Reply::Trained(Trained { file, group, record, stop }) => {
                match Agent::read(&file) {
                    Ok(opened) => self.take(opened.expect("a job sends an agent").agent),
                    Err(error) => self.outcome = Some(Err(error)),
                }
                self.showing.offer(record);
                (self.group, self.outcome) = (group, self.outcome.take().or(stop.map(Ok)));
            }
            Reply::Failed(cause) => self.outcome = Some(Err(Error::new(cause))),
            _ => {}
        }
        if self.outcome.is_some() {
            self.pause(out);
            if matches!(self.outcome, Some(Ok(_))) {
                self.showing.start(&self.setup);
            }
        } else if self.unsaved_reports >= REPORTS_BETWEEN_SAVES {
            self.save(out);
        }
    }

    fn enter(&self, view: View, out: &mut Outbox) {
        let Some(policy) = &self.policy else { return };
        out.send(Message::Switch(view));
        if view == View::Play {
            out.send(Command::SetPlayerSoon(PlayerChoice::Policy(policy.clone())));
        } else {
            out.send(CompareMessage::EnterAgent);
        }
    }

    pub fn pause(&mut self, out: &mut Outbox) {
        self.end(out);
        self.save(out);
    }

    /// Ends its job, if it has one.
    pub fn end(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.is_running) {
            out.cancel(TRAINING);
        }
        self.showing.is_playing = false;
    }

    pub fn save(&mut self, out: &mut Outbox) {
        let Some((agent, policy)) = self.agent.as_ref().zip(self.policy.as_ref()) else { return };
        if std::mem::take(&mut self.unsaved_reports) == 0 || agent.progress.steps == 0 {
            return;
        }
        let (env, body) = (&self.setup.env, policy.file.as_deref().unwrap_or_default().into());
        let mut work = Work::new(Kind::Agent, env.id(), agent.algorithm.title().into(), agent.steps_in_words(), body);
        work.origin = self.source.map(|source| source.to_string());
        if !std::mem::replace(&mut self.is_in_slot, true) {
            out.send(SavedMessage::Point(slot_of(env), None));
        }
        out.send(SavedMessage::Keep(slot_of(env), work));
    }

    /// It is the saved work with this id.
    pub fn keep_as(&mut self, id: &str, out: &mut Outbox) {
        out.send(SavedMessage::Point(slot_of(&self.setup.env), Some(id.into())));
        (self.is_in_slot, self.unsaved_reports) = (true, 0);
    }

    pub fn beat(&mut self) {
        self.showing.beat(&self.setup, self.policy.as_ref(), self.is_running);
    }

    pub fn beat_ms(&self) -> Option<u32> {
        (self.is_running || self.showing.is_playing).then_some(250)
    }

    pub fn curve(&self) -> &[Mark] {
        self.agent.as_ref().map_or(&[], |agent| &agent.progress.curve)
    }

    pub fn yardsticks(&self) -> Yardsticks {
        self.agent.as_ref().map(|agent| agent.progress.yardsticks.clone()).unwrap_or_default()
    }

    pub fn gaming(&self) -> Option<[Mark; 2]> {
        gaming(self.curve(), 0)
    }

    /// A game's table has learners of its own.
    pub fn algorithms(env: &Handle) -> impl Iterator<Item = Algorithm> {
        let with_rows = [Algorithm::QLearning, Algorithm::Sarsa].into_iter().filter(|_| env.encoding.is_none());
        [Algorithm::Ppo, Algorithm::NetworkGrpo].into_iter().chain(with_rows)
    }
}
