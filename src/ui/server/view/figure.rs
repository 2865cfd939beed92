//! Draws the values that have a shape: grids, pictures, drawings made of characters, and conversations.

use std::fmt::Write;

use yew::prelude::*;

use super::value::{LONGEST_TEXT, shortened};
use crate::engine::excerpt;
use crate::ui::server::shape::terminal::{self, Ink};
use crate::ui::server::shape::{Shape, WIDEST_LABELLED_GRID, hues_of};
use crate::ui::widgets::{block, group};

pub fn pictures(addresses: &[String], name: &str) -> Html {
    let picture = |address: &String| html! { <img src={address.clone()} alt={name.to_owned()} /> };
    block("div", "pictures", addresses.iter().map(picture).collect::<Html>())
}

pub fn grid(rows: &[Vec<String>], before: Option<Shape>) -> Html {
    let before = if let Some(Shape::Grid(before)) = before { before } else { Vec::new() };
    let has_changed = |row: usize, column: usize| {
        before.get(row).and_then(|cells| cells.get(column)).is_some_and(|old| *old != rows[row][column])
    };
    if rows.len().max(rows[0].len()) > WIDEST_LABELLED_GRID { mosaic(rows) } else { labelled(rows, &has_changed) }
}

/// Kinds of cell have a hue each. Amounts are shaded by their size.
fn labelled(rows: &[Vec<String>], has_changed: &dyn Fn(usize, usize) -> bool) -> Html {
    let hues = hues_of(rows);
    let amount = |text: &str| text.parse::<f64>().ok().filter(|number| hues.is_empty() && number.is_finite());
    let amounts = || rows.iter().flatten().filter_map(|text| amount(text));
    let (least, most) = (amounts().fold(0.0, f64::min), amounts().fold(f64::MIN_POSITIVE, f64::max));
    let row = |(row, cells): (usize, &Vec<String>)| {
        let cell = |(column, text): (usize, &String)| {
            let hue = hues.iter().find(|(kind, _)| kind == text).map(|(_, hue)| format!("hue-{hue}"));
            let style = amount(text).map(|amount| format!("--level:{:.2}", (amount - least) / (most - least)));
            html! { <td class={classes!(hue, has_changed(row, column).then_some("changed"))} {style}>{text}</td> }
        };
        html! { <tr>{for cells.iter().enumerate().map(cell)}</tr> }
    };
    let widest = rows.iter().flatten().map(|text| text.chars().count()).max().unwrap_or(1).max(2);
    let style = format!("--rows:{};--columns:{};--widest:{widest}", rows.len(), rows[0].len());
    html! { <table class="cells" {style}><tbody>{for rows.iter().enumerate().map(row)}</tbody></table> }
}

/// A grid whose cells are too small for their texts, with a key to its hues.
fn mosaic(rows: &[Vec<String>]) -> Html {
    let (hues, height, width) = (hues_of(rows), rows.len(), rows[0].len());
    let area = |(kind, hue): &(&str, usize)| {
        let mut outline = String::new();
        for (row, cells) in rows.iter().enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(|one, next| one == next) {
                if run[0] == *kind {
                    let _ = write!(outline, "M{column} {row}h{0}v1h-{0}z", run.len());
                }
                column += run.len();
            }
        }
        html! { <path class={format!("hue-{hue}")} d={outline} /> }
    };
    let key = |(kind, hue): &(&str, usize)| html! { <li><i class={format!("hue-{hue}")} />{*kind}</li> };
    html! {
        <div class="mosaic" style={format!("--rows:{height};--columns:{width}")}>
            <svg viewBox={format!("0 0 {width} {height}")} role="img" aria-label={format!("A grid of {height} by {width}")}>
                {for hues.iter().map(area)}
            </svg>
            <ul>{for hues.iter().map(key)}</ul>
        </div>
    }
}

pub fn lines(text: &str, before: Option<&str>) -> Html {
    let text = shortened(text.trim_end(), LONGEST_TEXT);
    let runs = terminal::runs(&text);
    let plain: String = runs.iter().map(|(_, run)| *run).collect();
    let content = match before {
        Some(before) if plain == text => with_changes(&text, before),
        _ => runs.into_iter().map(inked).collect(),
    };
    // It is centred on its usual line, so that a caption which comes and goes does not move it.
    let mut widths: Vec<usize> = plain.lines().map(|line| line.chars().count().max(1)).collect();
    widths.sort_unstable();
    let (usual, widest) = (widths.get(widths.len() / 2).unwrap_or(&1), widths.last().unwrap_or(&1));
    let style = format!("--rows:{};--usual:{usual};--columns:{}", widths.len().max(1), 2 * widest - usual);
    html! { <pre class="lines" {style}>{content}</pre> }
}

fn inked((ink, run): (Ink, &str)) -> Html {
    let (text, ground) = (ink.text.map(|own| format!("ink-{own}")), ink.ground.map(|own| format!("ink-{own} ground")));
    match ground.or(text) {
        Some(class) => html! { <span {class}>{run}</span> },
        None => run.into(),
    }
}

/// In a line that keeps its length, single characters are marked. Otherwise the whole line is.
fn with_changes(text: &str, before: &str) -> Html {
    let mut earlier = before.lines();
    let line = |line: &str| {
        let content = match earlier.next() {
            Some(old) if old == line => line.into(),
            Some(old) if old.chars().count() == line.chars().count() && line.len() <= 200 => {
                let marked =
                    |(own, old): (char, char)| if own == old { own.into() } else { block("mark", "", own.to_string()) };
                line.chars().zip(old.chars()).map(marked).collect()
            }
            _ => block("mark", "", line.to_owned()),
        };
        html! { <>{content}{"\n"}</> }
    };
    text.lines().map(line).collect()
}

pub fn conversation(messages: &[(String, String)], before: Option<Shape>) -> Html {
    let known = match before {
        Some(Shape::Conversation(before)) => before.iter().zip(messages).take_while(|(old, new)| old == new).count(),
        Some(_) => 0,
        None => messages.len(),
    };
    let message = |(position, (speaker, text)): (usize, &(String, String))| {
        group(
            "li",
            if position < known { "" } else { "changed" },
            [block("b", "", excerpt(speaker)), block("p", "", shortened(text, LONGEST_TEXT))],
        )
    };
    html! { <div class="chat" tabindex="0" role="log" aria-label="Conversation"><ul>{for messages.iter().enumerate().map(message)}</ul></div> }
}
