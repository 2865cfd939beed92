//! A swipe across a board's `.swipe` area counts as an arrow key.

use std::cell::Cell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, MouseEvent};

const LEAST_PIXELS: i32 = 24;

/// `on_swipe` gets the name of the arrow key.
pub fn listen(on_swipe: impl Fn(&str) + 'static) -> [EventListener; 2] {
    let point = |event: &web_sys::Event| event.dyn_ref().map(|event: &MouseEvent| (event.client_x(), event.client_y()));
    let start = Rc::new(Cell::new(None));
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
            on_swipe(keys[usize::from(distance > 0)]);
        }
    });
    [down, up]
}
