//! A comparison of results files.

mod learning;
mod rollouts;

use yew::prelude::*;

use super::{ResultsMessage, SavedResults};
use crate::engine::counted;
use crate::lab::eval::{Cell, Comparison, Contrast};
use crate::ui::browser::files;
use crate::ui::shell::{Dispatch, Draw, State};
use crate::ui::widgets::{Button, block, breakable, group, icons};

impl Draw for Option<SavedResults> {
    const STYLE: &str = include_str!("learning.css");
}

pub fn begin_button(dispatch: &Dispatch) -> Html {
    let tip = "See what there is to learn from a model's saved rollouts, or set several runs side by side";
    Button::new("Compare results")
        .icon(icons::OPEN)
        .class("class-button")
        .tip(tip)
        .sends(dispatch, ResultsMessage::Begin)
}

/// The status bar and the findings, if results are being compared in this view.
pub fn comparison(state: &State, dispatch: &Dispatch) -> Option<[Html; 2]> {
    let saved = state.features.results.as_ref().filter(|saved| saved.is_in_view(state))?;
    let heading =
        saved.comparison.as_ref().map_or_else(|| counted(saved.files.len(), "results file"), Comparison::heading);
    let status = [
        Button::new("Add files").icon(icons::OPEN).class("primary").on_click(Some(Callback::from(|_| files::choose()))),
        html! { <div class="progress"><span role="status" data-testid="saved-status">{heading}</span></div> },
        Button::new("Close the results")
            .icon(icons::CLOSE)
            .class("quiet icon-only")
            .tip("Close the results")
            .sends(dispatch, ResultsMessage::Close),
    ];
    let findings = match &saved.comparison {
        Some(comparison) => html! {
            <>
                {warnings(comparison)}{table(comparison, dispatch)}
                {for comparison.contrasts.iter().map(|contrast| contrast_card(comparison, contrast, dispatch))}
                {for saved.files.iter().enumerate().map(|(position, file)| learning::card(position, file, dispatch))}
                if let [only] = &comparison.runs[..] {
                    {block("p", "whole note", format!("Add or drop another results file, to measure it against {}.", only.name))}
                }
            </>
        },
        None => block(
            "p",
            "card-box empty whole",
            "Add or drop results files. A model's run here saves one with Results, and the command with --save-results.",
        ),
    };
    Some([group("div", "card-box status", status), findings])
}

fn warnings(comparison: &Comparison) -> Html {
    let lines = comparison.warnings.iter().map(|warning| block("li", "", warning.clone()));
    html! {
        if !comparison.warnings.is_empty() {
            <ul class="card-box whole caveats" aria-label="Warnings" data-testid="saved-warnings">{for lines}</ul>
        }
    }
}

fn table(comparison: &Comparison, dispatch: &Dispatch) -> Html {
    let table = comparison.table();
    let content = |(figure, note): &Cell| html! { <>{breakable(figure)}{block("small", "", breakable(note))}</> };
    let row = |(position, cells): (usize, &Vec<Cell>)| {
        let button = |text: &'static str, message: ResultsMessage| {
            let onclick = dispatch.reform(move |_| message.clone().into());
            html! { <button type="button" aria-label={format!("{text}: {}", cells[0].0)} {onclick}>{text}</button> }
        };
        let first = (position > 0).then(|| button("put first", ResultsMessage::PutFirst(position)));
        html! {
            <tr>
                <th scope="row">{content(&(cells[0].0.clone(), cells[1].0.clone()))}</th>
                {for cells[2..].iter().map(|cell| block("td", "", content(cell)))}
                <td>{group("div", "episodes", [first.unwrap_or_default(), button("remove", ResultsMessage::Remove(position))])}</td>
            </tr>
        }
    };
    let headings = [("file".into(), "model".into())].into_iter().chain(table[0][2..].iter().cloned());
    html! {
        <section class="card-box whole leaderboard" aria-label="Saved results" tabindex="0">
            <table data-testid="saved-results">
                <thead><tr>{for headings.map(|cell| html! { <th scope="col">{content(&cell)}</th> })}<td /></tr></thead>
                <tbody>{for table[1..].iter().enumerate().map(row)}</tbody>
            </table>
            {for comparison.pass_rates().map(|line| block("p", "note", line))}
        </section>
    }
}

fn contrast_card(comparison: &Comparison, contrast: &Contrast, dispatch: &Dispatch) -> Html {
    let (finding, figures) = comparison.verdict(contrast);
    let gap = &contrast.mean_return;
    let (class, mark) = if gap.is_beyond_noise() {
        ("clear", if gap.estimate.value > 0.0 { ">" } else { "<" })
    } else {
        ("close", "≈")
    };
    let (runs, name) = ([0, contrast.run], |run: usize| comparison.runs[run].name.clone());
    let rows = contrast.widest_gaps.iter().map(|gap| {
        let cells = runs.into_iter().zip(gap.numbers).zip(gap.written_returns()).map(|((run, example), mean)| {
            let onclick = dispatch.reform(move |_| ResultsMessage::Watch(run, example).into());
            let label = format!("Open example {example} of {}", name(run));
            html! { <td><div class="episodes">{mean}<button type="button" aria-label={label} {onclick}>{"open"}</button></div></td> }
        });
        html! { <tr><th scope="row">{gap.numbers[0]}</th>{for cells}</tr> }
    });
    let verdict = [html! { <i aria-hidden="true">{mark}</i> }, block("b", "", finding), block("span", "note", figures)];
    html! {
        <section class="card-box whole leaderboard contrast" data-testid="contrast">
            {block("ul", "verdicts", group("li", class, verdict))}
            if !contrast.widest_gaps.is_empty() {
                <table>
                    <caption>{"The examples on which their mean returns differ most"}</caption>
                    <thead><tr><th scope="col">{"example"}</th>{for runs.map(|run| html! { <th scope="col">{breakable(&name(run))}</th> })}</tr></thead>
                    <tbody>{for rows}</tbody>
                </table>
            }
        </section>
    }
}
