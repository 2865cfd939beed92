use super::rules::{Invalid, MOST_STEPS, Wordle};
use super::transcript::{RULES, marked};
use super::types::Action;
use crate::engine::Episode;
use crate::envs::registry::briefing::{Briefed, Mistake};

impl Briefed for Wordle {
    fn rules(&self) -> String {
        format!("{RULES}\nA win pays 1. Otherwise your latest valid guess pays 0.2 for each G and 0.1 for each Y.")
    }

    fn position(episode: &Episode<Self>) -> String {
        let rows = episode.game().guesses().map(|(word, feedback)| format!("\n{}", marked(word, feedback, "  got  ")));
        match rows.collect::<String>() {
            rows if rows.is_empty() => "There is no valid guess yet.".into(),
            rows => format!("Your guesses so far:{rows}"),
        }
    }

    fn mistake(episode: &Episode<Self>) -> Option<Mistake> {
        episode.game().latest_fault().map(|fault| match fault {
            Invalid::NoGuess | Invalid::WrongLength => Mistake::Unreadable,
            Invalid::Repeated | Invalid::NotAWord => Mistake::Illegal,
        })
    }

    /// The rules count it as an invalid guess.
    fn unreadable_action() -> Option<Action> {
        Some(Action { message: String::new() })
    }

    fn most_steps(&self) -> u32 {
        MOST_STEPS as u32
    }
}
