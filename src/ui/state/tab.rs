use serde::{Deserialize, Serialize};

/// A tab of the side panel.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Tab {
    Episode,
    Observation,
    State,
    Options,
    Json,
    Schemas,
    Python,
    Readme,
}

pub const TABS: [(Tab, &str); 8] = [
    (Tab::Episode, "Episode"),
    (Tab::Observation, "Observation"),
    (Tab::State, "State"),
    (Tab::Options, "Options"),
    (Tab::Json, "Raw JSON"),
    (Tab::Schemas, "Schemas"),
    (Tab::Python, "Python"),
    (Tab::Readme, "README"),
];

impl Tab {
    pub fn id(self) -> String {
        format!("tab-{}", self as usize)
    }

    pub fn name(self) -> &'static str {
        TABS[self as usize].1
    }

    /// The tab that `key` moves to from this one.
    pub fn reached_by(self, key: &str) -> Option<Self> {
        let position = match key {
            "ArrowRight" => self as usize + 1,
            "ArrowLeft" => self as usize + TABS.len() - 1,
            "Home" => 0,
            "End" => TABS.len() - 1,
            _ => return None,
        };
        Some(TABS[position % TABS.len()].0)
    }
}
