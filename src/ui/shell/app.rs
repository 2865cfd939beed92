//! The one Yew component that has state. It hands each message to the reducer, and each effect to the browser.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::timers::callback::{Interval, Timeout};
use gloo::utils::{document, window};
use wasm_bindgen_futures::spawn_local;
use yew::html::Scope;
use yew::prelude::*;

use super::{Dispatch, Effect, Handover, Message, Notice, State};
use crate::envs::built_in;
use crate::ui::browser::keyboard::Keyboard;
use crate::ui::browser::{APP_ID, Effects, address, files, services};
use crate::ui::play::Tab;
use crate::ui::play::view::panel::scroll_to_current_step;

/// See `.arriving` in static/styles/panel.css.
const PANEL_DELAY_MS: u32 = 100;
/// A confirmation goes away after this long. An error stays until it is dealt with.
const INFORMATION_MS: u32 = 10_000;

pub struct App {
    state: State,
    dispatch: Dispatch,
    effects: Effects,
    keyboard: Keyboard,
    game_styles: AttrValue,
    /// The milliseconds between beats, and their timer.
    beat: Option<(u32, Interval)>,
    /// The step that the log was last scrolled to, and the timer that does it.
    log_scroll: Option<(usize, Timeout)>,
    /// The confirmation in view, and the timer that takes it away.
    information: Option<(String, Timeout)>,
    _listeners: Vec<EventListener>,
}

#[derive(Properties)]
pub struct Properties {
    /// What the small build left, if this is the full build taking over.
    pub handover: RefCell<Option<Handover>>,
}

impl PartialEq for Properties {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl Component for App {
    type Message = Message;
    type Properties = Properties;

    fn create(context: &Context<Self>) -> Self {
        let dispatch = dispatch_to(context.link().clone());
        let (host, modes, effects) = (services::host(), address::current_modes(), Effects::new(&dispatch));
        effects.address.acknowledge();
        let (state, first_effects) = match context.props().handover.take().filter(|_| cfg!(feature = "full")) {
            Some(handover) => State::take_over(host, modes, handover),
            None => State::start(host, modes, address::current_hash()),
        };
        let (address, navigated) = (effects.address.clone(), dispatch.clone());
        let mut listeners = files::listen_for_drops(&dispatch);
        listeners.push(EventListener::new(&window(), "popstate", move |_| {
            address.acknowledge();
            navigated.emit(Message::Returned(address::current_modes(), address::current_hash()));
        }));
        let mut app = Self {
            state,
            keyboard: Keyboard::listen(&dispatch),
            dispatch,
            effects,
            game_styles: built_in()
                .iter()
                .map(|env| [env.poster.map_or("", |poster| poster.style), env.view.style].concat())
                .collect::<String>()
                .into(),
            beat: None,
            log_scroll: None,
            information: None,
            _listeners: listeners,
        };
        app.carry_out(first_effects);
        app
    }

    fn update(&mut self, _context: &Context<Self>, message: Message) -> bool {
        let effects = self.state.update(message);
        self.carry_out(effects);
        true
    }

    fn view(&self, _context: &Context<Self>) -> Html {
        html! { <><style>{self.game_styles.clone()}</style>{super::view::page(&self.state, &self.dispatch)}</> }
    }

    fn rendered(&mut self, _context: &Context<Self>, is_first: bool) {
        if is_first {
            let show_panel = || {
                services::element(APP_ID).inspect(|app| app.set_class_name(""));
                scroll_to_current_step();
            };
            Timeout::new(PANEL_DELAY_MS, show_panel).forget();
        }
        // The log is scrolled later, since measuring it now would force a layout inside every step.
        let step = self.state.play_in_view().filter(|play| play.tab == Tab::Episode).map(|play| play.timeline.cursor());
        if step != self.log_scroll.as_ref().map(|(step, _)| *step) {
            self.log_scroll = step.map(|step| (step, Timeout::new(0, scroll_to_current_step)));
        }
        self.effects.rendered();
    }
}

/// Messages wait until their sender has returned, and are then handled and drawn together, before the browser's next event.
fn dispatch_to(app: Scope<App>) -> Dispatch {
    let waiting = Rc::new(RefCell::new(Vec::new()));
    Callback::from(move |message| {
        waiting.borrow_mut().push(message);
        let (app, waiting) = (app.clone(), Rc::clone(&waiting));
        spawn_local(async move { app.send_message_batch(waiting.take()) });
    })
}

impl App {
    /// Also brings the keyboard, the title and the timers into step with the state.
    fn carry_out(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            self.effects.run(effect);
        }
        self.keyboard.follow(self.state.play_in_view());

        let title = self.state.title();
        if document().title() != title {
            document().set_title(&title);
            window().scroll_to_with_x_and_y(0.0, 0.0);
        }

        let information = match &self.state.notice {
            Some(Notice::Information(text)) if self.state.pager_title().is_none() => Some(text),
            _ => None,
        };
        if information != self.information.as_ref().map(|(text, _)| text) {
            let dispatch = self.dispatch.clone();
            let dismiss = move || dispatch.emit(Message::DismissNotice);
            self.information = information.map(|text| (text.clone(), Timeout::new(INFORMATION_MS, dismiss)));
        }

        let beat_ms = self.state.beat_ms();
        if beat_ms != self.beat.as_ref().map(|(beat_ms, _)| *beat_ms) {
            let dispatch = self.dispatch.clone();
            self.beat = beat_ms.map(|beat_ms| (beat_ms, Interval::new(beat_ms, move || dispatch.emit(Message::Beat))));
        }
    }
}
