//! The part of the state that only the page's full build has: Compare, Learn and Edit, code and models as players,
//! lessons, and opened files.

mod build;
mod class;
mod code;
mod compare;

mod draft;
mod edit;
mod editor;
mod effect;
mod facts;
mod learn;
mod learn_link;
mod lesson_flow;
mod lessons;
mod list_editor;
mod list_text;
mod lists;
pub mod llm;
mod opening;
mod opening_code;
pub mod server;
mod tactic_learn;
mod trainer;
mod training;
mod workspace;

pub use build::{Build, BuildMessage};
pub use class::{CLASS_EPISODES, Class, ClassMessage, Row};
pub use code::{CodeAnswer, CodePlay};
pub use compare::{COUNTS, Compare, CompareMessage, Run, Setup, Typed};
pub use draft::{Draft, DraftMessage};
pub use edit::{Edit, EditMessage};
pub use editor::{CodeMessage, Editor, Subject};
pub use effect::{FullEffect, Question, Stored, Task};
pub use learn::{LEARNING_SPEEDS, Learn, LearnMessage};
pub use lessons::{CardHeight, LessonMessage, Lessons, ListedLesson, Offline};
pub use list_editor::{ListEditor, ListMessage};
use list_text::ListText;
use lists::Lists;
use llm::{FormMessage, ModelForm, ModelPlay, ModelPlayMessage, Rollouts, RolloutsMessage, SavedMessage, SavedResults};
pub use opening::{ReadFile, RecordFile};
pub use server::ServerMessage;
use server::ServerState;
pub use tactic_learn::{TacticLearn, WEIGHTS};
pub use trainer::Trainer;
use training::KeptTraining;
pub use workspace::Workspace;

use std::collections::HashMap;

use super::{Effect, Host, Message, Outbox, PlayerChoice, State, address};

use crate::engine::Error;
use crate::engine::json::Shared;
use crate::record::{Link, View};

pub struct Full {
    /// The world that Compare, Learn and Edit share, and the work on it. It waits while Play is in view.
    pub workspace: Option<Workspace>,
    pub editor: Editor,
    pub code: CodePlay,
    pub model_form: ModelForm,
    pub model: ModelPlay,
    pub compare: Compare,
    pub rollouts: Option<Rollouts>,
    pub saved: Option<SavedResults>,
    pub lessons: Lessons,
    pub lists: Lists,
    pub server: ServerState,
    pub build: Build,
    pub class: Option<Class>,
    /// How many bytes of Python have come, and how many are wanted.
    pub python_progress: [u64; 2],
    /// The training runs in the tab's storage, by environment.
    trainings: HashMap<String, Stored>,
    /// The file whose records the notice steps through.
    pub record_file: Option<RecordFile>,
    /// The question of Play that code or a model is working on.
    asked: Option<u32>,
    guards_unload: bool,
}

#[derive(Clone)]
pub enum FullMessage {
    FilesRead(Vec<ReadFile>),
    PythonArriving([u64; 2]),
    /// Open another record of the file that was just read.
    OpenRecord(usize),
    /// Another tab has changed an entry of the browser's storage.
    StoredElsewhere(Stored),
    /// Whether the browser kept what it was just given to store.
    Kept(bool),
    /// The browser's database refused what it was given under this key.
    NotShelved(String),
    /// The keys and texts in the browser's database whose keys start with this.
    Recalled(String, Vec<(String, String)>),
    /// The address that follows names this list by its key.
    HoldList(Shared),
    /// The page is going out of sight, perhaps to be reloaded.
    Leaving,
    Draft(DraftMessage),
    Compare(CompareMessage),
    Learn(LearnMessage),
    Edit(EditMessage),
    Code(CodeMessage),
    /// The answer of the visitor's code to the question with this number.
    CodeAnswered(u32, CodeAnswer),
    ModelForm(FormMessage),
    Model(ModelPlayMessage),
    Rollouts(RolloutsMessage),
    Saved(SavedMessage),
    Lesson(LessonMessage),
    Server(ServerMessage),
    Build(BuildMessage),
    Class(ClassMessage),
}

macro_rules! messages_from {
    ($($variant:ident($message:ty)),*) => {$(
        impl From<$message> for Message {
            fn from(message: $message) -> Self {
                Self::Full(FullMessage::$variant(message))
            }
        }
    )*};
}

messages_from!(
    Draft(DraftMessage),
    Compare(CompareMessage),
    Learn(LearnMessage),
    Edit(EditMessage),
    Code(CodeMessage),
    ModelForm(FormMessage),
    Model(ModelPlayMessage),
    Rollouts(RolloutsMessage),
    Lesson(LessonMessage),
    Server(ServerMessage),
    Build(BuildMessage),
    Class(ClassMessage),
    Saved(SavedMessage)
);

impl From<FullMessage> for Message {
    fn from(message: FullMessage) -> Self {
        Self::Full(message)
    }
}

impl Full {
    pub fn new(host: &Host) -> Self {
        let mut full = Self {
            workspace: None,
            editor: Editor::new(host.entropy),
            code: CodePlay::default(),
            model_form: ModelForm::new(host),
            model: ModelPlay::default(),
            compare: Compare::new(host.entropy),
            rollouts: None,
            saved: None,
            lessons: Lessons::default(),
            lists: Lists::default(),
            server: ServerState::default(),
            build: Build::default(),
            class: None,
            python_progress: [0, 0],
            trainings: HashMap::new(),
            record_file: None,
            asked: None,
            guards_unload: false,
        };
        host.stored.iter().for_each(|stored| full.load(stored, &mut Outbox::default()));
        full
    }

    fn load(&mut self, stored: &Stored, out: &mut Outbox) {
        self.editor.load(stored, out);
        self.lessons.load(stored);
        self.lists.load(stored);
        self.server.load(stored);
        if stored.kind == Stored::TRAINING {
            self.trainings.insert(stored.name.clone(), stored.clone());
        }
    }

    fn store_training(&mut self, out: &mut Outbox) {
        let learn = self.workspace.as_ref().and_then(|workspace| workspace.learn.as_ref());
        if let Some(stored) = learn.and_then(|learn| learn.to_stored(self.trainings.get(learn.trainer.record.env.id())))
        {
            self.load(&stored, out);
            out.effect(FullEffect::Store(stored));
        }
    }

    /// The seed of the board that this tab last trained on.
    pub(super) fn training_seed(&self, env_id: &str) -> Option<u64> {
        Some(KeptTraining::read(self.trainings.get(env_id)?)?.link()?.record.seed)
    }

    /// Each view keeps its work while another is shown, for as long as the environment is the same.
    pub(super) fn open_workspace(&mut self, link: &Link, out: &mut Outbox) {
        if self.workspace.as_ref().is_some_and(|workspace| workspace.draft.record.env != link.record.env) {
            self.store_training(out);
            self.workspace = None;
            Task::WORKERS.into_iter().for_each(|task| out.effect(FullEffect::Cancel(task)));
        }
        let workspace = self.workspace.get_or_insert_with(|| Workspace::new(&link.record));
        let followed = workspace.follow(link, self.trainings.get(link.record.env.id()));
        let followed = if link.view == View::Compare {
            self.compare.follow(link, &mut workspace.draft.record.seed, out)
        } else {
            followed
        };
        followed.unwrap_or_else(|error| out.report("Part of this link was left out", error));
    }
}

impl State {
    pub(super) fn update_full(&mut self, message: FullMessage, out: &mut Outbox) {
        let full = &mut self.full;
        match (message, &mut full.workspace) {
            (FullMessage::FilesRead(files), _) => self.open_files(&files, out),
            (FullMessage::PythonArriving(bytes), _) => full.python_progress = bytes,
            (FullMessage::Build(message), _) => self.update_build(message, out),
            (FullMessage::Class(message), _) => self.update_class(message, out),
            (FullMessage::OpenRecord(position), _) => self.open_record(position, out),
            (FullMessage::StoredElsewhere(stored), _) => full.load(&stored, out),
            (FullMessage::Kept(is_kept), _) => full.editor.is_unsaved = !is_kept,
            (FullMessage::NotShelved(key), _) => {
                let (what, remedy) = if key.starts_with(lists::SHELF) {
                    ("your list", "keep its file")
                } else {
                    ("the model's rollouts", "download the results before you leave")
                };
                out.report(
                    "A reload would lose work",
                    Error::new(format!("this browser will not keep {what}, so {remedy}")),
                );
            }
            (FullMessage::Recalled(prefix, entries), _) => match prefix.strip_prefix(lists::SHELF) {
                Some(key) => {
                    full.lists.receive(key, entries.first().map(|(_, text)| text.as_str()));
                    if self.is_link_waiting {
                        self.follow(self.hash.clone(), out);
                    }
                }
                None => full.compare.paid_runs.restore(&entries),
            },
            (FullMessage::HoldList(list), _) => full.lists.hold(list),
            (FullMessage::Leaving, _) => {
                full.store_training(out);
                self.store_server_episode(out);
            }
            (FullMessage::Server(message), _) => self.update_server(message, out),
            (FullMessage::Draft(message), Some(Workspace { draft, .. })) => {
                let before = matches!(message, DraftMessage::Preset(_)).then(|| draft.record.options.clone());
                draft.update(message);
                // Back then returns to the world that the preset replaced.
                if before.is_some_and(|before| before != draft.record.options) {
                    out.effect(Effect::PushAddress(self.hash.clone()));
                }
            }
            (FullMessage::Compare(message), _) => self.update_compare(message, out),
            (FullMessage::Learn(message), Some(Workspace { learn: Some(learn), draft, .. })) => {
                learn.update(message, draft, out)
            }
            (FullMessage::Learn(message), Some(Workspace { tactics: Some(tactics), .. })) => tactics.update(message),
            (FullMessage::Edit(message), Some(Workspace { edit, draft, .. })) => {
                full.lists.is_being_typed =
                    matches!(message, EditMessage::List(ListMessage::Type(_) | ListMessage::Commit));
                edit.update(message, draft, out);
            }
            (FullMessage::Draft(_) | FullMessage::Learn(_) | FullMessage::Edit(_), _) => {}
            (FullMessage::Code(message), _) => full.editor.update(message, out),
            (
                FullMessage::CodeAnswered(question, _) | FullMessage::Model(ModelPlayMessage::Replied(question, _)),
                _,
            ) if full.asked != Some(question) => {}
            (FullMessage::CodeAnswered(_, answer), _) => full.code.hear(answer, out),
            (FullMessage::ModelForm(message), _) => {
                full.model_form.update(message, out);
                full.model.is_briefed = false;
            }
            (FullMessage::Model(message), _) => full.model.update(message, &full.model_form, out),

            (FullMessage::Rollouts(message), _) => self.browse_rollouts(message, out),
            (FullMessage::Saved(message), _) => self.update_saved(message, out),
            (FullMessage::Lesson(message), _) => self.update_lesson(message, out),
        }
    }

    /// Brings each part into step with the rest, after the messages of an update have been handled.
    pub(super) fn settle_full(&mut self, out: &mut Outbox) {
        if std::mem::take(&mut self.has_unread_file) {
            out.effect(FullEffect::ReadFile);
        }
        self.settle_lesson(out);
        self.settle_server(out);
        self.settle_build(out);
        self.settle_class(out);
        let view = self.setup.as_ref().filter(|link| link.record.env.has_rules()).map(|link| link.view);
        let link = self.full.workspace.as_mut().and_then(|workspace| workspace.settle(view, out));
        let link = self.settle_compare(out).or(link);
        if let Some(link) = link
            .filter(|link| (self.setup.as_ref() != Some(link) || !link.record.env.has_rules()) && !self.is_link_waiting)
        {
            self.replace_address(address::write(&link), out);
            self.setup = Some(link);
        }
        let record =
            self.setup.as_ref().map(|link| &link.record).or(self.play.as_ref().map(|play| play.timeline.record()));
        if let Some(list) = record.and_then(address::long_list).filter(|_| !self.is_link_waiting) {
            self.full.lists.keep(list, out);
        }
        let is_address_added = out.effects.iter().any(|effect| matches!(effect, Effect::PushAddress(_)));
        self.full.lists.disposable.take_if(|_| view != Some(View::Edit) || is_address_added);
        let is_unapplied = self.full.workspace.as_ref().is_some_and(|workspace| workspace.edit.list.is_unapplied);
        if std::mem::replace(&mut self.full.guards_unload, is_unapplied) != is_unapplied {
            out.effect(FullEffect::GuardUnload(is_unapplied));
        }

        self.settle_players(out);
        if out.messages.is_empty() {
            self.check_lesson_task(out);
        }
    }

    /// Passes Play's question on to the visitor's code or the model, or calls off one that is no longer wanted.
    fn settle_players(&mut self, out: &mut Outbox) {
        let (full, play) = (&mut self.full, self.play.as_ref().filter(|_| self.setup.is_none()));
        let question = play.and_then(|play| play.question);
        let earlier = std::mem::replace(&mut full.asked, question);
        if earlier != question && earlier.is_some() {
            out.effect(FullEffect::Cancel(Task::Move));
            full.model.call_off();
        }
        let new_question = question.filter(|_| earlier != question);
        let played_by = |player| play.filter(|play| play.player == player);
        let new_question = new_question.zip(play).map(|(number, play)| (number, full.server.session_of(play)));
        let (for_code, for_model) = match played_by(PlayerChoice::Code) {
            Some(_) => (new_question, None),
            None => (None, new_question),
        };
        full.code.follow(played_by(PlayerChoice::Code), for_code, &full.editor, out);
        if let Some(play) = played_by(PlayerChoice::Model) {
            full.model.follow(play, for_model, &full.model_form, out);
        }
    }
}
