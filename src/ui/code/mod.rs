//! The policy that a visitor writes in Python or JavaScript: its drafts, and its moves in Play.

mod drafts;
mod editor;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
mod view;

use std::cell::Cell;
use std::rc::Rc;

use serde_json::Value;

use crate::backend::Session;
use crate::backend::python::Fault;
use crate::lab::player::{PrintingPlayer, Scoring, take_turn};
use crate::ui::play::{PlayMessage, PlayerChoice, Position};
use crate::ui::shell::{Feature, Outbox, State, Task};
use crate::ui::work::Outside;

pub use drafts::{Drafts, FIRST_EXAMPLE, PYTHON_EXAMPLE, Subject, example_project, slot_of, work_of_draft};
pub use editor::{CodeMessage, Editor};

const MOVE: Task = Task("the move of the visitor's code");

#[derive(Default)]
pub struct CodePlay {
    pub fault: Option<Fault>,
    /// What the code printed during its latest move.
    pub log: Vec<String>,
    /// The question of Play that it is working on.
    asked: Option<u32>,
    /// During a move the work holds it, so that calling the move off ends the code's sandbox.
    idle: Option<Rc<Cell<Option<IdleCode>>>>,
}

struct IdleCode {
    player: Box<dyn PrintingPlayer>,
    code: String,
    /// The episode and the step for which its variables hold.
    next: (u32, usize),
}

#[derive(Clone)]
pub struct CodeAnswer {
    question: u32,
    /// The action, and what the code printed.
    outcome: Result<(Value, Vec<String>), Fault>,
}

impl Feature for CodePlay {
    type Message = CodeAnswer;

    fn update(&mut self, CodeAnswer { question, outcome }: CodeAnswer, _state: &State, out: &mut Outbox) {
        match outcome {
            _ if self.asked != Some(question) => {}
            Ok((action, log)) => {
                (self.fault, self.log) = (None, log);
                out.send(PlayMessage::Answer(Some(action)));
            }
            Err(fault) => {
                (self.log, self.fault) = (fault.log.clone(), Some(fault));
                out.send(PlayMessage::Halt);
            }
        }
    }

    fn settle(&mut self, state: &State, out: &mut Outbox) {
        let play = state.play_in_view().filter(|play| play.player == PlayerChoice::Code);
        let question = play.and_then(|play| play.question);
        let is_new = std::mem::replace(&mut self.asked, question) != question;
        if is_new {
            out.cancel(MOVE);
        }
        let Some(play) = play else {
            *self = Self::default();
            return;
        };
        if let Some(question) = question.filter(|_| is_new) {
            let code = state.features.drafts().code(&Subject::Policy(play.timeline.env().clone())).to_owned();
            let (idle, session, position) =
                (self.idle.get_or_insert_default().clone(), state.features.server.session_of(play), play.position());
            out.spawn(MOVE, async move |outside| CodeAnswer {
                question,
                outcome: ask(outside, &idle, code, session, position).await,
            });
        }
    }
}

/// The code's variables are kept if it made the move before `position`.
async fn ask(
    outside: &dyn Outside,
    idle: &Cell<Option<IdleCode>>,
    code: String,
    mut session: Box<dyn Session>,
    position: Position,
) -> Result<(Value, Vec<String>), Fault> {
    let kept = idle.take().filter(|kept| kept.code == code && kept.next == (position.episode, position.cursor));
    let mut player = kept.map_or_else(|| outside.own_player(&code), |kept| kept.player);
    let (turn, log) = (take_turn(&mut *session, &mut *player, 0, &Scoring::default()).await?, player.log());
    let action = turn.map_err(|refusal| Fault { log: log.clone(), ..refusal.into() })?;
    idle.set(Some(IdleCode { player, code, next: (position.episode, position.cursor + 1) }));
    Ok((action, log))
}
