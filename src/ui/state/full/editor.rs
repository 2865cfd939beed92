//! The drafts of the policy that a visitor writes. Each tab writes to a draft of its own, and the example or an opened
//! file starts another, so no draft is ever written over by accident.

use std::collections::{BTreeMap, HashMap};

use super::{FullEffect, Stored};
use crate::backend::Entry;
use crate::python::is_python;
use crate::ui::state::Outbox;

/// The text that was written last, which a new tab starts from.
const LATEST_KIND: &str = "policy";
const DRAFT_KIND: &str = "draft";
/// The numbers that stand for the two examples among the drafts.
const EXAMPLE: u64 = 0;
const PYTHON_EXAMPLE: u64 = u64::MAX;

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
    pub replaced: Option<(&'static Entry, u64)>,
    pub is_unsaved: bool,
}

#[derive(Clone)]
pub enum CodeMessage {
    Write(&'static Entry, String),
    /// Open the draft with this number.
    Open(&'static Entry, u64),
    /// Open the example, in the language of the draft that is open.
    Example(&'static Entry),
    /// Open the latest draft in the other language, or else its example.
    SwitchLanguage(&'static Entry),
    Download(&'static Entry),
}

impl Editor {
    pub fn new(entropy: u64) -> Self {
        Self { stride: 1 + entropy % 1000, ..Self::default() }
    }

    pub fn code<'a>(&'a self, env: &Entry) -> &'a str {
        let draft = match self.open.get(env.id()) {
            Some(&number @ (EXAMPLE | PYTHON_EXAMPLE)) => return example(env, number),
            Some(&number) => self.drafts.get(&(env.id().into(), number)),
            None => self.latest.get(env.id()),
        };
        draft.map_or_else(|| example(env, first_example(env)), String::as_str)
    }

    pub fn shows_example(&self, env: &Entry) -> bool {
        example_number(env, self.code(env)).is_some()
    }

    /// Each draft's number and its text, oldest first, without empty ones and repeats.
    pub fn drafts(&self, env: &Entry) -> Vec<(u64, &str)> {
        let mut drafts: Vec<(u64, &str)> = Vec::new();
        for ((_, number), text) in self.drafts.iter().filter(|((id, _), _)| id == env.id()) {
            if !text.trim().is_empty() && drafts.iter().all(|(_, earlier)| earlier != text) {
                drafts.push((*number, text));
            }
        }
        drafts
    }

    /// Takes in an entry of the browser's storage. If another tab has written to the draft that is open here, this
    /// tab's text moves to a new one.
    pub fn load(&mut self, Stored { kind, name, text }: &Stored, out: &mut Outbox) {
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

    pub fn update(&mut self, message: CodeMessage, out: &mut Outbox) {
        match message {
            CodeMessage::Write(env, code) => self.write(env, code, out),
            CodeMessage::Open(env, number) => self.open_draft(env, number, out),
            CodeMessage::Example(env) => {
                let before = self.secure(env, out);
                self.set_open(env.id(), if is_python(self.code(env)) { PYTHON_EXAMPLE } else { EXAMPLE }, out);
                self.replaced = Some((env, before)).filter(|_| !is_example(before));
            }
            CodeMessage::SwitchLanguage(env) => {
                let wants_python = !is_python(self.code(env));
                let latest = self.drafts(env).into_iter().rfind(|(_, text)| is_python(text) == wants_python);
                let number = latest.map_or(if wants_python { PYTHON_EXAMPLE } else { EXAMPLE }, |(number, _)| number);
                self.open_draft(env, number, out);
            }
            CodeMessage::Download(env) => {
                let (code, name) = (self.code(env), env.file_name());
                out.download(format!("{name}-policy.{}", if is_python(code) { "py" } else { "js" }), code.into());
            }
        }
    }

    fn open_draft(&mut self, env: &Entry, number: u64, out: &mut Outbox) {
        self.secure(env, out);
        self.set_open(env.id(), number, out);
        self.replaced = None;
    }

    /// The file's text becomes a new draft, unless it is one already.
    pub fn open_file(&mut self, env: &'static Entry, code: String, out: &mut Outbox) {
        let before = self.secure(env, out);
        let known = self.drafts(env).into_iter().find(|(_, text)| *text == code).map(|(number, _)| number);
        self.set_open(env.id(), known.unwrap_or(EXAMPLE), out);
        self.write(env, code, out);
        self.replaced = Some((env, before)).filter(|_| !is_example(before));
    }

    fn write(&mut self, env: &'static Entry, code: String, out: &mut Outbox) {
        let id = env.id();
        match self.open.get(id) {
            Some(&number) if !is_example(number) => self.store_draft(id, number, code.clone(), out),
            _ => {
                self.secure_latest(env, out);
                let number = self.add_draft(id, code.clone(), out);
                self.set_open(id, number, out);
            }
        }
        out.effect(FullEffect::Store(Stored::new(LATEST_KIND, id, code.clone())));
        self.latest.insert(id.into(), code);
        self.replaced = None;
    }

    /// Makes sure that the code in view is a draft, and returns its number.
    fn secure(&mut self, env: &Entry, out: &mut Outbox) -> u64 {
        let latest = self.secure_latest(env, out);
        self.open.get(env.id()).copied().unwrap_or(latest)
    }

    /// The first release stored only the latest text, so that may not be among the drafts yet.
    fn secure_latest(&mut self, env: &Entry, out: &mut Outbox) -> u64 {
        let Some(latest) = self.latest.get(env.id()).cloned() else { return first_example(env) };
        let known = self
            .drafts
            .iter()
            .find(|((id, _), text)| id == env.id() && **text == latest)
            .map(|((_, number), _)| *number);
        known.or(example_number(env, &latest)).unwrap_or_else(|| self.add_draft(env.id(), latest, out))
    }

    fn add_draft(&mut self, id: &str, text: String, out: &mut Outbox) -> u64 {
        let highest = self.drafts.keys().map(|(_, number)| *number).max().unwrap_or(EXAMPLE);
        let number = highest.saturating_add(self.stride);
        self.store_draft(id, number, text, out);
        number
    }

    fn store_draft(&mut self, id: &str, number: u64, text: String, out: &mut Outbox) {
        out.effect(FullEffect::Store(Stored::new(DRAFT_KIND, &format!("{id}:{number}"), text.clone())));
        self.drafts.insert((id.into(), number), text);
    }

    fn set_open(&mut self, id: &str, number: u64, out: &mut Outbox) {
        out.effect(FullEffect::Store(Stored::new(Stored::OPEN_DRAFT, id, number.to_string())));
        self.open.insert(id.into(), number);
    }
}

fn is_example(number: u64) -> bool {
    [EXAMPLE, PYTHON_EXAMPLE].contains(&number)
}

fn first_example(env: &Entry) -> u64 {
    if env.example_python.is_some() { PYTHON_EXAMPLE } else { EXAMPLE }
}

fn example(env: &Entry, number: u64) -> &'static str {
    match number {
        PYTHON_EXAMPLE => env.example_python.unwrap_or(include_str!("../../../backend/policy.py")),
        _ => env.example_code.unwrap_or_default(),
    }
}

fn example_number(env: &Entry, code: &str) -> Option<u64> {
    [EXAMPLE, PYTHON_EXAMPLE].into_iter().find(|&number| example(env, number) == code)
}
