//! Any OpenEnv server as a backend. The network is handed in, so nothing here does IO.

mod backend;
mod client;
mod connection;
mod learning;
mod likeness;
mod network;
mod random;
mod server;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use backend::{RemoteBackend, Usage};
pub use client::{Client, Refusal, RefusalKind};
pub use connection::{Connection, Continued};
pub use likeness::{difference, differing_part, leaves, words_of};
pub use network::{CONNECT_SECONDS, MAX_MESSAGE_BYTES, Network, REPLY_SECONDS, Socket, closed, silent, too_large};
pub use random::{RandomPlayer, edge_values, random_action};
pub use server::Server;
