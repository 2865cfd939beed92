//! The episodes that this tab has left. The history has them too, but it drops what lies ahead as soon as the visitor
//! goes back and then plays on. The format in the tab's storage is in docs/formats.md.

use crate::record::{Link, Record, Replaced, View};
use crate::ui::shell::{Effect, Outbox, address};

const MOST_EPISODES: usize = 200;
const MOST_BYTES: usize = 2_000_000;

#[derive(Default)]
pub struct Earlier {
    /// The latest is last. None is the beginning of another.
    pub episodes: Vec<EarlierEpisode>,
    /// It changes whenever they do.
    pub version: u32,
}

#[derive(Clone)]
pub struct EarlierEpisode {
    pub address: String,
    pub steps: String,
    pub total_reward: String,
}

impl Earlier {
    pub fn read(text: &str) -> Self {
        let episode = |line: &str| {
            let mut parts = line.split(' ').map(String::from);
            Some(EarlierEpisode { address: parts.next()?, steps: parts.next()?, total_reward: parts.next()? })
        };
        Self { episodes: text.split('\n').filter_map(episode).collect(), version: 0 }
    }

    pub fn add(&mut self, Replaced { record, total_reward }: Replaced, out: &mut Outbox) {
        if record.actions.is_empty() && record.env.own_list(&record.options).is_none() {
            return;
        }
        let blank = Link::to(View::Play, Record::new(&record.env, 0, Default::default()));
        let address = address::write_for(&blank, &record);
        if self.episodes.iter().any(|earlier| is_beginning_of(&address, &earlier.address)) {
            return;
        }
        self.episodes.retain(|earlier| !is_beginning_of(&earlier.address, &address));
        let (steps, total_reward) = (record.actions.len().to_string(), total_reward.to_string());
        self.episodes.push(EarlierEpisode { address, steps, total_reward });
        while self.episodes.len() > MOST_EPISODES || (self.episodes.len() > 1 && self.bytes() > MOST_BYTES) {
            self.episodes.remove(0);
        }
        self.version += 1;
        let line =
            |episode: &EarlierEpisode| format!("{} {} {}\n", episode.address, episode.steps, episode.total_reward);
        out.effect(Effect::KeepEpisodes(self.episodes.iter().map(line).collect()));
    }

    fn bytes(&self) -> usize {
        self.episodes.iter().map(|episode| episode.address.len()).sum()
    }
}

/// The part of one of Play's addresses that gives the reset, and the part that lists the actions.
pub fn parts(address: &str) -> (&str, &str) {
    let (head, actions) = address.split_once("&actions=").unwrap_or((address, ""));
    let end = ["&agent=", "&player=", "&at="].into_iter().find_map(|name| head.split_once(name));
    (end.map_or(head, |(start, _)| start), actions)
}

/// Whether the episode at `longer` holds all of the one at `shorter`.
pub fn is_beginning_of(shorter: &str, longer: &str) -> bool {
    let ((start, actions), (other_start, other_actions)) = (parts(shorter), parts(longer));
    let rest = other_actions.strip_prefix(actions).filter(|_| start == other_start);
    rest.is_some_and(|rest| actions.is_empty() || rest.is_empty() || rest.starts_with(','))
}
