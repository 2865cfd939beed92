//! The box that a visitor's code is written in, and its panel in Play.

use serde_json::Value;
use web_sys::js_sys::JSON;
use yew::prelude::*;

use super::{CodeMessage, CodePlay, Drafts, Editor, Subject};
use crate::backend::python::Fault;
use crate::envs::registry::Handle;
use crate::files::python::is_python;
use crate::record::python_literal;
use crate::ui::play::{Play, PlayerChoice};
use crate::ui::shell::{Dispatch, Draw, Features, Slot, State, narrowed};
use crate::ui::widgets::{Button, Choice, block, group, icons, label, menu, on_input, toggle, warning};

impl Draw for CodePlay {
    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let play =
            state.play_in_view().filter(|play| slot == Slot::PlayerPanel && play.player == PlayerChoice::Code)?;
        Some(self.view(play, &state.features, &narrowed(dispatch)))
    }
}

impl Draw for Editor {
    const STYLE: &str = include_str!("style.css");
}

impl CodePlay {
    pub fn view(&self, play: &Play, features: &Features, dispatch: &Callback<CodeMessage>) -> Html {
        let now = play.timeline.now();
        let arguments = [now.own_observation(), now.legal_actions().into()];
        let ([observation, actions], [first, second]) =
            if is_python(features.drafts().code(&Subject::Policy(play.timeline.env().clone()))) {
                (arguments.map(|value| python_literal(&value)), ["obs", "legal_actions"])
            } else {
                (arguments.map(as_in_javascript), ["observation", "legalActions"])
            };
        let text_box = |name: &'static str, text: String| {
            html! { <div>{block("p", "speaker", name)}<pre class="code" role="group" aria-label={name} tabindex="0">{text}</pre></div> }
        };
        let foot = html! {
            <>
                if !self.log.is_empty() { {text_box("It printed", self.log.join("\n"))} }
                {text_box("Its next call gets", format!("{first} = {observation}\n{second} = {actions}"))}
            </>
        };
        features.editor.view(
            features.drafts(),
            "card-box player-panel",
            play.timeline.env(),
            self.fault.as_ref(),
            foot,
            dispatch,
        )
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
        drafts: Drafts,
        class: &'static str,
        env: &Handle,
        fault: Option<&Fault>,
        foot: Html,
        dispatch: &Callback<CodeMessage>,
    ) -> Html {
        let subject = &Subject::Policy(env.clone());
        html! {
            <section {class} aria-label="Your code">
                {self.head(drafts, env, subject, dispatch)}
                {text_box(drafts, subject, fault, dispatch)}
                <div class="player-panel-foot code-foot">{fault.map(|fault| warning("Your code stopped: ", &fault.cause(), Html::default()))}{foot}</div>
            </section>
        }
    }

    /// The heading, with the draft's buttons.
    fn head(&self, drafts: Drafts, env: &Handle, subject: &Subject, dispatch: &Callback<CodeMessage>) -> Html {
        let example = match self.replaced.as_ref().filter(|(of, _)| of == subject) {
            Some((_, id)) => Button::new("Undo")
                .icon(icons::UNDO)
                .class("quiet")
                .sends(dispatch, CodeMessage::Open(subject.clone(), id.clone())),
            None => (Button::new("Example")
                .icon(icons::UNDO)
                .class("quiet icon-only")
                .tip("Start a new draft from the example. This one is kept"))
            .enabled(!drafts.shows_example(subject))
            .sends(dispatch, CodeMessage::Example(subject.clone())),
        };
        let save = Button::new("Save").icon(icons::DOWNLOAD).class("quiet icon-only").tip("Download the code");
        let language = |(name, is_current): (&'static str, bool)| {
            let message = CodeMessage::SwitchLanguage(subject.clone());
            let switch = if is_current { Callback::noop() } else { dispatch.reform(move |_| message.clone()) };
            toggle(is_current, switch, name)
        };
        let is_python = is_python(drafts.code(subject));
        let languages = [("Python", is_python), ("JavaScript", !is_python)].map(language);
        group(
            "div",
            "player-panel-head",
            [
                block("h2", "", "Your code"),
                html! { <div class="choices tight" role="group" aria-label="Language">{for languages}</div> },
                drafts_menu(drafts, subject, dispatch),
                example,
                save.sends(dispatch, CodeMessage::Download(env.clone())),
            ],
        )
    }
}

/// It is there only if some draft is out of sight.
fn drafts_menu(drafts: Drafts, subject: &Subject, dispatch: &Callback<CodeMessage>) -> Html {
    let (all, open) = (drafts.all(subject), drafts.open(subject));
    if all.iter().all(|(id, _)| *id == open) {
        return Html::default();
    }
    let choice = |name: String, message| Choice { value: name.clone().into(), label: name.into(), message };
    let named = all.iter().map(|&(id, work)| {
        choice(format!("{}, {}", work.name, work.summary), CodeMessage::Open(subject.clone(), id.into()))
    });
    let selected = all.iter().position(|(id, _)| *id == open).map_or(0, |position| position + 1);
    let choices =
        [choice("New draft".into(), CodeMessage::Example(subject.clone()))].into_iter().chain(named).collect();
    html! { <>{label("drafts".into(), "unseen", "Drafts")}{menu("drafts".into(), choices, selected, dispatch)}</> }
}

fn text_box(drafts: Drafts, subject: &Subject, fault: Option<&Fault>, dispatch: &Callback<CodeMessage>) -> Html {
    let (code, own) = (drafts.code(subject), subject.clone());
    let oninput = on_input(dispatch, Box::new(move |code| CodeMessage::Write(own.clone(), code)));
    let (language, name) = if is_python(code) {
        ("python", "Your policy, in Python")
    } else {
        ("javascript", "Your policy, in JavaScript")
    };
    let line = fault.and_then(Fault::policy_line).map(|line| line.to_string());
    html! {
        <div class="editor">
            // The text box shows until the editor has loaded.
            <code-editor text={code.to_owned()} {language} {line} data-label={name} {oninput}>
                <textarea aria-label={name} value={code.to_owned()} wrap="off" spellcheck="false" />
            </code-editor>
        </div>
    }
}
