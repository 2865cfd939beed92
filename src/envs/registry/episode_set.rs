//! The starting positions of an evaluation, with their types erased.

use crate::engine::json::{AnyEpisode, Options, members};
use crate::engine::{EpisodeSet, HasEpisodeSet};

pub trait AnyEpisodeSet: Send {
    fn size(&self) -> u64;
    /// Restarts `episode` from the set's position at `index`.
    fn restart(&mut self, index: u64, seed: u64, episode: &mut AnyEpisode);
    /// The options to add so that a reset gives that position.
    fn options(&mut self, index: u64) -> Options;
}

struct Typed<E: HasEpisodeSet> {
    set: Box<dyn EpisodeSet<E>>,
    /// Every player asks for the same position in turn, and a set is slow to go back in.
    latest: Option<(u64, E::Game)>,
}

pub fn of<E: HasEpisodeSet>(episode: &AnyEpisode, seed: u64) -> Option<Box<dyn AnyEpisodeSet>> {
    Some(Box::new(Typed { set: episode.typed::<E>()?.rules().episode_set(seed)?, latest: None }))
}

impl<E: HasEpisodeSet> Typed<E> {
    fn game(&mut self, index: u64) -> E::Game {
        self.latest.take_if(|(latest, _)| *latest != index);
        self.latest.get_or_insert_with(|| (index, self.set.game(index))).1.clone()
    }
}

impl<E: HasEpisodeSet> AnyEpisodeSet for Typed<E> {
    fn size(&self) -> u64 {
        self.set.size()
    }

    fn restart(&mut self, index: u64, seed: u64, episode: &mut AnyEpisode) {
        if let Some(episode) = episode.typed_mut::<E>() {
            episode.restart(seed, Some(self.game(index)));
        }
    }

    fn options(&mut self, index: u64) -> Options {
        let game = self.game(index);
        members(self.set.options_for(&game)).into()
    }
}
