//! Any OpenEnv server, with or without a socket, as a backend. The network is handed in, so nothing here does IO.

mod backend;
mod client;
mod connection;
mod game;
mod learning;
mod likeness;
mod network;
mod plain;

mod server;
mod tasks;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use backend::{RemoteBackend, USUAL_SESSIONS, Usage};
pub use client::{Client, Refusal, RefusalKind, refused_by_validator, result_of};
pub use connection::{Connection, Continued, IGNORES_SEED, games_of};
pub use game::{GameServer, Pacing};
pub use likeness::{difference, differing_part, leaves, task_of, words_of};
pub use network::{
    CONNECT_SECONDS, HttpReply, HttpRequest, MAX_MESSAGE_BYTES, Network, REPLY_SECONDS, Socket, closed, silent,
    too_large,
};
pub use plain::{EXAMPLE_STEP, is_passed_on, is_session_name};

pub use server::Server;
pub use tasks::{is_task_name, tasks_under};
