//! The box that a visitor's code is written in, and its panel in Play.

use serde_json::Value;
use web_sys::js_sys::JSON;
use yew::prelude::*;

use super::controls::warning;
use crate::backend::Entry;
use crate::engine::counted;
use crate::ui::state::Play;
use crate::ui::state::full::{CodeMessage, CodePlay, EXAMPLE, Editor};
use crate::ui::view::widgets::{Button, Choice, block, group, icons, label, menu, on_input};
use crate::ui::work::Fault;

impl CodePlay {
    pub fn view(&self, play: &Play, editor: &Editor, dispatch: &Callback<CodeMessage>) -> Html {
        let now = play.timeline.now();
        let [observation, actions] = [now.own_observation(), now.legal_actions().into()].map(as_in_javascript);
        let text_box = |name: &'static str, text: String| {
            html! { <div>{block("p", "speaker", name)}<pre class="code" role="group" aria-label={name} tabindex="0">{text}</pre></div> }
        };
        let foot = html! {
            <>
                if !self.log.is_empty() { {text_box("It printed", self.log.join("\n"))} }
                {text_box("Its next call gets", format!("observation = {observation}\nlegalActions = {actions}"))}
            </>
        };
        editor.view("card-box player-panel", play.timeline.env(), self.fault.as_ref(), foot, dispatch)
    }
}

/// Writes a value as JavaScript would, where `1.0` is `1`.
fn as_in_javascript(value: Value) -> String {
    JSON::parse(&value.to_string()).and_then(|value| JSON::stringify(&value)).map(String::from).unwrap_or_default()
}

impl Editor {
    /// `foot` goes below the code and its warnings.
    pub fn view(
        &self,
        class: &'static str,
        env: &'static Entry,
        fault: Option<&Fault>,
        foot: Html,
        dispatch: &Callback<CodeMessage>,
    ) -> Html {
        html! {
            <section {class} aria-label="Your code">
                {self.head(env, dispatch)}
                {self.text_box(env, fault, dispatch)}
                <div class="player-panel-foot code-foot">{self.warnings(fault)}{foot}</div>
            </section>
        }
    }

    /// The heading, with the draft's buttons.
    fn head(&self, env: &'static Entry, dispatch: &Callback<CodeMessage>) -> Html {
        let example = match self.replaced.as_ref().filter(|(of, _)| *of == env) {
            Some(&(_, number)) => {
                Button::new("Undo").icon(icons::UNDO).class("quiet").sends(dispatch, CodeMessage::Open(env, number))
            }
            None => (Button::new("Example")
                .icon(icons::UNDO)
                .class("quiet")
                .tip("Start a new draft from the example. This one is kept"))
            .enabled(self.code(env) != Self::example(env))
            .sends(dispatch, CodeMessage::Open(env, EXAMPLE)),
        };
        let save = Button::new("Save").icon(icons::DOWNLOAD).class("quiet").tip("Download the code");
        group(
            "div",
            "player-panel-head",
            [
                block("h2", "", "Your code"),
                self.drafts_menu(env, dispatch),
                example,
                save.sends(dispatch, CodeMessage::Download(env)),
            ],
        )
    }

    /// It is there only if some draft is out of sight.
    fn drafts_menu(&self, env: &'static Entry, dispatch: &Callback<CodeMessage>) -> Html {
        let (drafts, code) = (self.drafts(env), self.code(env));
        if drafts.iter().all(|(_, text)| *text == code) {
            return Html::default();
        }
        let choice = |name: String, number| Choice {
            value: u64::to_string(&number).into(),
            label: name.into(),
            message: CodeMessage::Open(env, number),
        };
        let named = (1..).zip(&drafts).map(|(place, (number, text))| {
            choice(format!("Draft {place}, {}", counted(text.lines().count(), "line")), *number)
        });
        let selected = drafts.iter().position(|(_, text)| *text == code).map_or(0, |position| position + 1);
        let choices = [choice("New draft".into(), EXAMPLE)].into_iter().chain(named).collect();
        html! { <>{label("drafts".into(), "unseen", "Drafts")}{menu("drafts".into(), choices, selected, dispatch)}</> }
    }

    fn text_box(&self, env: &'static Entry, fault: Option<&Fault>, dispatch: &Callback<CodeMessage>) -> Html {
        let code = self.code(env);
        let (line_count, width) =
            (code.split('\n').count(), code.lines().map(|line| line.chars().count()).max().unwrap_or(0));
        let marked = fault.and_then(|fault| fault.line).map(|line| html! { <mark style={format!("--row:{line}")} /> });
        let numbers: String = (1..=line_count).map(|line| format!("{line}\n")).collect();
        let oninput = on_input(dispatch, Box::new(move |code| CodeMessage::Write(env, code)));
        html! {
            <div class="editor">
                <pre aria-hidden="true">{numbers}{marked}</pre>
                <textarea aria-label="Your policy, in JavaScript" value={code.to_owned()} rows={line_count.to_string()} wrap="off"
                    style={format!("min-width:{}ch", width + 4)} spellcheck="false" autocapitalize="off" autocorrect="off" {oninput} />
            </div>
        }
    }

    fn warnings(&self, fault: Option<&Fault>) -> Html {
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
