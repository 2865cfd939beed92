//! Draws a learned table that is laid out as small grids.

use yew::prelude::*;

use super::map::{short, value_range};
use crate::engine::decimal;
use crate::envs::registry::table_picture::{Panel, Square, TablePicture};
use crate::lab::learn::Memory;
use crate::ui::widgets::block;

/// With more squares, their numbers would be too small to read.
const MOST_NUMBERED_SQUARES: usize = 100;

pub struct TablePictureView<'a> {
    pub picture: TablePicture,
    pub memory: &'a Memory,
    /// The state that was just updated.
    pub focus: Option<usize>,
    /// Describes a state in words: its name and its row of the table.
    pub describe: &'a dyn Fn(usize) -> String,
}

impl TablePictureView<'_> {
    pub fn view(&self) -> Html {
        let squares: usize =
            self.picture.panels.iter().flat_map(|panel| &panel.rows).map(|(_, squares)| squares.len()).sum();
        let range = value_range(self.memory).unwrap_or_default();
        let class = classes!(
            "sheet",
            (squares <= MOST_NUMBERED_SQUARES).then_some("roomy"),
            (self.picture.panels.len() > 2).then_some("many")
        );
        html! {
            <>
                <div {class} data-testid="board" role="region" aria-label="The learned table" tabindex="0">
                    {for self.picture.panels.iter().map(|panel| self.panel(panel, range, squares <= MOST_NUMBERED_SQUARES))}
                </div>
                {block("p", "note sheet-caption", [self.picture.caption, if self.picture.signs.is_empty() { "" } else { " ~ is a tie." }].concat())}
            </>
        }
    }

    fn panel(&self, panel: &Panel, range: [f64; 2], is_numbered: bool) -> Html {
        let is_named = panel.rows.iter().any(|(name, _)| !name.is_empty());
        let heading = |scope: &'static str, name: &String| {
            if name.is_empty() {
                html! { <td /> }
            } else {
                html! { <th {scope}>{name}</th> }
            }
        };
        let row = |(name, squares): &(String, Vec<Square>)| {
            html! {
                <tr>
                    {is_named.then(|| heading("row", name))}
                    {for squares.iter().map(|&square| self.square(square, range, is_numbered))}
                </tr>
            }
        };
        let head = (!panel.column_names.is_empty()).then(|| {
            html! {
                <tr>
                    {is_named.then(|| html! { <td /> })}{for panel.column_names.iter().map(|name| heading("col", name))}
                </tr>
            }
        });
        html! { <table><caption>{&panel.title}</caption>{head}{for panel.rows.iter().map(row)}</table> }
    }

    fn square(&self, square: Square, [least, most]: [f64; 2], is_numbered: bool) -> Html {
        let share_of =
            |value: f64| if most - least > 1e-9 { ((value - least) / (most - least)).clamp(0.0, 1.0) } else { 0.0 };
        let (state, action) = match square {
            Square::Mark(mark) => return block("td", "marked", mark),
            Square::State(state) => (state, None),
            Square::Action(state, action) => (state, Some(action)),
        };
        let Some(value) = self.memory.knowledge.values[state] else { return block("td", "square", "") };
        let best = usize::from(self.memory.knowledge.policy[state]);
        let (share, content, is_ringed) = match (action, self.memory.probabilities(state)) {
            (None, _) => {
                let row = self.memory.row(state);
                let is_tied = row.iter().filter(|&&rating| rating == row[best]).count() > 1;
                let sign = if is_tied {
                    "~".into()
                } else {
                    block("b", if best == 0 { "" } else { "later" }, self.picture.signs[best])
                };
                (
                    share_of(value),
                    html! { <>{sign}{is_numbered.then(|| block("small", "", short(value)))}</> },
                    self.focus == Some(state),
                )
            }
            (Some(action), Some(shares)) => {
                (shares[action], format!("{}%", decimal(100.0 * shares[action], 0)).into(), action == best)
            }
            (Some(action), None) => {
                let rating = self.memory.row(state)[action];
                (share_of(rating), short(rating).into(), action == best)
            }
        };
        let (class, style) = (if is_ringed { "square ringed" } else { "square" }, format!("--share:{share:.2}"));
        html! { <td {class} {style} title={(self.describe)(state)}>{content}</td> }
    }
}
