use serde::{Deserialize, Serialize};

const FORMAT: u64 = 2;

/// One thing that the visitor has made. docs/formats.md describes it.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Work {
    pub(super) format: u64,
    pub kind: Kind,
    /// The visitor may change it.
    pub name: String,
    /// A few words on how far it has come.
    pub summary: String,
    /// The id of the environment that it is for.
    pub env: String,
    /// When it was last changed, in milliseconds since 1970.
    pub date: u64,
    /// What it began from: a lesson's step for a draft, and the address of a reset for a conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<String>,
    /// Lists and models' runs are too large to read at every start, so they have parts in its place.
    pub body: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Project,
    Policy,
    List,
    Agent,
    Run,
    Conversation,
    Class,
    Episode,
    Lesson,
}

/// The keys and the texts of a work's parts, sorted by key. Each key starts with the work's id.
pub type Parts = Vec<(String, String)>;

impl Work {
    pub fn new(kind: Kind, env: &str, name: String, summary: String, body: String) -> Self {
        Self { format: FORMAT, kind, name, summary, env: env.into(), date: 0, origin: None, body }
    }

    /// `None` if it is damaged, or from a later release.
    pub fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|work: &Self| work.format == FORMAT)
    }

    /// Its name, with nothing in it that a file system would refuse.
    pub fn file_name(&self, ending: &str) -> String {
        let words: Vec<&str> =
            self.name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        format!("{}.{ending}", if words.is_empty() { "saved".into() } else { words.join("-") })
    }
}

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Project,
        Self::Policy,
        Self::List,
        Self::Agent,
        Self::Run,
        Self::Conversation,
        Self::Class,
        Self::Episode,
        Self::Lesson,
    ];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Project => "Environments",
            Self::Policy => "Policies",
            Self::List => "Lists",
            Self::Agent => "Learned agents",
            Self::Run => "Model runs",
            Self::Conversation => "Conversations",
            Self::Class => "Classes",
            Self::Episode => "Episodes",
            Self::Lesson => "Lessons",
        }
    }
}
