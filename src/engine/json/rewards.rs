//! Reads the rewards of an environment that runs elsewhere, and adds them up.

use serde_json::Value;

use super::shown;
use crate::engine::{Error, rounded};

/// The members by which a reward that is an object counts.
const TOTAL_NAMES: [&str; 4] = ["value", "total", "score", "reward"];
const MOST_PARTS: usize = 32;
/// Rewards that are all smaller than this would lose digits if their sum were rounded as other returns are.
const SMALL_REWARD: f64 = 1e-3;

/// What the steps of one episode have paid.
#[derive(Clone, Default)]
pub struct Rewards {
    sum: f64,
    largest: f64,
    /// How many steps gave a number, and how many gave null.
    pub numbers: u32,
    pub nulls: u32,
    /// The sum of each other number in rewards that are objects, by its name.
    pub parts: Vec<(String, f64)>,
}

/// `None` for null. True and false count as 1 and 0.
pub fn read_reward(reward: &Value) -> Result<Option<f64>, Error> {
    let total = total_name(reward).map_or(reward, |name| &reward[name]);
    match number(total) {
        None if !total.is_null() => Err(Error::new(format!("the reward is {}, which is not a number", shown(reward)))),
        number => Ok(number),
    }
}

/// A result's reward, if it is a number.
pub fn reward_of(result: &Value) -> Option<f64> {
    read_reward(&result["reward"]).ok()?
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or(value.as_bool().map(f64::from))
}

fn total_name(reward: &Value) -> Option<&'static str> {
    let mut names = TOTAL_NAMES.into_iter();
    names.clone().find(|name| number(&reward[name]).is_some()).or_else(|| names.find(|name| reward.get(name).is_some()))
}

impl Rewards {
    pub fn add(&mut self, reward: &Value) {
        let Ok(Some(paid)) = read_reward(reward) else {
            self.nulls += 1;
            return;
        };
        self.sum += paid;
        self.largest = self.largest.max(paid.abs());
        self.numbers += 1;
        for (name, part) in reward.as_object().into_iter().flatten() {
            if Some(name.as_str()) != total_name(reward) {
                self.add_part(format!("reward.{name}"), part);
            }
        }
    }

    pub fn total(&self) -> f64 {
        if self.largest < SMALL_REWARD { self.sum } else { rounded(self.sum) }
    }

    fn add_part(&mut self, name: String, part: &Value) {
        for (inner, part) in part.as_object().into_iter().flatten() {
            self.add_part(format!("{name}.{inner}"), part);
        }
        let Some(paid) = part.as_f64() else { return };
        match self.parts.iter().position(|(known, _)| *known == name) {
            Some(position) => self.parts[position].1 += paid,
            None if self.parts.len() < MOST_PARTS => self.parts.push((name, paid)),
            None => {}
        }
    }
}
