//! The typed loop on every core, for a game's own policies.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::ThreadPoolBuilder;
use tokio_util::sync::CancellationToken;

use super::Plan;
use crate::lab::eval::{Entrant, Tally};
use crate::native::cli::progress_bar;

/// The most episodes in a chunk: enough that taking one costs little, and few enough that the progress bar moves.
const LONGEST_CHUNK: u64 = 2000;

/// `None` if the run needs the runner. Threads take chunks in rising order, in which an episode set is fastest.
pub fn play(
    Plan { arguments, evaluation, policies, codes, model, .. }: &Plan,
    interrupt: &CancellationToken,
) -> Option<Tally> {
    if !evaluation.allows_typed_loop() || model.is_some() || !codes.is_empty() || arguments.records.is_some() {
        return None;
    }
    let pool = ThreadPoolBuilder::new().num_threads(arguments.threads.map_or(0, usize::from)).build().ok()?;
    let (all, next) = (evaluation.episodes, AtomicU64::new(0));
    let chunk = (all / (pool.current_num_threads() as u64 * 32)).clamp(1, LONGEST_CHUNK);
    let bar = progress_bar(all, "episode");
    let seats = Entrant::seats(&policies.iter().map(Entrant::Policy).collect::<Vec<_>>());
    let parts = pool.broadcast(|_| {
        let mut tally = Tally::new(seats.clone());
        let mut starts = evaluation.starts();
        while !interrupt.is_cancelled() {
            let first = next.fetch_add(chunk, Ordering::Relaxed);
            if first >= all {
                break;
            }
            if starts.play_typed(first..all.min(first + chunk), policies, &mut tally).is_none() {
                next.fetch_max(all, Ordering::Relaxed);
                return None;
            }
            bar.inc(chunk);
        }
        Some(tally)
    });
    let mut total = Tally::new(seats);
    for part in parts {
        total.merge(&part?);
    }
    Some(total)
}
