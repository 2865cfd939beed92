//! Tells from a value alone how it is best drawn. Nothing here gives markup, or an address outside the page.

pub mod board;
mod pixels;
pub mod terminal;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use serde_json::Value;

use crate::backend::remote::words_of;
use crate::engine::decimal;
use crate::engine::json::{encoded_picture, plain_text};

/// A grid up to this size has room for a text in each cell.
pub const WIDEST_LABELLED_GRID: usize = 20;
/// How many kinds of cell can be told apart by colour, beside the empty one.
pub const HUES: usize = 10;
const WIDEST_GRID: usize = 256;
const NARROWEST_PICTURE: usize = 5;
const MOST_PICTURES: usize = 8;
const MOST_MESSAGES: usize = 200;
const CHARS_IN_COLUMN: usize = 15;
const BOARD_WORDS: [&str; 5] = ["board", "grid", "map", "maze", "screen"];

#[derive(PartialEq, Debug)]
pub enum Shape {
    Grid(Vec<Vec<String>>),
    /// `data:` addresses.
    Pictures(Vec<String>),
    /// A picture made of characters.
    Lines(String),
    /// Each message's speaker and its text.
    Conversation(Vec<(String, String)>),
    Plain,
}

impl Shape {
    pub fn is_figure(&self) -> bool {
        matches!(self, Self::Grid(_) | Self::Pictures(_) | Self::Lines(_))
    }
}

/// `holder` is the object that has the value. It may give the sizes of a flat list, under `name` followed by `_shape`.
pub fn shape_of(name: &str, value: &Value, holder: &Value) -> Shape {
    match value {
        Value::String(text) => match encoded_picture(value) {
            Some(picture) => Shape::Pictures(vec![picture]),
            None if is_drawing(name, text) => Shape::Lines(text.clone()),
            None => Shape::Plain,
        },
        Value::Array(items) if !items.is_empty() => {
            let pictures =
                || items.iter().take(MOST_PICTURES).map(encoded_picture).collect::<Option<_>>().map(Shape::Pictures);
            let latest = &items[items.len().saturating_sub(MOST_MESSAGES)..];
            let conversation = || latest.iter().map(message).collect::<Option<_>>().map(Shape::Conversation);
            pictures()
                .or_else(conversation)
                .or_else(|| array(name, value, holder))
                .or_else(|| rows_of_characters(name, items))
                .unwrap_or(Shape::Plain)
        }
        _ => Shape::Plain,
    }
}

/// Whether a value fits beside others on one line.
pub fn is_short(value: &Value) -> bool {
    match value {
        Value::String(text) => text.len() <= 40 && !text.contains('\n'),
        Value::Array(_) | Value::Object(_) => false,
        _ => true,
    }
}

/// Whether there is a text of three words or more in it.
pub fn has_prose(value: &Value) -> bool {
    match value {
        Value::String(text) => text.split_whitespace().nth(2).is_some(),
        Value::Object(members) => members.values().any(has_prose),
        _ => value.as_array().is_some_and(|items| items.iter().any(has_prose)),
    }
}

/// How much of a row a named value takes.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Width {
    Columns(usize),
    Row,
}

pub fn width_of(name: &str, value: &Value) -> Width {
    let chars = name.len().max(value.as_str().map_or(0, str::len));
    if is_short(value) && !has_prose(value) {
        Width::Columns(chars.div_ceil(CHARS_IN_COLUMN).clamp(1, 3))
    } else {
        Width::Row
    }
}

/// Whether a text's columns matter, as those of code or a table do.
pub fn is_aligned(text: &str) -> bool {
    let is_code = |line: &str| line.starts_with([' ', '\t', '|']) || line.ends_with([';', '{', '}']);
    text.trim_end().contains('\n') && text.lines().any(|line| is_code(line) || line.trim_end().contains("   "))
}

fn is_named_as_board(name: &str) -> bool {
    words_of(name).last().is_some_and(|word| BOARD_WORDS.contains(&word.as_str()))
}

fn has_words(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic()).any(|run| {
        let letters: HashSet<char> = run.chars().filter(|c| !c.is_uppercase()).collect();
        letters.len() >= 3
    })
}

/// Most of its lines have no words, and are as long as another. A board may have a line or two of words beside it.
fn is_drawing(name: &str, text: &str) -> bool {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if !(2..=WIDEST_GRID).contains(&lines.len()) {
        return false;
    }
    let widths: Vec<usize> = lines.iter().filter(|line| !has_words(line)).map(|line| line.chars().count()).collect();
    let has_twin = |width: &&usize| widths.iter().filter(|other| other == width).count() > 1;
    let rows = if is_named_as_board(name) { widths.len() } else { widths.iter().filter(has_twin).count() };
    2 * rows > lines.len()
}

fn message(value: &Value) -> Option<(String, String)> {
    let speaker = ["role", "sender", "sender_id", "speaker"].into_iter().find_map(|key| value.get(key))?;
    let text = value.get("content").or(value.get("text"))?;
    // A record with more to it, such as an email with its id and subject, would lose that as a message.
    (value.as_object()?.len() <= 3).then(|| (plain_text(speaker), plain_text(text)))
}

/// Texts of one length are a grid if their name says so, or if they use few characters and are neither words nor ids.
fn rows_of_characters(name: &str, items: &[Value]) -> Option<Shape> {
    let lines: Vec<&str> = items.iter().map(Value::as_str).collect::<Option<_>>()?;
    let width = lines[0].chars().count();
    let fits = |size: usize| (2..=WIDEST_GRID).contains(&size);
    if !fits(width) || !fits(lines.len()) || lines.iter().any(|line| line.chars().count() != width) {
        return None;
    }
    let kinds = lines.iter().flat_map(|line| line.chars()).collect::<HashSet<char>>().len();
    let is_id = |line: &&str| line.starts_with(char::is_alphanumeric) && line.ends_with(|c: char| c.is_ascii_digit());
    let looks_drawn =
        2 * kinds <= width * lines.len() && !lines.iter().any(|line| has_words(line)) && !lines.iter().all(is_id);
    if !is_named_as_board(name) && !looks_drawn {
        return None;
    }
    if width.max(lines.len()) > WIDEST_LABELLED_GRID && kinds > HUES {
        return Some(Shape::Lines(lines.join("\n")));
    }
    Some(Shape::Grid(lines.iter().map(|line| line.chars().map(String::from).collect()).collect()))
}

fn array(name: &str, value: &Value, holder: &Value) -> Option<Shape> {
    let (mut sizes, mut cells) = (Vec::new(), vec![value]);
    while let Some(size) = cells.first()?.as_array().map(Vec::len) {
        sizes.push(size);
        let rows = cells.iter().map(|row| row.as_array().filter(|row| row.len() == size));
        cells = rows.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    }
    if let [length] = sizes[..] {
        sizes = sizes_of_flat_list(name, length, holder)?;
    }
    let (height, width, channels) = match sizes[..] {
        [height, width] | [1, height, width] | [height, width, 1] => {
            if let Some(grid) = grid(&cells, height, width) {
                return Some(grid);
            }
            (height, width, pixels::Channels::Last(1))
        }
        [height, width, count @ (3 | 4)] => (height, width, pixels::Channels::Last(count)),
        [3 | 4, height, width] => (height, width, pixels::Channels::First),
        _ => return None,
    };
    if height.min(width) < NARROWEST_PICTURE {
        return None;
    }
    Some(Shape::Pictures(vec![pixels::bitmap(&cells, height, width, channels)?]))
}

fn sizes_of_flat_list(name: &str, length: usize, holder: &Value) -> Option<Vec<usize>> {
    let given = holder[format!("{name}_shape")]
        .as_array()
        .and_then(|sizes| sizes.iter().map(|size| size.as_u64().map(|size| size as usize)).collect());
    let square = Some(vec![length.isqrt(); 2]).filter(|_| length >= 9 && ["board", "grid"].contains(&name));
    given
        .or(square)
        .filter(|sizes: &Vec<usize>| sizes.iter().try_fold(1usize, |all, size| all.checked_mul(*size)) == Some(length))
}

/// A grid that is too large for texts must have few enough kinds of cell to give each a colour.
fn grid(cells: &[&Value], height: usize, width: usize) -> Option<Shape> {
    if height.max(width) > WIDEST_GRID {
        return None;
    }
    let mut kinds = HashSet::new();
    let mut texts = Vec::new();
    for cell in cells {
        let text = cell_text(cell)?;
        kinds.insert(text.clone());
        let is_shade = cell.as_f64().is_some_and(|number| number.fract() != 0.0 || number == 255.0);
        if height.max(width) > WIDEST_LABELLED_GRID && (kinds.len() > HUES || is_shade) {
            return None;
        }
        texts.push(text);
    }
    Some(Shape::Grid(texts.chunks(width).map(<[String]>::to_vec).collect()))
}

fn cell_text(cell: &Value) -> Option<String> {
    match cell {
        Value::Null => Some(String::new()),
        Value::Bool(flag) => Some(u8::from(*flag).to_string()),
        Value::Number(number) => Some(decimal(number.as_f64()?, 2)),
        Value::String(text) if text.chars().count() <= 8 => Some(text.clone()),
        _ => None,
    }
}

/// Each kind of cell that is not empty, with its hue. A kind has the same hue from step to step, unless another has
/// taken it. There are none if the cells are amounts, or of too many kinds.
pub fn hues_of(rows: &[Vec<String>]) -> Vec<(&str, usize)> {
    const WALL: usize = HUES - 1;
    let is_empty = |text: &&str| ["", " ", "0", ".", "-", "_"].contains(text);
    let mut kinds: Vec<&str> = rows.iter().flatten().map(String::as_str).filter(|text| !is_empty(text)).collect();
    kinds.sort_unstable();
    kinds.dedup();
    let is_fraction = |text: &&str| text.contains('.') && text.parse::<f64>().is_ok();
    if kinds.len() > HUES || kinds.iter().any(is_fraction) {
        return Vec::new();
    }
    let mut hues: Vec<(&str, usize)> = Vec::new();
    for kind in kinds {
        let mut hue = match kind.parse::<i64>() {
            Ok(number) => (number.rem_euclid(HUES as i64) as usize + HUES - 1) % HUES,
            Err(_) if kind == "#" => WALL,
            Err(_) => kind.bytes().map(usize::from).sum::<usize>() % WALL,
        };
        while hues.iter().any(|(_, taken)| *taken == hue) {
            hue = (hue + 1) % HUES;
        }
        hues.push((kind, hue));
    }
    hues
}
