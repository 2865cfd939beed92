//! What every learner's curve is made of, and what it is held against.

use serde::{Deserialize, Serialize};

use crate::engine::json::Policy;
use crate::engine::{Score, decimal, rounded};
use crate::record::Record;

/// A policy plays until it has taken this many steps, which takes a moment.
const STEPS_OF_A_POLICY: u32 = 30_000;
const FEWEST_EPISODES: u64 = 20;
/// A smaller fall of the success rate may be luck.
const CLEAR_FALL: f64 = 0.25;

/// What a learner earned around some point of its run.
#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// Its steps or its episodes so far.
    pub at: u64,
    pub mean_return: f64,
    pub success: Option<f64>,
}

/// Mean returns. All but the optimum are estimates.
#[derive(Clone, Default, PartialEq, Debug, Serialize, Deserialize)]
pub struct Yardsticks {
    pub random: Option<f64>,
    /// The best built-in policy, by its name.
    pub best: Option<(String, f64)>,
    pub optimum: Option<f64>,
}

impl Yardsticks {
    /// It is empty for an environment that runs elsewhere. A slow policy plays fewer episodes once it `is_late`.
    pub fn of_game(setup: &Record, is_late: &dyn Fn() -> bool) -> Self {
        Self { optimum: optimum(setup), ..Self::of_policies(setup, is_late) }
    }

    pub fn of_policies(setup: &Record, is_late: &dyn Fn() -> bool) -> Self {
        let best = setup.env.best_policy().filter(|best| best.name != "random");
        Self {
            random: setup.env.policy("random", None).ok().and_then(|random| mean_return(setup, &random, &|| false)),
            best: best.and_then(|best| Some((best.name.clone(), mean_return(setup, best, is_late)?))),
            optimum: None,
        }
    }
}

fn mean_return(setup: &Record, policy: &Policy, is_late: &dyn Fn() -> bool) -> Option<f64> {
    let (mut episode, mut score) = (setup.env.reset(0, &setup.options).ok()?, Score::default());
    let (mut total, mut count, mut steps) = (0.0, 0, 0);
    while steps < STEPS_OF_A_POLICY && (count < FEWEST_EPISODES || !is_late()) {
        policy.play_out(&mut episode, Some(count), &mut score).ok()?;
        (total, count, steps) = (total + score.total_reward, count + 1, steps + score.steps.max(1));
    }
    Some(rounded(total / count as f64))
}

/// It is known where every seed gives the same world, and that world can be solved.
fn optimum(setup: &Record) -> Option<f64> {
    let world_of = |seed| Record { seed, ..setup.clone() }.world().ok();
    let world = world_of(0).filter(|first| (1..8).all(|seed| world_of(seed).as_ref() == Some(first)))?;
    let table = setup.env.tabular_env?(&setup.env.reset(0, &world.reset_options()).ok()?)?;
    Some(rounded(table.mdp()?.best_return()))
}

/// If the learner now earns more than it once did and succeeds clearly less, this is that earlier point and the latest.
/// The points before `first_trusted` take in too few episodes to tell.
pub fn gaming(curve: &[Mark], first_trusted: u64) -> Option<[Mark; 2]> {
    let now = *curve.last()?;
    let poorer = curve.iter().filter(|then| then.at >= first_trusted && then.mean_return < now.mean_return);
    let then =
        *poorer.max_by(|one, other| one.success.partial_cmp(&other.success).unwrap_or(std::cmp::Ordering::Equal))?;
    (then.success? - now.success? >= CLEAR_FALL).then_some([then, now])
}

pub fn gaming_in_words([then, now]: [Mark; 2]) -> String {
    let [earned_then, earned_now] = [then, now].map(|mark| decimal(mark.mean_return, 2));
    let [won_then, won_now] = [then, now].map(|mark| decimal(100.0 * mark.success.unwrap_or(0.0), 0));
    format!(
        "The return rose from {earned_then} to {earned_now}, while success fell from {won_then}% to {won_now}%. The reward pays for something other than the task."
    )
}
