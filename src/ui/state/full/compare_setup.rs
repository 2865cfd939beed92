//! The part of a Compare link that is its own: who plays, and how many episodes.

use super::workspace::unknown_parameter;
use crate::backend::Entry;
use crate::engine::{Agent, Error, quoted, with_commas};
use crate::json::Policy;
use crate::record::Link;

pub const COUNTS: [u64; 5] = [100, 1000, 10_000, 100_000, 1_000_000];

pub struct Setup {
    /// There is always at least one.
    pub policies: Vec<Policy>,
    pub episodes: u64,
}

impl Setup {
    pub fn all(env: &Entry, agent: Option<&Agent>) -> Self {
        Self { policies: env.policies_with(agent), episodes: env.usual_episodes }
    }

    pub fn read(link: &Link) -> Result<Self, Error> {
        let (env, agent) = (link.record.env, link.agent.as_ref());
        let mut setup = Self::all(env, agent);
        for (name, text) in &link.extras {
            match name.as_str() {
                "episodes" => setup.episodes = read_episodes(text)?,
                "policies" => {
                    let named =
                        text.split(',').map(|name| env.policy(name.trim(), agent)).collect::<Result<Vec<_>, _>>()?;
                    setup.policies.retain(|policy| named.contains(policy));
                }
                _ => return Err(unknown_parameter(name, link, &["seed", "policies", "episodes"])),
            }
        }
        Ok(setup)
    }

    pub fn extras(&self) -> Vec<(String, String)> {
        let names: Vec<&str> = self.policies.iter().map(|policy| policy.name.as_str()).collect();
        vec![("policies".into(), names.join(",")), ("episodes".into(), self.episodes.to_string())]
    }
}

/// Thousands may be set apart, as the page itself writes them.
pub fn read_episodes(text: &str) -> Result<u64, Error> {
    let [least, .., most] = COUNTS;
    text.replace([',', ' ', '_'], "").parse().ok().filter(|count| (least..=most).contains(count)).ok_or_else(|| {
        Error::new(format!(
            "episodes must be a whole number from {least} to {}, not {}",
            with_commas(most),
            quoted(text)
        ))
    })
}
