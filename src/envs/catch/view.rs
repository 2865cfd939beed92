use yew::prelude::*;

use super::rules::Catch;
use crate::engine::view::Scene;
use crate::engine::view::shapes::{self, SQUARE, square_centre};
use crate::envs::openspiel::OpenSpiel;
use crate::envs::openspiel::view::{Section, SpielView};

impl SpielView for Catch {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "Arrow keys. Down stays.";
    const CONTROLS: &'static [(&'static str, Option<i32>)] =
        &[("ArrowLeft", Some(180)), ("ArrowDown", None), ("ArrowRight", Some(0))];

    fn picture(scene: &Scene<OpenSpiel<Self>>, lit: Option<usize>) -> Html {
        let (&Self { rows, columns }, position) = (&scene.episode.rules().spiel, scene.episode.game().position);
        let lanes = (0..columns).map(|column| square_centre([0, column]));
        let lit = lit
            .map(|entry| square_centre([(entry / usize::from(columns)) as u8, (entry % usize::from(columns)) as u8]));
        let (ball, paddle) =
            (square_centre([position.ball_row, position.ball_column]), square_centre([rows - 1, position.paddle]));
        let layers = vec![
            shapes::repeated("cell", &format!("m-47-47h94v{}h-94z", 100 * i32::from(rows)), &lanes.collect::<Vec<_>>()),
            shapes::line("plan", &[(ball.0, 0), ball]),
            shapes::placed("player", paddle, shapes::path("paddle", "M-38 12v10q0 20 20 20h36q20 0 20-20v-10")),
            shapes::placed("player", ball, shapes::path("ball", "M-28 0a28 28 0 1 0 56 0a28 28 0 1 0-56 0")),
            shapes::repeated("lit", SQUARE, lit.as_slice()),
        ];
        shapes::canvas((-50, -50), (100 * i32::from(columns), 100 * i32::from(rows) + 6), layers)
    }

    fn sections(&self) -> Vec<Section> {
        vec![Section {
            title: "",
            entries: usize::from(self.rows) * usize::from(self.columns),
            columns: self.columns.into(),
        }]
    }

    fn meaning(&self, entry: usize) -> String {
        let (row, column) = (entry / usize::from(self.columns), entry % usize::from(self.columns));
        format!(
            "the {} in row {row}, column {column}",
            if row + 1 == usize::from(self.rows) { "paddle or ball" } else { "ball" }
        )
    }
}
