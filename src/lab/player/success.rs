//! What counts as a success. OpenEnv has no word for one, so it is never guessed from the reward.

use std::fmt;

use serde_json::Value;

use crate::engine::json::{AnyEpisode, plain_text, told};
use crate::engine::{Error, quoted};

#[derive(Clone, Default, PartialEq, Debug)]
pub enum SuccessRule {
    /// A game's own word, or one of the usual flags in the last observation.
    #[default]
    AsTold,
    /// A field of the last observation or of its info. It must be true, or else have the value that is given.
    Field {
        path: String,
        value: Option<String>,
    },
    ReturnAtLeast(f64),
}

impl SuccessRule {
    pub fn is_about_return(&self) -> bool {
        matches!(self, Self::ReturnAtLeast(_))
    }

    /// Reads `FIELD`, `FIELD=VALUE` or `return>=X`. An empty text is no rule.
    pub fn read(text: &str) -> Result<Self, Error> {
        let refusal = || {
            Error::new(format!(
                "{} is no rule for success; write a field's name, FIELD=VALUE or return>=X",
                quoted(text)
            ))
        };
        if text.trim().is_empty() {
            return Ok(Self::AsTold);
        }
        if let Some((name, least)) = text.split_once(">=") {
            let least = least.trim().parse().ok().filter(|least: &f64| name.trim() == "return" && least.is_finite());
            return least.map(Self::ReturnAtLeast).ok_or_else(refusal);
        }
        let (path, value) = text.split_once('=').map_or((text, None), |(path, value)| (path, Some(value)));
        let path = path.trim();
        if ["", "return"].contains(&path) || !path.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
            return Err(refusal());
        }
        let value = value.map(|value| value.trim_start_matches('=').trim().trim_matches(['"', '\'']).into());
        Ok(Self::Field { path: path.into(), value })
    }

    /// `None` if the episode does not say.
    pub fn judge(&self, episode: &AnyEpisode, total_reward: f64) -> Option<bool> {
        match self {
            Self::AsTold => episode.score().is_solved,
            Self::ReturnAtLeast(least) => Some(total_reward >= *least),
            Self::Field { path, value } => match episode.given_result() {
                Some(last) => holds(told(last, path)?, value.as_deref()),
                None => holds(told(&episode.result(), path)?, value.as_deref()),
            },
        }
    }

    /// The field of the observation that the rule reads, if it reads one.
    pub fn field(&self) -> Option<&str> {
        if let Self::Field { path, .. } = self { path.split('.').next() } else { None }
    }
}

/// Without a wanted value, only true and false, or 1 and 0, say anything.
fn holds(given: &Value, wanted: Option<&str>) -> Option<bool> {
    match (wanted, given.as_f64()) {
        (Some(wanted), Some(number)) => Some(wanted.parse() == Ok(number)),
        (Some(wanted), None) => Some(plain_text(given).eq_ignore_ascii_case(wanted)),
        (None, Some(number)) => [0.0, 1.0].contains(&number).then_some(number == 1.0),
        (None, None) => given.as_bool(),
    }
}

impl fmt::Display for SuccessRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AsTold => Ok(()),
            Self::Field { path, value: None } => formatter.write_str(path),
            Self::Field { path, value: Some(value) } => write!(formatter, "{path}={value}"),
            Self::ReturnAtLeast(least) => write!(formatter, "return>={least}"),
        }
    }
}
