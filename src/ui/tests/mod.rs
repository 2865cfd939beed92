//! Tests of the page's state. They drive the real reducer, and [`page::Page`] stands in for the browser.

mod branches;
mod build;
mod class;
mod compare;
mod drafts;
mod files;
mod handover;
mod learn;
mod lessons;
mod lists;
mod navigation;
mod page;
mod play;
mod players;
mod saved;
mod server;
mod stand_ins;
