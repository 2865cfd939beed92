//! SVG pieces that boards share. A cell is 100 units across, and each piece is drawn around its centre.

use yew::prelude::*;

pub type Point = (i32, i32);

pub const SQUARE: &str = "m-38-47h76q9 0 9 9v76q0 9-9 9h-76q-9 0-9-9v-76q0-9 9-9";
pub const HEXAGON: &str = "m0-54l47 27v54l-47 27-47-27v-54z";

pub fn square_centre([row, column]: [u8; 2]) -> Point {
    (100 * i32::from(column), 100 * i32::from(row))
}

/// Columns are doubled.
pub fn hexagon_centre([row, column]: [u8; 2]) -> Point {
    (50 * i32::from(column), 87 * i32::from(row))
}

pub fn hexagon_canvas(size: [u8; 2], layers: Vec<Html>) -> Html {
    let (right, bottom) = hexagon_centre(size);
    canvas((-52, -58), (right + 54, bottom + 29), layers)
}

/// A board's picture. Screen readers get the view's description instead.
pub fn canvas((left, top): Point, (width, height): Point, layers: Vec<Html>) -> Html {
    html! { <svg class="canvas" viewBox={format!("{left} {top} {width} {height}")} aria-hidden="true">{layers}</svg> }
}

pub fn path(class: &'static str, outline: impl Into<AttrValue>) -> Html {
    html! { <path {class} d={outline.into()} /> }
}

/// The same relative outline at each point, as one element.
pub fn repeated(class: &'static str, outline: &str, points: &[Point]) -> Html {
    path(class, points.iter().map(|(x, y)| format!("M{x} {y}{outline}")).collect::<String>())
}

pub fn line(class: &'static str, points: &[Point]) -> Html {
    let command = |position| if position == 0 { 'M' } else { 'L' };
    path(class, points.iter().enumerate().map(|(at, (x, y))| format!("{}{x} {y}", command(at))).collect::<String>())
}

/// Where the player has been.
pub fn trail(points: &[Point]) -> Html {
    html! { <g class="trail">{line("trail-line", points)}{repeated("trail-dots", "h0", points)}</g> }
}

pub fn label((x, y): Point, text: String) -> Html {
    html! { <text x={x.to_string()} y={y.to_string()}>{text}</text> }
}

/// Placed by a style and not by an attribute, so that a change of place can glide.
pub fn placed(class: &'static str, (x, y): Point, content: Html) -> Html {
    html! { <g {class} style={format!("transform:translate({x}px,{y}px)")}>{content}</g> }
}

/// A cell that takes the action with this short name when clicked.
pub fn target((x, y): Point, outline: &str, action: Option<String>) -> Html {
    let Some(action) = action else { return Html::default() };
    html! { <path class="target" d={format!("M{x} {y}{outline}")} data-action={action} /> }
}

/// `bumped_at` is the step, if it was blocked. Two classes take turns, so that each bump shakes anew.
pub fn player(at: Point, bumped_at: Option<u32>, carrying: Html) -> Html {
    let class = bumped_at.map(|step| if step % 2 == 0 { "bump-even" } else { "bump-odd" });
    let body = path("player-body", "M-30 0a30 30 0 1 0 60 0a30 30 0 1 0-60 0");
    placed("player", at, html! { <g {class}>{body}{path("player-eyes", "M-10-8v8M10-8v8")}{carrying}</g> })
}

pub fn pits(points: &[Point]) -> Html {
    let (hole, cross) = ("m-34 0a34 34 0 1 0 68 0a34 34 0 1 0-68 0", "m-12-12l24 24m0-24l-24 24");
    [repeated("pit", hole, points), repeated("pit-cross", cross, points)].into_iter().collect()
}

pub fn key() -> Html {
    path("key-shape", "M-6 0a11 11 0 1 0-22 0a11 11 0 1 0 22 0h32v13m-12 0v-13")
}

pub fn flag(at: Point) -> Html {
    placed("flag", at, path("", "M-16 26v-52h36l-9 13 9 13h-36"))
}

pub fn arrow(degrees_from_right: i32) -> Html {
    html! {
        <svg class="icon" viewBox="-12 -12 24 24" aria-hidden="true">
            <path d="M-8 0h16M1-7l7 7-7 7" transform={format!("rotate({degrees_from_right})")} />
        </svg>
    }
}
