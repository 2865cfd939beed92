//! The policy that a visitor writes in JavaScript: its drafts, and its part in Play.

use std::collections::HashMap;

use serde_json::Value;

use super::{FullEffect, Stored, Task};
use crate::backend::Entry;
use crate::ui::state::{Outbox, Play, PlayMessage};
use crate::ui::work::Fault;

const STORED_KIND: &str = "policy";

/// The drafts, one for each environment. No link carries one.
#[derive(Default)]
pub struct Editor {
    /// The drafts in the browser's storage, by environment.
    stored: HashMap<String, String>,
    /// The drafts that were written in this visit, which storage may have refused.
    written: HashMap<&'static str, String>,
    /// The draft that the example took the place of.
    pub replaced: Option<(&'static Entry, String)>,
    pub is_unsaved: bool,
}

#[derive(Clone)]
pub enum CodeMessage {
    Write(&'static Entry, String),
    ShowExample(&'static Entry),
    Download(&'static Entry),
}

/// The action, and what the code printed.
pub type CodeAnswer = Result<(Option<Value>, Vec<String>), Fault>;

#[derive(Default)]
pub struct CodePlay {
    pub fault: Option<Fault>,
    /// What the code printed during its latest move.
    pub log: Vec<String>,
    has_been_asked: bool,
}

impl Editor {
    pub fn code<'a>(&'a self, env: &Entry) -> &'a str {
        let draft = self.written.get(env.id()).or_else(|| self.stored.get(env.id()));
        draft.map_or(Self::example(env), String::as_str)
    }

    pub fn example(env: &Entry) -> &'static str {
        env.example_code.unwrap_or_default()
    }

    pub fn load(&mut self, stored: &Stored) {
        if stored.kind == STORED_KIND {
            self.stored.insert(stored.name.clone(), stored.text.clone());
        }
    }

    pub fn update(&mut self, message: CodeMessage, out: &mut Outbox) {
        match message {
            CodeMessage::Write(env, code) => {
                out.effect(FullEffect::Store(Stored {
                    kind: STORED_KIND.into(),
                    name: env.id().into(),
                    text: code.clone(),
                }));
                self.written.insert(env.id(), code);
                self.replaced = None;
            }
            CodeMessage::ShowExample(env) => {
                let own = self.code(env).to_owned();
                self.update(CodeMessage::Write(env, Self::example(env).into()), out);
                self.replaced = Some((env, own));
            }
            CodeMessage::Download(env) => out.download(format!("{}-policy.js", env.id()), self.code(env).into()),
        }
    }
}

impl CodePlay {
    /// `play` is `None` while someone else is the player.
    pub fn follow(&mut self, play: Option<&Play>, new_question: Option<u32>, editor: &Editor, out: &mut Outbox) {
        match (play, new_question) {
            (None, _) if std::mem::take(self).has_been_asked => out.effect(FullEffect::Cancel(Task::IdleCode)),
            (Some(play), Some(question)) => {
                self.has_been_asked = true;
                let (code, session) = (editor.code(play.timeline.env()).into(), play.timeline.session());
                out.effect(FullEffect::AskCode { question, code, session, position: play.position() });
            }
            _ => {}
        }
    }

    pub fn hear(&mut self, answer: CodeAnswer, out: &mut Outbox) {
        match answer {
            Ok((action, log)) => {
                (self.fault, self.log) = (None, log);
                out.send(PlayMessage::Answer(action));
            }
            Err(fault) => {
                (self.log, self.fault) = (fault.log.clone(), Some(fault));
                out.send(PlayMessage::Halt);
            }
        }
    }
}
