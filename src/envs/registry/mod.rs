//! How environments are known. An [`Entry`] gives a game its name and its optional parts, the [`Registry`] holds the games
//! of this process, and a [`Handle`] says what any environment is and what it can do.

mod address;
pub(crate) mod briefing;
mod builder;
pub(crate) mod data;
mod entry;
mod entry_check;
mod episode_set;
mod handle;
pub(crate) mod layout;
pub(crate) mod list;
pub(crate) mod table_picture;
pub(crate) mod tactics;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use address::Address;
pub use builder::EntryBuilder;
pub use entry::Entry;
pub(crate) use episode_set::AnyEpisodeSet;
pub(crate) use handle::{Editor, Handle, Poster, Spelling};
pub(crate) use task::{INDEX, Task, named_tasks, task_options};

use crate::engine::{Error, ErrorKind, listed, quoted};

/// The environments that a program knows. Start from [`Registry::built_in`] or [`Registry::new`].
#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<Handle>,
    /// Why [`Registry::with`] left out the first entry that it left out.
    fault: Option<Error>,
}

impl Registry {
    /// A registry with no environment in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an entry, in a chain of calls. An entry that cannot be added is left out, and [`Registry::check`] tells
    /// why. `cli::run` makes that check.
    #[must_use]
    pub fn with(mut self, entry: impl Into<Entry>) -> Self {
        let fault = self.register(entry).err();
        self.fault = self.fault.or(fault);
        self
    }

    /// Adds an entry. It fails if the id is taken, or if the entry's schemas, policies or presets cannot be used.
    pub fn register(&mut self, entry: impl Into<Entry>) -> Result<(), Error> {
        let entry = entry.into().into_handle();
        let is_taken = self.iter().any(|other| *other == entry);
        let checked = if is_taken { Err(Error::new("its id is already registered")) } else { entry.check() };
        let refusal = |error| format!("{} cannot be registered: {error}", quoted(entry.id()));
        checked.map_err(|error| Error::of(ErrorKind::InvalidEntry, refusal(error)))?;
        self.entries.push(entry);
        Ok(())
    }

    /// Fails if [`Registry::with`] left an entry out.
    pub fn check(&self) -> Result<(), Error> {
        self.fault.clone().map_or(Ok(()), Err)
    }

    /// The ids of the environments, in the order in which they were added.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|entry| entry.id())
    }

    /// For this crate's own games. A test checks them, which spares the page from reading every schema as it starts.
    pub(crate) fn unchecked(entries: &[fn() -> Entry]) -> Self {
        Self { entries: entries.iter().map(|entry| entry().into_handle()).collect(), fault: None }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Handle> + Clone {
        self.entries.iter()
    }

    /// In `id`, `-` may stand for `_`.
    pub(crate) fn find(&self, id: &str) -> Result<&Handle, Error> {
        let standard = id.replace('-', "_");
        self.iter().find(|entry| entry.id() == standard).ok_or_else(|| {
            let message = format!("unknown environment {}; the environments are {}", quoted(id), listed(self.ids()));
            Error::of(ErrorKind::UnknownEnvironment, message)
        })
    }
}
