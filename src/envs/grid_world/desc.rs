//! Reads a map that is written as rows of letters, as Gymnasium's FrozenLake takes it.

use super::types::Options;
use crate::engine::{Error, character_name};

const MOST_COLUMNS: usize = 20;

/// The options with `desc`, if it is given, spelled out as a size, a start, a goal, walls and pits.
pub fn spelled_out(mut options: Options) -> Result<Options, Error> {
    let Some(rows) = options.desc.take() else { return Ok(options) };
    let Options { size, rows: None, columns: None, start: [0, 0], goal: None, .. } = options else {
        return Err(given_twice());
    };
    if size != Options::default().size || !options.walls.is_empty() || !options.pits.is_empty() {
        return Err(given_twice());
    }
    let (width, mut starts, mut goals) = (rows[0].trim().chars().count(), Vec::new(), Vec::new());
    for (x, row) in (0..).zip(&rows) {
        if row.trim().chars().count() != width || !(1..=MOST_COLUMNS).contains(&width) {
            return Err(Error::new(format!(
                "the rows of desc must have one length, from 1 to {MOST_COLUMNS}, and desc[{x}] does not"
            )));
        }
        for (y, letter) in (0..).zip(row.trim().chars()) {
            match letter.to_ascii_uppercase() {
                'F' | '.' => {}
                'S' => starts.push([x, y]),
                'G' => goals.push([x, y]),
                'H' => options.pits.push([x, y]),
                '#' => options.walls.push([x, y]),
                _ => {
                    return Err(Error::new(format!(
                        "desc[{x}] has {}; the letters are S, G, F, H and #",
                        character_name(letter)
                    )));
                }
            }
        }
    }
    let (&[start], &[goal]) = (&starts[..], &goals[..]) else {
        return Err(Error::new(format!("desc needs one S and one G, not {} and {}", starts.len(), goals.len())));
    };
    Ok(Options { rows: Some(rows.len() as u8), columns: Some(width as u8), start, goal: Some(goal), ..options })
}

fn given_twice() -> Error {
    Error::new("desc gives the whole map, so leave out size, rows, columns, start, goal, walls and pits")
}
