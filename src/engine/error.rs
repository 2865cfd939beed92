use std::fmt;

/// Why something was refused, in words fit to show to the person who sent it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into() }
    }

    /// Says where the fault is, such as `action 3` or `line 2`.
    pub(crate) fn at(self, place: &str) -> Self {
        Self::new(format!("{place}: {}", self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
