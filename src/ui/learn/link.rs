//! The part of a Learn link that is its own: the algorithm, its settings and the run.

use super::{TableLearn, Trainer};
use crate::engine::{Error, quoted};
use crate::lab::learn::{Algorithm, SETTINGS, Settings};
use crate::record::Link;
use crate::ui::shell::address::unknown_parameter;

#[derive(Clone, Copy, PartialEq)]
pub struct Learner {
    pub algorithm: Algorithm,
    pub settings: Settings,
    /// Each restart takes the next, and with it other luck.
    pub run: u64,
}

impl Learner {
    pub fn read(link: &Link, usual: Settings) -> Result<Self, Error> {
        let env = &link.record.env;
        let mut learner = Self { algorithm: Algorithm::usual_for(env), settings: usual, run: 0 };
        for (name, text) in &link.extras {
            let not_whole = |_| Error::new(format!("{name} must be a whole number, not {}", quoted(text)));
            match (name.as_str(), SETTINGS.iter().find(|setting| setting.name == name)) {
                ("algorithm", _) => learner.algorithm = Algorithm::named(text)?.meant_for(env),
                ("run", _) => learner.run = text.parse().map_err(not_whole)?,
                (_, Some(setting)) => setting.read(&mut learner.settings, text)?,
                _ => {
                    let own: Vec<&str> = ["seed", "algorithm", "run"]
                        .into_iter()
                        .chain(SETTINGS.iter().map(|setting| setting.name))
                        .collect();
                    return Err(unknown_parameter(name, link, &own));
                }
            }
        }
        Ok(learner)
    }

    pub fn extras(self, usual: Settings) -> Vec<(String, String)> {
        let changed = SETTINGS.iter().filter(|setting| setting.get(self.settings) != setting.get(usual));
        let changed = changed.map(|setting| (setting.name.into(), setting.get(self.settings).to_string()));
        let run = (self.run > 0).then(|| ("run".into(), self.run.to_string()));
        [("algorithm".into(), self.algorithm.id().into())].into_iter().chain(changed).chain(run).collect()
    }
}

impl TableLearn {
    /// A link that names no learner, as from another view's tab, returns to the run that was left.
    pub fn follow(&mut self, link: &Link) -> Result<(), Error> {
        if link.extras.is_empty() || link.extras == self.extras() {
            return Ok(());
        }
        let Learner { algorithm, settings, run } = Learner::read(link, Settings::usual_for(&self.trainer.world))?;
        self.retire();
        (self.trainer.algorithm, self.trainer.settings, self.run) = (algorithm, settings, run);
        (self.is_running, self.has_begun) = (false, false);
        Ok(())
    }

    pub(super) fn extras(&self) -> Vec<(String, String)> {
        let Trainer { algorithm, settings, .. } = self.trainer;
        Learner { algorithm, settings, run: self.run }.extras(Settings::usual_for(&self.trainer.world))
    }
}
