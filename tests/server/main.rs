//! `serve`, run as a program and spoken to over loopback.
#![cfg(test)]

mod faults;
mod harness;
mod http;
mod limits;
mod memory;
mod operating;
mod page;
mod relay;
mod tools;
mod watch;
