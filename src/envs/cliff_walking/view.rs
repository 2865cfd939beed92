use yew::prelude::*;

use super::rules::CliffWalking;
use crate::engine::view::Scene;
use crate::engine::view::shapes::{self, SQUARE, square_centre};
use crate::envs::openspiel::view::{Section, SpielView};
use crate::envs::openspiel::{OpenSpiel, Spiel};

impl SpielView for CliffWalking {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "Arrow keys, or pick a cell. info_state holds the moves so far, not the place.";
    const CONTROLS: &'static [(&'static str, Option<i32>)] =
        &[("ArrowRight", Some(0)), ("ArrowUp", Some(270)), ("ArrowLeft", Some(180)), ("ArrowDown", Some(90))];

    fn picture(scene: &Scene<OpenSpiel<Self>>, lit: Option<usize>) -> Html {
        let (cliff, position) = (&scene.episode.rules().spiel, &scene.episode.game().position);
        let mut walk = vec![cliff.start()];
        for action in position.actions() {
            walk.push(cliff.moved(walk[walk.len() - 1], action));
        }
        let cells = (0..cliff.height).flat_map(|row| (0..cliff.width).map(move |column| [row, column]));
        let ground: Vec<_> =
            cells.filter(|&place| cliff.cliff().all(|drop| drop != place)).map(square_centre).collect();
        let targets = (0..4)
            .map(|action| (action, cliff.moved(position.place, action)))
            .filter(|&(_, place)| place != position.place);
        let has_bumped = walk.ends_with(&[position.place; 2]);

        // The lit entry stands for one action at one step: find the cell where that step began, and the direction.
        let lit = lit.and_then(|entry| Some((square_centre(*walk.get(entry / 4)?), Self::CONTROLS[entry % 4].1?)));
        let lit = lit.map(|(at, degrees)| {
            let arrow = html! {
                <path class="lit" d="M-10 0h70m-22-22l22 22-22 22" transform={format!("rotate({degrees})")} />
            };
            html! { <>{shapes::repeated("lit", SQUARE, &[at])}{shapes::placed("", at, arrow)}</> }
        });
        let layers = vec![
            shapes::repeated("cell", SQUARE, &ground),
            shapes::repeated(
                "cliff",
                "m-50 47v-50l17-40 17 34 16-34 17 34 16-34 17 40v50z",
                &cliff.cliff().map(square_centre).collect::<Vec<_>>(),
            ),
            shapes::repeated("goal", SQUARE, &[square_centre(cliff.goal())]),
            shapes::trail(&walk.iter().copied().map(square_centre).collect::<Vec<_>>()),
            shapes::flag(square_centre(cliff.goal())),
            shapes::player(square_centre(position.place), has_bumped.then_some(position.steps.into()), Html::default()),
            lit.unwrap_or_default(),
            targets
                .map(|(action, place)| shapes::target(square_centre(place), SQUARE, scene.clickable(&action.into())))
                .collect(),
        ];
        shapes::canvas((-50, -50), square_centre([cliff.height, cliff.width]), layers)
    }

    fn sections(&self) -> Vec<Section> {
        vec![Section { title: "four entries a step", entries: 4 * usize::from(self.horizon), columns: 20 }]
    }

    fn meaning(&self, entry: usize) -> String {
        format!("step {} went {}", entry / 4 + 1, Self::ACTIONS[entry % 4])
    }
}
