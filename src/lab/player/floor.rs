//! The most that a forfeit can earn.

use super::{Cause, Failure, Scoring, play_out};
use crate::backend::{Backend, Start};
use crate::envs::registry::{Handle, Task, task_options};

/// The baseline plays the seeds from 0 up to this, whatever the run's seed is.
pub const BASELINE_EPISODES: u64 = 20;

/// The lowest return of random play. Episodes that it gives up or that fail say nothing of that, and are left out.
pub async fn floor(env: &Handle, backend: &dyn Backend, tasks: &[Task], scoring: &Scoring) -> Result<f64, Failure> {
    let unknown = |why: &str| {
        Failure::new(Cause::NoFloor, format!("the player gave up, and {why}, so it is not known what that should cost"))
    };
    let random = env.policy("random", None).map_err(|_| unknown("there is no random policy"))?;
    let mut returns = Vec::new();
    for seed in 0..BASELINE_EPISODES {
        let Ok(mut session) = backend.reset(&Start { seed, options: task_options(tasks, seed) }).await else {
            continue;
        };
        let outcome = play_out(&mut *session, &mut &random, scoring, &mut Vec::new(), &|| false).await;
        returns.extend(outcome.ok().filter(|scored| !scored.gave_up).map(|scored| scored.score.total_reward));
    }
    returns.into_iter().reduce(f64::min).ok_or_else(|| unknown("random play finished no episode"))
}
