use super::policies::POLICIES;
use super::types::{Action, Observation, Options, State};
use crate::engine::{About, Chance, Ending, Environment, Episode, Error, Policy, Transition};

const ID: &str = "template_id";
const TITLE: &str = "Template Title";

/// The options, checked. They do not change during an episode.
pub struct Rules {
    options: Options,
}

/// All that does change.
#[derive(Clone)]
pub struct Game {
    pub distance: i32,
}

impl Environment for Rules {
    const ABOUT: About = About::new(ID, TITLE, "Walk along a line to a target.", include_str!("schemas.json"));
    const POLICIES: &'static [Policy<Self>] = POLICIES;

    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    type State = State;
    type Game = Game;
    /// The move that was made.
    type Event = i32;
    /// Nothing in this game is hidden from a policy.
    type Sight<'a> = &'a Game;
    type Plan = ();

    fn new(options: Options) -> Result<Self, Error> {
        Ok(Self { options })
    }

    fn step_limit(&self) -> u32 {
        self.options.max_steps
    }

    fn reset(&self, _seed: u64, chance: &mut impl Chance) -> Game {
        Game { distance: 3 + chance.below(4) as i32 }
    }

    fn step(&self, game: &mut Game, action: &Action, _chance: &mut impl Chance) -> Result<Transition<i32>, Error> {
        if ![-1, 1].contains(&action.by) {
            return Err(Error::new(format!("by must be -1 or 1, not {}", action.by)));
        }
        game.distance -= action.by;
        let ending = (game.distance == 0).then_some(Ending::Solved);
        Ok(Transition { reward: f64::from(ending.is_some()), event: action.by, ending })
    }

    fn legal_actions(&self, _game: &Game) -> Vec<Action> {
        vec![Action { by: -1 }, Action { by: 1 }]
    }

    fn sight<'a>(&'a self, game: &'a Game) -> &'a Game {
        game
    }

    fn message(episode: &Episode<Self>) -> String {
        episode.last_event().map_or("Bring the distance to 0.".into(), |by| format!("Moved by {by}."))
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        Observation { distance: episode.game().distance, message: Self::message(episode) }
    }

    fn state(_episode: &Episode<Self>) -> State {
        State {}
    }
}
