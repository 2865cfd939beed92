//! A language model as a player: what it is sent, how its replies are read and scored, and what a failed request
//! means. The command and the page share all of it, and differ only in their [`Transport`].

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static COMPILED: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new(concat!($($part),+)).expect("the pattern is valid"));
        &*COMPILED
    }};
}

mod chat;
mod client;

mod conversation;
mod dialogue;
mod endpoint;

mod failure;
mod moves;
mod player;
mod position;
mod prompt;
mod reasoning;
mod reply;
mod results;
#[cfg(any(test, fuzzing))]
pub mod testing;
#[cfg(test)]
mod tests;
mod text_moves;

pub use chat::Chat;
pub use client::{Client, Patience, Request, Response, Transport};

pub use conversation::{Conversation, Exchange, Message, Role};
pub use dialogue::{Dialogue, MODEL_METRICS, most_turns};
pub use endpoint::{Endpoint, HUGGING_FACE, LLAMA_CPP, OLDER_LLAMA_CPP_URL, OPENAI, PRESETS};

pub use player::{Journal, ModelPlayer};
pub use prompt::{Settings, read_sampling, usual_system_prompt};
pub use reply::{MAX_REPLY_BYTES, Reply, Tokens};
pub use results::{MAX_RESULTS_BYTES, RolloutResult, read_results};
