//! What an environment needs to draw itself in the page. The page knows views only as [`AnyView`].

use serde_json::Value;
use yew::prelude::*;

use crate::engine::{Environment, Episode, Player};
use crate::protocol::{Session, plain_text, short_name, to_json};

/// Only the README is needed. The rest defaults to the observation as text, and a button for each legal action.
pub trait View: Environment {
    /// The README as HTML: use [`readme!`].
    const README: &'static str;
    /// CSS, with every selector under `.<id>` or a class of the view's own.
    const STYLE: &'static str = "";
    /// How to play, in one line.
    const HINT: &'static str = "Pick an action, or send your own with the action form.";

    fn board(scene: &Scene<Self>) -> Html {
        let observation = to_json(&Self::observation(scene.episode));
        let lines = observation.as_object().into_iter().flatten().map(|(name, value)| {
            format!("{name}: {}\n", if value.is_string() { plain_text(value) } else { format!("{value:#}") })
        });
        text_board(lines.collect(), scene.is_card())
    }

    /// Buttons made with [`Scene::button`].
    fn controls(scene: &Scene<Self>) -> Html {
        let button = |action: &Self::Action| {
            scene.button(action, "plain", name_of::<Self>(action), name_of::<Self>(action).into())
        };
        scene.episode.rules().legal_actions(scene.episode.game()).iter().map(button).collect()
    }

    /// The position in words, for screen readers.
    fn describe(_episode: &Episode<Self>) -> String {
        "The observation.".into()
    }

    /// The action of a key, named as in `KeyboardEvent.key`.
    fn action_for_key(_key: &str) -> Option<Self::Action> {
        None
    }

    /// What a button or key does while the dial is set.
    fn with_dial(pressed: Self::Action, _dial: usize) -> Self::Action {
        pressed
    }
}

fn text_board(text: String, is_card: bool) -> Html {
    let text = if text.is_empty() { "(an empty observation)".into() } else { text };
    html! {
        <pre class="text-board" role="region" aria-label="Observation" tabindex={(!is_card).then_some("0")}>{text}</pre>
    }
}

/// The HTML that the build script made from the README in this folder of `src/envs`.
macro_rules! readme {
    ($folder:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $folder, ".html"))
    };
}
pub(crate) use readme;

/// A click on an element with this attribute takes the action that it names.
pub const ACTION_ATTRIBUTE: &str = "data-action";
/// The dial is one number that a view can have set: by pointing at an element that has it in this attribute, or by
/// a slider that has the attribute empty.
pub const DIAL_ATTRIBUTE: &str = "data-dial";

/// What the page asks a view to draw.
pub struct Request<'a> {
    /// From the reset up to the step in view.
    pub moments: &'a [Session],
    pub player: Option<&'a Player>,
    pub is_revealed: bool,
    pub dial: Option<usize>,
    /// A gallery card is only a picture.
    pub is_card: bool,
}

#[derive(Default)]
pub struct Drawing {
    pub board: Html,
    pub controls: Html,
    pub description: String,
    /// The policy's next action by its short name, and why.
    pub intention: Option<(String, String)>,
}

pub struct Scene<'a, E: Environment> {
    pub episode: &'a Episode<E>,
    pub plan: E::Plan,
    next_action: Option<String>,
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

    pub fn previous_game(&self) -> Option<&E::Game> {
        self.request.moments.iter().nth_back(1)?.episode::<E>().map(Episode::game)
    }

    /// Of every step up to the one in view.
    pub fn events(&self) -> impl Iterator<Item = E::Event> {
        self.request.moments.iter().filter_map(|moment| moment.episode::<E>()?.last_event())
    }

    /// Recent positions, oldest first, ending with the one in view.
    pub fn recent_games(&self) -> impl Iterator<Item = &E::Game> {
        const MOST: usize = 60;
        let moments = self.request.moments;
        moments[moments.len().saturating_sub(MOST)..].iter().filter_map(Session::episode::<E>).map(Episode::game)
    }

    /// The action's short name, if a click may take it: not on a card, nor once the episode is over.
    pub fn clickable(&self, action: &E::Action) -> Option<String> {
        self.is_live().then(|| name_of::<E>(action))
    }

    /// `label` is what a screen reader says.
    pub fn button(&self, action: &E::Action, class: &'static str, label: String, content: Html) -> Html {
        let name = name_of::<E>(action);
        // What follows a dash is the dial's part.
        let is_next = self
            .next_action
            .as_ref()
            .is_some_and(|next| *next == name || next.split_once('-').is_some_and(|(word, _)| word == name));
        action_button(name, self.is_live(), classes!("action", class, is_next.then_some("next")), label, content)
    }

    fn is_live(&self) -> bool {
        !self.is_card() && self.episode.ending().is_none()
    }
}

fn name_of<E: Environment>(action: &E::Action) -> String {
    short_name(E::SHORT_NAMES, &to_json(action))
}

/// `aria-disabled`, since `disabled` would drop the focus of whoever just made the last move.
fn action_button(name: String, is_live: bool, class: Classes, label: String, content: Html) -> Html {
    html! {
        <button type="button" {class} data-testid={format!("action-{name}")} aria-label={label}
            aria-disabled={(!is_live).then_some("true")} data-action={is_live.then_some(name)}>
            {content}
        </button>
    }
}

pub struct AnyView {
    pub style: &'static str,
    pub readme: &'static str,
    pub hint: &'static str,
    pub draw: fn(&Request) -> Drawing,
    /// Gives the action's short name.
    pub action_for_key: fn(&str) -> Option<String>,
    pub with_dial: fn(&Value, usize) -> Option<Value>,
}

impl AnyView {
    /// For the lab's module, which draws no episode and so need not carry the views.
    const UNUSED: Self = Self {
        style: "",
        readme: "",
        hint: "",
        draw: |_| Drawing::default(),
        action_for_key: |_| None,
        with_dial: |_, _| None,
    };

    pub const fn of<E: View>() -> Self {
        if cfg!(all(target_arch = "wasm32", feature = "lab")) {
            return Self::UNUSED;
        }
        Self {
            style: E::STYLE,
            readme: E::README,
            hint: E::HINT,
            draw: draw::<E>,
            action_for_key: |key| E::action_for_key(key).as_ref().map(name_of::<E>),
            with_dial: |action, dial| Some(to_json(&E::with_dial(serde_json::from_value(action.clone()).ok()?, dial))),
        }
    }
}

fn draw<E: View>(request: &Request) -> Drawing {
    let Some(episode) = request.moments.last().and_then(Session::episode::<E>) else { return Drawing::default() };
    let next_action = request.player.and_then(|player| episode.choice(player)).as_ref().map(name_of::<E>);
    let (reason, plan) =
        request.player.and_then(|player| episode.explanation(player)).map(|why| (why.reason, why.plan)).unzip();
    let scene = Scene { episode, plan: plan.unwrap_or_default(), next_action, request };
    Drawing {
        board: E::board(&scene),
        controls: if scene.is_card() { Html::default() } else { E::controls(&scene) },
        description: E::describe(episode),
        intention: scene.next_action.zip(reason),
    }
}
