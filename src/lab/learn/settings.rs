//! The learners and their settings, described once for sliders, links, flags and files.

use serde::{Deserialize, Serialize};

use crate::engine::json::World;
use crate::engine::{Error, excerpt, listed, quoted};
use crate::envs::registry::Handle;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Algorithm {
    ValueIteration,
    QLearning,
    Sarsa,
    Grpo,
    Ppo,
    NetworkGrpo,
}

use Algorithm::{Grpo, NetworkGrpo, Ppo, QLearning, Sarsa};

impl Algorithm {
    pub const ALL: [Self; 6] = [Self::ValueIteration, QLearning, Sarsa, Grpo, Ppo, NetworkGrpo];

    pub fn has_network(self) -> bool {
        matches!(self, Ppo | NetworkGrpo)
    }

    /// What a game's table is learned by, and what anything else is.
    pub fn usual_for(env: &Handle) -> Self {
        if env.has_table() { QLearning } else { Ppo }
    }

    /// Where there is no table, GRPO can only mean that on a network.
    pub fn meant_for(self, env: &Handle) -> Self {
        if self == Grpo && !env.has_table() { NetworkGrpo } else { self }
    }

    /// Whether it learns the game's own table, and not from observations.
    pub fn uses_table_of(self, env: &Handle) -> bool {
        env.has_table() && !self.has_network()
    }

    pub fn id(self) -> &'static str {
        ["value_iteration", "q_learning", "sarsa", "grpo", "ppo", "network_grpo"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Value iteration", "Q-learning", "SARSA", "GRPO", "PPO", "GRPO on a network"][self as usize]
    }

    /// The unit in which the algorithm's progress is counted.
    pub fn unit(self) -> &'static str {
        if self == Self::ValueIteration { "sweep" } else { "episode" }
    }

    /// The algorithm with this name, ignoring case, spaces, `-` and `_`.
    pub fn named(name: &str) -> Result<Self, Error> {
        let letters = |text: &str| text.to_ascii_lowercase().replace(['-', '_', ' '], "");
        Self::ALL.into_iter().find(|algorithm| letters(algorithm.id()) == letters(name)).ok_or_else(|| {
            let known = listed(Self::ALL.map(Self::id));
            Error::new(format!("unknown algorithm {}; the algorithms are {known}", quoted(name)))
        })
    }
}

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub gamma: f64,
    pub alpha: f64,
    pub epsilon: f64,
    pub group_size: f64,
    pub step_size: f64,
    pub clip: f64,
    pub beta: f64,
    pub learning_rate: f64,
    pub entropy: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gamma: 0.99,
            alpha: 0.1,
            epsilon: 0.1,
            group_size: 8.0,
            step_size: 2.0,
            clip: 0.2,
            beta: 0.04,
            learning_rate: 0.002,
            entropy: 0.01,
        }
    }
}

pub struct Setting {
    pub name: &'static str,
    pub title: &'static str,
    pub meaning: &'static str,
    pub range: [f64; 2],
    /// The slider's step. A step of 1 also restricts all other input to whole numbers.
    pub notch: f64,
    pub algorithms: &'static [Algorithm],
    field: fn(&mut Settings) -> &mut f64,
}

pub static SETTINGS: [Setting; 9] = [
    Setting {
        name: "learning_rate",
        title: "Learning rate",
        meaning: "How far each update moves the weights. It falls by itself when the curve levels off.",
        range: [0.0, 0.02],
        notch: 0.0001,
        algorithms: &[Ppo, NetworkGrpo],
        field: |settings| &mut settings.learning_rate,
    },
    Setting {
        name: "entropy",
        title: "Entropy bonus",
        meaning: "A reward for staying undecided, which keeps it exploring.",
        range: [0.0, 0.5],
        notch: 0.01,
        algorithms: &[Ppo, NetworkGrpo],
        field: |settings| &mut settings.entropy,
    },
    Setting {
        name: "alpha",
        title: "α, learning rate",
        meaning: "How far a value moves to its target. Above 1 it overshoots.",
        range: [0.0, 2.0],
        notch: 0.01,
        algorithms: &[QLearning, Sarsa],
        field: |settings| &mut settings.alpha,
    },
    Setting {
        name: "epsilon",
        title: "ε, exploration",
        meaning: "The chance of a random action.",
        range: [0.0, 1.0],
        notch: 0.01,
        algorithms: &[QLearning, Sarsa],
        field: |settings| &mut settings.epsilon,
    },
    Setting {
        name: "group_size",
        title: "G, group size",
        meaning: "Rollouts from one start, compared with each other.",
        range: [2.0, 64.0],
        notch: 1.0,
        algorithms: &[Grpo, NetworkGrpo],
        field: |settings| &mut settings.group_size,
    },
    Setting {
        name: "step_size",
        title: "η, step size",
        meaning: "How far each pass moves the table.",
        range: [0.0, 20.0],
        notch: 0.1,
        algorithms: &[Grpo],
        field: |settings| &mut settings.step_size,
    },
    Setting {
        name: "clip",
        title: "c, clip",
        meaning: "A probability that has changed by this share is pushed no further.",
        range: [0.01, 1.0],
        notch: 0.01,
        algorithms: &[Grpo, Ppo, NetworkGrpo],
        field: |settings| &mut settings.clip,
    },
    Setting {
        name: "beta",
        title: "β, KL penalty",
        meaning: "A pull back to the starting policy, which keeps it exploring.",
        range: [0.0, 0.5],
        notch: 0.01,
        algorithms: &[Grpo],
        field: |settings| &mut settings.beta,
    },
    Setting {
        name: "gamma",
        title: "γ, discount",
        meaning: "What a reward is worth when it comes one step later.",
        range: [0.0, 1.0],
        notch: 0.01,
        algorithms: &[Algorithm::ValueIteration, QLearning, Sarsa, Grpo, Ppo],
        field: |settings| &mut settings.gamma,
    },
];

impl Setting {
    pub fn get(&self, mut settings: Settings) -> f64 {
        *(self.field)(&mut settings)
    }

    pub fn read(&self, settings: &mut Settings, text: &str) -> Result<(), Error> {
        let not_a_number = |_| Error::new(format!("{} must be a number, not {}", self.name, quoted(text)));
        self.set(settings, text.parse().map_err(not_a_number)?)
    }

    pub fn set(&self, settings: &mut Settings, value: f64) -> Result<(), Error> {
        let ([least, most], is_whole) = (self.range, self.notch == 1.0);
        if !(least..=most).contains(&value) || (is_whole && value.fract() != 0.0) {
            let kind = if is_whole { "a whole number" } else { "a number" };
            return Err(Error::new(format!(
                "{} must be {kind} from {least} to {most}, not {}",
                self.name,
                excerpt(&value.to_string())
            )));
        }
        *(self.field)(settings) = value;
        Ok(())
    }
}

impl Settings {
    /// The default settings. With hidden state an action's rewards vary widely, so a lower alpha averages them out.
    pub fn usual_for(world: &World) -> Self {
        Self { alpha: if world.has_hidden_state { 0.01 } else { 0.1 }, ..Self::default() }
    }

    pub fn checked(mut self) -> Result<Self, Error> {
        let given = self;
        for setting in &SETTINGS {
            setting.set(&mut self, setting.get(given))?;
        }
        Ok(self)
    }
}
