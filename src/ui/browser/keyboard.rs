//! Sends keys and swipes to the game, unless the focused control has a better claim to them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlSelectElement, KeyboardEvent};

use super::{services, swipe};
use crate::engine::view::{BACKSPACE, ENTER};
use crate::envs::registry::Handle;
use crate::ui::play::{Play, PlayMessage, Tab, spelled_length};
use crate::ui::shell::{Dispatch, Message};

const TEXT_FIELDS: &str = "textarea, code-editor, input:not([type=range], [type=checkbox], [type=file])";
const ARROW_USERS: &str = "[type=range], [role=tab], [tabindex='0']:not(button)";
const SPACE_USERS: &str = "button, a, select, summary, input:not([type=range]), #panel-body";

pub struct Keyboard {
    focus: Rc<Focus>,
    _listeners: [EventListener; 5],
}

#[derive(Default)]
struct Focus {
    game: RefCell<Option<Game>>,
    /// Someone who clicks the timeline or a menu, then presses an arrow, means the game. Someone who
    /// reached it with Tab means the control.
    last_clicked: RefCell<Option<Element>>,
    /// Whether a letter has been typed since the latest Tab. Enter then ends the word, whatever has the focus.
    is_spelling: Cell<bool>,
    /// Whether keys are stepping through a closed menu, which then needs the focus for its next step.
    is_stepping: Cell<bool>,
}

#[derive(Clone)]
struct Game {
    env: Handle,
    is_done: bool,
    /// Whether Play would go on without calling in the best policy.
    can_play: bool,
    tab: Tab,
}

impl Game {
    /// The short name of the key's action.
    fn action_for_key(&self, key: &str) -> Option<String> {
        (self.env.view.action_for_key)(key).map(|action| self.env.short_name(&action))
    }
}

impl Keyboard {
    pub fn listen(dispatch: &Dispatch) -> Self {
        let focus = Rc::new(Focus::default());
        let (for_swipes, on_swipe) = (Rc::clone(&focus), dispatch.clone());
        let [swipe_start, swipe_end] = swipe::listen(move |key| {
            let game = for_swipes.game.borrow().clone().filter(|game| !game.is_done);
            if let Some(name) = game.and_then(|game| game.action_for_key(key)) {
                on_swipe.emit(PlayMessage::Act(name).into());
            }
        });
        let (for_pointer, for_keys, dispatch) = (Rc::clone(&focus), Rc::clone(&focus), dispatch.clone());
        let pointer = EventListener::new(&window(), "pointerdown", move |event| {
            for_pointer.is_stepping.set(false);
            // A redraw may replace what is inside a button, so the button itself is remembered.
            let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
            for_pointer
                .last_clicked
                .replace(target.map(|target| target.closest("button").ok().flatten().unwrap_or(target)));
        });
        let options = EventListenerOptions::enable_prevent_default();
        let keys = EventListener::new_with_options(&window(), "keydown", options, move |event| {
            if let Some(message) = event.dyn_ref().and_then(|event| for_keys.message_for(event)) {
                event.prevent_default();
                dispatch.emit(message);
            }
        });
        let for_picks = Rc::clone(&focus);
        // A menu would take the letters and the arrows that are meant for the game.
        let picks = EventListener::new(&window(), "change", move |event| {
            let menu = event.target().and_then(|target| target.dyn_into::<HtmlSelectElement>().ok());
            if let Some(menu) = menu.filter(|_| !for_picks.is_stepping.get()) {
                let _ = menu.blur();
            }
        });
        Self { focus, _listeners: [pointer, keys, picks, swipe_start, swipe_end] }
    }

    pub fn follow(&self, play: Option<&Play>) {
        let game = |play: &Play| {
            let is_done = play.timeline.now().is_done();
            Game { env: play.timeline.env().clone(), is_done, can_play: is_done || play.can_advance(), tab: play.tab }
        };
        self.focus.game.replace(play.map(game));
    }
}

impl Focus {
    fn message_for(&self, event: &KeyboardEvent) -> Option<Message> {
        let key = event.key();
        match key.as_str() {
            "Escape" => return Some(Message::Escape),
            "Tab" => drop((self.last_clicked.take(), self.is_spelling.take())),
            _ => {}
        }
        let target: Option<Element> = event.target().and_then(|target| target.dyn_into().ok());
        let is_on = |selector| target.as_ref().is_some_and(|target| target.matches(selector) == Ok(true));
        let was_clicked = target.as_ref().is_some_and(|target| target.contains(self.last_clicked.borrow().as_deref()));
        self.is_stepping.set(is_on("select") && !matches!(key.as_str(), ENTER | " "));
        // AltGr, which types letters such as ł, counts as Ctrl and Alt on Windows.
        let is_shortcut =
            (event.ctrl_key() || event.alt_key() || event.meta_key()) && !event.get_modifier_state("AltGraph");
        if is_shortcut || is_on(TEXT_FIELDS) || (is_on("select") && !was_clicked) {
            return None;
        }

        if key == "?" {
            return Some(Message::ToggleKeys);
        }
        let game = self.game.borrow().clone()?;
        if spelled_length(&game.env).is_some() && !game.is_done {
            let is_letter = matches!(key.as_bytes(), [letter] if letter.is_ascii_alphabetic());
            let ends_word = key == ENTER
                && (self.is_spelling.take() || !is_on(SPACE_USERS) || (was_clicked && is_on("[data-key]")));
            if is_letter || ends_word || key == BACKSPACE {
                self.is_spelling.set(!ends_word);
                return Some(PlayMessage::Spell(key).into());
            }
        }
        let is_arrow = key.starts_with("Arrow");
        let is_for_control = is_arrow && is_on(ARROW_USERS) && !was_clicked;
        if let Some(action) = game.action_for_key(&key).filter(|_| !is_for_control) {
            // Holding an arrow walks on, but holding a letter should not guess it again and again.
            let is_wanted = !game.is_done && (is_arrow || !event.repeat());
            event.prevent_default();
            return is_wanted.then(|| PlayMessage::Act(action).into());
        }
        if let Some(tab) = game.tab.reached_by(&key).filter(|_| is_on("[role=tab]")) {
            services::focus(&tab.id());
            return Some(PlayMessage::ShowTab(tab).into());
        }
        // A click leaves the focus on its button, and Space would press that again. It plays or pauses instead, but
        // it never hands an episode that a person is playing to a policy.
        if key == " " && was_clicked && is_on("button") {
            event.prevent_default();
            return (game.can_play && !event.repeat()).then(|| PlayMessage::TogglePlayback.into());
        }
        Some(Message::Play(match key.as_str() {
            " " if !is_on(SPACE_USERS) && !event.repeat() => PlayMessage::TogglePlayback,
            "," => PlayMessage::StepBack,
            "." => PlayMessage::StepForward,
            _ => return None,
        }))
    }
}
