use super::Stored;
use crate::envs::registry::Handle;
use crate::record::Link;

/// Something that every feature is told of. Whoever announces it need not know who cares.
#[derive(Clone)]
pub enum Event {
    /// The page has started, so the host is known.
    Started,
    /// The address is one that only a feature can read. The seed is for a link that names none.
    LinkWaiting(u64),
    /// The view that this link names has come into sight. Play is never announced.
    Opened(Box<Link>),
    /// The visitor has moved to another view of the same environment.
    Switched,
    /// The visitor has asked for the server that the address names.
    ServerNamed,
    /// The visitor picked or dropped files.
    FilesChosen,
    /// The next beat of the timer that a feature asked for.
    Beat,
    /// The visitor has closed the card over the page.
    Dismissed,
    /// The page is going out of sight, perhaps to be reloaded.
    Leaving,
    /// An entry of the browser's storage, at the start or when another tab has changed it.
    Stored(Stored),
    /// The keys and texts in the browser's database whose keys start with this.
    Loaded(String, Vec<(String, String)>),
    /// The browser's database refused what it was given under this key.
    NotSaved(String),
    /// The Python environment is about to run with other code.
    CodeChanged,
    /// The editor holds another Python environment.
    CodeReplaced,
    /// A lesson wants this environment as a new visitor would find it. The visitor's own work stays.
    Afresh(Handle),
    /// A lesson's step has come into view with a task to do.
    TaskOpened,
    TaskDone,
    /// Every feature has caught up with the update under way.
    Settled,
}
