use yew::prelude::*;

use crate::lab::llm::{PRESETS, usual_system_prompt};
use crate::record::Record;
use crate::ui::model::{Entered, FormMessage, ModelForm, Test};
use crate::ui::widgets::{Button, block, group, icons, label, on_input, toggle};

impl ModelForm {
    /// The fields are not in a `form` element, since submitting one makes the browser offer to store the key.
    pub fn view(&self, episode: &Record, dispatch: &Callback<FormMessage>) -> Html {
        let chosen = PRESETS.iter().find(|preset| preset.url == self.text(Entered::Url));
        let presets = PRESETS.iter().map(|preset| {
            let onclick = dispatch.reform(|_| FormMessage::Enter(Entered::Url, preset.url.into()));
            toggle(preset.url == self.text(Entered::Url), onclick, preset.title)
        });
        let example = chosen.map(|preset| format!("e.g. {}", preset.example_model)).unwrap_or_default();
        let start = Record::new(&episode.env, episode.seed, episode.options.clone());
        let test = Button::new("Test")
            .tip("Ask for one move, without playing it")
            .enabled(!matches!(self.test, Test::Running(..)));
        let (status, trouble) = match &self.test {
            Test::None => ("Nothing is sent until you test or start it.", None),
            Test::Running(..) => ("Testing…", None),
            Test::Done(Ok(findings)) => (findings.as_str(), None),
            Test::Done(Err(trouble)) => ("", Some(trouble.view("The test failed: "))),
        };
        html! {
            <div class="model-form" role="group" aria-label="Model settings">
                <div>
                    <div class="choices" role="group" aria-label="Endpoints">{for presets}</div>
                    {self.field(Entered::Url, "Endpoint", "any OpenAI-compatible address".into(), dispatch)}
                    {self.field(Entered::Key, "Key", "none for a local server".into(), dispatch)}
                    {block("p", "note", "The key stays in this tab's memory, and goes to this endpoint only.")}
                    {self.field(Entered::Model, "Model", example, dispatch)}
                    <datalist id="model-names">{for self.models.iter().map(|name| block("option", "", name.clone()))}</datalist>
                    <div class="test">
                        {test.sends(dispatch, FormMessage::Test(start))}
                        <p class="note" role="status" data-testid="connection">{status}</p>
                    </div>
                    {trouble}
                </div>
                <div>
                    {self.field(Entered::Temperature, "Temperature", "the model's own".into(), dispatch)}
                    {self.field(Entered::MaxTokens, "Max tokens", "4096".into(), dispatch)}
                    {self.field(Entered::Sampling, "Sampling", r#"e.g. {"top_p": 0.9}"#.into(), dispatch)}
                    {self.prompt(episode, dispatch)}
                </div>
            </div>
        }
    }

    fn field(&self, field: Entered, name: &'static str, placeholder: String, dispatch: &Callback<FormMessage>) -> Html {
        let id = AttrValue::from(format!("model-field-{}", field as u8));
        let oninput = on_input(dispatch, Box::new(move |text| FormMessage::Enter(field, text)));
        let input = html! {
            <input id={id.clone()} type={if field == Entered::Key { "password" } else { "text" }}
                value={self.text(field).to_owned()} list={(field == Entered::Model).then_some("model-names")}
                autocomplete="off" autocapitalize="off" spellcheck="false" {placeholder} {oninput} />
        };
        group("div", "model-field", [label(id, "", name), input])
    }

    fn prompt(&self, episode: &Record, dispatch: &Callback<FormMessage>) -> Html {
        let (env, settings) = (&episode.env, self.prompt_settings(&episode.env));
        let usual = || Some(usual_system_prompt(&episode.opening_session().ok()?, &settings));
        let own = env.clone();
        let oninput = on_input(dispatch, Box::new(move |text| FormMessage::SetSystemPrompt(own.clone(), Some(text))));
        let restore = Button::new("Restore").icon(icons::UNDO).class("quiet").enabled(settings.system_prompt.is_some());
        html! {
            <>
                if env.needs_tool_call {
                    <label class="tick">
                        <input type="checkbox" checked={self.accept_text_moves}
                            onchange={dispatch.reform(|_| FormMessage::ToggleTextMoves)} />
                        {"Accept moves written as text"}
                    </label>
                }
                {group("div", "prompt-heading", [
                    label("system-prompt".into(), "", "System prompt"),
                    restore.sends(dispatch, FormMessage::SetSystemPrompt(env.clone(), None)),
                ])}
                <textarea id="system-prompt" rows="6" value={settings.system_prompt.clone().or_else(usual)} {oninput} />
            </>
        }
    }
}
