//! What the reducer knows of the world outside, so that it never has to ask.

use super::Storage;
use crate::engine::Stream;

/// Facts about the page that hold for the whole visit.
#[derive(Clone, Default)]
pub struct Host {
    /// The page's address, without its query and its hash.
    pub page_url: String,
    /// The address of `openenv-playground serve`, if that is what serves the page.
    pub server_url: Option<String>,
    /// What that server offers on the home page, with spaces between: the addresses that it relays for, then `watch`.
    pub offers: String,
    pub prefers_reduced_motion: bool,
    /// Whether this is the build that has only the gallery and Play.
    pub is_small_build: bool,
    /// The seeds of new episodes are drawn from this.
    pub entropy: u64,
    /// The earlier episodes, as the tab's storage held them at the start.
    pub episodes: String,
    /// Whether the tab was watching a model play, which only the full build can show again.
    pub has_conversation: bool,
    pub storage: Storage,
}

impl Host {
    pub fn relayed(&self) -> impl Iterator<Item = &str> {
        self.offers.split(' ').filter(|offer| offer.contains(':'))
    }

    pub fn offers_watch(&self) -> bool {
        self.offers.split(' ').any(|offer| offer == "watch")
    }
}

/// The source of new seeds, and of numbers that tell things apart.
pub struct Fresh {
    seeds: Stream,
    latest_number: u32,
}

impl Fresh {
    pub fn new(entropy: u64) -> Self {
        Self { seeds: Stream::for_learner(entropy), latest_number: 0 }
    }

    /// It is below 2^32, so that it is short enough to read out.
    pub fn seed(&mut self) -> u64 {
        self.seeds.next_seed() >> 32
    }

    /// It is never the same twice.
    pub fn number(&mut self) -> u32 {
        self.latest_number += 1;
        self.latest_number
    }
}
