//! Spares the parts of the page that a step does not change from being rebuilt and compared at every step.

use std::rc::Rc;

use yew::prelude::*;

/// Calls `draw` again only when `inputs` changes, so `inputs` must tell apart all that `draw` depends on.
pub fn memo(inputs: String, draw: impl Fn() -> Html + 'static) -> Html {
    memo_of_any(inputs, Rc::new(draw))
}

fn memo_of_any(inputs: String, draw: Rc<dyn Fn() -> Html>) -> Html {
    html! { <Memo {inputs} {draw} /> }
}

struct Memo;

#[derive(Properties)]
struct MemoProperties {
    inputs: String,
    draw: Rc<dyn Fn() -> Html>,
}

impl PartialEq for MemoProperties {
    fn eq(&self, other: &Self) -> bool {
        self.inputs == other.inputs
    }
}

impl Component for Memo {
    type Message = ();
    type Properties = MemoProperties;

    fn create(_context: &Context<Self>) -> Self {
        Self
    }

    fn view(&self, context: &Context<Self>) -> Html {
        (context.props().draw)()
    }
}
