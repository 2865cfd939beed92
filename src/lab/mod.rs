//! What is done with an environment: playing it, scoring it, checking it, learning it and teaching with it.

pub mod check;
pub mod eval;
pub mod learn;
pub mod lesson;
pub mod llm;
pub mod neural;
pub mod player;
