//! A batch's latest actions, so that an episode under way can be turned into a link, or pickled.

use crate::engine::{Error, with_commas};

const MOST_BYTES: usize = 16_000_000;

/// A ring of rows, one for each step, with a byte for each episode.
#[derive(Clone)]
pub struct ActionLog {
    ids: Vec<u8>,
    row_length: usize,
    rows: usize,
    steps: usize,
}

impl ActionLog {
    pub fn new(episodes: usize, step_limit: u32) -> Self {
        let rows = (MOST_BYTES / episodes).clamp(1, step_limit.max(1) as usize);
        Self { ids: vec![0; rows * episodes], row_length: episodes, rows, steps: 0 }
    }

    pub fn add(&mut self, ids: &[u8]) {
        self.ids[self.steps % self.rows * self.row_length..][..self.row_length].copy_from_slice(ids);
        self.steps += 1;
    }

    /// Makes `ids` the last actions of one episode, in a log that has had no step.
    pub fn set_latest(&mut self, episode: usize, ids: &[u8]) -> Result<(), Error> {
        self.check_room(ids.len())?;
        self.steps = self.rows;
        for (step, &id) in (self.steps - ids.len()..).zip(ids) {
            self.ids[step % self.rows * self.row_length + episode] = id;
        }
        Ok(())
    }

    /// Refuses an episode of more actions than the log keeps.
    fn check_room(&self, count: usize) -> Result<(), Error> {
        if count > self.rows {
            let rows = with_commas(self.rows as u64);
            return Err(Error::new(format!(
                "a batch this large keeps the last {rows} actions, and the episode has more"
            )));
        }
        Ok(())
    }

    /// The last `count` actions of one episode, oldest first.
    pub fn latest(&self, episode: usize, count: usize) -> Result<impl Iterator<Item = u8>, Error> {
        self.check_room(count)?;
        Ok((self.steps - count..self.steps).map(move |step| self.ids[step % self.rows * self.row_length + episode]))
    }
}
