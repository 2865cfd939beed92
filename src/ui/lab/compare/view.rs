//! The set-up beside the results, and the bar that runs and exports them.

use yew::prelude::*;

use super::setup::COUNTS;
use super::{Compare, CompareMessage, Number, charts, results};
use crate::envs::Entry;
use crate::lab::{decimal, with_commas};
use crate::ui::guest::Guest;
use crate::ui::lab::chart::series_style;
use crate::ui::lab::code::Editor;
use crate::ui::lab::controls::{toggle, warning};
use crate::ui::lab::draft::{Draft, DraftMessage};
use crate::ui::lab::guests::Guests;
use crate::ui::lab::world_form;
use crate::ui::widgets::{Button, block, form, group, icons, label, on_input};

impl Compare {
    pub fn view(&self, draft: &Draft, guests: &Guests, on_draft: &Callback<DraftMessage>) -> Html {
        let env = draft.record.env;
        // A policy keeps its colour whichever others are entered.
        let offered = env.players(self.agent.as_ref().map(|(agent, _)| agent));
        let colour = |player| series_style(offered.iter().position(|other| other == player).unwrap_or(0));
        let colours: Vec<String> = self.setup.players.iter().map(colour).chain([results::guest_style()]).collect();
        let latest_code = guests.editor.code(env);
        let rerun = CompareMessage::Run(self.code.is_some().then(|| latest_code.clone()));
        let toggle_code =
            Some(CompareMessage::Run(self.code.is_none().then_some(latest_code))).filter(|_| !self.has_model);
        let code = self.entry(
            Guest::Code.about(),
            results::guest_style(),
            self.code.is_some() && !self.has_model,
            toggle_code,
        );

        let entries = offered.iter().map(|player| {
            let (about, is_entered) = (env.about_player(player), self.setup.players.contains(player));
            let toggle =
                Some(CompareMessage::Toggle(player.clone())).filter(|_| !is_entered || self.setup.players.len() > 1);
            self.entry((about.name, about.summary), colour(player), is_entered, toggle)
        });
        let model =
            self.entry(Guest::Model.about(), results::guest_style(), self.has_model, Some(CompareMessage::ToggleModel));
        let [status, findings] = match self.has_model {
            true => guests.trial.view(&draft.record, self.setup.entrants(env), &guests.form),
            false => [
                self.status(rerun),
                self.findings(&colours, self.code.is_some().then(|| self.code_card(env, &guests.editor))),
            ],
        };
        html! {
            <main class="compare">
                {block("h1", "unseen", format!("Compare policies on {}", env.about.title))}
                <section class="card-box setup" aria-label="Policies and episodes">
                    {block("h2", "", "Policies")}
                    {for entries}{code}{model}
                    {self.numbers(draft)}
                </section>
                <div class="outcome">{status}<div class="findings">{findings}</div></div>
                <section class="card-box world" aria-label="World">
                    {block("h2", "", "Options")}
                    {world_form::problem(draft, on_draft)}
                    {world_form::view(draft, &|_| true, on_draft)}
                </section>
            </main>
        }
    }

    /// Without `toggle`, it is fixed.
    fn entry(
        &self,
        (name, note): (&'static str, &'static str),
        style: String,
        checked: bool,
        toggle: Option<CompareMessage>,
    ) -> Html {
        let onchange = toggle.map(|message| self.dispatch.reform(move |_| message.clone()));
        html! {
            <label class="entry" {style}>
                <input type="checkbox" {checked} disabled={onchange.is_none()} aria-label={name} {onchange} />
                {block("b", "", name)}{block("span", "note", note)}
            </label>
        }
    }

    fn findings(&self, colours: &[String], code_card: Option<Html>) -> Html {
        let on_watch = self.dispatch.reform(|(entrant, episode)| CompareMessage::Watch { entrant, episode });
        let results = match self.report.policies.is_empty() {
            true if self.worker.is_some() => block("p", "card-box empty", "Playing the first episodes…"),
            true => block("p", "card-box empty", "No episode was played."),
            false => html! {
                <>
                    {results::table_and_verdicts(&self.report, colours, &on_watch)}
                    {charts::spread(&self.report, colours)}
                    {charts::hundreds(&self.report, colours, &self.dispatch)}
                </>
            },
        };
        html! { <>{code_card}{results}</> }
    }

    fn code_card(&self, env: &'static Entry, editor: &Editor) -> Html {
        let is_stale = self.code.as_ref() != Some(&editor.code(env));
        html! {
            <section class="card-box whole code-card" aria-label="Your code">
                {editor.head(env)}
                {editor.view(env, self.code_fault.as_ref())}
                <div class="guest-foot code-foot">
                    {editor.warnings(self.code_fault.as_ref())}
                    {block("p", "note", if is_stale { "Press Run to try your changes." } else { "Edit it here, or watch it in Play." })}
                </div>
            </section>
        }
    }

    fn numbers(&self, draft: &Draft) -> Html {
        let field = |id: &'static str, name, number: Number, value: String| {
            let typed = self.typing.as_ref().filter(|(typed, _)| *typed == number).map(|(_, text)| text.clone());
            let oninput = on_input(&self.dispatch, Box::new(move |text| CompareMessage::Type(number, text)));
            let onchange = self.dispatch.reform(|_| CompareMessage::Commit);
            html! {
                <>
                    {label(id.into(), "", name)}
                    <input {id} inputmode="numeric" value={typed.unwrap_or(value)} {oninput} {onchange} />
                </>
            }
        };
        let count = |(count, name): (u64, &'static str)| {
            let onclick = self.dispatch.reform(move |_| CompareMessage::SetEpisodes(count));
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
                {group("div", "number", [field("evaluation-seed", "Seed", Number::Seed, draft.record.seed.to_string()), next.sends(&self.dispatch, CompareMessage::NextSeed)])}
                {self.refusal.as_ref().map(|error| warning("", error, Html::default()))}
            </>
        };
        form("counts", "How many episodes", &self.dispatch, CompareMessage::Commit, content)
    }

    fn status(&self, rerun: CompareMessage) -> Html {
        let (played, all, is_running) = (self.report.episodes(), self.setup.episodes, self.worker.is_some());
        let [played_text, all_text] = [played, all].map(with_commas);
        let text = match (is_running, played == all) {
            (true, _) => format!("{played_text} of {all_text} episodes"),
            (false, true) => format!("{all_text} episodes each, in {} s", decimal(self.seconds.max(0.001), 3)),
            (false, false) if self.code_fault.is_some() => format!("Stopped after {played_text} of {all_text}"),
            (false, false) => format!("Cancelled after {played_text} of {all_text}"),
        };
        let toggle = match is_running {
            true => Button::new("Cancel")
                .icon(icons::CLOSE)
                .class("primary run")
                .sends(&self.dispatch, CompareMessage::Cancel),
            false => Button::new("Run").icon(icons::PLAY).class("primary run").sends(&self.dispatch, rerun),
        };
        let export = |name, tip, message| {
            Button::new(name)
                .icon(icons::DOWNLOAD)
                .tip(tip)
                .enabled(played > 0 && self.errand.is_none())
                .sends(&self.dispatch, message)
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
