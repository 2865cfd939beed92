use yew::prelude::*;

use super::hex::{Cell, Direction};
use super::rules::{Game, GptWorld};
use super::text::board_text;
use super::types::{Action, Move};
use crate::engine::Episode;
use crate::engine::json::Options;
use crate::engine::view::shapes::{self, HEXAGON, Point, key};
use crate::engine::view::{Scene, View};

/// Beyond this many columns, coordinates would be too small to read.
const MOST_LABELLED_COLUMNS: u8 = 21;

/// For each of [`Move::ALL`]: its key among those around S, then other keys, the number pad's first.
const KEYS: [&[&str]; 7] = [
    &["E", "9"],
    &["D", "6", "ArrowRight"],
    &["X", "3"],
    &["Z", "1"],
    &["A", "4", "ArrowLeft"],
    &["W", "7"],
    &["S", "5", "P"],
];

impl View for GptWorld {
    const STYLE: &'static str = include_str!("view.css");
    const HINT: &'static str = "Pick a neighbouring hex to move there, and the player's own to pick up the key.";

    fn board(scene: &Scene<Self>) -> Html {
        if scene.is_card() {
            return drawn_board(scene);
        }
        let text = board_text(scene.episode.game(), scene.episode.step_count());
        let width = text.lines().map(str::len).max().unwrap_or(0);
        let style = format!("--characters:{width};--lines:{}", text.lines().count());
        html! {
            <div class="hex-boards">
                <div class="hex-drawn">{drawn_board(scene)}</div>
                <div class="hex-text" role="region" aria-label="The board as a model sees it" tabindex="0">
                    <p class="note" aria-hidden="true">{"As a model sees it"}</p>
                    <pre data-testid="board-text" {style}>{text}</pre>
                </div>
                <label class="board-toggle"><input type="checkbox" />{"As a model sees it"}</label>
            </div>
        }
    }

    fn controls(scene: &Scene<Self>) -> Html {
        let button = |(chosen, keys): (Move, &[&'static str])| {
            let icon = match chosen {
                Move::Go(direction) => shapes::arrow(60 * direction as i32 - 60),
                Move::Pickup => Html::default(),
            };
            let content = html! { <>{icon}{chosen.name()}{" "}<kbd>{keys[0]}</kbd></> };
            scene.button(&chosen.into(), chosen.name(), format!("{} {}", chosen.name(), keys[0]), content)
        };
        Move::ALL.into_iter().zip(KEYS).map(button).collect()
    }

    fn describe(episode: &Episode<Self>) -> String {
        let game = episode.game();
        let key = game.key().map_or("key taken".into(), |cell| format!("key at {cell}"));
        format!("Player at {}, {key}, goal at {}.", game.player, game.board.goal)
    }

    fn takes_option(name: &str, options: &Options) -> bool {
        !matches!(name, "difficulty" | "example") || options.get("board").is_none()
    }

    fn action_for_key(key: &str) -> Option<Action> {
        let position = KEYS.iter().position(|keys| keys.iter().any(|known| known.eq_ignore_ascii_case(key)))?;
        Some(Move::ALL[position].into())
    }
}

fn centre(cell: Cell) -> Point {
    shapes::hexagon_centre(cell.pair())
}

fn centres(cells: &mut dyn Iterator<Item = Cell>) -> Vec<Point> {
    cells.map(centre).collect()
}

fn drawn_board(scene: &Scene<GptWorld>) -> Html {
    let game = scene.episode.game();
    let board = &game.board;
    // The key is drawn beside the player when they share a cell, so that it stays visible.
    let (lying, carried) = match game.key() {
        Some(cell) if cell == game.player => (Html::default(), html! { <g class="underfoot">{key()}</g> }),
        Some(cell) => (shapes::placed("", centre(cell), key()), Html::default()),
        None => (Html::default(), html! { <g class="carried">{shapes::path("badge", "M0 0h0")}{key()}</g> }),
    };
    let was_invalid = scene.episode.game().last_event.is_some_and(|event| !event.is_valid());
    let layers = vec![
        shapes::repeated("cell", HEXAGON, &centres(&mut board.open.iter())),
        shapes::repeated("wall", HEXAGON, &centres(&mut board.walls.iter().copied())),
        shapes::repeated("goal", HEXAGON, &[centre(board.goal)]),
        shapes::repeated("key-cell", HEXAGON, &centres(&mut game.key().into_iter())),
        shapes::trail(&centres(&mut scene.recent_games().map(|game| game.player))),
        shapes::line("plan", &centres(&mut scene.planned().iter().copied())),
        if scene.is_card() { Html::default() } else { coordinates(game) },
        shapes::flag(centre(board.goal)),
        lying,
        shapes::player(centre(game.player), was_invalid.then_some(scene.episode.step_count()), carried),
        targets(scene),
    ];
    shapes::hexagon_canvas(board.boundary, layers)
}

fn coordinates(game: &Game) -> Html {
    let board = &game.board;
    let is_plain = |cell: &Cell| ![Some(game.player), Some(board.goal), game.key()].contains(&Some(*cell));
    let labels =
        board.open.iter().filter(is_plain).filter(|_| board.boundary[1] <= MOST_LABELLED_COLUMNS).map(|cell| {
            let (x, y) = centre(cell);
            shapes::label((x, y + 24), format!("{},{}", cell.row, cell.column))
        });
    html! { <g class="labels" font-size={(10 + board.boundary[1].min(11)).to_string()}>{for labels}</g> }
}

fn targets(scene: &Scene<GptWorld>) -> Html {
    let game = scene.episode.game();
    let cells = game.board.cells();
    let moves = Direction::ALL.map(|direction| (Move::Go(direction), game.player.neighbour(direction)));
    let reachable = moves.into_iter().chain([(Move::Pickup, game.player)]).filter(|(_, cell)| cells.contains(*cell));
    reachable.map(|(chosen, cell)| shapes::target(centre(cell), HEXAGON, scene.clickable(&chosen.into()))).collect()
}
