use crate::engine::Error;
use crate::envs::registry::Handle;
use crate::record::Timeline;

/// The card below the header.
pub enum Notice {
    Problem(Problem),
    /// Links, each with its title, and the one on the clipboard.
    Share {
        links: Vec<(&'static str, String)>,
        copied: Option<String>,
        /// Whether the links are long enough to be cut short on their way. If they are too long to open, there are none.
        offers_file: bool,
    },
    Keys,
    Information(String),
}

#[derive(Clone)]
pub struct Problem {
    pub title: String,
    pub error: Error,
    /// A button's label, and the hash that it goes to.
    pub way_on: Option<(String, String)>,
    /// The steps of a damaged episode that could be played.
    pub playable: Option<Box<Timeline>>,
}

impl Problem {
    pub fn new(title: String, error: Error) -> Self {
        Self { title, error, way_on: None, playable: None }
    }

    /// Offers a fresh episode of `env` as the way on.
    pub fn with_fresh(self, env: Option<&Handle>) -> Self {
        Self { way_on: env.map(|env| (format!("Start a new {}", env.title()), format!("#/{}", env.id()))), ..self }
    }
}
