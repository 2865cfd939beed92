//! The typed loop on every core, for a game's own policies.

use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use tokio_util::sync::CancellationToken;

use super::Plan;
use crate::lab::eval::{Seat, Tally};
use crate::native::cli::progress_bar;

/// The most episodes in a chunk: enough that taking one costs little, and few enough that the progress bar moves.
const LONGEST_CHUNK: u64 = 2000;

/// `None` if the run needs the runner. Threads take chunks in rising order, in which an episode set is fastest.
pub fn play(
    Plan { arguments, evaluation, policies, model, .. }: &Plan,
    interrupt: &CancellationToken,
) -> Option<Tally> {
    if !evaluation.allows_typed_loop() || model.is_some() || arguments.records.is_some() {
        return None;
    }
    let threads =
        arguments.threads.map_or_else(|| thread::available_parallelism().map_or(1, NonZero::get), usize::from);
    let (all, next) = (evaluation.episodes, AtomicU64::new(0));
    let chunk = (all / (threads as u64 * 32)).clamp(1, LONGEST_CHUNK);
    let bar = progress_bar(all, "episode");
    let work = || {
        let mut tally = Tally::new(policies.iter().map(|policy| Seat::new(&policy.name, 1)).collect());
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
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let others: Vec<_> =
            (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).collect();
        let mut total = work()?;
        for other in others {
            total.merge(&other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
        }
        Some(total)
    })
}
