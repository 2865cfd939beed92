//! The student's code in the player's seat.

use std::iter;

use serde_json::Value;
use web_sys::js_sys::JSON;
use yew::prelude::*;

use super::Editor;
use super::sandbox::{Call, Fault, Sandbox, play};
use crate::protocol::Session;
use crate::ui::bridge::ToPage;
use crate::ui::guest::Seat;
use crate::ui::lab::task::Task;
use crate::ui::widgets::block;

pub struct CodePlayer {
    /// The episode at the step in view.
    now: Option<Session>,
    /// Between moves. During one the task has it, so that calling the move off ends the worker.
    idle: Option<Running>,
    /// The latest question, and the work on it.
    asked: (u32, Option<Task>),
    fault: Option<Fault>,
    log: Vec<String>,
    dispatch: Callback<CodeMessage>,
}

pub struct Running {
    sandbox: Sandbox,
    code: String,
    /// The episode and the step for which its variables hold.
    next: (u32, usize),
}

/// The question, and the action with what the code printed.
pub struct CodeMessage(u32, Result<(Running, Value, Vec<String>), Fault>);

impl CodePlayer {
    pub fn new(dispatch: Callback<CodeMessage>) -> Self {
        Self { now: None, idle: None, asked: (0, None), fault: None, log: Vec::new(), dispatch }
    }

    /// `seat` is nothing while someone else plays.
    pub fn follow(&mut self, seat: Option<&Seat>, editor: &Editor) {
        let Some(seat) = seat else {
            *self = Self::new(self.dispatch.clone());
            return;
        };
        self.now = seat.so_far().play(|_, _| {}).ok();
        if seat.question == self.asked.0 {
            return;
        }
        self.asked = (seat.question, None);
        let Some(mut session) = self.now.clone().filter(|_| seat.question != 0) else { return };
        let (code, env, place) = (editor.code(seat.record.env), seat.record.env, (seat.episode, seat.cursor));
        let idle = self.idle.take().filter(|running| running.code == code && running.next == place);
        let choose = async move {
            let is_first = idle.is_none();
            let mut sandbox = idle.map_or_else(|| Sandbox::start(&code), |running| Ok(running.sandbox))?;
            let returned = sandbox.ask(iter::once(Call { lane: 0, is_first, session: &session })).await?;
            match play(env, &mut session, returned.values.first().unwrap_or_default()) {
                Ok(action) => Ok((Running { sandbox, code, next: (place.0, place.1 + 1) }, action, returned.log)),
                Err(error) => Err(Fault { log: returned.log, ..error.into() }),
            }
        };
        let (question, dispatch) = (seat.question, self.dispatch.clone());
        self.asked.1 = Some(Task::start(async move { dispatch.emit(CodeMessage(question, choose.await)) }));
    }

    pub fn update(&mut self, CodeMessage(question, outcome): CodeMessage) {
        match outcome {
            _ if question != self.asked.0 => {}
            Ok((running, action, log)) => {
                (self.idle, self.fault, self.log) = (Some(running), None, log);
                ToPage::Answer(question, Some(action)).send();
            }
            Err(fault) => {
                (self.log, self.fault) = (fault.log.clone(), Some(fault));
                ToPage::Halt.send();
            }
        }
    }

    pub fn view(&self, seat: &Seat, editor: &Editor) -> Html {
        let env = seat.record.env;
        let given = self.now.as_ref().map(|now| {
            let [observation, actions] = [now.own_observation(), now.legal_actions().into()].map(as_in_javascript);
            format!("observation = {observation}\nlegalActions = {actions}")
        });
        let text_box = |name: &'static str, text: String| {
            html! { <div>{block("p", "speaker", name)}<pre class="code" role="group" aria-label={name} tabindex="0">{text}</pre></div> }
        };
        html! {
            <section class="card-box guest" aria-label="Your code">
                {editor.head(env)}
                {editor.view(env, self.fault.as_ref())}
                <div class="guest-foot code-foot">
                    {editor.warnings(self.fault.as_ref())}
                    if !self.log.is_empty() { {text_box("It printed", self.log.join("\n"))} }
                    {given.map(|given| text_box("Its next call gets", given))}
                </div>
            </section>
        }
    }
}

/// Where `1.0` is `1`.
fn as_in_javascript(value: Value) -> String {
    JSON::parse(&value.to_string()).and_then(|value| JSON::stringify(&value)).map(String::from).unwrap_or_default()
}
