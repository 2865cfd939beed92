//! Draws a layout, with values as colour and the policy as arrows.

use std::fmt::Write;

use yew::prelude::*;

use crate::engine::decimal;
use crate::engine::view::shapes;
use crate::engine::view::shapes::{HEXAGON, Point, SQUARE};
use crate::envs::registry::layout::{Layout, Mapping, Place};
use crate::lab::learn::{Algorithm, Memory, Snapshot, Working};
use crate::ui::widgets::{block, group, memo};

pub const PLACE_ATTRIBUTE: &str = "data-place";
const SHADES: usize = 16;
/// With more cells, numbers would be too small to read.
const MOST_NUMBERED_CELLS: usize = 110;

pub struct Map<'a> {
    pub layout: &'a Layout,
    pub mapping: Mapping,
    /// What has been learned, or `None` while the world cannot be played.
    pub snapshot: Option<&'a Snapshot>,
    /// Whether to show the states in which the key has been taken, in a world that has a key.
    pub has_key: bool,
    pub cursor: Option<Place>,
    /// Whether to mark the latest update.
    pub shows_working: bool,
}

impl Map<'_> {
    pub fn state(&self, place: Place) -> usize {
        (self.mapping.state)(self.layout, place, self.has_key)
    }

    pub fn view(&self) -> Html {
        let (layout, outline) = (self.layout, outline(self.layout));
        let points = |places: &[Place]| -> Vec<Point> { places.iter().map(|&place| centre(layout, place)).collect() };
        let key = layout.key.filter(|_| !self.has_key).map(|place| centre(layout, place));
        let knowledge = self.snapshot.map(|snapshot| [self.shades(&snapshot.memory), self.policy(&snapshot.memory)]);
        let [shades, policy] = knowledge.unwrap_or_default();
        let layers = vec![
            shapes::repeated("cell", outline, &points(&layout.places().collect::<Vec<_>>())),
            shades,
            shapes::repeated("wall", outline, &points(&layout.walls)),
            shapes::pits(&points(&layout.pits)),
            shapes::repeated("goal", outline, &points(&[layout.goal])),
            shapes::repeated("key-outline", outline, key.as_slice()),
            self.snapshot.map(|snapshot| self.route(snapshot)).unwrap_or_default(),
            // Until the key is taken the goal is an ordinary cell, so its flag moves aside for the arrow.
            shapes::placed(
                if key.is_some() { "corner" } else { "" },
                centre(layout, layout.goal),
                block("g", "", shapes::flag((0, 0))),
            ),
            key.map(|key| shapes::placed("corner", key, block("g", "", shapes::key()))).unwrap_or_default(),
            policy,
            self.marks(),
            targets(layout),
        ];
        if layout.is_hex {
            shapes::hexagon_canvas(layout.size, layers)
        } else {
            shapes::canvas((-50, -50), shapes::square_centre(layout.size), layers)
        }
    }

    /// The cells that have a value.
    fn valued(&self, memory: &Memory) -> Vec<(Place, f64)> {
        let value = |place| Some((place, (*memory.knowledge.values.get(self.state(place))?)?));
        self.layout.places().filter_map(value).collect()
    }

    /// Colours the cells by value, with one SVG element for each shade and not for each cell.
    fn shades(&self, memory: &Memory) -> Html {
        let ([least, most], mut by_shade) = (value_range(memory).unwrap_or_default(), vec![Vec::new(); SHADES + 1]);
        for (place, value) in self.valued(memory) {
            let share = if most - least > 1e-9 { (value - least) / (most - least) } else { 0.0 };
            by_shade[(share * SHADES as f64).round() as usize].push(centre(self.layout, place));
        }
        let shade = |(shade, points): (usize, &Vec<Point>)| {
            let style = format!("--share:{}", decimal(shade as f64 / SHADES as f64, 3));
            html! { <g {style}>{shapes::repeated("shade", outline(self.layout), points)}</g> }
        };
        by_shade.iter().enumerate().map(shade).collect()
    }

    fn policy(&self, memory: &Memory) -> Html {
        let is_numbered = self.layout.places().count() <= MOST_NUMBERED_CELLS;
        let (mut arrows, mut numbers) = (String::new(), Vec::new());
        for (place, value) in self.valued(memory) {
            let (x, y) = centre(self.layout, place);
            let (state, row) = (self.state(place), memory.row(self.state(place)));
            let best = usize::from(memory.knowledge.policy[state]);
            // Where all actions tie, there is nothing to point at.
            if row.iter().any(|&value| value != row[0]) {
                let sureness = memory.probabilities(state).map_or(1.0, |probabilities| probabilities[best]);
                add_arrow(
                    &mut arrows,
                    (x, if is_numbered { y - 11 } else { y }),
                    self.mapping.headings[best],
                    sureness,
                );
            }
            numbers.extend(is_numbered.then(|| shapes::label((x, y + 27), short(value))));
        }
        html! { <>{shapes::path("arrows", arrows)}<g class="labels numbers">{numbers}</g></> }
    }

    /// For each row of the table, its place and whether it has the key.
    fn places_by_state(&self) -> Vec<Option<(Place, bool)>> {
        let mut places = Vec::new();
        for (place, has_key) in
            [true, false].into_iter().flat_map(|has_key| self.layout.places().map(move |place| (place, has_key)))
        {
            let state = (self.mapping.state)(self.layout, place, has_key);
            places.resize(places.len().max(state + 1), None);
            places[state] = Some((place, has_key));
        }
        places
    }

    pub fn has_key_in(&self, state: usize) -> bool {
        self.places_by_state().get(state).copied().flatten().is_some_and(|(_, has_key)| has_key)
    }

    /// The greedy route.
    fn route(&self, snapshot: &Snapshot) -> Html {
        let places = self.places_by_state();
        let passed =
            snapshot.route.iter().filter(|_| snapshot.memory.steps > 0).filter_map(|&state| *places.get(state)?);
        let shown = passed.filter(|(_, has_key)| *has_key == self.has_key);
        shapes::line("route", &shown.map(|(place, _)| centre(self.layout, place)).collect::<Vec<_>>())
    }

    /// The agent, the cell that was just updated, and the cursor.
    fn marks(&self) -> Html {
        let (layout, places) = (self.layout, self.places_by_state());
        let place_of = |state: usize| places.get(state).copied().flatten().map(|(place, _)| place);
        let (updated, agent) =
            match self.snapshot.and_then(|snapshot| snapshot.working.as_ref()).filter(|_| self.shows_working) {
                Some(Working::Step(step)) => (place_of(step.state), place_of(step.next_state)),
                Some(Working::Sweep(sweep)) => (place_of(sweep.state), None),
                _ => (None, None),
            };
        let ring = |class, place: Option<Place>| {
            shapes::repeated(
                class,
                outline(layout),
                place.filter(|&place| layout.has(place)).map(|place| centre(layout, place)).as_slice(),
            )
        };
        let piece = block("g", "", shapes::player((0, 0), None, Html::default()));
        let agent = shapes::placed("corner learner", centre(layout, agent.unwrap_or(layout.start)), piece);
        html! { <>{ring("start", Some(layout.start))}{ring("updated", updated)}{agent}{ring("cursor", self.cursor)}</> }
    }
}

/// The lowest and the highest value in the whole table.
pub fn value_range(memory: &Memory) -> Option<[f64; 2]> {
    let values = memory.knowledge.values.iter().flatten();
    values
        .fold(None, |range, &value| Some(range.map_or([value; 2], |[least, most]| [value.min(least), value.max(most)])))
}

pub fn legend(snapshot: Option<&Snapshot>, has_route: bool) -> Html {
    let range = snapshot.and_then(|snapshot| value_range(&snapshot.memory));
    let has_values = snapshot.is_some_and(|snapshot| snapshot.memory.algorithm != Algorithm::Grpo);
    let name = if has_values { "value" } else { "recent return" };
    let ramp =
        range.map(|[least, most]| html! { <>{format!("{name} {}", short(least))}<i class="ramp" />{short(most)}</> });
    let route = range.filter(|_| has_route).map(|_| html! { <><i class="route-key" />{"route"}</> });
    group("span", "legend note", [ramp.unwrap_or_default(), route.unwrap_or_default()])
}

fn outline(layout: &Layout) -> &'static str {
    if layout.is_hex { HEXAGON } else { SQUARE }
}

fn centre(layout: &Layout, place: Place) -> Point {
    if layout.is_hex { shapes::hexagon_centre(place) } else { shapes::square_centre(place) }
}

/// `value` as text that is short enough for a cell.
pub fn short(value: f64) -> String {
    match value.abs() {
        ..10.0 => decimal(value, 2),
        ..100.0 => decimal(value, 1),
        ..1e5 => decimal(value, 0),
        _ => format!("{value:.0e}"),
    }
}

/// Adds an arrow whose size grows with the action's probability. An action that does not move is a ring.
fn add_arrow(path: &mut String, (x, y): Point, heading: Option<i32>, probability: f64) {
    let reach = 5.0 + 14.0 * probability;
    let Some(degrees) = heading else {
        let radius = (0.75 * reach) as i32;
        let _ = write!(path, "M{} {y}a{radius} {radius} 0 1 0 0-.1", x - radius);
        return;
    };
    let (sine, cosine) = f64::from(degrees).to_radians().sin_cos();
    let at = |along: f64, across: f64| {
        format!(
            "{} {}",
            x + (along * cosine - across * sine).round() as i32,
            y + (along * sine + across * cosine).round() as i32
        )
    };
    let (tail, tip, barb) = (-reach, reach, 0.58 * reach);
    let _ = write!(
        path,
        "M{}L{}M{}L{}L{}",
        at(tail, 0.0),
        at(tip, 0.0),
        at(tip - barb, -barb),
        at(tip, 0.0),
        at(tip - barb, barb)
    );
}

/// The shapes that tell which cell the pointer is on. They are redrawn only when the grid's size or kind changes.
fn targets(layout: &Layout) -> Html {
    let layout = layout.clone();
    memo(format!("{} {:?}", layout.is_hex, layout.size), move || {
        let target = |place @ [row, column]: Place| {
            let (x, y) = centre(&layout, place);
            html! {
                <path class="spot" d={format!("M{x} {y}{}", outline(&layout))} data-place={format!("{row},{column}")} />
            }
        };
        html! { <g>{for layout.places().map(target)}</g> }
    })
}
