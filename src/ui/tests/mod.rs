//! A browser without a screen, for the features' tests. It keeps a history and storage, and does background work on the
//! spot.

mod effects;
mod stand_ins;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::LocalBoxFuture;

use stand_ins::StandIns;

use crate::backend::remote::testing::StandIn;
use crate::engine::json::Progress;
use crate::lab::learn::Training;
use crate::ui::code::{CodeMessage, Subject};
use crate::ui::compare::Run;
use crate::ui::model::{Entered, FormMessage};
use crate::ui::play::{Play, PlayMessage, PlayerChoice};
use crate::ui::saved::{Kind, SavedMessage, Storage, Work};
use crate::ui::shell::{Effect, Event, FeatureEffect, Host, Message, Modes, Notice, State, Task};
use crate::ui::work::ReadFile;
use crate::ui::world::Draft;

pub const PAGE_URL: &str = "https://example.org/playground/";

pub struct Page {
    pub state: State,
    /// The hashes of the history, ending with the one in the address bar.
    pub history: Vec<String>,
    /// The modes in the address of each entry of the history that has any, by its position.
    modes: HashMap<usize, Modes>,
    /// The text of the lesson called `own`.
    pub own_lesson: String,
    /// The entries of format 1 that the browser still has, and the tab's slots.
    pub old_entries: Vec<(String, String)>,
    pub slots: BTreeMap<String, String>,
    /// While this is set, the database takes no more.
    pub is_full: bool,
    pub guards_unload: bool,
    /// The works that this tab has changed, and that no other has been told of.
    changes: Vec<(String, Option<String>)>,
    /// Work that waits for a timer, which [`Page::tick`] ends.
    sleeping: HashMap<Task, (LocalBoxFuture<'static, Message>, Rc<StandIns>)>,
    pub episodes: String,
    pub database: BTreeMap<String, String>,
    /// Each file's name and its text.
    pub downloads: Vec<(String, String)>,
    pub clipboard: String,
    /// What the stand-in model says to every request.
    pub model_says: &'static str,
    pub model_requests: usize,
    /// How many messages of one piece of background work arrive, as if the page then went away.
    pub most_news: usize,
    /// What answers at any server's address.
    pub server: Option<StandIn>,
    /// While this is set, background work waits in `held` until [`Page::release`].
    pub is_holding: bool,
    pub held: Vec<FeatureEffect>,
    /// The effects that a browser alone could carry out.
    pub unhandled: Vec<Effect>,
    files: Vec<ReadFile>,
    trainings: HashMap<Task, Option<Training>>,
}

pub fn host(is_small_build: bool) -> Host {
    Host { page_url: PAGE_URL.into(), is_small_build, entropy: 1, ..Host::default() }
}

impl Page {
    /// Opens the full build.
    pub fn open(hash: &str) -> Self {
        Self::open_with(host(false), Modes::default(), hash)
    }

    pub fn open_with(host: Host, modes: Modes, hash: &str) -> Self {
        Self::of(State::start(host, modes, hash.into()), vec![hash.into()])
    }

    pub fn of((state, effects): (State, Vec<Effect>), history: Vec<String>) -> Self {
        let mut page = Self {
            old_entries: state.host.storage.old_entries.clone(),
            slots: state.host.storage.slots.iter().cloned().collect(),
            is_full: false,
            guards_unload: false,
            changes: Vec::new(),
            sleeping: HashMap::new(),
            episodes: state.host.episodes.clone(),
            database: state.host.storage.database.iter().cloned().collect(),
            modes: [(history.len() - 1, state.modes.clone())].into(),
            own_lesson: String::new(),
            state,
            history,
            downloads: Vec::new(),
            clipboard: String::new(),
            model_says: "",
            model_requests: 0,
            most_news: usize::MAX,
            server: None,
            is_holding: false,
            held: Vec::new(),
            unhandled: Vec::new(),
            files: Vec::new(),
            trainings: HashMap::new(),
        };
        page.carry_out(effects);
        page
    }

    pub fn send(&mut self, message: impl Into<Message>) -> &mut Self {
        let effects = self.state.update(message.into());
        self.carry_out(effects);
        self
    }

    /// Takes the actions with these short names, which have spaces between them.
    pub fn act(&mut self, names: &str) -> &mut Self {
        for name in names.split(' ') {
            self.send(PlayMessage::Act(name.into()));
        }
        self
    }

    pub fn pick_policy(&mut self, name: &str) -> &mut Self {
        let policy = self.play().timeline.env().policy(name, self.play().agent.as_ref()).unwrap();
        self.send(PlayMessage::SetPlayer(PlayerChoice::Policy(policy)))
    }

    /// Writes the policy for the environment in view.
    pub fn write_code(&mut self, code: &str) -> &mut Self {
        let env = self.state.place().unwrap().0.clone();
        self.send(CodeMessage::Write(Subject::Policy(env), code.into()))
    }

    pub fn name_model(&mut self, says: &'static str) -> &mut Self {
        self.model_says = says;
        self.send(FormMessage::Enter(Entered::Model, "stand-in".into()))
    }

    /// Lets the timer run until nothing wants it any more, or for `most` beats.
    pub fn wait(&mut self, most: usize) -> &mut Self {
        for _ in 0..most {
            if self.state.beat_ms().is_some() {
                self.send(Message::Beat);
            }
        }
        self
    }

    pub fn release(&mut self) -> &mut Self {
        self.is_holding = false;
        let held = self.held.drain(..).map(Effect::Feature).collect();
        self.carry_out(held);
        self
    }

    /// As when a visitor types an address or follows a link.
    pub fn visit(&mut self, hash: &str) -> &mut Self {
        self.push(hash.into());
        self.send(Message::Returned(self.state.modes.clone(), hash.into()))
    }

    /// A new entry starts with the query of the one before.
    fn push(&mut self, hash: String) {
        let modes = self.modes.get(&(self.history.len() - 1)).cloned().unwrap_or_default();
        self.modes.insert(self.history.len(), modes);
        self.history.push(hash);
    }

    pub fn back(&mut self) -> &mut Self {
        self.history.pop();
        let modes = self.modes.get(&(self.history.len() - 1)).cloned().unwrap_or_default();
        self.send(Message::Returned(modes, self.address().into()))
    }

    /// What the browser holds for this tab.
    pub fn storage(&self) -> Storage {
        Storage {
            database: self.database.clone().into_iter().collect(),
            slots: self.slots.clone().into_iter().collect(),
            old_entries: self.old_entries.clone(),
            clock: None,
        }
    }

    pub fn reloaded(&mut self) -> Self {
        self.send(Event::Leaving);
        let host = Host {
            storage: self.storage(),
            episodes: self.episodes.clone(),
            entropy: self.state.host.entropy + 1,
            ..self.state.host.clone()
        };
        Self::of(State::start(host, self.state.modes.clone(), self.address().into()), self.history.clone())
    }

    /// Another tab of the same browser, at the same address.
    pub fn second_tab(&self) -> Self {
        let host = Host {
            storage: Storage { slots: Vec::new(), ..self.storage() },
            entropy: self.state.host.entropy + 1000,
            ..host(false)
        };
        Self::open_with(host, self.state.modes.clone(), self.address())
    }

    /// Tells this tab what `other` has saved, as the browser does.
    pub fn sync_with(&mut self, other: &mut Self) -> &mut Self {
        for (key, text) in std::mem::take(&mut other.changes) {
            self.write(key.clone(), text.clone());
            self.send(SavedMessage::ChangedElsewhere(key, text));
        }
        self
    }

    fn write(&mut self, key: String, text: Option<String>) {
        match text {
            Some(text) => self.database.insert(key, text),
            None => self.database.remove(&key),
        };
    }

    /// Lets some seconds pass.
    pub fn tick(&mut self) -> &mut Self {
        for (task, (mut work, outside)) in std::mem::take(&mut self.sleeping) {
            outside.is_time_up.set(true);
            match work.as_mut().now_or_never() {
                Some(message) => _ = self.send(message),
                None => _ = self.sleeping.insert(task, (work, outside)),
            }
        }
        self
    }

    /// The saved works of this kind, oldest first.
    pub fn works(&self, kind: Kind) -> Vec<(String, Work)> {
        self.state.features.saved.all(kind).map(|(id, work)| (id.into(), work.clone())).collect()
    }

    pub fn open_file(&mut self, name: &str, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.open_files(&[(name, bytes.as_ref())])
    }

    pub fn open_files(&mut self, files: &[(&str, &[u8])]) -> &mut Self {
        let read = |&(name, bytes): &(&str, &[u8])| ReadFile {
            name: name.into(),
            size: bytes.len() as u64,
            bytes: Ok(bytes.into()),
        };
        self.files = files.iter().map(read).collect();
        self.send(Message::FileChosen)
    }

    pub fn address(&self) -> &str {
        self.history.last().unwrap()
    }

    pub fn play(&self) -> &Play {
        self.state.play_in_view().expect("Play is not in view")
    }

    pub fn progress(&self) -> Progress {
        self.play().timeline.now().progress()
    }

    /// The actions of the episode in view, by their short names.
    pub fn actions(&self) -> String {
        let record = self.play().timeline.record();
        record.actions.iter().map(|action| record.env.short_name(action)).collect::<Vec<_>>().join(" ")
    }

    /// The run whose table Compare shows.
    pub fn run(&self) -> &Run {
        self.state.features.compare.shown(&self.state.setup.as_ref().unwrap().record).expect("no run is in view")
    }

    pub fn world(&self) -> &Draft {
        self.state.features.world.draft.as_ref().unwrap()
    }

    /// The text of the notice, if it is a problem or a piece of information.
    pub fn notice(&self) -> String {
        match &self.state.notice {
            Some(Notice::Problem(problem)) => format!("{}: {}", problem.title, problem.error),
            Some(Notice::Information(text)) => text.clone(),
            _ => String::new(),
        }
    }
}

/// Different words of five letters, one to a line.
pub fn words(count: usize) -> String {
    let word = |number: usize| (0..5).map(move |place| char::from(b'a' + (number / 26usize.pow(place) % 26) as u8));
    (0..count).flat_map(|number| word(number).chain(['\n'])).collect()
}

/// A host whose browser holds these entries of format 1.
pub fn host_with(old_entries: &[(&str, &str)]) -> Host {
    let old_entries = old_entries.iter().map(|&(key, text)| (key.into(), text.into())).collect();
    Host { storage: Storage { old_entries, ..Storage::default() }, ..host(false) }
}
