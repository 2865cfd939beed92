//! What an environment needs to draw itself in the page. The page knows views only as [`AnyView`].

use yew::prelude::*;

use crate::engine::{Environment, Episode, Player};
use crate::protocol::{Session, short_name, to_json};

pub trait View: Environment {
    /// CSS, with every selector under `.<id>` or a class of the view's own.
    const STYLE: &'static str;
    /// The README as HTML: use [`readme!`].
    const README: &'static str;
    /// How to play, in one line.
    const HINT: &'static str;

    fn board(scene: &Scene<Self>) -> Html;
    /// Buttons made with [`Scene::button`].
    fn controls(scene: &Scene<Self>) -> Html;
    /// The position in words, for screen readers.
    fn describe(episode: &Episode<Self>) -> String;
    /// The action of a key, named as in `KeyboardEvent.key`.
    fn action_for_key(key: &str) -> Option<Self::Action>;
}

/// The HTML that build.rs made from the README in this folder of `src/envs`.
macro_rules! readme {
    ($folder:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $folder, ".html"))
    };
}
pub(crate) use readme;

/// A click on an element with this attribute takes the action that it names.
pub const ACTION_ATTRIBUTE: &str = "data-action";

/// What the page asks a view to draw.
pub struct Request<'a> {
    /// From the reset up to the step in view.
    pub moments: &'a [Session],
    pub player: Option<&'a Player>,
    pub is_revealed: bool,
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

    /// Recent positions, oldest first, ending with the one in view.
    pub fn recent_games(&self) -> impl Iterator<Item = &E::Game> {
        const MOST: usize = 60;
        let moments = self.request.moments;
        moments[moments.len().saturating_sub(MOST)..].iter().filter_map(Session::episode::<E>).map(Episode::game)
    }

    /// The action's short name, if a click may take it: not on a card, nor once the episode is over.
    pub fn clickable(&self, action: &E::Action) -> Option<String> {
        self.is_live().then(|| name_of(action))
    }

    /// `label` is what a screen reader says.
    pub fn button(&self, action: &E::Action, class: &'static str, label: String, content: Html) -> Html {
        let name = name_of(action);
        let is_next = self.next_action.as_ref() == Some(&name);
        action_button(name, self.is_live(), classes!("action", class, is_next.then_some("next")), label, content)
    }

    fn is_live(&self) -> bool {
        !self.is_card() && self.episode.ending().is_none()
    }
}

fn name_of(action: &impl serde::Serialize) -> String {
    short_name(&to_json(action))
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
}

impl AnyView {
    pub const fn of<E: View>() -> Self {
        Self {
            style: E::STYLE,
            readme: E::README,
            hint: E::HINT,
            draw: draw::<E>,
            action_for_key: |key| E::action_for_key(key).as_ref().map(name_of),
        }
    }
}

fn draw<E: View>(request: &Request) -> Drawing {
    let Some(episode) = request.moments.last().and_then(Session::episode::<E>) else { return Drawing::default() };
    let next_action = request.player.and_then(|player| episode.choice(player)).as_ref().map(name_of);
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
