//! How far a model's evaluation has got: a bar on a terminal, and a line now and then in a log.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;

use crate::engine::{amount, counted, with_commas};
use crate::lab::eval::Report;
use crate::lab::llm::Client;
use crate::lab::player::Failure;
use crate::native::cli::{progress_bar, summary, tell};

const LOG_EVERY: Duration = Duration::from_secs(10);
/// The columns up to the mean return, which fit a narrow terminal.
const LIVE_COLUMNS: usize = 3;

pub struct Progress {
    bar: ProgressBar,
    shows_table: bool,
    counts: RefCell<Counts>,
}

struct Counts {
    turns: u64,
    errors: u64,
    /// The scores so far, if they are shown under the bar.
    table: String,
    logged: Instant,
    retry_told: Option<Instant>,
}

impl Progress {
    pub fn new(rollouts: u64, wants_table: bool) -> Self {
        let bar = progress_bar(rollouts, "rollout");
        let counts = Counts { turns: 0, errors: 0, table: String::new(), logged: Instant::now(), retry_told: None };
        Self { shows_table: wants_table && !bar.is_hidden(), bar, counts: RefCell::new(counts) }
    }

    /// `resumed` rollouts are finished already.
    pub fn begin(&self, client: &Client, resumed: u64, most_requests: u64) {
        let left = counted((self.bar.length().unwrap_or(0) - resumed) as usize, "rollout");
        let key = if client.endpoint.key().is_some() { "with a key" } else { "without a key" };
        let (model, address) = (&client.settings.model, client.endpoint.address());
        tell(&format!(
            "{left} of {model} at {address}, {key}. Each takes at most {}.",
            amount(&with_commas(most_requests), "request")
        ));
        self.bar.set_position(resumed);
        self.bar.enable_steady_tick(Duration::from_secs(1));
    }

    pub fn count_turn(&self) {
        let mut counts = self.counts.borrow_mut();
        counts.turns += 1;
        self.show(&mut counts);
    }

    pub fn count_rollout(&self, is_scored: bool, report: impl FnOnce() -> Report) {
        let mut counts = self.counts.borrow_mut();
        counts.errors += u64::from(!is_scored);
        if self.shows_table && is_scored {
            let rows = report().table().into_iter().map(|row| row.into_iter().take(LIVE_COLUMNS).collect());
            counts.table = format!("\n\n{}", summary::aligned(rows.collect()));
        }
        self.bar.inc(1);
        self.show(&mut counts);
    }

    /// Reports a retry at most once per [`LOG_EVERY`], since all rollouts meet a busy endpoint together.
    pub fn note_retry(&self, failure: &Failure) {
        let mut counts = self.counts.borrow_mut();
        if counts.retry_told.is_none_or(|told| told.elapsed() >= LOG_EVERY) {
            counts.retry_told = Some(Instant::now());
            self.suspend(|| tell(&format!("Trying again, since {failure}.")));
        }
    }

    /// Hides the bar while something else is printed.
    pub fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn show(&self, counts: &mut Counts) {
        let detail = format!(", turns: {}, errors: {}", with_commas(counts.turns), with_commas(counts.errors));
        if self.bar.is_hidden() && counts.logged.elapsed() >= LOG_EVERY {
            counts.logged = Instant::now();
            tell(&format!("{} / {} rollouts{detail}", self.bar.position(), self.bar.length().unwrap_or(0)));
        }
        self.bar.set_message(detail + &counts.table);
    }
}
