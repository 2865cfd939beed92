//! A language model as a player: what it is sent, how its replies are read and scored, and what a failed request
//! means. The command and the page share all of it, and differ only in their [`Transport`].

mod client;
mod conversation;
mod dialogue;
mod endpoint;
mod evaluation;
mod failure;
mod moves;
mod player;
mod prompt;
mod reply;
mod results;
#[cfg(any(test, fuzzing))]
pub mod testing;
#[cfg(test)]
mod tests;
mod text_moves;

pub use client::{Client, Patience, Request, Response, Transport};
pub use conversation::{Conversation, Exchange, Message, Role};
pub use dialogue::{Dialogue, MODEL_METRICS};
pub use endpoint::{Endpoint, HUGGING_FACE, OPENAI, PRESETS};
pub use evaluation::{Finished, ModelEvaluation, Plan};
pub use failure::{Cause, Failure, one_line};
pub use player::ModelPlayer;
pub use prompt::{Settings, read_sampling, usual_system_prompt};
#[cfg(any(test, fuzzing))]
pub use reply::Reply;
pub use reply::{MAX_REPLY_BYTES, Tokens};
pub use results::{MAX_RESULTS_BYTES, RolloutResult, read_results};
