use yew::prelude::*;

use super::rules::{TwentyFortyEight, face};
use crate::engine::view::Scene;
use crate::engine::view::shapes::{self, Point, SQUARE, square_centre};
use crate::envs::openspiel::OpenSpiel;
use crate::envs::openspiel::view::{Section, SpielView};

impl SpielView for TwentyFortyEight {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "Arrow keys, or swipe. A dashed button is not in legal_actions.";
    const CONTROLS: &'static [(&'static str, Option<i32>)] =
        &[("ArrowUp", Some(270)), ("ArrowRight", Some(0)), ("ArrowDown", Some(90)), ("ArrowLeft", Some(180))];

    fn picture(scene: &Scene<OpenSpiel<Self>>, lit: Option<usize>) -> Html {
        let position = &scene.episode.game().position;
        // Of two tiles that merge, the one from further away is seen to slide.
        let mut origins: [usize; 16] = std::array::from_fn(|cell| cell);
        if let Some((before, direction)) = scene.previous_game().zip(scene.episode.game().last_action) {
            before.position.slide.board.slide_watching(direction, |from, to| origins[to] = from);
        }
        let tiles = position.slide.board.0.iter().enumerate().filter(|(_, tile)| **tile > 0).map(|(cell, &tile)| {
            let (to, from, text) = (centre(cell), centre(origins[cell]), face(tile).to_string());
            let style =
                format!("--x:{}px;--y:{}px;--rank:{tile};--digits:{}", from.0 - to.0, from.1 - to.1, text.len());
            let class = classes!(
                "number-tile",
                (position.new_cell == Some(cell as u8)).then_some("new"),
                (tile > 5).then_some("high")
            );
            shapes::placed(
                "labels",
                to,
                html! { <g {class} {style}>{shapes::repeated("", SQUARE, &[(0, 0)])}{shapes::label((0, 0), text)}</g> },
            )
        });
        let layers = vec![
            shapes::repeated("cell", SQUARE, &(0..16).map(centre).collect::<Vec<_>>()),
            // Keyed, so that each step's tiles are new elements, and slide anew.
            html! { <g><g key={scene.episode.step_count()}>{for tiles}</g></g> },
            shapes::repeated("lit", SQUARE, lit.map(centre).as_slice()),
            shapes::path("swipe", "M-50-50h400v400h-400z"),
        ];
        shapes::canvas((-50, -50), (400, 400), layers)
    }

    fn sections(&self) -> Vec<Section> {
        vec![Section { title: "", entries: 16, columns: 4 }]
    }

    fn meaning(&self, entry: usize) -> String {
        format!("the tile in row {}, column {}", entry / 4, entry % 4)
    }
}

fn centre(cell: usize) -> Point {
    square_centre([cell as u8 / 4, cell as u8 % 4])
}
