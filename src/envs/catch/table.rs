//! A state for each column of the ball, each of its rows, and each column of the paddle, in that order.

use super::rules::{Catch, Position};
use crate::engine::json::AnyEpisode;
use crate::engine::{Table, Tabular};
use crate::envs::openspiel::OpenSpiel;
use crate::envs::registry::table_picture::{Panel, Square, TablePicture};

const MOST_PANELS: u8 = 6;

impl Tabular for OpenSpiel<Catch> {
    const TABLE: Table<Self> = OpenSpiel::table(
        |sight| state(&sight.rules.spiel, Position { ball_column: sight.rules.spiel.columns, ball_row: 0, paddle: 0 }),
        |sight| state(&sight.rules.spiel, sight.seen()),
        |sight, state| {
            let Position { ball_row, ball_column, paddle } = position(&sight.rules.spiel, state);
            format!("(ball {ball_row},{ball_column}; paddle {paddle})")
        },
    );
}

fn state(catch: &Catch, Position { ball_row, ball_column, paddle }: Position) -> usize {
    (usize::from(ball_column) * usize::from(catch.rows) + usize::from(ball_row)) * usize::from(catch.columns)
        + usize::from(paddle)
}

fn position(catch: &Catch, state: usize) -> Position {
    let (rows, columns) = (usize::from(catch.rows), usize::from(catch.columns));
    Position {
        ball_column: (state / columns / rows) as u8,
        ball_row: (state / columns % rows) as u8,
        paddle: (state % columns) as u8,
    }
}

pub fn picture(episode: &AnyEpisode, _policy: &[u8], focus: Option<usize>) -> Option<TablePicture> {
    let catch = &episode.typed::<OpenSpiel<Catch>>()?.rules().spiel;
    let first = focus.map_or(0, |state| position(catch, state).ball_column / MOST_PANELS * MOST_PANELS);
    let panel = |ball_column| {
        let row = |ball_row| {
            (0..catch.columns)
                .map(move |paddle| Square::State(state(catch, Position { ball_row, ball_column, paddle })))
        };
        Panel {
            title: format!("Ball in column {ball_column}"),
            column_names: (0..catch.columns)
                .map(|column| if column == ball_column { "●" } else { "" }.into())
                .collect(),
            rows: (0..catch.rows - 1).map(|ball_row| (String::new(), row(ball_row).collect())).collect(),
        }
    };
    Some(TablePicture {
        caption: "Down: the ball's row. Across: the paddle's column.",
        signs: &["←", "·", "→"],
        panels: (first..catch.columns.min(first + MOST_PANELS)).map(panel).collect(),
    })
}
