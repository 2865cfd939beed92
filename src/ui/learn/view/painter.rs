//! Pointing at a map and painting on it, by mouse, touch and keyboard.

use web_sys::Element;
use yew::prelude::*;

use super::map::{Map, PLACE_ATTRIBUTE};
use crate::envs::registry::layout::{Brush, Layout, Place};
use crate::ui::widgets::{Button, block, group, icons, nearest_attribute, toggle};
use crate::ui::world::{Draft, DraftMessage};

/// Without `can_paint`, pointing only shows a cell's numbers.
pub fn board(map: &Map, can_paint: bool, dispatch: &Callback<DraftMessage>) -> Html {
    let onpointerdown = perhaps(dispatch, move |event: PointerEvent| {
        // Without releasing the capture, a touch would report only the cell that it began on.
        let _ = event.target_unchecked_into::<Element>().release_pointer_capture(event.pointer_id());
        let place = place_under(&event).filter(|_| event.button() == 0)?;
        Some(if can_paint { DraftMessage::StartStroke(place) } else { DraftMessage::Point(Some(place)) })
    });
    let onpointerover = {
        let dispatch = dispatch.clone();
        move |event: PointerEvent| {
            // The mouse button may have been released outside the board.
            if event.buttons() == 0 {
                dispatch.emit(DraftMessage::EndStroke);
            }
            place_under(&event).inspect(|&place| dispatch.emit(DraftMessage::Point(Some(place))));
        }
    };
    let onpointerleave =
        perhaps(dispatch, |event: PointerEvent| (event.pointer_type() == "mouse").then_some(DraftMessage::Point(None)));
    let onkeydown = {
        let (dispatch, layout, cursor) = (dispatch.clone(), map.layout.clone(), map.cursor);
        move |event: KeyboardEvent| {
            let place = cursor.filter(|&place| layout.has(place)).unwrap_or(layout.start);
            let message = match event.key().as_str() {
                " " | "Enter" if can_paint => DraftMessage::StartStroke(place),
                "z" if can_paint && (event.ctrl_key() || event.meta_key()) => DraftMessage::Undo,
                key if key.starts_with("Arrow") => DraftMessage::Point(Some(moved(&layout, place, key))),
                _ => return,
            };
            event.prevent_default();
            for message in [DraftMessage::EndStroke, message, DraftMessage::EndStroke] {
                dispatch.emit(message);
            }
        }
    };
    let label = if can_paint {
        "The world. Arrow keys pick a cell, and Space paints it."
    } else {
        "The world. Arrow keys pick a cell."
    };
    html! {
        <div class={classes!("board", "map", can_paint.then_some("painting"))} data-testid="board" role="application"
            aria-label={label} tabindex="0"
            {onpointerdown} {onpointerover} onpointerup={dispatch.reform(|_| DraftMessage::EndStroke)} {onpointerleave} {onkeydown}>
            {map.view()}
        </div>
    }
}

fn perhaps(
    dispatch: &Callback<DraftMessage>,
    message: impl Fn(PointerEvent) -> Option<DraftMessage> + 'static,
) -> Callback<PointerEvent> {
    let dispatch = dispatch.clone();
    Callback::from(move |event| {
        if let Some(message) = message(event) {
            dispatch.emit(message);
        }
    })
}

fn place_under(event: &Event) -> Option<Place> {
    let text = nearest_attribute(event, PLACE_ATTRIBUTE)?;
    let (row, column) = text.split_once(',')?;
    Some([row.parse().ok()?, column.parse().ok()?])
}

/// The cursor's place after an arrow key. On hexagons, moving up or down zigzags.
fn moved(layout: &Layout, place @ [row, column]: Place, key: &str) -> Place {
    let (stride, zigzag) = if layout.is_hex { (2, if column % 2 == 0 { 1 } else { -1 }) } else { (1, 0) };
    let offsets = match key {
        "ArrowUp" => [(-1, zigzag), (-1, -zigzag)],
        "ArrowDown" => [(1, zigzag), (1, -zigzag)],
        "ArrowLeft" => [(0, -stride); 2],
        _ => [(0, stride); 2],
    };
    let mut places =
        offsets.into_iter().map(|(down, right)| [row.wrapping_add_signed(down), column.wrapping_add_signed(right)]);
    places.find(|&place| layout.has(place)).unwrap_or(place)
}

pub fn brush_name(brush: Brush) -> &'static str {
    ["Wall", "Pit", "Erase", "Start", "Key", "Goal"][brush as usize]
}

pub fn palette(draft: &Draft, dispatch: &Callback<DraftMessage>) -> Html {
    let brushes = draft.record.env.mapping.map_or(&[][..], |mapping| mapping.brushes).iter().map(|&brush| {
        let onclick = dispatch.reform(move |_| DraftMessage::PickBrush(brush));
        let content = html! { <><i class="swatch" data-brush={brush_name(brush)} />{brush_name(brush)}</> };
        toggle(brush == draft.brush, onclick, content)
    });
    let resize =
        |label, steps| Button::new(label).enabled(draft.can_resize(steps)).sends(dispatch, DraftMessage::Resize(steps));
    let undo = Button::new("Undo").icon(icons::UNDO).enabled(draft.can_undo()).sends(dispatch, DraftMessage::Undo);
    html! {
        <>
            {block("p", "note", "Pick a brush, then click or drag on the board.")}
            <div class="choices brushes" role="group" aria-label="Brush">{for brushes}</div>
            {group("div", "choices", [resize("Smaller", -1), resize("Larger", 1), undo])}
        </>
    }
}
