//! The policy that a visitor writes in Python or JavaScript, as the player in Play.

use serde_json::Value;

use super::{Editor, FullEffect, Question, Subject, Task};
use crate::lab::player::Fault;
use crate::ui::state::{Outbox, Play, PlayMessage};

/// The action, and what the code printed.
pub type CodeAnswer = Result<(Option<Value>, Vec<String>), Fault>;

#[derive(Default)]
pub struct CodePlay {
    pub fault: Option<Fault>,
    /// What the code printed during its latest move.
    pub log: Vec<String>,
    has_been_asked: bool,
}

impl CodePlay {
    /// `play` is `None` while someone else is the player.
    pub fn follow(&mut self, play: Option<&Play>, new_question: Option<Question>, editor: &Editor, out: &mut Outbox) {
        match (play, new_question) {
            (None, _) if std::mem::take(self).has_been_asked => out.effect(FullEffect::Cancel(Task::IdleCode)),
            (Some(play), Some((question, session))) => {
                self.has_been_asked = true;
                let code = editor.code(&Subject::Policy(play.timeline.env().clone())).into();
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
