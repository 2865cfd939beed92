//! Lays out Compare: the set-up beside the results, and the bar that runs and exports them.

pub mod charts;
pub mod results;

use yew::prelude::*;

use super::chart::series_style;
use super::controls::{toggle, warning};
use super::{class, narrowed, world_form};
use crate::backend::Entry;
use crate::engine::{amount, counted, decimal, with_commas};
use crate::record::Link;
use crate::ui::state::PlayerChoice;
use crate::ui::state::full::{COUNTS, CodeMessage, Compare, CompareMessage, Draft, Editor, Full, Number};
use crate::ui::view::Dispatch;
use crate::ui::view::full::llm::saved;
use crate::ui::view::widgets::{Button, block, form, group, icons, label, on_input};

impl Compare {
    pub fn view(&self, link: &Link, draft: &Draft, full: &Full, to_page: &Dispatch) -> Html {
        let (env, dispatch, on_draft) = (draft.record.env, &narrowed(to_page), &narrowed(to_page));
        // A policy keeps its colour whichever others are selected.
        let offered = self.offered(env);
        let colour = |policy| series_style(offered.iter().position(|other| other == policy).unwrap_or(0));
        let colours: Vec<String> =
            self.setup.policies.iter().map(colour).chain([results::challenger_style()]).collect();
        let latest_code = full.editor.code(env);
        let rerun = CompareMessage::Run(self.code.is_some().then(|| latest_code.into()));
        let toggle_code =
            (!self.has_model).then(|| CompareMessage::Run(self.code.is_none().then(|| latest_code.into())));
        let has_code = self.code.is_some() && !self.has_model;
        let code = entry(PlayerChoice::Code.about(), results::challenger_style(), has_code, toggle_code, dispatch);

        let entries = offered.iter().map(|policy| {
            let is_entered = self.setup.policies.contains(policy);
            let toggle = (!is_entered || self.setup.policies.len() > 1).then(|| CompareMessage::Toggle(policy.clone()));
            entry((&policy.name, &policy.summary), colour(policy), is_entered, toggle, dispatch)
        });
        let toggle_model = Some(CompareMessage::ToggleModel);
        let kept = full.model_runner.runs.iter().filter(|run| run.evaluation().setup.env == env).count();
        let (name, note) = PlayerChoice::Model.about();
        let note = if kept > 0 { format!("{note}; {} kept", counted(kept, "run")) } else { note.into() };
        let model = entry((name, &note), results::challenger_style(), self.has_model, toggle_model, dispatch);
        let [status, findings] =
            match (saved::view(link, full, to_page).or_else(|| class::view(link, full, to_page)), self.has_model) {
                (Some(opened), _) => opened,
                (None, true) => full.model_runner.view(
                    &draft.record,
                    self.setup.policies.clone(),
                    &full.model_form,
                    &narrowed(to_page),
                    &narrowed(to_page),
                ),
                (None, false) => {
                    let code_card = has_code.then(|| self.code_card(env, &full.editor, &narrowed(to_page)));
                    [self.status(rerun, dispatch), self.findings(&colours, code_card, dispatch)]
                }
            };
        html! {
            <main class="compare">
                {block("h1", "unseen", format!("Compare policies on {}", env.title()))}
                <section class="card-box setup" aria-label="Policies and episodes">
                    {block("h2", "", "Policies")}
                    {for entries}{code}{model}
                    {self.numbers(draft, dispatch)}
                    {class::grade_button()}{saved::begin_button(to_page)}
                </section>
                <div class="outcome">{status}<div class="findings">{findings}</div></div>
                <section class="card-box world" aria-label="World">
                    {block("h2", "", "Options")}
                    {world_form::problem(draft, on_draft).unwrap_or_default()}
                    {world_form::view(draft, &|_| true, on_draft)}
                </section>
            </main>
        }
    }

    fn findings(&self, colours: &[String], code_card: Option<Html>, dispatch: &Callback<CompareMessage>) -> Html {
        let on_watch = dispatch.reform(|(player, episode)| CompareMessage::Watch { player, episode });
        let results = match self.report.policies.is_empty() {
            true if self.is_running => block("p", "card-box empty", "Playing the first episodes…"),
            true => block("p", "card-box empty", "No episode was played."),
            false => html! {
                <>
                    {results::table_and_verdicts(&self.report, colours, &on_watch)}
                    {charts::spread(&self.report, colours)}
                    {charts::hundreds(&self.report, colours, dispatch)}
                </>
            },
        };
        html! { <>{code_card}{results}</> }
    }

    fn code_card(&self, env: &'static Entry, editor: &Editor, on_code: &Callback<CodeMessage>) -> Html {
        let is_stale = self.code.as_deref() != Some(editor.code(env));
        let note = block(
            "p",
            "note",
            if is_stale { "Press Run to try your changes." } else { "Edit it here, or watch it in Play." },
        );
        editor.view("card-box whole code-card", env, self.code_fault.as_ref(), note, on_code)
    }

    fn numbers(&self, draft: &Draft, dispatch: &Callback<CompareMessage>) -> Html {
        let field = |id: &'static str, name, number: Number, value: String| {
            let typed = self.typing.as_ref().filter(|(typed, _)| *typed == number).map(|(_, text)| text.clone());
            let oninput = on_input(dispatch, Box::new(move |text| CompareMessage::Type(number, text)));
            let onchange = dispatch.reform(|_| CompareMessage::Commit);
            html! {
                <>
                    {label(id.into(), "", name)}
                    <input {id} class={typed.is_some().then_some("unapplied")} inputmode="numeric" value={typed.clone().unwrap_or(value)} {oninput} {onchange} />
                </>
            }
        };
        let count = |(count, name): (u64, &'static str)| {
            let onclick = dispatch.reform(move |_| CompareMessage::SetEpisodes(count));
            toggle(count == self.setup.episodes, onclick, html! { <span title={with_commas(count)}>{name}</span> })
        };
        let next =
            Button::new("Next seed").icon(icons::DICE).class("icon-only").tip("The next seed, for other episodes");
        let content = html! {
            <>
                if !self.has_model {
                    {group("div", "number", [field("episodes", "Episodes", Number::Episodes, with_commas(self.setup.episodes))])}
                    <div class="choices tight" role="group" aria-label="Usual counts">
                        {for COUNTS.into_iter().zip(["100", "1k", "10k", "100k", "1M"]).map(count)}
                    </div>
                }
                {group("div", "number", [field("evaluation-seed", "Seed", Number::Seed, draft.record.seed.to_string()), next.sends(dispatch, CompareMessage::NextSeed)])}
                {self.refusal.as_ref().map(|error| warning("", error, Html::default())).unwrap_or_default()}
            </>
        };
        form("counts", "How many episodes", dispatch, CompareMessage::Commit, content)
    }

    fn status(&self, rerun: CompareMessage, dispatch: &Callback<CompareMessage>) -> Html {
        let (played, all, is_running) = (self.report.episodes(), self.setup.episodes, self.is_running);
        let [played_text, all_text] = [played, all].map(with_commas);
        let text = match (is_running, played == all) {
            (true, _) => format!("{played_text} of {}", amount(&all_text, "episode")),
            (false, true) => {
                format!("{} each, in {} s", amount(&all_text, "episode"), decimal(self.seconds.max(0.001), 3))
            }
            (false, false) if self.code_fault.is_some() => format!("Stopped after {played_text} of {all_text}"),
            (false, false) => format!("Cancelled after {played_text} of {all_text}"),
        };
        let toggle = match is_running {
            true => {
                Button::new("Cancel").icon(icons::CLOSE).class("primary run").sends(dispatch, CompareMessage::Cancel)
            }
            false => Button::new("Run").icon(icons::PLAY).class("primary run").sends(dispatch, rerun),
        };
        let export = |name, tip, message| {
            Button::new(name)
                .icon(icons::DOWNLOAD)
                .tip(tip)
                .enabled(played > 0 && !self.is_exporting)
                .sends(dispatch, message)
        };
        let steps: u64 = self.report.policies.iter().map(|policy| policy.steps).sum();
        html! {
            <div class="card-box status">
                {toggle}
                <div class="progress" data-testid="progress" data-steps={steps.to_string()}
                    data-seconds={self.seconds.to_string()}>
                    <span aria-hidden={(!is_running).then_some("true")}>{&text}</span>
                    <progress aria-label="Episodes played" max={all.to_string()} value={played.to_string()} />
                </div>
                <p class="unseen" role="status">{if is_running { "" } else { &text }}</p>
                {export("CSV", "Export the table", CompareMessage::ExportCsv)}
                {export("Records", "Export the episodes as JSON Lines", CompareMessage::ExportRecords)}
            </div>
        }
    }
}

/// A player's checkbox. Without `toggle`, it cannot be changed.
pub fn entry<M: Clone + 'static>(
    (name, note): (&str, &str),
    style: String,
    checked: bool,
    toggle: Option<M>,
    dispatch: &Callback<M>,
) -> Html {
    let onchange = toggle.map(|message| dispatch.reform(move |_| message.clone()));
    html! {
        <label class="entry" {style}>
            <input type="checkbox" {checked} disabled={onchange.is_none()} aria-label={name.to_owned()} {onchange} />
            {block("b", "", name.to_owned())}{block("span", "note", note.to_owned())}
        </label>
    }
}
