//! Who picks the actions, and the rules by which any [`Player`]'s episode is played and scored. docs/scoring.md states
//! those rules for users.

mod code;
mod failure;
mod floor;
mod scoring;
mod success;
#[cfg(test)]
mod tests;
mod users_code;
mod wasted;

use futures_util::future::LocalBoxFuture;
use serde_json::Value;

pub use code::{CODE_NAME, Code, Contents, PrintingPlayer};
pub use failure::{Cause, Failure, one_line};
pub use floor::{BASELINE_EPISODES, floor};
pub use scoring::{Outcome, Scored, Scoring};
pub use success::SuccessRule;
pub use users_code::UsersCode;
pub use wasted::{GAVE_UP, MOST_WASTED_TURNS, Wasted};

use crate::backend::Session;
use crate::engine::json::{Policy, Refused, shown};
use crate::engine::{Error, ErrorKind, Metric};

/// Plays one episode. What it remembers belongs to that episode.
pub trait Player {
    /// `refusals` is the number of turns that it has wasted since the environment last took a step.
    fn choose<'a>(&'a mut self, session: &'a dyn Session, refusals: u32) -> LocalBoxFuture<'a, Result<Move, Failure>>;

    /// As [`Player::choose`], for a player that keeps no memory. `heard` has the episode's refused actions.
    fn choose_knowing<'a>(
        &'a mut self,
        session: &'a dyn Session,
        refusals: u32,
        _heard: &[Refused],
    ) -> LocalBoxFuture<'a, Result<Move, Failure>> {
        self.choose(session, refusals)
    }

    /// Hears what came of its action: the action in its standard spelling, or why it was refused.
    fn receive(&mut self, _outcome: Result<&Value, &Error>, _session: &dyn Session) {}

    /// Puts a refusal of its action into words for its author.
    fn explain(&self, refusal: Error) -> Error {
        refusal
    }

    /// Figures about its own play, to report beside the environment's.
    fn metrics(&self) -> Vec<Metric> {
        Vec::new()
    }
}

pub enum Move {
    Act(Value),
    /// The turn is wasted for this reason, and the environment sees nothing of it.
    Pass(Error),
}

/// The action that the environment took, or why the turn was wasted.
pub type Turn = Result<Value, Error>;

/// Asks the player for one move, and plays it.
pub async fn take_turn(
    session: &mut dyn Session,
    player: &mut dyn Player,
    refusals: u32,
    scoring: &Scoring,
) -> Result<Turn, Failure> {
    take_turn_knowing(session, player, refusals, &mut Vec::new(), scoring).await
}

/// As [`take_turn`]. `heard` has the episode's refused actions, and this one is added if it is refused.
pub async fn take_turn_knowing(
    session: &mut dyn Session,
    player: &mut dyn Player,
    refusals: u32,
    heard: &mut Vec<Refused>,
    scoring: &Scoring,
) -> Result<Turn, Failure> {
    let action = match player.choose_knowing(session, refusals, heard).await? {
        Move::Act(action) => action,
        Move::Pass(reason) => return Ok(Err(reason)),
    };
    let turn = play_action(session, &action, scoring).await?;
    player.receive(turn.as_ref(), session);
    heard.extend(turn.as_ref().err().map(|refusal| Refused { action, reason: refusal.to_string() }));
    Ok(turn.map_err(|refusal| player.explain(refusal)))
}

/// A refusal is the player's fault. Any other error may have changed the state, so the episode cannot go on.
pub async fn play_action(session: &mut dyn Session, action: &Value, scoring: &Scoring) -> Result<Turn, Failure> {
    if let Err(refusal) = session.check_listed(action) {
        return Ok(Err(refusal));
    }
    match session.step(action).await {
        Ok(played) => Ok(Ok(played)),
        Err(error) if error.kind() == ErrorKind::InvalidAction => Ok(Err(error)),
        Err(error) if error.kind() != ErrorKind::EnvironmentFailed => Err(error.into()),
        Err(error) if scoring.exceptions_waste_turns => Ok(Err(error)),
        Err(error) => Err(error.at(&format!("on the action {}", shown(action))).into()),
    }
}

/// Plays a session from its reset to its end, and adds the actions that were taken to `actions`. A forfeit has not had
/// the [`floor`] applied yet. The episode fails as soon as `is_stopped` holds.
pub async fn play_out(
    session: &mut dyn Session,
    player: &mut dyn Player,
    scoring: &Scoring,
    actions: &mut Vec<Value>,
    is_stopped: &dyn Fn() -> bool,
) -> Outcome {
    let reset = session.episode().given_result().cloned();
    if let Some(reset) = &reset {
        scoring::check_reset(reset)?;
    }
    let (mut wasted, mut first_refusal, mut heard) = (Wasted::default(), None, Vec::new());
    while wasted.ending(session.progress(), session.episode().step_limit()).is_none() {
        if is_stopped() {
            return Err(Failure::stopped());
        }
        let turn = take_turn_knowing(session, player, wasted.in_a_row, &mut heard, scoring).await?;
        wasted.count(turn.is_ok());
        match turn {
            Ok(action) => {
                actions.push(action);
                if let Some(result) = session.episode().given_result() {
                    scoring.check_step(result)?;
                }
            }
            Err(refusal) => {
                first_refusal.get_or_insert_with(|| format!("step {}: {refusal}", actions.len() + 1));
            }
        }
    }
    let mut scored = scoring.score(session, wasted, reset.as_deref())?;
    scored.score.metrics.extend(player.metrics());
    Ok(Scored { first_refusal, ..scored })
}

impl Player for &Policy {
    fn choose<'a>(&'a mut self, session: &'a dyn Session, refusals: u32) -> LocalBoxFuture<'a, Result<Move, Failure>> {
        self.choose_knowing(session, refusals, &[])
    }

    fn choose_knowing<'a>(
        &'a mut self,
        session: &'a dyn Session,
        refusals: u32,
        heard: &[Refused],
    ) -> LocalBoxFuture<'a, Result<Move, Failure>> {
        let choice = self.informed_choice(session.episode(), refusals, heard);
        let failure = || Failure::new(Cause::Code, "the environment lists no legal action to choose from");
        Box::pin(std::future::ready(choice.map(Move::Act).ok_or_else(failure)))
    }
}
