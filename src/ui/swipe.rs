//! A swipe across a board's `.swipe` area counts as an arrow key.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

use super::message::{Dispatch, PlayMessage};

const LEAST_PIXELS: i32 = 24;

pub fn listen(dispatch: &Dispatch) -> [EventListener; 2] {
    let point = |event: &web_sys::Event| event.dyn_ref().map(|event: &MouseEvent| (event.client_x(), event.client_y()));
    let (start, dispatch) = (Rc::new(Cell::new(None)), dispatch.clone());
    let started = Rc::clone(&start);
    let down = EventListener::new(&window(), "pointerdown", move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        started.set(point(event).filter(|_| target.is_some_and(|target| target.matches(".swipe") == Ok(true))));
    });
    let up = EventListener::new(&window(), "pointerup", move |event| {
        let Some((right, down)) = start.take().zip(point(event)).map(|(from, to)| (to.0 - from.0, to.1 - from.1))
        else {
            return;
        };
        let (keys, distance) = if right.abs() > down.abs() {
            (["ArrowLeft", "ArrowRight"], right)
        } else {
            (["ArrowUp", "ArrowDown"], down)
        };
        if distance.abs() >= LEAST_PIXELS {
            dispatch.emit(PlayMessage::Swipe(keys[usize::from(distance > 0)]).into());
        }
    });
    [down, up]
}
