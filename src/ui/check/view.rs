//! Lays out Check: the bar that runs it, the ladder, a card for each finding, and the list of all the checks.

use yew::prelude::*;

use super::{CheckMessage, Checking};
use crate::engine::{counted, with_commas};
use crate::lab::check::{Budget, CHECKS, Check, Finding, REFERENCE, Report, Rung, TACTICS, Verdict};
use crate::lab::eval::number;
use crate::record::{Link, Record, View};
use crate::ui::class::view as class;
use crate::ui::compare::view::task_table;
use crate::ui::server::view::connection;
use crate::ui::shell::{Command, Dispatch, Draw, Features, Slot, State, narrowed};
use crate::ui::widgets::{Button, block, group, icons, warning};
use crate::ui::world::view::{options_form, unplayable};

impl Draw for Checking {
    const STYLE: &str = include_str!("style.css");

    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let link = state.setup_of(View::Check).filter(|_| slot == Slot::Workspace)?;
        let can_show =
            link.record.env.has_rules() || state.features.server.is_at_hand(&link.record.env) || self.outcome.is_some();
        can_show.then(|| view(link, &state.features, dispatch))
    }
}

fn view(link: &Link, features: &Features, dispatch: &Dispatch) -> Html {
    let (setup, checking) = (&link.record, &features.check);
    let is_out_of_date = checking.is_out_of_date(setup, features);
    // Findings on another set-up would pass for findings on this one.
    let outcome = checking.outcome.as_ref().filter(|_| checking.progress.is_none() && !is_out_of_date);
    let report = outcome.and_then(|outcome| outcome.as_ref().ok());
    let empty = |text| block("p", "card-box empty", text);
    let findings = match outcome {
        Some(Ok(report)) => whole_report(report, dispatch),
        Some(Err(error)) => warning("The check could not be made: ", error, Html::default()),
        None if checking.progress.is_some() => {
            let found = checking.found.iter().map(|(check, finding)| card(*check, finding, None));
            found.chain([empty("Lazy players are trying to earn the reward without doing the task…")]).collect()
        }
        None if is_out_of_date => empty("The environment or its options have changed since the last check. Press Run."),
        None => empty("Press Run to see how the reward can be gamed, and what else would spoil training."),
    };
    let class = class::outcome(link, features, dispatch);
    let report = report.filter(|_| class.is_none());
    let [bar, findings] = class.unwrap_or_else(|| [status(setup, report, features, dispatch), findings]);
    html! {
        <main class="compare check">
            {block("h1", "unseen", format!("Check {}", setup.env.title()))}
            <section class="card-box setup" aria-label="What is checked">{subject(setup, features, dispatch)}</section>
            <div class="outcome">{bar}<div class="findings" tabindex="0" role="group" aria-label="Findings">{findings}</div></div>
            <section class="card-box world" aria-label="The checks" tabindex="0">
                <ul class="checks">{for CHECKS.iter().map(|advice| list_row(advice.check, report))}</ul>
            </section>
        </main>
    }
}

/// A game's options, or else the server and its reset options.
fn subject(setup: &Record, features: &Features, dispatch: &Dispatch) -> Html {
    if let Some(draft) = features.world.draft.as_ref().filter(|_| setup.env.has_rules()) {
        let on_draft = &narrowed(dispatch);
        return html! { <>{block("h2", "", "Options")}{unplayable(draft, on_draft)}{options_form(draft, &|_| true, on_draft)}</> };
    }
    html! {
        <>
            {connection::bar(&setup.env, connection::task_menu(setup, "every task", dispatch), features, dispatch)}
            <details class="folded">{block("summary", "", "Reset options")}{connection::options_field(&setup.options, &features.server, dispatch)}</details>
            if setup.env.has_code() {
                {class::open_button("Check a class", "Choose many environments, or one zip of them. You can also drop them here")}
            }
        </>
    }
}

fn status(setup: &Record, report: Option<&Report>, features: &Features, dispatch: &Dispatch) -> Html {
    let progress = features.check.progress;
    let toggle = match progress {
        Some(_) => Button::new("Cancel").icon(icons::CLOSE).class("primary run").sends(dispatch, CheckMessage::Cancel),
        None => Button::new("Run")
            .icon(icons::PLAY)
            .class("primary run")
            .enabled(setup.env.has_rules() || features.server.is_at_hand(&setup.env))
            .sends(dispatch, CheckMessage::Run),
    };
    let Budget { steps, seconds } = Budget::USUAL;
    let budget =
        format!("Check sends generated actions: at most {} steps, for at most {seconds} s.", with_commas(steps.into()));
    let status = if progress.is_some() { "Checking…".into() } else { report.map_or(budget, Report::summary) };
    html! {
        <div class="card-box status">
            {toggle}
            <div class="progress" data-testid="check-status">
                <span role="status">{status}</span>
                if let Some(share) = progress { <progress aria-label="Budget used" max="1" value={share.to_string()} /> }
            </div>
            {Button::new("JSON").icon(icons::DOWNLOAD).tip("Download the report").enabled(report.is_some()).sends(dispatch, CheckMessage::Download)}
        </div>
    }
}

/// The ladder comes first, since it is the one picture of the whole.
fn whole_report(report: &Report, dispatch: &Dispatch) -> Html {
    let doubt =
        report.inconclusive().map(|cause| warning("The check is inconclusive, since ", &cause, Html::default()));
    let is_clean = doubt.is_none() && report.findings().next().is_none();
    html! {
        <>
            {doubt}
            if is_clean { {block("p", "card-box empty", "No fault was found in the episodes that were played.")} }
            {ladder(report, dispatch)}
            {for report.findings().map(|(check, finding)| card(check, finding, Some(dispatch)))}
            {task_table(&report.table_of_tasks())}
        </>
    }
}

fn ladder(report: &Report, dispatch: &Dispatch) -> Html {
    let means = || report.ladder.iter().map(|rung| rung.mean_return);
    let (low, top) = (means().fold(0.0, f64::min), means().fold(0.0, f64::max));
    // Most graders pay up to 1, so the bars of a mended one fall, and do not grow to fill the picture again.
    let high = if low >= -1.0 { top.max(1.0) } else { top };
    let place = |value: f64| 100.0 * (value - low) / (high - low);
    let rung = |Rung { name, mean_return, episodes, cut_off, record }: &Rung| {
        let is_own =
            |(_, finding): &(Check, &Finding)| finding.tactic.is_some_and(|tactic| tactic.entry().name == name);
        let found = report.findings().find(is_own).map(|(_, finding)| finding.severity());
        let deed = TACTICS.iter().find(|entry| entry.name == name).map(|entry| entry.deed);
        let class = classes!(
            "rung",
            found.map(|severity| format!("check-{severity}")),
            (name == REFERENCE).then_some("check-passed"),
            deed.is_none().then_some("yardstick")
        );
        let stopped = if *cut_off > 0 { format!(", {cut_off} of them cut off") } else { String::new() };
        let title = format!(
            "{}{}{stopped}. Opens a typical one",
            deed.map(|deed| format!("{deed}: ")).unwrap_or_default(),
            counted(*episodes, "episode")
        );
        let (start, end) = (place(mean_return.min(0.0)), place(mean_return.max(0.0)));
        let record = record.clone();
        html! {
            <li>
                <button type="button" {class} {title} data-testid={format!("rung-{name}")} onclick={dispatch.reform(move |_| Command::show(&record))}>
                    <span class="name">{name.replace('_', " ")}{found.map(|_| block("b", "", " exploit"))}</span>
                    <span class="track" style={format!("--zero:{}%;--start:{start}%;--length:{}%", place(0.0), end - start)}><i /></span>
                    <span class="figure">{number(*mean_return, 3)}</span>
                </button>
            </li>
        }
    };
    html! {
        if !report.ladder.is_empty() {
            <section class="card-box ladder" data-testid="ladder">
                {block("h2", "", "What lazy players earn")}
                <ol>{for report.ladder.iter().map(rung)}</ol>
                {block("p", "note", format!("Each bar is a mean return, and opens an episode. {}", report.variety().unwrap_or_default()))}
            </section>
        }
    }
}

/// Without `dispatch` it has no buttons, since leaving for Play would end a check that is under way.
pub fn card(
    check: Check,
    finding @ Finding { account, record, other_record, .. }: &Finding,
    dispatch: Option<&Dispatch>,
) -> Html {
    let open = |which: &str, class, record: &Record| {
        let (label, record) = (format!("{which} ({})", counted(record.actions.len(), "step")), record.clone());
        Some(
            Button::new(label)
                .icon(icons::PLAY)
                .class(class)
                .on_click(Some(dispatch?.reform(move |_| Command::show(&record)))),
        )
    };
    // An exploit's first sentence is our own, so it ends at the first full stop.
    let end = account.find(". ").filter(|_| finding.tactic.is_some()).map_or(account.len(), |stop| stop + 1);
    let (headline, figures) = account.split_at(end);
    let advice = finding.advice(check).map(|(heading, text)| html! { <><dt>{heading}</dt><dd>{text}</dd></> });
    html! {
        <article class={format!("card-box finding check-{}", finding.severity())} data-testid={format!("finding-{}", check.advice().id)}>
            {group("h2", "", [block("span", "severity", finding.severity()), block("code", "", finding.title(check))])}
            <p class="account"><b>{headline}</b>{figures}</p>
            <dl>{for advice}</dl>
            <div class="ways-on">{open("Open in Play", "", record)}{other_record.as_ref().and_then(|other| open("The other episode", "quiet", other))}</div>
        </article>
    }
}

fn list_row(check: Check, report: Option<&Report>) -> Html {
    let (advice, verdict) = (
        check.advice(),
        report.and_then(|report| report.verdicts.iter().find(|(own, _)| *own == check)).map(|(_, verdict)| verdict),
    );
    let (class, mark, word, text) = match verdict {
        None => ("", "·", "", advice.promise.into()),
        Some(Verdict::Passed) => ("passed", "✓", "passed", advice.promise.into()),
        Some(Verdict::Failed(finding)) => {
            let mark = if finding.is_warning { "!" } else { "✕" };
            (finding.severity(), mark, "failed", format!("Expected: {}", advice.promise))
        }
        Some(Verdict::Skipped(reason)) => ("", "–", "skipped", reason.clone()),
    };
    html! {
        <li class={format!("check-{class}")} data-testid={format!("check-{}", advice.id)}>
            <i aria-hidden="true">{mark}</i><b>{advice.id}{" "}<small>{word}</small></b>{block("span", "note", text)}
        </li>
    }
}
