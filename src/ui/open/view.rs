//! The buttons that step through a file of several records.

use yew::prelude::*;

use super::{OpenMessage, Opener};
use crate::ui::shell::{Dispatch, Draw, Slot, State};
use crate::ui::widgets::{Button, group};

impl Draw for Opener {
    fn draw(&self, slot: Slot, state: &State, dispatch: &Dispatch) -> Option<Html> {
        let file = self.paged_file(state).filter(|_| slot == Slot::Pager)?;
        let button = |label, position: Option<usize>| {
            Button::new(label).enabled(position.is_some()).sends(dispatch, OpenMessage::Record(position.unwrap_or(0)))
        };
        let next = Some(file.position + 1).filter(|&next| next < file.record_count());
        Some(group(
            "div",
            "ways-on",
            [button("Previous record", file.position.checked_sub(1)), button("Next record", next)],
        ))
    }
}
