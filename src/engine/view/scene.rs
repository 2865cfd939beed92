//! The trait of a game's own view, and what the page gives it to draw.

use std::any::Any;

use serde_json::Value;
use yew::prelude::*;

use super::plain;
use crate::engine::json::{AnyEpisode, Description, Options, to_json};
use crate::engine::{Environment, Episode, excerpt};

/// Only `board` is needed. The rest defaults to a button for each legal action, and no keys.
pub trait View: Environment {
    /// CSS, with every selector under `.<id>` or a class of the view's own.
    const STYLE: &'static str = "";
    /// How to play, in one line.
    const HINT: &'static str = plain::HINT;

    fn board(scene: &Scene<Self>) -> Html;

    /// Buttons made with [`Scene::button`].
    fn controls(scene: &Scene<Self>) -> Html {
        plain::controls(scene.request)
    }

    /// The position in words, for screen readers.
    fn describe(_episode: &Episode<Self>) -> String {
        plain::DESCRIPTION.into()
    }

    /// The action of a key, named as in `KeyboardEvent.key`.
    fn action_for_key(_key: &str) -> Option<Self::Action> {
        None
    }

    /// The word for an action whose short name is only a number.
    fn action_word(_short_name: &str) -> Option<&'static str> {
        None
    }

    /// Whether the option with this name has any effect beside the `options` that are set. Forms hide one that has none.
    fn takes_option(_name: &str, _options: &Options) -> bool {
        true
    }
}

/// A click on an element with this attribute takes the action that it names.
pub const ACTION_ATTRIBUTE: &str = "data-action";
/// A click on an element with this attribute presses the key that it names, for spelling a word.
pub const KEY_ATTRIBUTE: &str = "data-key";
/// The dial is one number that a view can have set: by pointing at an element that has it in this attribute, or by
/// a slider that has the attribute empty.
pub const DIAL_ATTRIBUTE: &str = "data-dial";

/// What the page asks a view to draw.
pub struct Request<'a> {
    pub env: &'a Description,
    /// The episode after each step, from the reset up to the step in view.
    pub moments: &'a [AnyEpisode],
    /// The short name of the action that the selected policy would take next.
    pub next_action: Option<&'a str>,
    /// What that policy has in mind.
    pub plan: Option<&'a dyn Any>,
    pub is_revealed: bool,
    pub dial: Option<usize>,
    /// The letters of the word that is being spelled.
    pub spelled: &'a str,
    /// A card, in the gallery or for one of GRPO's rollouts, is only a picture.
    pub is_card: bool,
}

#[derive(Default)]
pub struct Drawing {
    pub board: Html,
    pub controls: Html,
    pub description: String,
}

impl Request<'_> {
    /// It has `aria-disabled`, since `disabled` would drop the focus of whoever just made the last move.
    pub(super) fn button(&self, action: &Value, class: &'static str, label: String, content: Html) -> Html {
        let (name, is_live) = (self.env.short_name(action), self.is_live());
        // What follows a dash is the dial's part.
        let is_next = self
            .next_action
            .is_some_and(|next| next == name || next.split_once('-').is_some_and(|(word, _)| word == name));
        html! {
            <button type="button" class={classes!("action", class, is_next.then_some("next"))}
                data-testid={format!("action-{name}")} aria-label={label}
                aria-disabled={(!is_live).then_some("true")} data-action={is_live.then_some(name)}>
                {content}
            </button>
        }
    }

    fn is_live(&self) -> bool {
        !self.is_card && self.moments.last().is_some_and(|now| !now.is_done())
    }
}

/// A [`Request`] in the game's own types.
pub struct Scene<'a, E: Environment> {
    pub episode: &'a Episode<E>,
    request: &'a Request<'a>,
}

impl<E: Environment> Scene<'_, E> {
    pub fn is_revealed(&self) -> bool {
        self.request.is_revealed
    }

    pub fn is_card(&self) -> bool {
        self.request.is_card
    }

    pub fn dial(&self) -> Option<usize> {
        self.request.dial
    }

    pub fn spelled(&self) -> &str {
        self.request.spelled
    }

    /// A key for spelling: a letter, Enter or Backspace.
    pub fn key(&self, key: &str, class: &'static str, label: String, content: Html) -> Html {
        let is_live = self.request.is_live();
        html! {
            <button type="button" class={classes!("action", class)} data-testid={format!("key-{key}")} aria-label={label}
                aria-disabled={(!is_live).then_some("true")} data-key={is_live.then(|| key.to_owned())}>
                {content}
            </button>
        }
    }

    /// The selected policy's plan, if it has one of this type.
    pub fn plan<Plan: Any>(&self) -> Option<&Plan> {
        self.request.plan?.downcast_ref()
    }

    /// The plan as a list, which is empty if the selected policy has none.
    pub fn planned<Item: Any>(&self) -> &[Item] {
        self.plan::<Vec<Item>>().map_or(&[], Vec::as_slice)
    }

    pub fn previous_game(&self) -> Option<&E::Game> {
        self.request.moments.iter().nth_back(1)?.typed::<E>().map(Episode::game)
    }

    /// Every position from the reset up to the one in view.
    pub fn games(&self) -> impl Iterator<Item = &E::Game> {
        self.request.moments.iter().filter_map(AnyEpisode::typed::<E>).map(Episode::game)
    }

    /// Recent positions, oldest first, ending with the one in view. A card is drawn seldom, and so gets them all.
    pub fn recent_games(&self) -> impl Iterator<Item = &E::Game> {
        const MOST: usize = 60;
        let moments = self.request.moments;
        moments[if self.is_card() { 0 } else { moments.len().saturating_sub(MOST) }..]
            .iter()
            .filter_map(AnyEpisode::typed::<E>)
            .map(Episode::game)
    }

    /// The action's short name, if a click may take it: not on a card, nor once the episode is over.
    pub fn clickable(&self, action: &E::Action) -> Option<String> {
        self.request.is_live().then(|| self.request.env.short_name(&to_json(action)))
    }

    /// `label` is what a screen reader says.
    pub fn button(&self, action: &E::Action, class: &'static str, label: String, content: Html) -> Html {
        self.request.button(&to_json(action), class, label, content)
    }
}

pub struct AnyView {
    pub style: &'static str,
    pub hint: &'static str,
    pub draw: fn(&Request) -> Drawing,
    pub action_for_key: fn(&str) -> Option<Value>,
    action_word: fn(&str) -> Option<&'static str>,
    takes_option: fn(&str, &Options) -> bool,
}

impl AnyView {
    pub const PLAIN: Self = Self {
        style: "",
        hint: plain::HINT,
        draw: plain::draw,
        action_for_key: |_| None,
        action_word: |_| None,
        takes_option: |_, _| true,
    };

    pub fn of<E: View>() -> Self {
        Self {
            style: E::STYLE,
            hint: E::HINT,
            draw: draw::<E>,
            action_for_key: |key| E::action_for_key(key).as_ref().map(to_json),
            action_word: E::action_word,
            takes_option: E::takes_option,
        }
    }

    /// What the log and the caption call an action, such as `2: right`.
    pub fn action_label(&self, short_name: &str) -> String {
        (self.action_word)(short_name).map_or_else(|| excerpt(short_name), |word| format!("{short_name}: {word}"))
    }

    /// An option that is set always shows, so that it can be taken out again.
    pub fn shows_option(&self, name: &str, options: &Options) -> bool {
        options.get(name).is_some() || (self.takes_option)(name, options)
    }
}

fn draw<E: View>(request: &Request) -> Drawing {
    let Some(episode) = request.moments.last().and_then(AnyEpisode::typed::<E>) else { return Drawing::default() };
    let scene = Scene { episode, request };
    Drawing {
        board: E::board(&scene),
        controls: if scene.is_card() { Html::default() } else { E::controls(&scene) },
        description: E::describe(episode),
    }
}
