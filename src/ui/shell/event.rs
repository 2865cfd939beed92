use crate::envs::registry::Handle;
use crate::record::Link;

/// Something that every feature is told of. Whoever announces it need not know who cares.
#[derive(Clone)]
pub enum Event {
    /// The page has started, so the host is known.
    Started,
    /// The address is one that only a feature can read. The seed is for a link that names none.
    LinkWaiting(u64),
    /// The view that this link names has come into sight. Play is never announced. A bare link, as from the menu, names
    /// nothing else.
    Opened {
        link: Box<Link>,
        is_bare: bool,
    },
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
    /// The visitor wants to see this saved work, or to have it as a file.
    #[cfg(feature = "full")]
    OpenWork(crate::ui::saved::Whole),
    #[cfg(feature = "full")]
    DownloadWork(crate::ui::saved::Whole),
    /// The work with this id has been deleted or brought back, or another tab has changed it.
    WorkChanged(String),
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
