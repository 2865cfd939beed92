use std::rc::Rc;

use futures_util::future::LocalBoxFuture;

use crate::ui::saved::OnParts;
use crate::ui::shell::{Effect, Message, Outbox};
use crate::ui::work::{Job, Outside, Reply};

/// What features ask of the browser.
pub enum FeatureEffect {
    /// Put this text under this key in the browser's database, or else delete the entry. The number names the outcome.
    Write {
        key: String,
        text: Option<Rc<str>>,
        number: u64,
    },
    /// Fetch the database's entries whose keys start with this.
    Read(String, OnParts),
    /// Note in the tab's storage what this slot holds.
    SetSlot(String, Option<String>),
    /// Delete these entries of format 1.
    ForgetOldEntries(Vec<String>),
    /// Whether the task wants the browser to ask before it reloads or closes the page.
    GuardUnload(Task, bool),
    /// Run this on the page's own thread, in the place of whatever the task was doing.
    Spawn(Task, Work),
    /// Send a job to the task's worker, and start that worker if there is none. The function wraps each reply.
    AskWorker(Task, Box<Job>, fn(Reply) -> Message),
    /// End the task at once, whatever it is doing.
    Cancel(Task),
    LoadEditor,
    /// A file's name and its bytes.
    DownloadBytes(String, Vec<u8>),
    /// Give the focus to the element with this id, once it has been drawn.
    Focus(&'static str),
    /// Scroll the first of these two elements, and nothing else, to the second.
    ScrollWithin([&'static str; 2]),
    ScrollToTop,
}

/// The name of some work that goes on in the background. There is at most one of each.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Task(pub &'static str);

type Work = Box<dyn FnOnce(Rc<dyn Outside>) -> LocalBoxFuture<'static, Message>>;

impl Outbox {
    /// What `work` returns comes back as a message.
    pub fn spawn<M: Into<Message>>(&mut self, task: Task, work: impl AsyncFnOnce(&dyn Outside) -> M + 'static) {
        self.effect(FeatureEffect::Spawn(
            task,
            Box::new(|outside| Box::pin(async move { work(&*outside).await.into() })),
        ));
    }

    pub fn cancel(&mut self, task: Task) {
        self.effect(FeatureEffect::Cancel(task));
    }

    /// Whether the update under way has added an entry to the history.
    pub fn has_pushed_address(&self) -> bool {
        self.effects.iter().any(|effect| matches!(effect, Effect::PushAddress(_)))
    }
}

impl From<FeatureEffect> for Effect {
    fn from(effect: FeatureEffect) -> Self {
        Self::Feature(effect)
    }
}
