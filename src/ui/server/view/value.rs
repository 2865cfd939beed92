//! Draws any JSON value for a reader, and marks what the latest step changed in it.

use std::collections::HashSet;

use serde_json::{Value, json};
use yew::prelude::*;

use super::figure;
use crate::engine::json::plain_text;
use crate::engine::{self, counted, excerpt, with_commas};
use crate::ui::server::shape::{Shape, Width, has_prose, is_aligned, is_short, shape_of, width_of};
use crate::ui::widgets::{block, group};

pub const LONGEST_TEXT: usize = 20_000;
const LONGEST_JSON: usize = 600;
const MOST_ITEMS: usize = 100;
const MOST_COLUMNS: usize = 40;
const DEEPEST: usize = 5;

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub name: &'a str,
    pub value: &'a Value,
    /// The same part a step earlier, if changes are to be marked.
    pub before: Option<&'a Value>,
    pub depth: usize,
}

pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}… (Raw JSON has all of it)", &text[..end]),
        None => text.into(),
    }
}

/// A name with its value, for a list of `facts`.
pub fn named(part: Part, shape: &Shape, width: Width, description: Option<&str>, note: Html) -> Html {
    // Lists and objects mark the parts that changed, if any are left.
    let has_parts = part.value.as_array().is_some_and(|items| !items.is_empty()) || part.value.is_object();
    let is_marked = part.has_changed() && !has_parts && !shape.is_figure();
    let was = part.before.filter(|old| is_marked && width != Width::Row && is_short(old) && !old.is_null());
    let width = match width {
        Width::Row => "whole-row".into(),
        Width::Columns(count) => format!("columns-{count}"),
    };
    html! {
        <div class={classes!(width, is_marked.then_some("changed"))}>
            <dt title={description.map(String::from)}>
                {excerpt(part.name)}{note}if is_marked { {block("span", "unseen", " (changed)")} }
            </dt>
            <dd>{part.drawn_as(shape)}{was.map(|old| block("small", "", format!("was {}", scalar_text(old))))}</dd>
        </div>
    }
}

impl<'a> Part<'a> {
    pub fn drawn_as(self, shape: &Shape) -> Html {
        match (shape, self.value) {
            (Shape::Grid(rows), _) => {
                // A flat list was folded by the same sizes as it is now.
                let sizes = json!({format!("{}_shape", self.name): [rows.len(), rows[0].len()]});
                figure::grid(rows, self.shape_before(&sizes))
            }
            (Shape::Lines(text), _) => figure::lines(text, self.before.and_then(Value::as_str)),
            (Shape::Pictures(pictures), _) => figure::pictures(pictures, self.name),
            (Shape::Conversation(messages), _) => figure::conversation(messages, self.shape_before(&Value::Null)),
            (_, Value::Array(items)) if items.is_empty() => block("span", "nothing", "empty"),
            (_, Value::Object(members)) if members.is_empty() => block("span", "nothing", "empty"),
            (_, Value::Array(_) | Value::Object(_)) if self.depth >= DEEPEST => {
                block("code", "", shortened(&self.value.to_string(), LONGEST_JSON))
            }
            (_, Value::Array(items)) => html! { <>{self.list(items)}{more(items.len())}</> },
            (_, Value::Object(members)) => html! { <>{self.members()}{more(members.len())}</> },
            (_, Value::String(text)) if text.is_empty() => block("span", "nothing", "empty"),
            (_, Value::String(text)) if text.contains(char::is_whitespace) || is_sentence(text) => self.text(text),
            (_, Value::Null) => block("span", "nothing", "null"),
            (_, scalar) => {
                let exact = scalar.is_f64().then(|| scalar.to_string());
                html! { <span class="token" title={exact}>{scalar_text(scalar)}</span> }
            }
        }
    }

    fn drawn(self) -> Html {
        self.drawn_as(&shape_of(self.name, self.value, &Value::Null))
    }

    fn shape_before(self, holder: &Value) -> Option<Shape> {
        self.before.map(|old| shape_of(self.name, old, holder))
    }

    fn has_changed(self) -> bool {
        self.before.is_some_and(|old| old != self.value)
    }

    fn member(self, name: &'a str) -> Self {
        Self { name, value: &self.value[name], before: self.before.map(|old| &old[name]), depth: self.depth + 1 }
    }

    /// An item that has only moved in its list has not changed. Numbers are known by their places.
    fn item(self, position: usize) -> Self {
        let value = &self.value[position];
        let same =
            |old: &'a Value| old.as_array()?.iter().take(MOST_ITEMS).find(|own| *own == value && !own.is_number());
        let before = self.before.map(|old| same(old).unwrap_or(&old[position]));
        Self { name: "", value, before, depth: self.depth + 1 }
    }

    /// In a text that is partly as it was, the new lines are marked.
    fn text(self, text: &str) -> Html {
        let text = shortened(text.trim_end(), LONGEST_TEXT);
        let earlier = self.before.and_then(Value::as_str).unwrap_or_default();
        let earlier: HashSet<&str> = earlier.lines().collect();
        let is_known = |line: &str| earlier.contains(line.trim_end_matches(['\r', '\n']));
        let content = if self.has_changed() && text.lines().any(|line| !line.is_empty() && is_known(line)) {
            let line = |line: &str| if is_known(line) { line.into() } else { block("mark", "", line.to_owned()) };
            text.split_inclusive('\n').map(line).collect()
        } else {
            Html::from(&text)
        };
        if is_aligned(&text) { block("pre", "prose", content) } else { block("p", "prose", content) }
    }

    fn members(self) -> Html {
        let names = self.value.as_object().into_iter().flat_map(|members| members.keys().take(MOST_ITEMS));
        let fact = |name: &'a String| {
            let member = self.member(name);
            named(
                member,
                &shape_of(name, member.value, self.value),
                width_of(name, member.value),
                None,
                Html::default(),
            )
        };
        block("dl", "facts", names.map(fact).collect::<Html>())
    }

    fn list(self, items: &[Value]) -> Html {
        let parts = (0..items.len().min(MOST_ITEMS)).map(|position| self.item(position));
        if let Some(columns) = columns_of(items) {
            return table(&parts.collect::<Vec<_>>(), &columns, self.name);
        }
        // Measurements nearly all change at every step, so marks would tell nothing.
        let is_vector = items.iter().all(Value::is_number) && items.iter().any(Value::is_f64);
        let class = if is_vector {
            "vector"
        } else if items.iter().all(|item| is_short(item) && !has_prose(item)) {
            "items"
        } else {
            "item-rows"
        };
        let item = |part: Part| {
            let is_marked = !is_vector && part.has_changed() && !part.value.is_object() && !part.value.is_array();
            block("li", if is_marked { "changed" } else { "" }, part.drawn())
        };
        block("ul", class, parts.map(item).collect::<Html>())
    }
}

fn is_sentence(text: &str) -> bool {
    text.starts_with(char::is_uppercase) && text.ends_with(['.', '!', '?'])
}

fn scalar_text(value: &Value) -> String {
    match value.as_f64().filter(|_| value.is_f64()) {
        Some(number) => engine::figure(number),
        None => shortened(&plain_text(value), LONGEST_TEXT),
    }
}

fn more(count: usize) -> Option<Html> {
    let left_out = count.checked_sub(MOST_ITEMS).filter(|left_out| *left_out > 0)?;
    Some(block("p", "note", format!("Raw JSON has {} more.", with_commas(left_out as u64))))
}

/// The keys of records that suit a table: there are several, and no cell needs lines of its own.
fn columns_of(items: &[Value]) -> Option<Vec<&str>> {
    let is_cell = |value: &Value| value.as_str().map_or_else(|| has_only_short(value), |text| !text.contains('\n'));
    let mut columns = Vec::new();
    for item in items.iter().take(MOST_ITEMS) {
        for (name, value) in item.as_object()? {
            if !is_cell(value) || columns.len() > MOST_COLUMNS {
                return None;
            }
            if !columns.contains(&name.as_str()) {
                columns.push(name.as_str());
            }
        }
    }
    Some(columns).filter(|columns| items.len() > 1 && !columns.is_empty())
}

fn has_only_short(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().all(has_only_short),
        Value::Object(members) => members.values().all(has_only_short),
        other => is_short(other),
    }
}

/// What is nested deeper than a list is folded, so that the rows stay low.
fn cell_content(part: Part) -> Html {
    let summary = match part.value {
        Value::Array(items) if !items.iter().all(is_short) => counted(items.len(), "item"),
        Value::Object(members) if !members.is_empty() => counted(members.len(), "field"),
        _ => return part.drawn(),
    };
    group("details", "", [block("summary", "", summary), part.drawn()])
}

/// A long text has a line of its own under its record, since a column would be too narrow to read.
fn table<'a>(records: &[Part<'a>], names: &[&'a str], title: &str) -> Html {
    let is_wordy = |value: &Value| value.is_string() && !is_short(value);
    let (texts, columns): (Vec<&str>, Vec<&str>) =
        names.iter().partition(|name| records.iter().any(|record| is_wordy(&record.value[**name])));
    let rows = |record: &Part<'a>| {
        let cell = |name: &&'a str| {
            let part = record.member(name);
            let content = if record.value.get(name).is_some() { cell_content(part) } else { Html::default() };
            block("td", if part.has_changed() { "changed" } else { "" }, content)
        };
        let text = |name: &&'a str| {
            let part = record.member(name);
            html! {
                <tr><td colspan={columns.len().max(1).to_string()} class={classes!("wordy", part.has_changed().then_some("changed"))}>
                    {block("b", "", excerpt(name))}{part.drawn()}
                </td></tr>
            }
        };
        html! { <tbody><tr>{for columns.iter().map(cell)}</tr>{for texts.iter().map(text)}</tbody> }
    };
    html! {
        <div class="records" role="group" aria-label={title.to_owned()} tabindex="0">
            <table>
                <thead><tr>{for columns.iter().map(|name| block("th", "", excerpt(name)))}</tr></thead>
                {for records.iter().map(rows)}
            </table>
        </div>
    }
}
