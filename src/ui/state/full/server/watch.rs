//! The episodes that clients are playing on the server behind this page, listed on the home page.

use serde::Deserialize;

use super::ServerMessage;
use crate::engine::Error;
use crate::ui::state::full::{FullEffect, Task};
use crate::ui::state::{Host, Message, Outbox};

#[derive(Default)]
pub struct Watch {
    is_on: bool,
    /// It is `None` until the first list has come.
    pub episodes: Option<Result<Vec<Watched>, Error>>,
}

/// A row of the server's `/watch`.
#[derive(Clone, Deserialize)]
pub struct Watched {
    pub number: u64,
    pub env: String,
    pub seed: u64,
    pub steps: usize,
    #[serde(rename = "return")]
    pub total_reward: f64,
    pub done: bool,
    pub has_record: bool,
    pub is_cut_short: bool,
}

#[derive(Clone)]
pub enum WatchMessage {
    Listed(Result<Vec<Watched>, Error>),
    Open(u64),
}

impl From<WatchMessage> for Message {
    fn from(message: WatchMessage) -> Self {
        ServerMessage::Watch(message).into()
    }
}

impl Watch {
    /// The list is fetched only while it is in view.
    pub(super) fn follow(&mut self, is_home: bool, host: &Host, out: &mut Outbox) {
        let is_on = is_home && host.offers_watch();
        if std::mem::replace(&mut self.is_on, is_on) != is_on {
            out.effect(if is_on { FullEffect::Watch(list_url(host)) } else { FullEffect::Cancel(Task::Watch) });
        }
    }

    pub(super) fn update(&mut self, message: WatchMessage, host: &Host, out: &mut Outbox) {
        match message {
            WatchMessage::Listed(episodes) => self.episodes = Some(episodes),
            WatchMessage::Open(number) => {
                out.effect(FullEffect::FetchFile {
                    url: format!("{}/{number}", list_url(host)),
                    name: format!("the client's episode {number}"),
                });
            }
        }
    }
}

fn list_url(host: &Host) -> String {
    format!("{}watch", host.server_url.as_deref().unwrap_or_default())
}
