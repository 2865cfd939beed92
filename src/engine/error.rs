use std::fmt;

/// Why something was refused, in words fit to show to the person who sent it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about. The wording of a message may change between releases, but its kind does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No environment in the registry has this id.
    UnknownEnvironment,
    /// The options do not fit their schema, or the rules refused them.
    InvalidOptions,
    /// The action does not fit its schema, or the rules refused it.
    InvalidAction,
    /// An action came after the end of the episode.
    EpisodeOver,
    /// A record or a link is damaged.
    Malformed,
    /// The data is in a version of its format that this release does not know.
    UnknownFormat,
    /// The input is beyond one of the documented limits.
    TooLarge,
    /// An entry cannot be added to a registry.
    InvalidEntry,
    /// A server could not be reached, was full, or was lost during an episode.
    Unreachable,
    /// The environment raised an error on an action that it should have taken. Its state may have changed.
    EnvironmentFailed,
    /// None of the others. A later release may give such an error a kind of its own.
    Other,
}

impl Error {
    /// An error for rules to return. The message starts in lower case and has no full stop, since it becomes part of
    /// a longer sentence. The playground sets the kind, by whether the rules refused options or an action.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(ErrorKind::Other, message)
    }

    /// What the error is about, for a caller to match on.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn of(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// Sets the kind, unless the error already has a more exact one.
    pub(crate) fn or_kind(self, kind: ErrorKind) -> Self {
        if self.kind == ErrorKind::Other { Self { kind, ..self } } else { self }
    }

    /// Says where the fault is, such as `action 3` or `line 2`.
    pub(crate) fn at(self, place: &str) -> Self {
        Self::of(self.kind, format!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
