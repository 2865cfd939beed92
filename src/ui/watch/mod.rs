//! The episodes that clients are playing on the server behind this page, listed on the home page.

#[cfg(feature = "web")]
mod view;

use serde::Deserialize;

use crate::engine::Error;
use crate::ui::open::OpenMessage;
use crate::ui::shell::{Feature, Host, Outbox, State, Task};
use crate::ui::work::Outside;

const WATCHING: Task = Task("watching clients");
const SECONDS_BETWEEN_LISTS: f64 = 1.0;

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

impl Feature for Watch {
    type Message = WatchMessage;

    fn update(&mut self, message: WatchMessage, state: &State, out: &mut Outbox) {
        match message {
            WatchMessage::Listed(episodes) => self.episodes = Some(episodes),
            WatchMessage::Open(number) => out.send(OpenMessage::Fetch {
                url: format!("{}/{number}", list_url(&state.host)),
                name: format!("the client's episode {number}"),
            }),
        }
    }

    /// The list is fetched only while it is in view.
    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let is_on = state.is_home() && state.host.offers_watch();
        match (std::mem::replace(&mut self.is_on, is_on), is_on) {
            (false, true) => {
                let url = list_url(&state.host);
                out.spawn(WATCHING, async move |outside| keep_listing(&url, outside).await);
            }
            (true, false) => out.cancel(WATCHING),
            _ => {}
        }
    }
}

async fn keep_listing(url: &str, outside: &dyn Outside) -> WatchMessage {
    loop {
        let read = |bytes: Vec<u8>| serde_json::from_slice(&bytes).map_err(|error| Error::new(error.to_string()));
        outside.send(WatchMessage::Listed(outside.fetch(url).await.and_then(read)));
        outside.wait(SECONDS_BETWEEN_LISTS).await;
    }
}

fn list_url(host: &Host) -> String {
    format!("{}watch", host.server_url.as_deref().unwrap_or_default())
}
