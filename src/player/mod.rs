//! Who picks the actions, and the one loop that lets any [`Player`] play any [`Backend`].

#[cfg(test)]
mod tests;

use futures_util::{Stream, StreamExt, stream};
use serde_json::Value;

use crate::backend::{Backend, Session, Start};
use crate::engine::{Error, Score};
use crate::json::{Outcome, Policy};

/// Plays one episode. What it remembers belongs to that episode.
pub trait Player {
    /// Why it could not go on. A backend's failure becomes one of these too.
    type Failure: From<Error>;

    async fn choose(&mut self, session: &dyn Session) -> Result<Move, Self::Failure>;

    /// Hears what came of its action: the action in its standard spelling, or why it was not played.
    fn hear(&mut self, outcome: Result<&Value, Error>, _session: &dyn Session) -> Result<(), Self::Failure> {
        Ok(outcome.map(drop)?)
    }

    /// Whether it will play no further, although the episode is not over.
    fn has_given_up(&self) -> bool {
        false
    }

    fn score(&self, session: &dyn Session) -> Score {
        session.score()
    }
}

pub enum Move {
    Act(Value),
    /// The turn is used up, but the environment sees nothing of it.
    Pass,
}

/// One episode as one player played it.
pub struct Rollout<P: Player> {
    /// Its place among the rollouts of a run.
    pub number: u64,
    pub start: Start,
    pub actions: Vec<Value>,
    /// See [`Session::results`].
    pub results: Option<Vec<Outcome>>,
    pub player: P,
    /// A rollout that failed has no score, so that a failure is never taken for a loss.
    pub outcome: Result<Score, P::Failure>,
}

/// Asks the player for one move, and plays it. Returns the action, if the environment took one.
pub async fn take_turn<P: Player>(session: &mut dyn Session, player: &mut P) -> Result<Option<Value>, P::Failure> {
    let Move::Act(action) = player.choose(session).await? else { return Ok(None) };
    let outcome = session.step(&action).await;
    player.hear(outcome.as_ref().map_err(Error::clone), session)?;
    Ok(outcome.ok())
}

/// Plays each numbered start with a new player, up to `at_a_time` at once, and yields the rollouts as they finish.
/// A start is taken only when there is room for it. An error means that a reset failed.
pub fn rollouts<'a, P: Player + 'a>(
    backend: &'a dyn Backend,
    starts: impl Iterator<Item = (u64, Start)> + 'a,
    at_a_time: usize,
    new_player: &'a impl Fn(&dyn Session) -> P,
) -> impl Stream<Item = Result<Rollout<P>, Error>> + Unpin + 'a {
    let play = async move |(number, start): (u64, Start)| {
        let mut session = backend.reset(&start).await.map_err(|error| error.at(&format!("rollout {number}")))?;
        let (mut player, mut actions) = (new_player(&*session), Vec::new());
        let outcome = play_out(&mut *session, &mut player, &mut actions).await;
        Ok(Rollout { number, start, actions, results: session.results(), player, outcome })
    };
    stream::iter(starts).map(play).buffer_unordered(at_a_time.min(backend.most_sessions()).max(1))
}

async fn play_out<P: Player>(
    session: &mut dyn Session,
    player: &mut P,
    actions: &mut Vec<Value>,
) -> Result<Score, P::Failure> {
    while session.progress().ending.is_none() && !player.has_given_up() {
        actions.extend(take_turn(session, player).await?);
    }
    Ok(player.score(session))
}

/// Evaluations do not come this way. They use [`Policy::play_out`], which makes no JSON.
impl Player for &Policy {
    type Failure = Error;

    async fn choose(&mut self, session: &dyn Session) -> Result<Move, Error> {
        let episode =
            session.local().ok_or_else(|| Error::new(format!("{} can play only in this process", self.name)))?;
        episode.choice(self).map(Move::Act).ok_or_else(|| Error::new(format!("{} has no action to take", self.name)))
    }
}
