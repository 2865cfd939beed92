//! Writes and opens drafts. Each tab writes to a draft of its own, and an example or an opened file starts another, so
//! no draft is ever written over by accident.

use super::{Drafts, FIRST_EXAMPLE, PYTHON_EXAMPLE, Subject, slot_of, work_of_draft};
use crate::envs::built_in;
use crate::envs::registry::Handle;
use crate::files::python::is_python;
use crate::record::outside;
use crate::ui::play::PlayerChoice;
use crate::ui::saved::{Kind, SavedMessage, Whole, Work};
use crate::ui::shell::{Command, Event, Feature, FeatureEffect, Message, Outbox, State};

/// No link carries a draft.
#[derive(Default)]
pub struct Editor {
    /// The id of the draft that an example or a file has just taken the place of.
    pub replaced: Option<(Subject, String)>,
    has_asked_for_script: bool,
}

#[derive(Clone)]
pub enum CodeMessage {
    Write(Subject, String),
    /// Open the draft or the example with this id.
    Open(Subject, String),
    /// Open the example, in the language of the draft that is open.
    Example(Subject),
    /// Open the latest draft in the other language, or else its example.
    SwitchLanguage(Subject),
    Download(Handle),
    /// This text becomes a new draft, unless it is one already.
    OpenFile(Subject, String),
    /// Open what the student has made of a lesson's code. `is_afresh` asks for the code as the lesson has it.
    OpenForLesson {
        subject: Subject,
        origin: String,
        code: String,
        is_afresh: bool,
    },
}

impl Feature for Editor {
    type Message = CodeMessage;

    fn update(&mut self, message: CodeMessage, state: &State, out: &mut Outbox) {
        let drafts = state.features.drafts();
        self.replaced = None;
        match message {
            CodeMessage::Write(subject, code) => {
                let origin = drafts.0.get(drafts.open(&subject)).and_then(|work| work.origin.clone());
                write(&subject, code, origin, drafts, out);
            }
            CodeMessage::Open(subject, id) => open(&subject, Some(&id), out),
            CodeMessage::Example(subject) => {
                open(&subject, Some(example_in(is_python(drafts.code(&subject)))), out);
                self.note_replaced(subject, drafts);
            }
            CodeMessage::SwitchLanguage(subject) => {
                let wants_python = !is_python(drafts.code(&subject));
                let latest = drafts.all(&subject).into_iter().rfind(|(_, work)| is_python(&work.body) == wants_python);
                open(&subject, Some(latest.map_or(example_in(wants_python), |(id, _)| id)), out);
            }
            CodeMessage::Download(env) => download_policy(&env.file_name(), drafts.code(&Subject::Policy(env)), out),
            CodeMessage::OpenFile(subject, code) => {
                let known = drafts.all(&subject).into_iter().find(|(_, work)| work.body == code).map(|(id, _)| id);
                open(&subject, known, out);
                if known.is_none() {
                    write(&subject, code, None, drafts, out);
                }
                self.note_replaced(subject, drafts);
            }
            CodeMessage::OpenForLesson { subject, origin, code, is_afresh } => {
                let is_wanted =
                    |work: &Work| work.origin.as_ref() == Some(&origin) && (!is_afresh || work.body == code);
                let own = drafts
                    .all(&subject)
                    .into_iter()
                    .filter(|(_, work)| is_wanted(work))
                    .max_by_key(|(_, work)| work.date);
                open(&subject, own.map(|(id, _)| id), out);
                // Writing it again makes it the latest, and so the one that the lesson returns to.
                write(&subject, own.map_or(code, |(_, work)| work.body.clone()), Some(origin), drafts, out);
            }
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let is_in_sight = state.place().is_some_and(|(env, _)| env.has_code())
            || state.play_in_view().is_some_and(|play| play.player == PlayerChoice::Code)
            || state.features.compare.has_code;
        if is_in_sight && !std::mem::replace(&mut self.has_asked_for_script, true) {
            out.effect(FeatureEffect::LoadEditor);
        }
    }

    fn on_event(&mut self, event: &Event, _state: &State, out: &mut Outbox) {
        match event {
            Event::OpenWork(Whole { id, work, .. }) if work.kind == Kind::Project => {
                open(&Subject::Project, Some(id), out);
                out.send(Message::Go("#/build".into()));
            }
            Event::OpenWork(Whole { id, work, .. }) if work.kind == Kind::Policy => {
                out.send(SavedMessage::Point(slot_of(&work.env), Some(id.clone())));
                let link = match built_in().find(&work.env) {
                    Ok(env) => format!("#/{}", env.id()),
                    Err(_) if work.env == Handle::of_editor().id() => "#/build".into(),
                    Err(_) => outside::link_to(&work.env),
                };
                out.send(Message::Go(link));
                out.send(Command::SetPlayerSoon(PlayerChoice::Code));
            }
            Event::DownloadWork(Whole { work, .. }) if work.kind == Kind::Policy => {
                download_policy(work.file_name("").trim_end_matches('.'), &work.body, out)
            }
            _ => {}
        }
    }
}

impl Editor {
    fn note_replaced(&mut self, subject: Subject, drafts: Drafts) {
        self.replaced = (!drafts.shows_example(&subject)).then(|| (subject.clone(), drafts.open(&subject).into()));
    }
}

fn example_in(is_python: bool) -> &'static str {
    if is_python { PYTHON_EXAMPLE } else { FIRST_EXAMPLE }
}

/// With `None`, what is written next is a new draft.
fn open(subject: &Subject, id: Option<&str>, out: &mut Outbox) {
    out.send(SavedMessage::Point(slot_of(subject.id()), id.map(String::from)));
}

fn write(subject: &Subject, code: String, origin: Option<String>, drafts: Drafts, out: &mut Outbox) {
    let names: Vec<&str> = drafts.all(subject).into_iter().map(|(_, work)| work.name.as_str()).collect();
    let name = (names.len() + 1..).map(|number| format!("Draft {number}")).find(|name| !names.contains(&name.as_str()));
    let mut work = work_of_draft(subject.id(), name.unwrap_or_default(), code);
    work.origin = origin;
    out.send(SavedMessage::Keep(slot_of(subject.id()), work));
}

fn download_policy(name: &str, code: &str, out: &mut Outbox) {
    out.download(format!("{name}-policy.{}", if is_python(code) { "py" } else { "js" }), code.into());
}
