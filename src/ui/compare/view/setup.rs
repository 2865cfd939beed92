//! Compare's set-up: who plays, how many episodes, how they are scored, and in which world.

use yew::prelude::*;

use super::colour_of;
use crate::engine::{counted, with_commas};
use crate::lab::player::CODE_NAME;
use crate::record::Record;
use crate::ui::compare::{COUNTS, Compare, CompareMessage, Typed};
use crate::ui::play::PlayerChoice;
use crate::ui::server::view::connection;
use crate::ui::shell::{Dispatch, Features, narrowed};
use crate::ui::widgets::{Button, block, form, group, icons, label, on_input, toggle, warning};
use crate::ui::world::view::{options_form, unplayable};

impl Compare {
    pub(super) fn players(&self, record: &Record, dispatch: &Callback<CompareMessage>) -> Html {
        let offered = self.offered(&record.env);
        let entry = |(name, note): (&str, &str), style: String, checked: bool, message: CompareMessage| {
            let onchange = dispatch.reform(move |_| message.clone());
            html! {
                <label class="entry" {style}>
                    <input type="checkbox" {checked} aria-label={name.to_owned()} {onchange} />
                    {block("b", "", name.to_owned())}{block("span", "note", note.to_owned())}
                </label>
            }
        };
        let policies = offered.iter().map(|policy| {
            let (name, is_ticked) = (&policy.name, self.is_ticked(policy));
            entry((name, &policy.summary), colour_of(name, &offered), is_ticked, CompareMessage::Toggle(name.clone()))
        });
        let code = entry(
            PlayerChoice::Code.about(),
            colour_of(CODE_NAME, &offered),
            self.has_code,
            CompareMessage::ToggleCode,
        );
        let kept = self.paid_runs.all.iter().filter(|run| run.plan.setup.env == record.env).count();
        let (name, note) = PlayerChoice::Model.about();
        let note = if kept > 0 { format!("{note}; {} kept", counted(kept, "run")) } else { note.into() };
        let model = entry((name, &note), colour_of("", &offered), self.has_model, CompareMessage::ToggleModel);
        html! { <>{for policies}{code}{model}</> }
    }

    pub(super) fn numbers(&self, record: &Record, dispatch: &Callback<CompareMessage>) -> Html {
        let count = |(count, name): (u64, &'static str)| {
            let onclick = dispatch.reform(move |_| CompareMessage::SetEpisodes(count));
            toggle(count == self.setup.episodes, onclick, html! { <span title={with_commas(count)}>{name}</span> })
        };
        let next =
            Button::new("Next seed").icon(icons::DICE).class("icon-only").tip("The next seed, for other episodes");
        let seed = self.field("evaluation-seed", "Seed", Typed::Seed, record.seed.to_string(), dispatch);
        let content = html! {
            <>
                {group("div", "number", [self.field("episodes", "Episodes", Typed::Episodes, with_commas(self.episodes()), dispatch)])}
                if self.runs_unasked() {
                    <div class="choices tight" role="group" aria-label="Usual counts">
                        {for COUNTS.into_iter().zip(["100", "1k", "10k", "100k", "1M"]).map(count)}
                    </div>
                }
                {group("div", "number", [seed, next.sends(dispatch, CompareMessage::NextSeed)])}
                {self.refusal_of(&[Typed::Episodes, Typed::Seed])}
            </>
        };
        form("counts", "How many episodes", dispatch, CompareMessage::Commit, content)
    }

    /// A game's options, or else the server and its reset options; and the scoring.
    pub(super) fn world(&self, record: &Record, features: &Features, to_page: &Dispatch) -> Html {
        let options = match features.world.draft.as_ref().filter(|_| record.env.has_rules()) {
            Some(draft) => {
                let on_draft = &narrowed(to_page);
                html! {
                    <>
                        {block("h2", "", "Options")}
                        {unplayable(draft, on_draft).unwrap_or_default()}
                        {options_form(draft, &|_| true, on_draft)}
                    </>
                }
            }
            None => html! {
                <>
                    {connection::bar(&record.env, connection::task_menu(record, "every task", to_page), features, to_page)}
                    <details class="folded">
                        {block("summary", "", "Reset options")}{connection::options_field(&record.options, &features.server, to_page)}
                    </details>
                </>
            },
        };
        html! { <section class="card-box world" aria-label="World">{options}{self.scoring(record, &narrowed(to_page))}</section> }
    }

    fn scoring(&self, record: &Record, dispatch: &Callback<CompareMessage>) -> Html {
        let scoring = &self.setup.scoring;
        let onchange = dispatch.reform(|_| CompareMessage::ToggleExceptions);
        let content = html! {
            <>
                {group("div", "number", [self.field("success-rule", "Success", Typed::Success, scoring.success.to_string(), dispatch)])}
                {block("p", "note", "A field of the last observation, field=value, or return>=1. If empty, the environment's own word.")}
                {self.refusal_of(&[Typed::Success])}
                if !record.env.has_rules() {
                    <label class="tick">
                        <input type="checkbox" checked={scoring.exceptions_waste_turns} {onchange} />{"Exceptions waste a turn"}
                    </label>
                }
            </>
        };
        html! {
            <details class="folded">
                {block("summary", "", "Scoring")}{form("counts", "Scoring", dispatch, CompareMessage::Commit, content)}
            </details>
        }
    }

    fn field(
        &self,
        id: &'static str,
        name: &'static str,
        field: Typed,
        value: String,
        dispatch: &Callback<CompareMessage>,
    ) -> Html {
        let typed = self.typing.as_ref().filter(|(typed, _)| *typed == field).map(|(_, text)| text.clone());
        let oninput = on_input(dispatch, Box::new(move |text| CompareMessage::Type(field, text)));
        let onchange = dispatch.reform(|_| CompareMessage::Commit);
        html! {
            <>
                {label(id.into(), "", name)}
                <input {id} class={typed.is_some().then_some("unapplied")} inputmode={(field != Typed::Success).then_some("numeric")}
                    autocapitalize="off" spellcheck="false" value={typed.clone().unwrap_or(value)} {oninput} {onchange} />
            </>
        }
    }

    /// Why the text in one of these fields was not taken.
    fn refusal_of(&self, fields: &[Typed]) -> Html {
        let is_own = self.typing.as_ref().is_some_and(|(field, _)| fields.contains(field));
        self.refusal.as_ref().filter(|_| is_own).map(|error| warning("", error, Html::default())).unwrap_or_default()
    }
}
