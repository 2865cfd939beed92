//! A policy that a student writes in JavaScript: its draft, the worker that runs it, and its part in Play and Compare.

pub mod contest;
mod editor;
mod player;
mod sandbox;

pub use editor::{Editor, EditorMessage};
pub use player::{CodeMessage, CodePlayer};
pub use sandbox::Fault;
