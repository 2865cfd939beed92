use serde_json::Value;

use super::Pending;
use crate::engine::Error;
use crate::engine::json::{AnyEpisode, Progress, StepResult, check_listed};
use crate::envs::registry::Handle;
use crate::envs::registry::briefing::{self, Mistake, Terms};

/// One episode on a backend. Only `step` reaches the backend; the other methods report on its latest answer.
pub trait Session {
    fn env(&self) -> &Handle;

    fn episode(&self) -> &AnyEpisode;

    /// Returns the action in its standard spelling. An error of the kind `InvalidAction` changes nothing, and play
    /// can go on. After any other error, the state is unknown.
    fn step<'a>(&'a mut self, action: &'a Value) -> Pending<'a, Value>;

    /// The results so far, from the reset's on, if the episode could not be played again without them.
    fn results(&self) -> Option<Vec<StepResult>> {
        None
    }

    /// The episode itself, if it runs in this process. A policy can then play it in the game's own types.
    fn local(&mut self) -> Option<&mut AnyEpisode> {
        None
    }

    fn progress(&self) -> Progress {
        self.episode().progress()
    }

    /// What a language model is told about the whole episode, and what its mistakes cost.
    fn terms(&self) -> Terms {
        let plain = Terms::plain(self.env(), self.episode().step_limit());
        match self.env().briefing {
            Some(briefing) => (briefing.terms)(self.episode(), plain),
            None => plain,
        }
    }

    /// What a language model is told about the position.
    fn position(&self) -> String {
        match self.env().briefing {
            Some(briefing) => (briefing.position)(self.episode()),
            None => briefing::plain_position(&self.episode().own_observation()),
        }
    }

    /// Refuses an action that the observation does not list as legal. Rules that are at hand judge for themselves.
    fn check_listed(&self, action: &Value) -> Result<(), Error> {
        let Some(latest) = self.episode().given_result() else { return Ok(()) };
        check_listed(&self.env().schemas().action, &latest["observation"], action)
    }

    /// Tells, without playing it, whether the action would be a mistake that the rules take as a step, or one that
    /// they refuse. Without the rules, only what the observation lists can tell.
    fn try_out(&self, action: &Value) -> Result<Option<Mistake>, (Mistake, Error)> {
        let env = self.env();
        if !env.has_rules() {
            return self.check_listed(action).map(|()| None).map_err(|error| (Mistake::Illegal, error));
        }
        env.check_action(action).map_err(|error| (Mistake::Unreadable, error))?;
        let mut after = self.episode().clone();
        env.step(&mut after, action).map_err(|error| (Mistake::Illegal, error))?;
        Ok(env.briefing.and_then(|briefing| (briefing.mistake)(&after)))
    }
}
