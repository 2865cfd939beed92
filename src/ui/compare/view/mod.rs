//! Lays out Compare, for every kind of environment: the set-up beside the results, and the bar that runs and exports them.

mod charts;
mod paid_runs;
mod results;
mod setup;

pub use results::task_table;

use yew::prelude::*;

use super::{Compare, CompareMessage, Run};
use crate::backend::Session;
use crate::backend::remote::Usage;
use crate::engine::json::Policy;
use crate::engine::{amount, counted, decimal, with_commas};
use crate::lab::eval::{Counts, Hints, conditions};
use crate::lab::llm::most_turns;
use crate::lab::player::{CODE_NAME, Failure};
use crate::record::{Link, Record, View};
use crate::ui::class::view as class;
use crate::ui::code::Subject;
use crate::ui::results::view as saved;
use crate::ui::shell::{Dispatch, Draw, Features, Slot, State, narrowed};
use crate::ui::widgets::chart::series_style;
use crate::ui::widgets::{Button, block, icons, warning};

const HINTS: Hints =
    Hints { success_rule: "under Scoring", exceptions: "tick “Exceptions waste a turn” under Scoring" };
const CODE_SERIES: usize = 5;
const MODEL_SERIES: usize = 6;

impl Draw for Compare {
    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let link = state.setup_of(View::Compare).filter(|_| slot == Slot::Workspace)?;
        let can_show = link.record.env.has_rules()
            || state.features.server.is_at_hand(&link.record.env)
            || self.has_runs()
            || state.features.results.as_ref().is_some_and(|saved| saved.is_in_view(state))
            || state.features.class.as_ref().is_some_and(|class| class.is_in(link));
        can_show.then(|| self.view(link, state, dispatch))
    }
}

/// A player keeps its colour whichever others are ticked. Any name that is neither a policy's nor the code's is a model's.
fn colour_of(name: &str, offered: &[Policy]) -> String {
    let of_other = if name == CODE_NAME { CODE_SERIES } else { MODEL_SERIES };
    series_style(offered.iter().position(|policy| policy.name == name).unwrap_or(of_other))
}

impl Compare {
    fn view(&self, link: &Link, state: &State, to_page: &Dispatch) -> Html {
        let (record, features, dispatch) = (&link.record, &state.features, &narrowed(to_page));
        let opened = saved::comparison(state, to_page).or_else(|| class::outcome(link, features, to_page));
        let [status, findings] = opened
            .unwrap_or_else(|| [self.status(record, features, dispatch), self.findings(record, features, to_page)]);
        html! {
            <main class="compare">
                {block("h1", "unseen", format!("Compare players on {}", record.env.title()))}
                <section class="card-box setup" aria-label="Players and episodes">
                    {block("h2", "", "Players")}
                    {self.players(record, dispatch)}
                    {self.numbers(record, dispatch)}
                    {class::grade_button()}{saved::begin_button(to_page)}
                </section>
                <div class="outcome">{status}<div class="findings">{findings}</div></div>
                {self.world(record, features, to_page)}
            </main>
        }
    }

    fn findings(&self, record: &Record, features: &Features, to_page: &Dispatch) -> Html {
        let (run, dispatch) = (self.shown(record), &narrowed(to_page));
        let trouble =
            self.trouble.as_ref().map(|trouble| block("div", "whole", trouble.view("A problem with the model: ")));
        let results = match run.filter(|run| !run.report.policies.is_empty()) {
            Some(run) => self.results(run, record, features, dispatch),
            None if self.has_model => Html::default(),
            None if !self.has_players() => block("p", "card-box empty", "Tick a player."),
            None if run.is_some_and(Run::is_running) => block("p", "card-box empty", "Playing the first episodes…"),
            None => block("p", "card-box empty", "No episode has been scored."),
        };
        let model = self.has_model.then(|| {
            let form = features.model_form.view(record, &narrowed(to_page));
            html! { <>{self.earlier_runs(record, &features.saved, to_page)}<section class="card-box whole">{block("h2", "", "Model")}{form}</section></> }
        });
        // Each part has a list of its own, so that a field keeps the keyboard whatever comes and goes beside it.
        let parts = [
            self.has_code.then(|| self.code_card(run, record, features, to_page)),
            trouble,
            run.map(|run| failures(run, features)),
            run.map(|run| self.paid_bar(run, to_page)),
            Some(results),
            model,
        ];
        parts.into_iter().map(Html::from_iter).collect()
    }

    fn results(&self, run: &Run, record: &Record, features: &Features, dispatch: &Callback<CompareMessage>) -> Html {
        let (report, offered) = (&run.report, self.offered(&record.env));
        let colours: Vec<String> = report.policies.iter().map(|own| colour_of(&own.policy, &offered)).collect();
        let is_out_of_date = self.is_out_of_date(run, record, features);
        let mut notes = report.notes(&run.plan.scoring, &HINTS);
        for caveat in run.caveats() {
            notes.extend(Some(caveat.clone()).filter(|caveat| !notes.contains(caveat)));
        }
        let subject = html! {
            <>
                {format!("{}, {}", run.plan.setup.env.title(), conditions(&run.plan.setup))}
                if is_out_of_date { {" "}<b class="out-of-date">{"Out of date: the set-up has changed"}</b> }
            </>
        };
        html! {
            <>
                {results::table_and_verdicts(report, &colours, subject, dispatch)}
                if !notes.is_empty() {
                    <ul class="card-box whole notes" data-testid="notes" aria-label="Notes">
                        {for notes.into_iter().map(|note| block("li", "", note))}
                    </ul>
                }
                {charts::spread(report, &colours)}
                if run.is_free() && report.policies[0].success_rate.is_some() { {charts::hundreds(report, &colours, dispatch)} }
            </>
        }
    }

    fn code_card(&self, run: Option<&Run>, record: &Record, features: &Features, to_page: &Dispatch) -> Html {
        let subject = Subject::Policy(record.env.clone());
        let has_run = run.and_then(|run| run.plan.code.as_deref()) == Some(features.drafts().code(&subject));
        let note =
            block("p", "note", if has_run { "Edit it here, or watch it in Play." } else { "Press Run to try it." });
        features.editor.view(
            features.drafts(),
            "card-box whole code-card",
            &record.env,
            run.and_then(Run::code_fault),
            note,
            &narrowed(to_page),
        )
    }

    fn status(&self, record: &Record, features: &Features, dispatch: &Callback<CompareMessage>) -> Html {
        let run = self.shown(record).filter(|_| self.has_players());
        let is_running = run.is_some_and(Run::is_running);
        let can_start = self.has_players() && (record.env.address().is_none() || features.server.connection.is_some());
        let toggle = if is_running {
            Button::new("Cancel").icon(icons::CLOSE).class("primary run").sends(dispatch, CompareMessage::Cancel)
        } else {
            Button::new("Run")
                .icon(icons::PLAY)
                .class("primary run")
                .enabled(can_start)
                .sends(dispatch, CompareMessage::Run)
        };
        let scorers = run.map_or(&[][..], |run| &run.report.policies);
        let export = |name, tip, is_possible: bool, message| {
            Button::new(name)
                .icon(icons::DOWNLOAD)
                .tip(tip)
                .enabled(is_possible && !self.is_exporting)
                .sends(dispatch, message)
        };
        let text = run.map_or_else(|| "Nothing is played until you press Run.".into(), progress_in_words);
        let (steps, seconds) = (scorers.iter().map(|own| own.steps).sum::<u64>(), run.map_or(0.0, |run| run.seconds));
        html! {
            <div class="card-box status">
                {toggle}
                <div class="progress" data-testid="progress" data-steps={steps.to_string()} data-seconds={seconds.to_string()}>
                    <span aria-hidden={(!is_running).then_some("true")}>{&text}</span>
                    if let Some(run) = run {
                        <progress aria-label="Episodes played" max={run.plan.episodes.to_string()} value={run.finished().to_string()} />
                    }
                </div>
                <p class="unseen" role="status">{if is_running { "" } else { &text }}</p>
                {export("CSV", "Export the table", !scorers.is_empty(), CompareMessage::ExportCsv)}
                {export("Records", "Export the episodes as JSON Lines", scorers.len() > self.has_model.into(), CompareMessage::ExportRecords)}
                if self.has_model { {self.most_requests(record)} }
            </div>
        }
    }

    fn most_requests(&self, record: &Record) -> Html {
        let Ok(session) = record.opening_session() else { return Html::default() };
        let per_episode = most_turns(&session.terms());
        let (per_episode, remedy) = if record.env.has_rules() {
            (per_episode, " A lower step limit lowers that.")
        } else {
            (per_episode.min(Usage::USUAL.step_limit.into()), "")
        };
        html! {
            <p class="bound" data-testid="most-requests">
                {"At most "}<b>{with_commas(self.episodes() * per_episode)}</b>{" requests, and retries."}{remedy}
            </p>
        }
    }
}

fn progress_in_words(run: &Run) -> String {
    let [played, all] = [run.finished(), run.plan.episodes].map(with_commas);
    let sessions = run.sessions.map(|count| format!(", with {}", counted(count, "session"))).unwrap_or_default();
    if run.is_running() {
        format!("{played} of {}{sessions}", amount(&all, "episode"))
    } else if run.report.counts.iter().any(|counts| counts.stop.is_some()) {
        format!("{played} of {}, and a player was stopped", amount(&all, "episode"))
    } else if !run.report.is_complete() {
        format!("Cancelled after {played} of {all}")
    } else if run.seconds > 0.0 || run.is_free() {
        format!("{} each, in {}\u{a0}s{sessions}", amount(&all, "episode"), decimal(run.seconds.max(0.001), 3))
    } else {
        format!("{} each", amount(&all, "episode"))
    }
}

/// The episodes without a score, by player and by cause. The code's own fault is shown beside its line.
fn failures(run: &Run, features: &Features) -> Html {
    let client = run.paid.as_ref().and_then(|paid| paid.client.as_ref());
    let advice = |failure: &Failure| {
        client.map(|client| features.model_form.trouble(failure, client).advice).unwrap_or_default()
    };
    let of_player = |counts: &Counts| {
        let lines = counts.failure_lines(&HINTS, &advice);
        let (heading, causes) =
            lines.split_first().filter(|_| counts.stop.as_ref().is_none_or(|stop| stop.fault.is_none()))?;
        let causes = html! { <ul>{for causes.iter().map(|cause| block("li", "", cause.clone()))}</ul> };
        Some(block("div", "whole", warning("", heading, causes)))
    };
    run.report.counts.iter().filter_map(of_player).collect()
}
