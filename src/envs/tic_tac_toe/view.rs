use yew::prelude::*;

use super::rules::TicTacToe;
use crate::engine::view::Scene;
use crate::engine::view::shapes::{self, Point, SQUARE, square_centre};
use crate::envs::openspiel::view::{Section, SpielView};
use crate::envs::openspiel::{OpenSpiel, Spiel};

const PLANES: [&str; 3] = ["empty", "O", "X"];
const OUTLINES: [(&str, &str); 2] =
    [("mark cross", "M-24-24l48 48m0-48l-48 48"), ("mark nought", "M-27 0a27 27 0 1 0 54 0a27 27 0 1 0-54 0")];

impl SpielView for TicTacToe {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "Pick a cell, or type its number. Options has a perfect opponent.";
    const CONTROLS: &'static [(&'static str, Option<i32>)] = &[("", None); 9];

    fn picture(scene: &Scene<OpenSpiel<Self>>, lit: Option<usize>) -> Html {
        let board = scene.episode.game().position;
        let content = |cell: u8| match board.seat_in(cell) {
            Some(seat) => shapes::placed("", centre(cell), shapes::path(OUTLINES[seat].0, OUTLINES[seat].1)),
            None if scene.is_card() => Html::default(),
            None => {
                let rating = scene
                    .planned::<(u8, String)>()
                    .iter()
                    .find(|(rated, _)| *rated == cell)
                    .map(|(_, word)| word.clone());
                let target = shapes::target(centre(cell), SQUARE, scene.clickable(&cell.into()));
                html! {
                    <>
                        <g class="labels" font-size="20">
                        {shapes::label(centre(cell), rating.unwrap_or(cell.to_string()))}</g>{target}
                    </>
                }
            }
        };
        let line = (0..2).find_map(|seat| board.line_of(seat)).map(|line| line.iter().map(centre).collect::<Vec<_>>());
        let layers = vec![
            shapes::repeated("cell", SQUARE, &(0..9).map(centre).collect::<Vec<_>>()),
            (0..9).map(|cell| html! { <g>{content(cell)}</g> }).collect(),
            shapes::line("three", &line.unwrap_or_default()),
            shapes::repeated("lit", SQUARE, lit.map(|entry| centre(entry as u8 % 9)).as_slice()),
        ];
        shapes::canvas((-50, -50), (300, 300), layers)
    }

    fn sections(&self) -> Vec<Section> {
        PLANES.map(|title| Section { title, entries: 9, columns: 3 }).into()
    }

    fn meaning(&self, entry: usize) -> String {
        format!("the {} cell is {}", Self::ACTIONS[entry % 9], PLANES[entry / 9])
    }
}

fn centre(cell: u8) -> Point {
    square_centre([cell / 3, cell % 3])
}
