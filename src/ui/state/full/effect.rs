use std::rc::Rc;

use crate::backend::{LocalSession, Session};
use crate::lab::llm::{Client, Dialogue};
use crate::ui::state::{Effect, Position};
use crate::ui::work::{Job, ServerJob};

/// The effects that only the full build has.
pub enum FullEffect {
    /// Read the files that the visitor chose.
    ReadFile,
    Store(Stored),
    /// Put this text under this key in the browser's database, which takes what is too large for its storage.
    Shelve(String, String),
    /// Delete the database's entries whose keys start with this.
    Unshelve(String),
    /// Fetch the database's entries whose keys start with this.
    Recall(String),
    /// Whether the browser should ask before it reloads or closes the page.
    GuardUnload(bool),
    /// Send a job to the task's worker, and start that worker if there is none.
    Work(Task, Box<Job>),
    /// End the task at once, whatever it is doing.
    Cancel(Task),
    /// Ask the visitor's code for a move. Its variables are kept if it made the move before `position`.
    AskCode {
        question: u32,
        code: String,
        session: Box<dyn Session>,
        position: Position,
    },
    AskModel {
        question: u32,
        client: Rc<Client>,
        session: Box<dyn Session>,
        dialogue: Box<Dialogue>,
    },
    /// Ask the endpoint for one move, or for its models if the client names none.
    TestModel {
        client: Rc<Client>,
        session: LocalSession,
    },

    OnServer(Task, Box<ServerJob>),
    LoadEditor,
    /// A file's name and its bytes.
    DownloadBytes(String, Vec<u8>),
    /// Fetch this list of clients' episodes again and again.
    Watch(String),
    /// Fetch this address, and read it as a file of this name.
    FetchFile {
        url: String,
        name: String,
    },
    /// Fetch the lessons of the index, and this one, which need not be in it.
    FetchLessons(String),
    FocusLessonHeading,
    /// Bring the task's outcome into view.
    ShowTaskDone,
    /// Fetch all that the page could need later, Python included, and keep it in the browser.
    KeepOffline,
}

/// The number of a move that Play wants, and the session to play it in.
pub type Question = (u32, Box<dyn Session>);

/// Work that goes on in the background. There is at most one of each.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Task {
    /// Compare's run, in a worker or on the page's own thread.
    Evaluation,
    /// The worker that finds one of Compare's episodes, or writes its records.
    Export,
    /// Learn's worker.
    Learner,
    /// Edit's worker.
    Solver,
    /// One move by the visitor's code or by a model.
    Move,
    /// The worker of the visitor's code, while it waits for its next move in Play.
    IdleCode,
    ModelTest,

    Lessons,
    Offline,
    FileReading,
    /// Connecting to a server, or one move on it.
    Server,
    Check,
    Watch,
    PackageExport,
    /// One hand-in of a class.
    Grading,
}

/// An entry of the browser's storage. See docs/formats.md.
#[derive(Clone, PartialEq, Debug)]
pub struct Stored {
    pub kind: String,
    pub name: String,
    pub text: String,
}

impl Stored {
    pub const OPEN_DRAFT: &str = "open-draft";
    pub const SERVER_EPISODE: &str = "server-episode";
    pub const TRAINING: &str = "training";

    pub fn new(kind: &str, name: &str, text: String) -> Self {
        Self { kind: kind.into(), name: name.into(), text }
    }

    /// Whether it belongs to one tab, and so goes into `sessionStorage`.
    pub fn is_for_tab(&self) -> bool {
        [Self::OPEN_DRAFT, Self::SERVER_EPISODE, Self::TRAINING].contains(&self.kind.as_str())
    }
}

impl Task {
    /// The workers of Learn and Edit.
    pub const WORKERS: [Self; 2] = [Self::Learner, Self::Solver];
}

impl From<FullEffect> for Effect {
    fn from(effect: FullEffect) -> Self {
        Self::Full(effect)
    }
}
