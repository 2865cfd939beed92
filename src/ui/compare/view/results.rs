//! Draws an evaluation's table of results, and the verdicts on it.

use yew::prelude::*;

use super::charts;
use crate::lab::eval::{Cell, PolicyReport, Report};
use crate::ui::compare::CompareMessage;
use crate::ui::widgets::{block, breakable, group};

pub fn table_and_verdicts(
    report: &Report,
    colours: &[String],
    subject: Html,
    dispatch: &Callback<CompareMessage>,
) -> Html {
    html! { <>{table(report, colours, subject, dispatch)}{task_table(&report.table_of_tasks())}{verdicts(report, charts::intervals(report, colours))}</> }
}

/// The table has a column for each policy, since there are more measures than policies.
fn table(report: &Report, colours: &[String], subject: Html, dispatch: &Callback<CompareMessage>) -> Html {
    let table = report.table_without_repeats();
    let rows = table[0].iter().enumerate().skip(1).map(|(measure, heading)| {
        let cells = table[1..].iter().map(|cells| block("td", "", content(&cells[measure])));
        // The chief figures are those with an interval.
html! { <tr class={heading.1.contains("interval").then_some("chief")}><th scope="row">{content(&(heading.0.replace('_', " "), heading.1.clone()))}</th>{for cells}</tr> }
    });
    let names = report
        .policies
        .iter()
        .zip(colours)
        .map(|(policy, style)| html! { <th scope="col" style={style.clone()}>{breakable(&policy.policy)}</th> });
    let watch = report.policies.iter().map(|policy| block("td", "", episodes(policy, dispatch)));
    html! {
        <section class="card-box table" aria-label="Results" tabindex="0">
            <table data-testid="results">
                <caption data-testid="subject">{subject}</caption>
                <thead><tr><td />{for names}</tr></thead>
                <tbody>{for rows}<tr><th scope="row">{"open in Play"}</th>{for watch}</tr></tbody>
            </table>
        </section>
    }
}

fn content((figure, note): &Cell) -> Html {
    html! { <>{breakable(figure)}{(!note.is_empty()).then(|| block("small", "", note.clone()))}</> }
}

/// The first of `rows` has the headings, and each other begins with a task's name.
pub fn task_table(rows: &[Vec<Cell>]) -> Html {
    let Some((headings, rows)) = rows.split_first() else { return Html::default() };
    let row = |cells: &Vec<Cell>| {
        html! { <tr><th scope="row">{content(&cells[0])}</th>{for cells[1..].iter().map(|cell| block("td", "", content(cell)))}</tr> }
    };
    html! {
        <section class="card-box table tasks" aria-label="Results by task" tabindex="0">
            <table data-testid="tasks">
                <thead><tr>{for headings.iter().map(|cell| html! { <th scope="col">{content(cell)}</th> })}</tr></thead>
                <tbody>{for rows.iter().map(row)}</tbody>
            </table>
        </section>
    }
}

fn episodes(policy: &PolicyReport, dispatch: &Callback<CompareMessage>) -> Html {
    let kinds = [
        ("best", Some(policy.best_episode)),
        ("worst", Some(policy.worst_episode)),
        ("failed", policy.first_failed_episode),
    ];
    let button = |(kind, episode): (&'static str, Option<u64>)| {
        let episode = episode?;
        let message = CompareMessage::Watch { player: policy.policy.clone(), episode };
        let onclick = dispatch.reform(move |_| message.clone());
        Some(html! {
            <button type="button" aria-label={format!("Open the {kind} episode of {}", policy.policy)} {onclick}>
                {kind}
            </button>
        })
    };
    block("div", "episodes", kinds.into_iter().filter_map(button).collect::<Html>())
}

/// `evidence` is the chart that goes with the verdicts.
fn verdicts(report: &Report, evidence: Html) -> Html {
    let verdicts = report.ranking().into_iter().map(|difference| {
        let (finding, figures) = difference.verdict();
        let (class, mark) = if difference.mean_return.is_beyond_noise { ("clear", ">") } else { ("close", "≈") };
        group(
            "li",
            class,
            [html! { <i aria-hidden="true">{mark}</i> }, block("b", "", finding), block("span", "note", figures)],
        )
    });
    let heading = if report.policies.len() > 1 { "Is it more than noise?" } else { "How sure is it?" };
    html! {
        <section class="card-box">
            {block("h2", "", heading)}<ul class="verdicts" data-testid="verdicts">{for verdicts}</ul>{evidence}
            {report.interval_scope.clone().map(|scope| html! { <p class="note" data-testid="interval-scope">{scope}</p> })}
        </section>
    }
}
