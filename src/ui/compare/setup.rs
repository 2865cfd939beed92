//! The part of a Compare link that is its own: which policies play, how many episodes, and how they are scored.

use std::ops::RangeInclusive;

use crate::engine::json::Policy;
use crate::engine::{Agent, Error, quoted, with_commas};
use crate::envs::registry::Handle;
use crate::lab::player::{Scoring, SuccessRule};
use crate::record::Link;
use crate::ui::shell::address::unknown_parameter;

pub const COUNTS: [u64; 5] = [100, 1000, 10_000, 100_000, 1_000_000];
/// How many episodes a model may play, and how many an environment that runs elsewhere.
pub const MODEL_EPISODES: RangeInclusive<u64> = 1..=1000;
const EPISODES_ELSEWHERE: RangeInclusive<u64> = 1..=10_000;

#[derive(Clone, Default)]
pub struct Setup {
    /// The names of those that are ticked.
    pub policies: Vec<String>,
    pub episodes: u64,
    pub scoring: Scoring,
}

impl Setup {
    pub fn all(env: &Handle, agent: Option<&Agent>) -> Self {
        let policies = env.policies_with(agent).into_iter().map(|policy| policy.name).collect();
        Self { policies, episodes: env.usual_episodes, scoring: Scoring::default() }
    }

    pub fn read(link: &Link) -> Result<Self, Error> {
        let (env, agent) = (&link.record.env, link.agent.as_ref());
        let mut setup = Self::all(env, agent);
        for (name, text) in &link.extras {
            match (name.as_str(), text.as_str()) {
                ("episodes", _) => setup.episodes = read_episodes(text, episode_range(env))?,
                ("policies", _) => {
                    let names = text.split(',').map(str::trim).filter(|name| !name.is_empty());
                    let named = names.map(|name| env.policy(name, agent)).collect::<Result<Vec<_>, _>>()?;
                    setup.policies.retain(|name| named.iter().any(|policy| policy.name == *name));
                }
                ("success", _) => setup.scoring.success = SuccessRule::read(text)?,
                ("exceptions", "wasted") => setup.scoring.exceptions_waste_turns = true,
                ("exceptions", _) => {
                    return Err(Error::new(format!("exceptions can only be wasted, not {}", quoted(text))));
                }
                _ => {
                    return Err(unknown_parameter(
                        name,
                        link,
                        &["seed", "policies", "episodes", "success", "exceptions"],
                    ));
                }
            }
        }
        Ok(setup)
    }

    pub fn policies_of(&self, env: &Handle, agent: Option<&Agent>) -> Vec<Policy> {
        env.policies_with(agent).into_iter().filter(|policy| self.policies.contains(&policy.name)).collect()
    }

    pub fn extras(&self) -> Vec<(String, String)> {
        let own = [("policies".into(), self.policies.join(",")), ("episodes".into(), self.episodes.to_string())];
        own.into_iter().chain(Self::extras_of(&self.scoring)).collect()
    }

    pub fn extras_of(Scoring { success, exceptions_waste_turns }: &Scoring) -> Vec<(String, String)> {
        let success = (*success != SuccessRule::AsTold).then(|| ("success".into(), success.to_string()));
        success.into_iter().chain(exceptions_waste_turns.then(|| ("exceptions".into(), "wasted".into()))).collect()
    }
}

pub fn episode_range(env: &Handle) -> RangeInclusive<u64> {
    let [least, .., most] = COUNTS;
    if env.has_rules() { least..=most } else { EPISODES_ELSEWHERE }
}

/// Thousands may be set apart, as the page itself writes them.
pub fn read_episodes(text: &str, range: RangeInclusive<u64>) -> Result<u64, Error> {
    text.replace([',', ' ', '_'], "").parse().ok().filter(|count| range.contains(count)).ok_or_else(|| {
        let [least, most] = [*range.start(), *range.end()].map(with_commas);
        Error::new(format!("episodes must be a whole number from {least} to {most}, not {}", quoted(text)))
    })
}
