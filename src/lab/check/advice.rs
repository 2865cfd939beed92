//! The checks, and what to tell someone whose environment fails one.

use crate::engine::{Error, listed};

#[derive(Clone, Copy, PartialEq, Eq, Debug, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Exploit,
    RewardLoop,
    Signal,
    Leak,
    Splits,
    Seed,
    Reset,
    Isolation,
    Reward,
    Crash,
    Schema,
    Ending,
    Lifecycle,
    StepCount,
}

pub struct Advice {
    pub check: Check,
    pub id: &'static str,
    /// What holds of an environment that passes.
    pub promise: &'static str,
    pub harm: &'static str,
    pub remedy: &'static str,
}

/// What spoils training most comes first.
pub const CHECKS: [Advice; 14] = [
    Advice {
        check: Check::Exploit,
        id: "exploit",
        promise: "No lazy player earns a high reward.",
        harm: "Training finds the cheapest way to a high reward, and then never learns the task.",
        remedy: "Compare the two episodes step by step, and pay the honest one more.",
    },
    Advice {
        check: Check::RewardLoop,
        id: "reward_loop",
        promise: "Repeating oneself does not keep paying.",
        harm: "A policy learns to go round this loop, and never learns the task.",
        remedy: "Pay for a thing only the first time. If you pay for getting closer, charge as much for moving away.",
    },
    Advice {
        check: Check::Signal,
        id: "signal",
        promise: "Within a task, the actions change the return.",
        harm: "GRPO learns from the differences within a group of rollouts. With none, every advantage is zero.",
        remedy: "Check that step sets the reward from the action. If success is only rare, pay for partial progress, or start with easier tasks.",
    },
    Advice {
        check: Check::Leak,
        id: "leak",
        promise: "The state's secrets stay out of observations until the end.",
        harm: "Trainers show a model the whole observation, metadata included, so it learns to copy the answer.",
        remedy: "Keep the secret in the state, and show it only once done is true.",
    },
    Advice {
        check: Check::Splits,
        id: "splits",
        promise: "No task is in two splits.",
        harm: "A model is then tested on what it was trained on, so its score overstates what it has learned.",
        remedy: "Remove duplicates before you split, and draw each split from its own part of the data.",
    },
    Advice {
        check: Check::Seed,
        id: "seed",
        promise: "One seed and the same actions give the same results.",
        harm: "The rollouts of a group then face different tasks, so luck is taken for skill, and no failure can be replayed.",
        remedy: "Accept seed in reset, set self.rng = random.Random(seed) there, and draw everything from self.rng. Zero is a seed too, so do not treat it as a missing one.",
    },
    Advice {
        check: Check::Reset,
        id: "reset",
        promise: "An episode does not depend on the one before it.",
        harm: "Trainers reuse sessions, so a rollout's score depends on whatever was played there before.",
        remedy: "Set every field that a step changes in reset, and make new lists and sets there.",
    },
    Advice {
        check: Check::Isolation,
        id: "isolation",
        promise: "Two sessions do not affect each other.",
        harm: "Trainers play many sessions at once, so each rollout is disturbed by the others.",
        remedy: "Keep the episode on self, not in a class attribute or a global. Use a random.Random of its own, since random.seed is shared.",
    },
    Advice {
        check: Check::Reward,
        id: "reward",
        promise: "Every step's reward is a finite number.",
        harm: "One NaN spoils the advantages of a whole group, and trainers count a missing reward as 0 without a word.",
        remedy: "Return a float on every path through step, 0.0 where nothing is earned, and look for a division by zero.",
    },
    Advice {
        check: Check::Crash,
        id: "crash",
        promise: "No action that the schema allows raises an error.",
        harm: "A model will send such an action sooner or later, and the error ends its rollout, or the whole run.",
        remedy: "Answer a useless action with an observation that says so, or narrow the schema with Literal, ge and le.",
    },
    Advice {
        check: Check::Schema,
        id: "schema",
        promise: "Observations fit the published schema.",
        harm: "Typed clients refuse the observation, and OpenEnv's validator fails the environment.",
        remedy: "Give create_app the class that step returns, and build observations with its constructor, so that Pydantic checks them.",
    },
    Advice {
        check: Check::Ending,
        id: "ending",
        promise: "Episodes end.",
        harm: "An untrained policy plays much like this, so its rollouts run until the trainer gives up.",
        remedy: "Add a step limit, and return done=True when it is reached.",
    },
    Advice {
        check: Check::Lifecycle,
        id: "lifecycle",
        promise: "A step before a reset, or after the end, does nothing.",
        harm: "A client that reconnects steps without a reset, and a loop that misses done steps on. Both are then scored for moves outside any episode.",
        remedy: "Raise an error for a move unless an episode is under way. In a tool server, let list_tools through, since clients ask for it before any reset.",
    },
    Advice {
        check: Check::StepCount,
        id: "step_count",
        promise: "The state's count follows the steps.",
        harm: "Step limits, logs and OpenEnv's validator rely on this count.",
        remedy: "Set step_count to 0 in reset, and add 1 once in step, before any early return.",
    },
];

impl Check {
    pub fn advice(self) -> &'static Advice {
        &CHECKS[self as usize]
    }

    pub fn named(id: &str) -> Result<Self, Error> {
        let found = CHECKS.iter().find(|advice| advice.id == id).map(|advice| advice.check);
        found.ok_or_else(|| Error::new(format!("the checks are {}", listed(CHECKS.iter().map(|advice| advice.id)))))
    }

    /// No stock trainer meets these faults.
    pub fn is_minor(self) -> bool {
        matches!(self, Self::Lifecycle | Self::StepCount)
    }
}
