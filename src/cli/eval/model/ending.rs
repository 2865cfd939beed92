//! What to tell the user about a run that did not finish: why, what was kept, and how to go on.

use std::io;
use std::path::Path;

use crate::engine::{counted, with_commas};
use crate::llm::{Cause, Endpoint, LLAMA_CPP, ModelEvaluation, OLDER_LLAMA_CPP_URL};

pub struct Ending<'a> {
    pub scores: &'a ModelEvaluation,
    pub endpoint: &'a Endpoint,
    pub results_file: Option<&'a Path>,
    pub is_interrupted: bool,
}

impl Ending<'_> {
    pub fn into_result(self) -> io::Result<()> {
        let (finished, all) = (self.scores.episodes(), self.scores.plan.rollout_count());
        let failures = (self.scores.errors() > 0).then(|| self.failures());
        if self.is_interrupted {
            let kept = match self.results_file {
                Some(path) => {
                    format!("They are in {0}. To play the rest, run the same command with --resume {0}", path.display())
                }
                None => "They were not saved. To be able to resume a run, start it with --save-results.".into(),
            };
            let count = format!(
                "Interrupted, with {} of {} finished.",
                with_commas(finished),
                counted(all as usize, "rollout")
            );
            let lines: Vec<String> = failures.into_iter().chain([format!("{count} {kept}")]).collect();
            return Err(io::Error::new(io::ErrorKind::Interrupted, lines.join("\n")));
        }
        let way_on = if self.results_file.is_some() { "\n--resume plays what is missing." } else { "" };
        failures.map_or(Ok(()), |failures| Err(io::Error::other(failures + way_on)))
    }

    /// A line for each cause, with its count, its latest failure and what to do about it.
    fn failures(&self) -> String {
        let unplayed = match self.scores.unfinished() {
            count if count == 0 || self.is_interrupted => String::new(),
            count => format!(", and the run stopped with {} not started", with_commas(count)),
        };
        let lines = self.scores.failures.0.iter().map(|(count, failure)| {
            let cause = failure.cause.name().replace('_', " ");
            format!("\n  {} ({cause}): {failure}.{}", with_commas(*count), self.advice(failure.cause))
        });
        format!("{} failed{unplayed}:{}", counted(self.scores.errors() as usize, "rollout"), lines.collect::<String>())
    }

    fn advice(&self, cause: Cause) -> String {
        match cause {
            Cause::Key if self.endpoint.key().is_some() => " Check the key.",
            Cause::Key => " No key was sent; name the variable that holds it with --api-key-var.",
            Cause::Quota => " The account has no credit left.",
            Cause::Address => " Check the model's name, and the address, which usually ends in /v1.",
            Cause::Tools => " This endpoint takes no tools; add --accept-text-moves.",
            Cause::Effort => " Take reasoning_effort out of --sampling-args, or set it to none.",
            Cause::TokenLimit => " Lower max_tokens in --sampling-args.",
            Cause::RateLimit => " Lower --max-concurrent, or raise --retry-time and --max-retries.",
            Cause::Busy => " The fault is the endpoint's, so try again later.",
            Cause::TimedOut => " Raise --timeout, or lower --max-concurrent.",
            Cause::Unreachable if self.endpoint.address() == LLAMA_CPP.url => {
                return format!(
                    " Check that the server is running. An older llama.cpp listens at {OLDER_LLAMA_CPP_URL}."
                );
            }
            Cause::Unreachable => " Check that the server is running, and its address.",
            Cause::TooLong | Cause::Echo | Cause::TokenLimitName | Cause::Refused | Cause::Stopped => "",
        }
        .into()
    }
}
