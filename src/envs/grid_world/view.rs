use yew::prelude::*;

use super::direction::Direction;
use super::grid::{Cell, Terrain};
use super::rules::GridWorld;
use super::types::Action;
use crate::engine::Episode;
use crate::engine::json::Options;
use crate::engine::view::shapes::{self, Point, SQUARE};
use crate::engine::view::{Scene, View};

impl View for GridWorld {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "Arrow keys, or pick a cell next to the agent. The gold arrow is suggested_action.";

    fn board(scene: &Scene<Self>) -> Html {
        let (grid, agent) = (&scene.episode.rules().grid, scene.episode.game().agent);
        let cells_of = |terrains: &[Terrain]| -> Vec<Point> {
            grid.cells().filter(|&cell| terrains.contains(&grid.terrain(cell))).map(centre).collect()
        };
        let targets = Direction::ALL.into_iter().filter_map(|action| {
            let cell = grid.neighbour(agent, action)?;
            Some(shapes::target(centre(cell), SQUARE, scene.clickable(&Action { action })))
        });
        let was_blocked = scene.episode.game().last_event.is_some_and(|event| event.was_blocked());

        let margin = if scene.is_card() { 0 } else { 13 * i32::from(grid.rows.max(grid.columns).max(4)) };
        let [height, width] = [grid.rows, grid.columns].map(|side| 100 * i32::from(side) + margin);
        let layers = vec![
            axes(grid.rows, grid.columns, margin),
            shapes::repeated("cell", SQUARE, &cells_of(&[Terrain::Open, Terrain::Pit])),
            shapes::repeated("wall", SQUARE, &cells_of(&[Terrain::Wall])),
            shapes::pits(&cells_of(&[Terrain::Pit])),
            shapes::repeated("goal", SQUARE, &[centre(grid.goal)]),
            shapes::trail(&scene.recent_games().map(|game| centre(game.agent)).collect::<Vec<_>>()),
            shapes::line("plan", &scene.planned().iter().copied().map(centre).collect::<Vec<_>>()),
            shapes::flag(centre(grid.goal)),
            shapes::player(centre(agent), was_blocked.then_some(scene.episode.step_count()), suggestion(scene)),
            targets.collect(),
        ];
        shapes::canvas((-50 - margin, -50 - margin), (width, height), layers)
    }

    fn controls(scene: &Scene<Self>) -> Html {
        let button = |action: Direction| {
            let name = action.word().to_ascii_uppercase();
            let content = html! { <>{shapes::arrow(degrees(action))}{&name}</> };
            scene.button(&Action { action }, action.word(), name, content)
        };
        Direction::ALL.into_iter().map(button).collect()
    }

    fn describe(episode: &Episode<Self>) -> String {
        let suggested = Self::suggested_action(episode).map(|way| format!(" Suggested: {}.", way.word()));
        format!(
            "Agent at {}, goal at {}.{}",
            episode.game().agent,
            episode.rules().grid.goal,
            suggested.unwrap_or_default()
        )
    }

    fn takes_option(name: &str, options: &Options) -> bool {
        let has = |name| options.get(name).is_some();
        match name {
            "size" => !(has("desc") || (has("rows") && has("columns"))),
            "rows" | "columns" | "start" | "goal" | "walls" | "pits" => !has("desc"),
            "pit_reward" => has("pits") || has("desc"),
            _ => true,
        }
    }

    fn action_for_key(key: &str) -> Option<Action> {
        let word = key.strip_prefix("Arrow")?.to_ascii_lowercase();
        Direction::ALL.into_iter().find(|direction| direction.word() == word).map(|action| Action { action })
    }
}

fn centre(cell: Cell) -> Point {
    shapes::square_centre([cell.x, cell.y])
}

fn degrees(direction: Direction) -> i32 {
    match direction {
        Direction::Right => 0,
        Direction::Down => 90,
        Direction::Left => 180,
        Direction::Up => 270,
    }
}

/// Most people expect x to run across, so the axes say that here it is the row.
fn axes(rows: u8, columns: u8, margin: i32) -> Html {
    let offset = -50 - margin / 2;
    let named =
        |axis, index| if rows.max(columns) <= 7 || index == 0 { format!("{axis}={index}") } else { format!("{index}") };
    let down = (0..i32::from(rows)).map(|index| shapes::label((offset, 100 * index), named('x', index)));
    let across =
        (0..i32::from(columns)).map(|index| shapes::label((100 * index, offset + margin / 6), named('y', index)));
    let labels = down.chain(across).filter(|_| margin > 0);
    html! { <g class="labels" font-size={(margin * 3 / 10).min(54).to_string()}>{for labels}</g> }
}

fn suggestion(scene: &Scene<GridWorld>) -> Html {
    let Some(direction) = GridWorld::suggested_action(scene.episode) else { return Html::default() };
    html! { <path class="suggestion" d="M42-15l22 15-22 15z" transform={format!("rotate({})", degrees(direction))} /> }
}
