use crate::engine::Error;
use crate::lab::learn::{Snapshot, Training, Yardsticks};
use crate::record::{Link, Record};
use crate::ui::work::{Clock, LearningJob, Pace, Reply};

/// The longest that a learner works before it shows where it is and looks at the sliders again.
const SLICE_MS: f64 = 45.0;

/// `training` is the worker's run, which it keeps from one job to the next.
pub fn learn(job: LearningJob, training: &mut Option<Training>, clock: Clock) -> Reply {
    let reply = match job {
        LearningJob::Begin { link, memory, seed, until } => {
            Link::read(&link, None).and_then(|Link { record, .. }| {
                let (training, started) = (training.insert(record.training(memory, seed)?), clock());
                let world = Record { options: record.world()?.reset_options(), ..record };
                let about_world =
                    Some((training.state_names(), Yardsticks::of_policies(&world, &|| clock() - started > SLICE_MS)));
                Ok(Reply::Learned { snapshot: advance(training, u64::MAX, until, clock), about_world })
            })
        }
        LearningJob::Advance { settings, updates, until } => {
            training.as_mut().ok_or_else(|| Error::new("no run has begun")).map(|training| {
                training.set_settings(settings);
                Reply::Learned { snapshot: advance(training, updates, until, clock), about_world: None }
            })
        }
    };
    reply.unwrap_or_else(|error| Reply::Failed(error.to_string()))
}

fn advance(training: &mut Training, mut updates: u64, until: u64, clock: Clock) -> Box<Snapshot> {
    let mut pace = Pace::new(clock);
    while updates > 0 && training.episodes() < until && training.halt().is_none() {
        let chunk = pace.chunk.min(updates);
        training.advance(chunk, until);
        updates -= chunk;
        if pace.lap() >= SLICE_MS {
            break;
        }
    }
    Box::new(training.snapshot())
}
