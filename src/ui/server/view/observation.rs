//! Draws an observation of a game that the page knows nothing of, and marks what the latest step changed.

use serde_json::Value;
use yew::prelude::*;

use crate::backend::remote::leaves;
use crate::engine::excerpt;
use crate::engine::json::{LEGAL_LISTS, plain_text};
use crate::ui::server::shape::{Shape, shape_of};
use crate::ui::widgets::{block, group};

const MOST_FIELDS: usize = 200;
const LONGEST_TEXT: usize = 20_000;
const LONGEST_VALUE: usize = 600;
/// A cell's colour tells this many values apart. Its text always says which it is.
const COLOURS: usize = 6;

pub fn view(observation: &Value, before: Option<&Value>) -> Html {
    let earlier = before.map(|before| leaves(before, "")).unwrap_or_default();
    let (mut figures, mut facts) = (Vec::new(), Vec::new());
    for (path, value) in
        leaves(observation, "").into_iter().take(MOST_FIELDS).filter(|(path, _)| !LEGAL_LISTS.contains(&path.as_str()))
    {
        let old = earlier.iter().find(|(own, _)| *own == path).map(|(_, old)| *old);
        let has_changed = before.is_some() && old != Some(value);
        let old_shape = || old.zip(before).filter(|_| has_changed).map(|(old, before)| shape_of(&path, old, before));
        let content = match shape_of(&path, value, observation) {
            Shape::Plain => {
                facts.push(fact(&path, value, old.filter(|_| has_changed), has_changed));
                continue;
            }
            Shape::Grid(rows) => grid(&rows, old_shape()),
            Shape::Lines(text) => lines(&text, old.and_then(Value::as_str)),
            Shape::Conversation(messages) => conversation(&messages, old_shape()),
            Shape::Pictures(pictures) => {
                pictures.into_iter().map(|src| html! { <img {src} alt={path.clone()} /> }).collect()
            }
        };
        figures.push(html! { <figure><figcaption class={has_changed.then_some("changed")}>{path}{change_note(has_changed)}</figcaption>{content}</figure> });
    }
    if figures.is_empty() && facts.is_empty() {
        return block("div", "observation", block("p", "note", "The observation is empty."));
    }
    html! { <div class="observation">{for figures}if !facts.is_empty() { <dl class="facts">{for facts}</dl> }</div> }
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}… (Raw JSON has all of it)", &text[..end]),
        None => text.into(),
    }
}

fn change_note(has_changed: bool) -> Option<Html> {
    has_changed.then(|| block("span", "unseen", " (changed)"))
}

fn fact(name: &str, value: &Value, old: Option<&Value>, has_changed: bool) -> Html {
    let text = match value {
        Value::String(text) if text.is_empty() => "\"\"".into(),
        Value::Array(items) if !items.iter().any(Value::is_object) => {
            format!("[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "))
        }
        other => plain_text(other),
    };
    let was = old
        .map(plain_text)
        .filter(|old| (1..=24).contains(&old.chars().count()))
        .map(|old| block("small", "", format!("was {old}")));
    let most = if value.is_string() { LONGEST_TEXT } else { LONGEST_VALUE };
    html! {
        <div class={classes!(has_changed.then_some("changed"), (text.len() > 40).then_some("long"))}>
            <dt>{excerpt(name)}{change_note(has_changed)}</dt><dd>{shortened(&text, most)}{was}</dd>
        </div>
    }
}

fn grid(rows: &[Vec<String>], before: Option<Shape>) -> Html {
    let before = if let Some(Shape::Grid(before)) = before { before } else { Vec::new() };
    let colour = |text: &str| match text.parse::<i64>() {
        _ if ["", " ", "0", ".", "-", "_"].contains(&text) => None,
        Ok(number) => Some((number.rem_euclid(COLOURS as i64) as usize + COLOURS - 1) % COLOURS),
        Err(_) => Some(text.bytes().map(usize::from).sum::<usize>() % COLOURS),
    };
    let row = |(row, cells): (usize, &Vec<String>)| {
        let cell = |(column, text): (usize, &String)| {
            let has_changed = before.get(row).and_then(|cells| cells.get(column)).is_some_and(|old| old != text);
            html! { <td class={classes!(colour(text).map(|colour| format!("hue-{colour}")), has_changed.then_some("changed"))}>{text}</td> }
        };
        html! { <tr>{for cells.iter().enumerate().map(cell)}</tr> }
    };
    let widest = rows.iter().flatten().map(|text| text.chars().count()).max().unwrap_or(1).max(2);
    let style = format!("--rows:{};--columns:{};--widest:{widest}", rows.len(), rows.first().map_or(1, Vec::len));
    html! { <table class="matrix" {style}><tbody>{for rows.iter().enumerate().map(row)}</tbody></table> }
}

/// In a text that keeps its lines' lengths, as a drawn board does, single characters are marked. Otherwise whole lines are.
fn lines(text: &str, before: Option<&str>) -> Html {
    let (text, mut earlier) = (shortened(text, LONGEST_TEXT), before.unwrap_or_default().lines());
    let line = |line: &str| {
        let content = match earlier.next() {
            _ if before.is_none() => line.into(),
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
    let widest = text.lines().map(|line| line.chars().count()).max().unwrap_or(1).max(1);
    let style = format!("--rows:{};--columns:{widest}", text.lines().count());
    html! { <pre class="lines" {style}>{for text.lines().map(line)}</pre> }
}

fn conversation(messages: &[(String, String)], before: Option<Shape>) -> Html {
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
