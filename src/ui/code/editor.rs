//! The drafts of the policy that a visitor writes. Each tab writes to a draft of its own, and the example or an opened
//! file starts another, so no draft is ever written over by accident.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use crate::envs::registry::Handle;
use crate::files::python::{EXAMPLES, Project, is_python};
use crate::ui::shell::{Event, Feature, FeatureEffect, Outbox, State, Stored};

/// The text that was written last, which a new tab starts from.
const LATEST_KIND: &str = "policy";
const DRAFT_KIND: &str = "draft";
/// The numbers that stand for the two examples among the drafts.
const EXAMPLE: u64 = 0;
const PYTHON_EXAMPLE: u64 = u64::MAX;

/// The drafts of projects are stored under this name, as a policy's are under its environment's id.
const PROJECTS_ID: &str = "python://project";

/// What a draft is of.
#[derive(Clone, PartialEq)]
pub enum Subject {
    /// A policy for this environment.
    Policy(Handle),
    /// A Python environment.
    Project,
}

impl Subject {
    fn id(&self) -> &str {
        match self {
            Self::Policy(env) => env.id(),
            Self::Project => PROJECTS_ID,
        }
    }
}

/// No link carries a draft.
#[derive(Default)]
pub struct Editor {
    /// By environment.
    latest: HashMap<String, String>,
    /// By environment and number. A later draft has a higher number.
    drafts: BTreeMap<(String, u64), String>,
    /// The number of the draft that this tab has open, by environment.
    open: HashMap<String, u64>,
    /// How far apart this tab's numbers lie. It differs between tabs, so that two do not pick the same one.
    stride: u64,
    /// The draft that the example or a file has just taken the place of.
    pub replaced: Option<(Subject, u64)>,
    pub is_unsaved: bool,
}

#[derive(Clone)]
pub enum CodeMessage {
    Write(Subject, String),
    /// Open the draft with this number.
    Open(Subject, u64),
    /// Open the example, in the language of the draft that is open.
    Example(Subject),
    /// Open the latest draft in the other language, or else its example.
    SwitchLanguage(Subject),
    Download(Handle),
    /// This text becomes a new draft, unless it is one already.
    OpenFile(Subject, String),
    /// Whether the browser kept what it was just given to store.
    Kept(bool),
}

impl Feature for Editor {
    type Message = CodeMessage;

    fn update(&mut self, message: CodeMessage, _state: &State, out: &mut Outbox) {
        match message {
            CodeMessage::Write(subject, code) => self.write(&subject, code, out),
            CodeMessage::Open(subject, number) => self.open_draft(&subject, number, out),
            CodeMessage::Example(ref subject) => {
                let before = self.secure(subject, out);
                self.set_open(subject.id(), if is_python(self.code(subject)) { PYTHON_EXAMPLE } else { EXAMPLE }, out);
                self.replaced = Some((subject.clone(), before)).filter(|_| !is_example(before));
            }
            CodeMessage::SwitchLanguage(ref subject) => {
                let wants_python = !is_python(self.code(subject));
                let latest = self.drafts(subject).into_iter().rfind(|(_, text)| is_python(text) == wants_python);
                let number = latest.map_or(if wants_python { PYTHON_EXAMPLE } else { EXAMPLE }, |(number, _)| number);
                self.open_draft(subject, number, out);
            }
            CodeMessage::OpenFile(subject, code) => self.open_file(&subject, code, out),
            CodeMessage::Kept(is_kept) => self.is_unsaved = !is_kept,
            CodeMessage::Download(env) => {
                let (name, subject) = (env.file_name(), Subject::Policy(env));
                let code = self.code(&subject);
                out.download(format!("{name}-policy.{}", if is_python(code) { "py" } else { "js" }), code.into());
            }
        }
    }

    fn on_event(&mut self, event: &Event, state: &State, out: &mut Outbox) {
        match event {
            Event::Started => self.stride = 1 + state.host.entropy % 1000,
            Event::Stored(stored) => self.load(stored, out),
            _ => {}
        }
    }
}

impl Editor {
    pub fn code<'a>(&'a self, subject: &'a Subject) -> &'a str {
        let draft = match self.open.get(subject.id()) {
            Some(&number @ (EXAMPLE | PYTHON_EXAMPLE)) => return example(subject, number),
            Some(&number) => self.drafts.get(&(subject.id().into(), number)),
            None => self.latest.get(subject.id()),
        };
        draft.map_or_else(|| example(subject, first_example(subject)), String::as_str)
    }

    pub fn shows_example(&self, subject: &Subject) -> bool {
        example_number(subject, self.code(subject)).is_some()
    }

    /// Each draft's number and its text, oldest first, without empty ones and repeats.
    pub fn drafts(&self, subject: &Subject) -> Vec<(u64, &str)> {
        let mut drafts: Vec<(u64, &str)> = Vec::new();
        for ((_, number), text) in self.drafts.iter().filter(|((id, _), _)| id == subject.id()) {
            if !text.trim().is_empty() && drafts.iter().all(|(_, earlier)| earlier != text) {
                drafts.push((*number, text));
            }
        }
        drafts
    }

    /// Takes in an entry of the browser's storage. If another tab has written to the draft that is open here, this
    /// tab's text moves to a new one.
    fn load(&mut self, Stored { kind, name, text }: &Stored, out: &mut Outbox) {
        let draft = name.rsplit_once(':').and_then(|(id, number)| Some((id, number.parse().ok()?)));
        match (kind.as_str(), draft) {
            (LATEST_KIND, _) => drop(self.latest.insert(name.clone(), text.clone())),
            (Stored::OPEN_DRAFT, _) => self.open.extend(text.parse().map(|number| (name.clone(), number))),
            (DRAFT_KIND, Some((id, number))) => {
                let own = self.drafts.insert((id.into(), number), text.clone());
                if let Some(own) = own.filter(|own| own != text && self.open.get(id) == Some(&number)) {
                    let number = self.add_draft(id, own, out);
                    self.set_open(id, number, out);
                }
            }
            _ => {}
        }
    }

    fn open_draft(&mut self, subject: &Subject, number: u64, out: &mut Outbox) {
        self.secure(subject, out);
        self.set_open(subject.id(), number, out);
        self.replaced = None;
    }

    fn open_file(&mut self, subject: &Subject, code: String, out: &mut Outbox) {
        let before = self.secure(subject, out);
        let known = self.drafts(subject).into_iter().find(|(_, text)| *text == code).map(|(number, _)| number);
        self.set_open(subject.id(), known.unwrap_or(EXAMPLE), out);
        self.write(subject, code, out);
        self.replaced = Some((subject.clone(), before)).filter(|_| !is_example(before));
    }

    fn write(&mut self, subject: &Subject, code: String, out: &mut Outbox) {
        let id = subject.id();
        match self.open.get(id) {
            Some(&number) if !is_example(number) => self.store_draft(id, number, code.clone(), out),
            _ => {
                self.secure_latest(subject, out);
                let number = self.add_draft(id, code.clone(), out);
                self.set_open(id, number, out);
            }
        }
        out.effect(FeatureEffect::Store(Stored::new(LATEST_KIND, id, code.clone())));
        self.latest.insert(id.into(), code);
        self.replaced = None;
    }

    /// Makes sure that the code in view is a draft, and returns its number.
    fn secure(&mut self, subject: &Subject, out: &mut Outbox) -> u64 {
        let latest = self.secure_latest(subject, out);
        self.open.get(subject.id()).copied().unwrap_or(latest)
    }

    /// The first release stored only the latest text, so that may not be among the drafts yet.
    fn secure_latest(&mut self, subject: &Subject, out: &mut Outbox) -> u64 {
        let Some(latest) = self.latest.get(subject.id()).cloned() else { return first_example(subject) };
        let known = self
            .drafts
            .iter()
            .find(|((id, _), text)| id == subject.id() && **text == latest)
            .map(|((_, number), _)| *number);
        known.or(example_number(subject, &latest)).unwrap_or_else(|| self.add_draft(subject.id(), latest, out))
    }

    fn add_draft(&mut self, id: &str, text: String, out: &mut Outbox) -> u64 {
        let highest = self.drafts.keys().map(|(_, number)| *number).max().unwrap_or(EXAMPLE);
        let number = highest.saturating_add(self.stride);
        self.store_draft(id, number, text, out);
        number
    }

    fn store_draft(&mut self, id: &str, number: u64, text: String, out: &mut Outbox) {
        out.effect(FeatureEffect::Store(Stored::new(DRAFT_KIND, &format!("{id}:{number}"), text.clone())));
        self.drafts.insert((id.into(), number), text);
    }

    fn set_open(&mut self, id: &str, number: u64, out: &mut Outbox) {
        out.effect(FeatureEffect::Store(Stored::new(Stored::OPEN_DRAFT, id, number.to_string())));
        self.open.insert(id.into(), number);
    }
}

fn is_example(number: u64) -> bool {
    [EXAMPLE, PYTHON_EXAMPLE].contains(&number)
}

fn first_example(subject: &Subject) -> u64 {
    if matches!(subject, Subject::Policy(env) if env.example_python.is_some()) { PYTHON_EXAMPLE } else { EXAMPLE }
}

fn example(subject: &Subject, number: u64) -> &str {
    static PROJECT: LazyLock<String> = LazyLock::new(|| Project::example(EXAMPLES[0]).to_draft());
    match (subject, number) {
        (Subject::Project, _) => &PROJECT,
        (Subject::Policy(env), PYTHON_EXAMPLE) => {
            env.example_python.as_deref().unwrap_or(include_str!("../../envs/registry/policy.py"))
        }
        (Subject::Policy(env), _) => env.example_code.as_deref().unwrap_or_default(),
    }
}

fn example_number(subject: &Subject, code: &str) -> Option<u64> {
    [EXAMPLE, PYTHON_EXAMPLE].into_iter().find(|&number| example(subject, number) == code)
}
