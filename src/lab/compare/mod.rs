//! Plays several players on the same episodes, and says how they differ.

mod exact_sum;
mod histogram;
mod report;
mod runner;
mod statistics;
mod table;
mod tally;
#[cfg(test)]
mod tests;

pub use report::{Difference, Estimate, PolicyReport, Report};
pub use runner::{Runner, Transcript, runner};
pub use tally::{BATCH, Score, Tally};

use super::{Lab, with_commas};
use crate::engine::{Error, Player};
use crate::protocol::Session;

#[derive(Clone)]
pub struct Entrant {
    pub name: String,
    pub player: Player,
}

pub struct Evaluation {
    lab: &'static Lab,
    /// Any episode under the options to play.
    session: Session,
    seed: u64,
    pub episodes: u64,
    pub entrants: Vec<Entrant>,
}

impl Evaluation {
    pub fn new(
        lab: &'static Lab,
        session: Session,
        seed: u64,
        episodes: u64,
        entrants: Vec<Entrant>,
    ) -> Result<Self, Error> {
        let evaluation = Self { lab, session, seed, episodes, entrants };
        let most = evaluation.runner().episode_limit();
        if !(1..=most).contains(&episodes) {
            let most = with_commas(most);
            return Err(Error::new(format!("these options allow 1 to {most} episodes, not {episodes}")));
        }
        Ok(evaluation)
    }

    /// Each thread takes its own.
    pub fn runner(&self) -> Box<dyn Runner> {
        (self.lab.runner)(&self.session, self.seed).expect("the session is of the lab's environment")
    }

    pub fn empty_tally(&self) -> Tally {
        self.runner().empty_tally(self.entrants.len())
    }

    /// In one piece.
    #[cfg(test)]
    pub fn run(&self) -> Result<Report, Error> {
        let mut tally = self.empty_tally();
        self.runner().play(0..self.episodes, &self.entrants, &mut tally).map(|()| self.report(&tally))
    }

    pub fn report(&self, tally: &Tally) -> Report {
        Report::new(tally, self.entrants.iter().map(|entrant| entrant.name.as_str()))
    }
}
