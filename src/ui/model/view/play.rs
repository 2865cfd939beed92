//! A model's panel in Play.

use yew::prelude::*;

use super::transcript;
use crate::engine::excerpt;
use crate::lab::llm::Dialogue;
use crate::ui::model::{ModelForm, ModelPlay, ModelPlayMessage};
use crate::ui::play::{Play, PlayMessage};
use crate::ui::shell::{Dispatch, narrowed};
use crate::ui::widgets::{Button, block, icons, toggle};

impl ModelPlay {
    pub fn view(&self, play: &Play, form: &ModelForm, dispatch: &Dispatch) -> Html {
        let Some((shown, _)) = &self.shown else { return Html::default() };
        let (conversation, is_waiting) = (&shown.conversation, self.is_waiting);
        let tab = |name: &'static str, is_settings| {
            let onclick = dispatch.reform(move |_| ModelPlayMessage::ShowSettings(is_settings).into());
            toggle(is_settings != self.shows_conversation, onclick, name)
        };
        let body = if !self.shows_conversation {
            block("div", "player-panel-body", form.view(play.timeline.record(), &narrowed(dispatch)))
        } else {
            transcript::view(play.timeline.env(), conversation, conversation.turns.len())
        };
        let title = if is_waiting { "Trying again: " } else { "The model did not play: " };
        let stop = Button::new("Stop").icon(icons::CLOSE).tip("Call off this request").enabled(is_waiting);
        html! {
            <section class="card-box player-panel" aria-label="Model">
                <div class="player-panel-head">
                    <div class="choices tight">{tab("Conversation", false)}{tab("Settings", true)}</div>
                    {transcript::tokens(conversation, conversation.turns.len())}
                </div>
                {body}
                <div class="player-panel-foot">
                    {self.trouble.as_ref().map(|trouble| trouble.view(title))}
                    <p class={classes!("note", is_waiting.then_some("waiting"))} role="status" data-testid="model-status">
                        {self.status(shown, form)}
                    </p>
                    {stop.sends(dispatch, PlayMessage::Halt)}
                </div>
            </section>
        }
    }

    fn status(&self, shown: &Dialogue, form: &ModelForm) -> String {
        let penalty = match shown.penalty() {
            0.0 => String::new(),
            penalty => format!(" Its wasted turns add {penalty} to the return."),
        };
        let state = match (shown.ending(), &self.client) {
            (_, Some(client)) if self.is_waiting => format!("Waiting for {}…", excerpt(&client.settings.model)),
            (Some(_), _) if shown.has_left() => {
                "It gave too many replies with no usable move. Take over, or reset.".into()
            }
            (Some(_), _) => "The episode is over.".into(),
            (None, _) if form.has_model() => "Press Play, or step. Make a move to take over.".into(),
            (None, _) => "Name a model, then press Play.".into(),
        };
        let caveat = self.client.as_ref().and_then(|client| client.caveat()).map(|caveat| format!(" {caveat}"));
        state + &penalty + &caveat.unwrap_or_default()
    }
}
