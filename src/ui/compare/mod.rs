//! Compare: any players on the same episodes of any environment.
//!
//! A run that costs nothing starts by itself, and again whenever its set-up changes. One that needs a server, Python or
//! a model starts only when it is asked to, and stops out of sight of the button that cancels it.

mod feature;
mod job;
mod paid_runs;

mod run;
mod running;
mod setup;
mod stored_run;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub mod view;
mod worker;

pub use job::{News, Plan};
pub use paid_runs::PaidRuns;
pub use run::{Paid, Run};
pub use setup::{COUNTS, Setup};
pub use stored_run::work_of_setup;
pub use worker::evaluate;

use setup::{MODEL_EPISODES, episode_range, read_episodes};

use crate::engine::json::{Object, Policy, read_seed};
use crate::engine::{Agent, Error};
use crate::envs::registry::Handle;
use crate::lab::learn::Algorithm;
use crate::lab::neural::NETWORK_NAME;
use crate::lab::player::SuccessRule;
use crate::record::{Link, Record, View, number_or_text};
use crate::ui::code::Subject;
use crate::ui::learn::Learn;
use crate::ui::model::Trouble;
use crate::ui::saved::Parts;
use crate::ui::shell::{Features, Message, Outbox, State};
use crate::ui::work::Reply;

const USUAL_MODEL_EPISODES: u64 = 5;

#[derive(Default)]
pub struct Compare {
    /// The environment that all but `paid_runs` is about.
    env: Option<Handle>,
    pub setup: Setup,
    /// It picks the episodes, and has nothing to do with the seed of the world that the other views show.
    seed: u64,
    /// A learned agent that is on offer, with the options of its world.
    agent: Option<(Agent, Object)>,
    /// The run in Learn that the agent came from: its number and its algorithm.
    trained_by: Option<(u64, Algorithm)>,
    /// The agent in Learn that no link can hold, and whether it has been unticked.
    trained: Option<Policy>,
    leaves_trained_out: bool,
    /// These three are not in the link, which must never start code or a model.
    pub has_code: bool,
    pub has_model: bool,
    model_episodes: u64,
    /// The set-up as it was last in view.
    link: Option<Link>,
    /// The latest run without a model.
    pub run: Option<Run>,
    pub paid_runs: PaidRuns,
    /// How many runs have been started.
    runs: u64,
    /// Whether a worker is finding an episode or writing the records.
    pub is_exporting: bool,
    /// The field being typed in, and its text.
    pub typing: Option<(Typed, String)>,
    /// Why the latest text typed was not taken.
    pub refusal: Option<Error>,
    /// Why the model could not start, or why its request is being tried again.
    pub trouble: Option<Trouble>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Typed {
    Episodes,
    Seed,
    Success,
}

#[derive(Clone)]
pub enum CompareMessage {
    /// Tick or untick the policy with this name.
    Toggle(String),
    ToggleCode,
    /// Tick the code, which has just been opened.
    EnterCode,
    /// Tick the agent that Learn has trained.
    EnterAgent,
    ToggleModel,
    ToggleExceptions,
    SetEpisodes(u64),
    Type(Typed, String),
    Commit,
    NextSeed,
    Run,
    /// Play what the model's run in view lacks, and score it by the rule in view.
    GoOn,
    Cancel,
    /// Show the model's run with this id, which need not be of the set-up in view.
    Show(String),
    /// The parts of the saved run with this id have come.
    Restore(String, Parts),
    /// Open an episode of the player with this name.
    Watch {
        player: String,
        episode: u64,
    },
    ExportCsv,
    ExportRecords,
    ExportResults,
    Replied(Reply),
    /// From the job with this number.
    News(u64, News),
}

impl Compare {
    pub fn is_running(&self) -> bool {
        self.run.iter().chain(&self.paid_runs.all).any(Run::is_running)
    }

    /// Whether the run under way is the one that a link started.
    pub fn is_on_first_run(&self) -> bool {
        self.runs == 1 && self.run.as_ref().is_some_and(Run::is_running)
    }

    /// The set-up in view, if that is Compare.
    fn record(&self, state: &State) -> Option<Record> {
        let linked = &state.setup_of(View::Compare)?.record;
        let world = if linked.env.has_rules() { &state.features.world.draft.as_ref()?.record } else { linked };
        Some(Record { seed: self.seed, ..world.clone() })
    }

    /// Leaves it as a new visitor would find it, but for the runs that were paid for.
    fn clear(&mut self, out: &mut Outbox) {
        self.stop(out);
        self.end_export(out);
        *self = Self { paid_runs: std::mem::take(&mut self.paid_runs), ..Self::default() };
    }

    /// The environment's code has changed, so the figures are no longer about it.
    fn forget_run(&mut self, out: &mut Outbox) {
        self.stop(out);
        self.run.take_if(|run| run.plan.setup.env.has_code());
    }

    /// A link that names no set-up, as from another view's tab, returns to the one that was left, with its seed.
    fn follow(&mut self, link: &Link, out: &mut Outbox) -> Result<(), Error> {
        let env = &link.record.env;
        if self.env.as_ref() != Some(env) {
            self.clear(out);
            (self.env, self.model_episodes) = (Some(env.clone()), USUAL_MODEL_EPISODES);
        }
        let agent =
            link.agent.clone().map(|agent| (agent, link.record.world().map(|world| world.options).unwrap_or_default()));
        if let Some(left) = self.link.as_ref().filter(|_| link.extras.is_empty() && link.record.seed == 0) {
            self.seed = left.record.seed;
            if agent.is_some() && agent != self.agent {
                (self.agent, self.trained_by) = (agent, None);
                self.tick(env, |policy, is_ticked| is_ticked || policy.agent.is_some());
            }
            return Ok(());
        }
        self.trained_by.take_if(|_| agent != self.agent);
        (self.setup, self.agent, self.seed) = (Setup::all(env, link.agent.as_ref()), agent, link.record.seed);
        Setup::read(link).map(|setup| self.setup = setup)
    }

    /// Takes the agent as it now is, if Learn has trained it further.
    fn follow_learner(&mut self, learn: &Learn, is_in_view: bool, out: &mut Outbox) {
        let Some(((agent, home), table)) = self.agent.as_mut().zip(learn.table.as_ref()) else { return };
        let Some(latest) = table
            .agent()
            .filter(|_| table.trainer.world.options == *home && self.env.as_ref() == Some(&table.trainer.record.env))
        else {
            return;
        };
        let run = Some((table.run, table.trainer.algorithm));
        if *agent == latest {
            self.trained_by = run;
        } else if is_in_view && self.trained_by == run {
            *agent = latest;
            out.send(Message::Inform(
                "The learned agent has been trained further, so it is scored as it is now.".into(),
            ));
        }
    }

    /// Catches up with the set-up in view, and returns the link to all of it.
    fn keep_in_step(&mut self, record: &Record, features: &Features, out: &mut Outbox) -> Link {
        self.trained = features.learn.policy_for(record).cloned();
        let is_new_world = self.link.as_ref().is_none_or(|link| link.record.options != record.options);
        let fits = |home: &Object| record.world().is_ok_and(|world| world.options == *home);
        if self.agent.take_if(|(_, home)| is_new_world && !fits(home)).is_some() {
            let was_alone = self.setup.policies.len() == 1;
            self.tick(&record.env, |_, is_ticked| is_ticked || was_alone);
            out.send(Message::Inform("The learned agent was taken out, since it was trained on another world.".into()));
        }
        let link = Link {
            agent: self.agent().cloned(),
            extras: self.setup.extras(),
            ..Link::to(View::Compare, record.clone())
        };
        self.link = Some(link.clone());
        if self.runs_unasked() {
            let plan = self.plan(record, features);
            // Code is run again only when the visitor says that it is ready.
            let is_current = |run: &Run| {
                run.plan.code.is_some() == self.has_code
                    && run.plan == Plan { code: run.plan.code.clone(), ..plan.clone() }
            };
            if !self.run.as_ref().is_some_and(is_current) {
                self.start_free(plan, out);
            }
        }
        link
    }

    /// Changes the set-up. `record` is the one in view.
    fn edit(&mut self, message: CompareMessage, record: &Record) {
        match message {
            CompareMessage::Toggle(name) if name == NETWORK_NAME => self.leaves_trained_out ^= true,
            CompareMessage::EnterAgent => self.leaves_trained_out = false,
            CompareMessage::Toggle(name) => {
                self.tick(&record.env, |policy, is_ticked| is_ticked != (policy.name == name))
            }
            CompareMessage::ToggleCode => self.has_code ^= true,
            CompareMessage::ToggleModel => (self.has_model, self.typing, self.trouble) = (!self.has_model, None, None),
            CompareMessage::ToggleExceptions => self.setup.scoring.exceptions_waste_turns ^= true,
            CompareMessage::SetEpisodes(episodes) => (self.setup.episodes, self.typing) = (episodes, None),
            CompareMessage::Type(field, text) => {
                // The most that a model's run can cost is on view, and must follow the field.
                if self.has_model && field == Typed::Episodes {
                    self.model_episodes = read_episodes(&text, MODEL_EPISODES).unwrap_or(self.model_episodes);
                }
                self.typing = Some((field, text));
            }
            CompareMessage::NextSeed => (self.seed, self.typing) = (self.seed.wrapping_add(1), None),
            CompareMessage::Commit => self.commit(record),
            _ => {}
        }
    }

    /// Refused text stays in its field, to be mended.
    fn commit(&mut self, record: &Record) {
        let Some((field, text)) = &self.typing else { return };
        let committed = match field {
            Typed::Episodes if self.has_model => {
                read_episodes(text, MODEL_EPISODES).map(|count| self.model_episodes = count)
            }
            Typed::Episodes => read_episodes(text, episode_range(&record.env)).map(|count| self.setup.episodes = count),
            Typed::Seed => read_seed(&number_or_text(text)).map(|seed| self.seed = seed),
            Typed::Success => SuccessRule::read(text).map(|rule| self.setup.scoring.success = rule),
        };
        self.typing.take_if(|_| committed.is_ok());
        self.refusal = committed.err();
    }

    /// `is_ticked` is given each policy on offer, and whether it is ticked now.
    fn tick(&mut self, env: &Handle, is_ticked: impl Fn(&Policy, bool) -> bool) {
        let ticked = env
            .policies_with(self.agent())
            .into_iter()
            .filter(|policy| is_ticked(policy, self.setup.policies.contains(&policy.name)));
        self.setup.policies = ticked.map(|policy| policy.name).collect();
    }

    fn agent(&self) -> Option<&Agent> {
        self.agent.as_ref().map(|(agent, _)| agent)
    }

    /// The policies that can be entered.
    pub fn offered(&self, env: &Handle) -> Vec<Policy> {
        env.policies_with(self.agent()).into_iter().chain(self.trained.clone()).collect()
    }

    pub fn is_ticked(&self, policy: &Policy) -> bool {
        if policy.file.is_some() { !self.leaves_trained_out } else { self.setup.policies.contains(&policy.name) }
    }

    pub fn runs_unasked(&self) -> bool {
        !self.has_model && self.env.as_ref().is_some_and(|env| env.has_rules())
    }

    /// Whether there is a run on this environment to look at, even without a connection.
    pub fn has_runs(&self) -> bool {
        self.run.iter().chain(&self.paid_runs.all).any(|run| Some(&run.plan.setup.env) == self.env.as_ref())
    }

    pub fn has_players(&self) -> bool {
        self.has_model
            || self.has_code
            || !self.setup.policies.is_empty()
            || (self.trained.is_some() && !self.leaves_trained_out)
    }

    /// Everyone plays as few episodes as the model does.
    pub fn episodes(&self) -> u64 {
        if self.has_model { self.model_episodes } else { self.setup.episodes }
    }

    /// What would be played now, apart from a model.
    fn plan(&self, record: &Record, features: &Features) -> Plan {
        Plan {
            setup: record.clone(),
            episodes: self.episodes(),
            scoring: self.setup.scoring.clone(),
            model: None,
            policies: self.offered(&record.env).into_iter().filter(|policy| self.is_ticked(policy)).collect(),
            code: self.has_code.then(|| features.drafts().code(&Subject::Policy(record.env.clone())).into()),
            source: features.source_of(&record.env),
        }
    }

    /// The run whose table belongs beside this set-up.
    pub fn shown(&self, record: &Record) -> Option<&Run> {
        if self.has_model { Some(&self.paid_runs.all[self.paid_runs.shown(record)?]) } else { self.run.as_ref() }
    }

    /// Whether `run` was made with another set-up than the one in view. A form that names no model says nothing of that.
    pub fn is_out_of_date(&self, run: &Run, record: &Record, features: &Features) -> bool {
        let model = run.plan.model.clone().map(|own| features.model_form.settings(&record.env).unwrap_or(own));
        let now = self.plan(record, features);
        run.plan != Plan { model, source: run.plan.source, ..now } || has_changed(run.plan.source, now.source)
    }
}

/// Whether an environment's rules are known to differ from what they were.
pub fn has_changed(source: Option<u64>, now: Option<u64>) -> bool {
    source.zip(now).is_some_and(|(then, now)| then != now)
}
