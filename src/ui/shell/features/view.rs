use std::sync::LazyLock;

use yew::prelude::*;

use super::Features;
use crate::ui::shell::{Dispatch, Message, Slot, State};

/// The layouts that several features share.
const FIRST_STYLES: &str = concat!(
    include_str!("../../../../static/styles/workspace.css"),
    include_str!("../../../../static/styles/results.css"),
    include_str!("../../../../static/styles/player-panel.css"),
);
/// These rearrange every feature's view.
const LAST_STYLES: &str = concat!(
    include_str!("../../../../static/styles/lesson-layout.css"),
    include_str!("../../../../static/styles/presenting.css"),
);

/// How a feature shows itself.
pub trait Draw {
    const STYLE: &str = "";

    /// `None` leaves the slot to another feature.
    fn draw(&self, _slot: Slot, _state: &State, _dispatch: &Dispatch) -> Option<Html> {
        None
    }
}

/// A dispatch that takes the messages of one feature.
pub fn narrowed<M: Into<Message> + 'static>(dispatch: &Dispatch) -> Callback<M> {
    dispatch.reform(M::into)
}

pub fn style() -> Html {
    static ALL: LazyLock<String> = LazyLock::new(|| [FIRST_STYLES, &Features::STYLES.concat(), LAST_STYLES].concat());
    html! { <style key="style">{AttrValue::Static(&ALL)}</style> }
}
