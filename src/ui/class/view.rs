//! A class's leaderboard, or its environments' reports.

use yew::prelude::*;

use super::{CLASS_EPISODES, Class, ClassMessage, Grade, Row};
use crate::engine::{decimal, with_commas};
use crate::lab::eval::Estimate;
use crate::record::{Link, Record, View};
use crate::ui::browser::files;
use crate::ui::check::view::card;
use crate::ui::shell::{Command, Dispatch, Draw, Features};
use crate::ui::widgets::{Button, block, breakable, group, icons, toggle};

impl Draw for Option<Class> {
    const STYLE: &str = include_str!("style.css");
}

pub fn open_button(label: &'static str, tip: &'static str) -> Html {
    Button::new(label)
        .icon(icons::OPEN)
        .class("class-button")
        .tip(tip)
        .on_click(Some(Callback::from(|_| files::choose())))
}

pub fn grade_button() -> Html {
    open_button("Grade a class", "Choose many policy files, or one zip of them. You can also drop them here")
}

/// The status bar and the findings, if a class is open in this view.
pub fn outcome(link: &Link, features: &Features, dispatch: &Dispatch) -> Option<[Html; 2]> {
    let class = features.class.as_ref().filter(|class| class.is_in(link))?;
    let findings = match (class.rows.is_empty(), link.view) {
        (true, _) => block(
            "p",
            "card-box empty whole",
            if class.is_running { "Starting on the first…" } else { "Nothing has been graded." },
        ),
        (false, View::Check) => class.rows.iter().map(|row| report(row, class, dispatch)).collect(),
        (false, _) => leaderboard(class, dispatch),
    };
    let is_stale = class.is_out_of_date(link, features);
    let mark = html! {
        if is_stale {
            <p class="whole" data-testid="class-subject">
                <b class="out-of-date">{"Out of date: the set-up has changed"}</b>
                {" Run grades the class again, and leaves these marks under Saved."}
            </p>
        }
    };
    Some([status(class, dispatch), html! { <>{mark}{findings}</> }])
}

fn status(class: &Class, dispatch: &Dispatch) -> Html {
    let run = if class.is_running {
        Button::new("Cancel").icon(icons::CLOSE).class("primary run").sends(dispatch, ClassMessage::Cancel)
    } else {
        Button::new("Run").icon(icons::PLAY).class("primary run").sends(dispatch, ClassMessage::Run)
    };
    let count = |count| {
        toggle(
            count == class.episodes,
            dispatch.reform(move |_| ClassMessage::SetEpisodes(count).into()),
            with_commas(count),
        )
    };
    html! {
        <div class="card-box status">
            {run}
            <div class="progress" data-testid="class-status">
                <span role="status">{class.status()}</span>
                <progress aria-label="Hand-ins graded" max={class.hand_ins.len().to_string()} value={class.graded.to_string()} />
            </div>
            if class.link.view == View::Compare {
                <div class="choices tight" role="group" aria-label="Episodes for each hand-in">{for CLASS_EPISODES.map(count)}</div>
            }
            {Button::new("CSV").icon(icons::DOWNLOAD).tip("Export the table").sends(dispatch, ClassMessage::Export)}
            {Button::new("Close the class").icon(icons::CLOSE).class("quiet icon-only").tip("Close the class").sends(dispatch, ClassMessage::Close)}
        </div>
    }
}

fn leaderboard(class: &Class, dispatch: &Dispatch) -> Html {
    let ends = || class.rows.iter().filter_map(Row::scores).flat_map(|scores| scores.mean_return_interval);
    let (low, high) = (ends().fold(f64::INFINITY, f64::min), ends().fold(f64::NEG_INFINITY, f64::max));
    let share = |value: f64| if high > low { decimal(100.0 * (value - low) / (high - low), 1) } else { "50".into() };
    let figure = |(figure, interval): (String, String)| group("td", "", [figure.into(), block("small", "", interval)]);
    let row = |row: &Row| {
        let name = class.name_of(row);
        let cells = match &row.grade {
            Grade::Scores(marks) => {
                let (scores, records) = (&marks.figures, &marks.records);
                let Estimate { value, interval: [from, to] } = scores.total_reward();
                let style = format!("--from:{}%;--at:{}%;--to:{}%", share(from), share(value), share(to));
                let watch = |(kind, record): (&'static str, &Record)| {
                    let record = record.clone();
                    let onclick = dispatch.reform(move |_| Command::show(&record));
                    html! { <button type="button" aria-label={format!("Open the {kind} episode of {name}")} {onclick}>{kind}</button> }
                };
                html! {
                    <>
                        {figure(scores.total_reward().as_number())}
                        <td class="whisker"><i {style} /></td>
                        {figure(scores.success().map_or(("not known".into(), String::new()), Estimate::as_percentage))}
                        <td><div class="episodes">{for ["best", "worst"].into_iter().zip(records.iter()).map(watch)}</div></td>
                    </>
                }
            }
            Grade::Failure(cause) => html! { <td colspan="4" class="problem"><b>{"No score: "}</b>{cause}{"."}</td> },
            Grade::Findings(_) => Html::default(),
        };
        let remarks = Some(row.remarks()).filter(|text| !text.is_empty()).map(|text| block("small", "remarks", text));
        html! {
        <tr><td>{class.rank_of(row).map_or("–".into(), |rank| rank.to_string())}</td><th scope="row">{breakable(&name)}{remarks}</th>{cells}</tr> }
    };
    html! {
        <section class="card-box whole leaderboard" aria-label="Leaderboard" tabindex="0">
            <table data-testid="leaderboard">
                <thead>
                    <tr>
                        <th scope="col">{"rank"}</th><th scope="col">{"hand-in"}</th>
                        <th scope="col" colspan="2">{"mean return"}<small>{"95% interval"}</small></th>
                        <th scope="col">{"success rate"}<small>{"95% interval"}</small></th><th scope="col">{"open in Play"}</th>
                    </tr>
                </thead>
                <tbody>{for class.rows.iter().map(row)}</tbody>
            </table>
            {block("p", "note", "Where two intervals overlap by much, luck could have set the order. More episodes narrow them.")}
        </section>
    }
}

fn report(row: &Row, class: &Class, dispatch: &Dispatch) -> Html {
    let (tone, verdict, body) = match &row.grade {
        Grade::Findings(report) => {
            let found: Vec<&str> = report.findings().map(|(check, _)| check.advice().id).collect();
            let (tone, verdict) = match (&report.lost, report.error_count(), found.is_empty()) {
                (Some(cause), ..) => ("error", format!("Not finished: {cause}")),
                (None, _, true) => ("passed", "No fault found".into()),
                (None, 0, false) => ("warning", format!("Warnings: {}", found.join(", "))),
                (None, _, false) => ("error", format!("Faults: {}", found.join(", "))),
            };
            let cards = report.findings().map(|(check, finding)| card(check, finding, Some(dispatch)));
            (tone, verdict, html! { <>{block("p", "note", report.summary())}{for cards}</> })
        }
        Grade::Failure(cause) => ("error", format!("Not checked: {cause}"), Html::default()),
        Grade::Scores(..) => Default::default(),
    };
    let edit = Button::new("Open in the editor").icon(icons::EDIT).enabled(class.hand_ins[row.hand_in].work.is_ok());
    html! {
        <details key={row.hand_in} class={format!("card-box hand-in check-{tone}")} data-testid="hand-in">
            <summary><b>{class.name_of(row)}</b>{" "}{block("span", "severity", verdict)}</summary>
            {for row.notes.iter().map(|note| block("p", "note", note.clone()))}
            {body}{edit.sends(dispatch, ClassMessage::Edit(row.hand_in))}
        </details>
    }
}
