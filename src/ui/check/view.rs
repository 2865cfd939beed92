//! Lays out Check: the bar that runs it, a card for each finding, and the list of all the checks.

use yew::prelude::*;

use super::{CheckMessage, Checking};
use crate::engine::{counted, with_commas};
use crate::lab::check::{Budget, CHECKS, Check, Finding, Report, Verdict};
use crate::record::{Link, Record, View};
use crate::ui::class::view as class;
use crate::ui::compare::view::task_table;
use crate::ui::server::view::connection;
use crate::ui::shell::{Command, Dispatch, Draw, Features, Slot, State};
use crate::ui::widgets::{Button, block, group, icons, warning};

impl Draw for Checking {
    const STYLE: &str = include_str!("style.css");

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let link = state.setup_of(View::Check).filter(|_| slot == Slot::Workspace)?;
        let can_show = state.features.server.is_at_hand(&link.record.env) || self.outcome.is_some();
        can_show.then(|| view(link, &state.features, dispatch))
    }
}

fn view(link: &Link, features: &Features, dispatch: &Dispatch) -> Html {
    let (setup, server) = (&link.record, &features.server);
    let (progress, outcome) =
        (features.check.progress, features.check.outcome.as_ref().filter(|_| features.check.progress.is_none()));
    let is_out_of_date = features.check.is_out_of_date(setup, features);
    // Findings on another set-up would pass for findings on this one.
    let outcome = outcome.filter(|_| !is_out_of_date);
    let report = outcome.and_then(|outcome| outcome.as_ref().ok());
    let toggle = match progress {
        Some(_) => Button::new("Cancel").icon(icons::CLOSE).class("primary run").sends(dispatch, CheckMessage::Cancel),
        None => Button::new("Run")
            .icon(icons::PLAY)
            .class("primary run")
            .enabled(server.connection.is_some() || setup.env.has_code())
            .sends(dispatch, CheckMessage::Run),
    };
    let Budget { steps, seconds } = Budget::USUAL;
    let budget = format!(
        "Check sends generated actions to your environment: at most {} steps, for at most {seconds} s.",
        with_commas(steps.into())
    );
    let status = if progress.is_some() { "Checking…".into() } else { report.map_or(budget, Report::summary) };
    let failure = outcome.and_then(|outcome| outcome.as_ref().map_or_else(Some, |report| report.lost.as_ref()));
    let findings: Html = match report {
        Some(report) if report.findings().next().is_some() => {
            report.findings().map(|(check, finding)| card(check, finding, dispatch)).collect()
        }
        Some(_) if failure.is_some() => Html::default(),
        Some(_) => block("p", "card-box empty", "No fault was found in the episodes that were played."),
        None if is_out_of_date => {
            block("p", "card-box empty", "The environment or its options have changed since the last check. Press Run.")
        }
        None if progress.is_some() => block("p", "card-box empty", "Playing episodes, and playing them again…"),
        None => block("p", "card-box empty", "Press Run to look for the faults that spoil training."),
    };
    let bar = html! {
        <div class="card-box status">
            {toggle}
            <div class="progress" data-testid="check-status">
                <span role="status">{status}</span>
                if let Some(share) = progress { <progress aria-label="Budget used" max="1" value={share.to_string()} /> }
            </div>
            {Button::new("JSON").icon(icons::DOWNLOAD).tip("Download the report").enabled(report.is_some()).sends(dispatch, CheckMessage::Download)}
        </div>
    };
    let failure = failure.map(|error| warning("The check could not be finished: ", error, Html::default()));
    let class = class::outcome(link, features, dispatch);
    let report = report.filter(|_| class.is_none());
    let [bar, findings] = class.unwrap_or([
        bar,
        html! { <>{failure}{findings}{report.map(|report| task_table(&report.table_of_tasks()))}</> },
    ]);
    html! {
        <main class="compare check">
            {block("h1", "unseen", format!("Check {}", setup.env.title()))}
            <section class="card-box setup" aria-label="Server">
                {connection::bar(&setup.env, connection::task_menu(setup, "every task", dispatch), features, dispatch)}
                <details class="folded">{block("summary", "", "Reset options")}{connection::options_field(&setup.options, server, dispatch)}</details>
                if setup.env.has_code() {
                    {class::open_button("Check a class", "Choose many environments, or one zip of them. You can also drop them here")}
                }
            </section>
            <div class="outcome">{bar}<div class="findings" tabindex="0" role="group" aria-label="Findings">{findings}</div></div>
            <section class="card-box world" aria-label="The checks" tabindex="0">
                <ul class="checks">{for CHECKS.iter().map(|advice| list_row(advice.check, report))}</ul>
            </section>
        </main>
    }
}

pub fn card(
    check: Check,
    finding @ Finding { account, record, other_record, .. }: &Finding,
    dispatch: &Dispatch,
) -> Html {
    let advice = check.advice();
    let open = |which: &str, class, record: &Record| {
        let label = format!("{which} ({})", counted(record.actions.len(), "step"));
        let record = record.clone();
        Button::new(label)
            .icon(icons::PLAY)
            .class(class)
            .on_click(Some(dispatch.reform(move |_| Command::show(&record))))
    };
    html! {
        <article class={format!("card-box finding check-{}", finding.severity())} data-testid={format!("finding-{}", advice.id)}>
            {group("h2", "", [block("span", "severity", finding.severity()), block("code", "", advice.id)])}
            {block("p", "account", account.clone())}
            <dl>
                <dt>{"Why it matters"}</dt><dd>{advice.harm}</dd>
                <dt>{"How to mend it"}</dt><dd>{advice.remedy}</dd>
            </dl>
            <div class="ways-on">{open("Open in Play", "", record)}{other_record.as_ref().map(|other| open("The other episode", "quiet", other))}</div>
        </article>
    }
}

fn list_row(check: Check, report: Option<&Report>) -> Html {
    let (advice, verdict) = (check.advice(), report.map(|report| &report.verdicts[check as usize].1));
    let (class, mark, word, text) = match verdict {
        None => ("", "·", "", advice.promise),
        Some(Verdict::Passed) => ("passed", "✓", "passed", advice.promise),
        Some(Verdict::Failed(finding)) => {
            (finding.severity(), if finding.is_warning { "!" } else { "✕" }, "failed", advice.promise)
        }
        Some(Verdict::Skipped(reason)) => ("", "–", "skipped", reason.as_str()),
    };
    html! {
        <li class={format!("check-{class}")} data-testid={format!("check-{}", advice.id)}>
            <i aria-hidden="true">{mark}</i><b>{advice.id}{" "}<small>{word}</small></b>{block("span", "note", text.to_owned())}
        </li>
    }
}
