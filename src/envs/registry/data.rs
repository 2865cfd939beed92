use std::sync::OnceLock;

use crate::engine::Error;

pub const IS_SMALL_PAGE: bool = cfg!(all(target_arch = "wasm32", feature = "web", not(feature = "full")));

/// A file of `static/data` that an environment needs. The page's small build fetches it when that environment is first
/// opened, so that it does not weigh on the others. Every other build has it built in.
pub struct DataFile {
    pub name: &'static str,
    built_in: Option<&'static str>,
    fetched: OnceLock<String>,
}

impl DataFile {
    pub const fn new(name: &'static str, text: &'static str) -> Self {
        Self { name, built_in: if IS_SMALL_PAGE { None } else { Some(text) }, fetched: OnceLock::new() }
    }

    pub fn text(&self) -> Result<&str, Error> {
        let text = self.built_in.or(self.fetched.get().map(String::as_str));
        text.ok_or_else(|| Error::new(format!("{} has not been loaded", self.name)))
    }

    pub fn supply(&self, text: String) {
        self.fetched.get_or_init(|| text);
    }
}
