use std::sync::Arc;

use serde_json::Value;

use super::{Environment, Error};

/// Rules with one option that may be a long list, such as a dictionary. The list is prepared once, and is then shared
/// by every episode that is given it, whatever its other options.
pub trait HasList: Environment {
    const LIST_OPTION: &'static str;
    type List: Send + Sync + 'static;

    /// `entries` have passed the option's schema.
    fn prepare(entries: Vec<Value>) -> Result<Self::List, Error>;

    /// As [`Environment::new`], with `list` in place of the option.
    fn with_list(options: Self::Options, list: Option<Arc<Self::List>>) -> Result<Self, Error>;

    /// For [`Environment::new`] to call, with the entries taken out of its options.
    fn with_entries(options: Self::Options, entries: Option<Vec<Value>>) -> Result<Self, Error> {
        Self::with_list(options, entries.map(Self::prepare).transpose()?.map(Arc::new))
    }
}
