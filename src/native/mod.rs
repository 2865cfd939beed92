//! What runs outside a browser: the commands, the server, and the Python package's module.

#[cfg(feature = "python")]
mod binding;
pub mod cli;
mod internet;
mod python;
mod server;
mod target;
