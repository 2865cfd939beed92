use serde::{Deserialize, Serialize};

/// A part of the side panel. Each is a tab of its own, or is folded into one with others.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Tab {
    Episode,
    Observation,
    State,
    Json,
    Options,
    Readme,
    Python,
    Schemas,
}

/// The name of each tab, and the parts that it holds.
pub const TABS: [(&str, &[Tab]); 4] = [
    ("Episode", &[Tab::Episode]),
    ("Observation", &[Tab::Observation, Tab::State, Tab::Json]),
    ("Options", &[Tab::Options]),
    ("Docs", &[Tab::Readme, Tab::Python, Tab::Schemas]),
];

impl Tab {
    pub fn name(self) -> &'static str {
        ["Episode", "Observation", "State", "Raw JSON", "Options", "README", "Python", "Schemas"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        TABS.iter().flat_map(|(_, parts)| *parts).copied().find(|part| part.name() == name)
    }

    /// The position in [`TABS`] of the tab that holds this part.
    pub fn position(self) -> usize {
        TABS.iter().position(|(_, parts)| parts.contains(&self)).unwrap_or(0)
    }

    /// The id of the tab that holds this part.
    pub fn id(self) -> String {
        format!("tab-{}", self.position())
    }

    /// The README, the snippet and the schemas would slow the first load, so only the full build draws them.
    pub fn is_documentation(self) -> bool {
        matches!(self, Self::Readme | Self::Python | Self::Schemas)
    }

    /// The first part of the tab that `key` moves to from this one.
    pub fn reached_by(self, key: &str) -> Option<Self> {
        let position = match key {
            "ArrowRight" => self.position() + 1,
            "ArrowLeft" => self.position() + TABS.len() - 1,
            "Home" => 0,
            "End" => TABS.len() - 1,
            _ => return None,
        };
        Some(TABS[position % TABS.len()].1[0])
    }
}
