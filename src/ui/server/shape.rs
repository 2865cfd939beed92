//! Tells from a value alone how it is best drawn. Nothing here gives markup, or an address outside the page.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use crate::engine::decimal;
use crate::engine::json::{encoded_picture, plain_text};

const WIDEST_GRID: usize = 40;
const MOST_PIXELS: usize = 1_000_000;
const MOST_PICTURES: usize = 8;
const MOST_MESSAGES: usize = 200;

#[derive(PartialEq, Debug)]
pub enum Shape {
    Grid(Vec<Vec<String>>),
    /// `data:` addresses.
    Pictures(Vec<String>),
    Lines(String),
    /// Each message's speaker and its text.
    Conversation(Vec<(String, String)>),
    Plain,
}

/// `observation` may hold the sizes of a flat list, under its name followed by `_shape`.
pub fn shape_of(name: &str, value: &Value, observation: &Value) -> Shape {
    match value {
        Value::String(text) => match encoded_picture(value) {
            Some(picture) => Shape::Pictures(vec![picture]),
            None if text.trim_end().contains('\n') => Shape::Lines(text.clone()),
            None => Shape::Plain,
        },
        Value::Array(items) if !items.is_empty() => {
            let pictures =
                || items.iter().take(MOST_PICTURES).map(encoded_picture).collect::<Option<_>>().map(Shape::Pictures);
            let latest = &items[items.len().saturating_sub(MOST_MESSAGES)..];
            let conversation = || latest.iter().map(message).collect::<Option<_>>().map(Shape::Conversation);
            pictures().or_else(conversation).or_else(|| array(name, value, observation)).unwrap_or(Shape::Plain)
        }
        _ => Shape::Plain,
    }
}

fn message(value: &Value) -> Option<(String, String)> {
    let speaker = ["role", "sender", "sender_id", "speaker"].into_iter().find_map(|key| value.get(key))?;
    Some((plain_text(speaker), plain_text(value.get("content").or(value.get("text"))?)))
}

fn array(name: &str, value: &Value, observation: &Value) -> Option<Shape> {
    let (mut sizes, mut cells) = (Vec::new(), vec![value]);
    while let Some(size) = cells.first()?.as_array().map(Vec::len) {
        sizes.push(size);
        let rows = cells.iter().map(|row| row.as_array().filter(|row| row.len() == size));
        cells = rows.collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
    }
    if let [length] = sizes[..] {
        let given = observation[format!("{name}_shape")]
            .as_array()
            .and_then(|sizes| sizes.iter().map(|size| size.as_u64().map(|size| size as usize)).collect());
        let square = Some(vec![length.isqrt(); 2]).filter(|_| length >= 9 && ["board", "grid"].contains(&name));
        sizes = given.or(square).filter(|sizes: &Vec<usize>| {
            sizes.iter().try_fold(1usize, |all, size| all.checked_mul(*size)) == Some(length)
        })?;
    }
    let is_cell = |cell: &&Value| {
        !cell.is_object() && !cell.is_array() && cell.as_str().is_none_or(|text| text.chars().count() <= 8)
    };
    match sizes[..] {
        [height, width] if height.max(width) <= WIDEST_GRID && cells.iter().all(is_cell) => {
            Some(Shape::Grid(cells.chunks(width).map(|row| row.iter().map(|cell| cell_text(cell)).collect()).collect()))
        }
        [height, width] if height.min(width) >= 8 => bitmap(&cells, height, width, 1),
        [height, width, channels @ (1 | 3 | 4)] if height.min(width) >= 8 => bitmap(&cells, height, width, channels),
        _ => None,
    }
}

fn cell_text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::Bool(flag) => u8::from(*flag).to_string(),
        other => other.as_f64().map_or_else(|| plain_text(other), |number| decimal(number, 2)),
    }
}

/// A BMP file, which is a short header and then the pixels as they are.
fn bitmap(cells: &[&Value], height: usize, width: usize, channels: usize) -> Option<Shape> {
    const HEADER_BYTES: i32 = 54;
    const ONE_PLANE_OF_32_BITS: i32 = 1 | 32 << 16;
    let levels: Vec<u8> = cells
        .iter()
        .map(|cell| u8::try_from(cell.as_u64()?).ok())
        .collect::<Option<_>>()
        .filter(|_| height * width <= MOST_PIXELS)?;
    let (height, width) = (height as i32, width as i32);
    // A negative height puts the first row on top.
    let header = [
        HEADER_BYTES + 4 * width * height,
        0,
        HEADER_BYTES,
        40,
        width,
        -height,
        ONE_PLANE_OF_32_BITS,
        0,
        0,
        0,
        0,
        0,
        0,
    ];
    let pixels = levels
        .chunks(channels)
        .flat_map(|pixel| [2, 1, 0].map(|channel| pixel[channel.min(channels - 1)]).into_iter().chain([255]));
    let bytes: Vec<u8> =
        b"BM".iter().copied().chain(header.into_iter().flat_map(i32::to_le_bytes)).chain(pixels).collect();
    Some(Shape::Pictures(vec![format!("data:image/bmp;base64,{}", STANDARD.encode(bytes))]))
}
