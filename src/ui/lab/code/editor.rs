//! The drafts, one for each environment, and the box that they are written in. No link carries one.

use yew::prelude::*;

use super::Fault;
use crate::envs::Entry;
use crate::ui::files::download;
use crate::ui::lab::controls::warning;
use crate::ui::lab::storage;
use crate::ui::widgets::{Button, block, group, icons, on_input};

const STORED_KIND: &str = "policy";

pub struct Editor {
    /// Those written in this visit, which storage may have refused.
    drafts: Vec<(&'static str, String)>,
    /// What the example took the place of.
    replaced: Option<(&'static Entry, String)>,
    is_unsaved: bool,
    dispatch: Callback<EditorMessage>,
}

#[derive(Clone)]
pub enum EditorMessage {
    Write(&'static Entry, String),
    ShowExample(&'static Entry),
    Download(&'static Entry),
}

impl Editor {
    pub fn new(dispatch: Callback<EditorMessage>) -> Self {
        Self { drafts: Vec::new(), replaced: None, is_unsaved: false, dispatch }
    }

    pub fn code(&self, env: &Entry) -> String {
        let draft = self.drafts.iter().find(|(id, _)| *id == env.id()).map(|(_, code)| code.clone());
        draft.or_else(|| storage::load(STORED_KIND, env.id())).unwrap_or_else(|| env.example_policy.into())
    }

    pub fn update(&mut self, message: EditorMessage) {
        match message {
            EditorMessage::Write(env, code) => {
                (self.is_unsaved, self.replaced) = (!storage::save(STORED_KIND, env.id(), &code), None);
                self.drafts.retain(|(id, _)| *id != env.id());
                self.drafts.push((env.id(), code));
            }
            EditorMessage::ShowExample(env) => {
                let own = self.code(env);
                self.update(EditorMessage::Write(env, env.example_policy.into()));
                self.replaced = Some((env, own));
            }
            EditorMessage::Download(env) => download(&format!("{}-policy.js", env.id()), &self.code(env)),
        }
    }

    /// The heading, with the draft's buttons.
    pub fn head(&self, env: &'static Entry) -> Html {
        let example = match self.replaced.as_ref().filter(|(of, _)| *of == env) {
            Some((_, own)) => Button::new("Undo")
                .icon(icons::UNDO)
                .class("quiet")
                .sends(&self.dispatch, EditorMessage::Write(env, own.clone())),
            None => (Button::new("Example").icon(icons::UNDO).class("quiet").tip("Start again from the example"))
                .enabled(self.code(env) != env.example_policy)
                .sends(&self.dispatch, EditorMessage::ShowExample(env)),
        };
        let save = Button::new("Save").icon(icons::DOWNLOAD).class("quiet").tip("Download the code");
        group(
            "div",
            "guest-head",
            [block("h2", "", "Your code"), example, save.sends(&self.dispatch, EditorMessage::Download(env))],
        )
    }

    pub fn view(&self, env: &'static Entry, fault: Option<&Fault>) -> Html {
        let code = self.code(env);
        let (line_count, width) =
            (code.split('\n').count(), code.lines().map(|line| line.chars().count()).max().unwrap_or(0));
        let marked = fault.and_then(|fault| fault.line).map(|line| html! { <mark style={format!("--row:{line}")} /> });
        let numbers: String = (1..=line_count).map(|line| format!("{line}\n")).collect();
        let oninput = on_input(&self.dispatch, Box::new(move |code| EditorMessage::Write(env, code)));
        html! {
            <div class="editor">
                <pre aria-hidden="true">{numbers}{marked}</pre>
                <textarea aria-label="Your policy, in JavaScript" value={code} rows={line_count.to_string()} wrap="off"
                    style={format!("min-width:{}ch", width + 4)} spellcheck="false" autocapitalize="off" autocorrect="off" {oninput} />
            </div>
        }
    }

    pub fn warnings(&self, fault: Option<&Fault>) -> Html {
        let cause = |Fault { message, line, .. }: &Fault| {
            line.map(|line| format!("line {line}: ")).unwrap_or_default() + message.trim_end_matches('.')
        };
        html! {
            <>
                {fault.map(|fault| warning("Your code stopped: ", &cause(fault), Html::default()))}
                if self.is_unsaved { {block("p", "note", "This browser will not keep the draft, so save it before you leave.")} }
            </>
        }
    }
}
