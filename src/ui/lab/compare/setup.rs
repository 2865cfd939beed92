//! The part of a Compare link that is its own: who plays, and how many episodes.

use crate::engine::{Agent, Error, Player, quoted};
use crate::envs::Entry;
use crate::lab::compare::Entrant;
use crate::lab::with_commas;
use crate::record::Link;
use crate::ui::lab::app::unknown_parameter;

pub const COUNTS: [u64; 5] = [100, 1000, 10_000, 100_000, 1_000_000];

pub struct Setup {
    /// Never empty.
    pub players: Vec<Player>,
    pub episodes: u64,
}

impl Setup {
    pub fn all(env: &Entry, agent: Option<&Agent>) -> Self {
        Self { players: env.players(agent), episodes: env.about.usual_episodes }
    }

    pub fn read(link: &Link) -> Result<Self, Error> {
        let (env, agent) = (link.record.env, link.agent.as_ref());
        let mut setup = Self::all(env, agent);
        for (name, text) in &link.extras {
            match name.as_str() {
                "episodes" => setup.episodes = read_episodes(text)?,
                "policies" => {
                    let named =
                        text.split(',').map(|name| env.player(name.trim(), agent)).collect::<Result<Vec<_>, _>>()?;
                    setup.players.retain(|player| named.contains(player));
                }
                _ => return Err(unknown_parameter(name, link, &["seed", "policies", "episodes"])),
            }
        }
        Ok(setup)
    }

    pub fn extras(&self, env: &Entry) -> Vec<(String, String)> {
        let names: Vec<&str> = self.players.iter().map(|player| env.about_player(player).name).collect();
        vec![("policies".into(), names.join(",")), ("episodes".into(), self.episodes.to_string())]
    }

    pub fn entrants(&self, env: &Entry) -> Vec<Entrant> {
        self.players
            .iter()
            .map(|player| Entrant { name: env.about_player(player).name.into(), player: player.clone() })
            .collect()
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
