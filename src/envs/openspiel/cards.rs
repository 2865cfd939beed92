//! Playing cards, 100 units wide and 140 tall, drawn around their centres.

use yew::prelude::*;

use crate::engine::view::shapes::{self, Point};

const OUTLINE: &str = "M-40-70h80q10 0 10 10v120q0 10-10 10h-80q-10 0-10-10v-120q0-10 10-10";

/// `face` is a rank and a suit, or `None` for a card that lies face down.
pub fn card((x, y): Point, face: Option<(String, &'static str)>, is_lit: bool) -> Html {
    let class = match &face {
        None => "playing-card down",
        Some((_, "♦" | "♥")) => "playing-card red",
        Some(_) => "playing-card",
    };
    // The rank goes in the corner, so that it shows when cards overlap.
    let marks = face.map(|(rank, suit)| {
        html! {
            <>{shapes::label((-22, -42), rank)}<g class="suit">{shapes::label((0, 24), suit.into())}</g></>
        }
    });
    let content =
        html! { <g {class}>{shapes::path("", OUTLINE)}{marks}{is_lit.then(|| shapes::path("lit", OUTLINE))}</g> };
    shapes::placed("labels", (x, y), content)
}

pub fn caption(at: Point, text: String, is_lit: bool) -> Html {
    html! {
        <g class={if is_lit { "labels hand-name is-lit" } else { "labels hand-name" }}>{shapes::label(at, text)}</g>
    }
}
