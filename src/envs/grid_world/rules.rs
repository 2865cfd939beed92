use schemars::JsonSchema;
use serde::Serialize;

use super::desc;
use super::direction::Direction;
use super::grid::{Cell, Grid, Terrain};
use super::types::{Action, Observation, Options, State};
use crate::engine::{Chance, Ending, Environment, Episode, Error, HasSight, Transition};

pub struct GridWorld {
    pub grid: Grid,
    pub options: Options,
}

#[derive(Clone)]
pub struct Game {
    pub agent: Cell,
    pub last_event: Option<Event>,
}

#[derive(Clone, Copy)]
pub struct Event {
    /// The way the agent really went, or tried to.
    direction: Direction,
    slipped: bool,
    /// The terrain that the agent moved towards, or `None` at the edge.
    met: Option<Terrain>,
}

impl Event {
    pub fn was_blocked(self) -> bool {
        matches!(self.met, None | Some(Terrain::Wall))
    }
}

pub struct Sight<'a> {
    pub grid: &'a Grid,
    pub agent: Cell,
}

impl GridWorld {
    fn after_slipping(&self, intended: Direction, chance: &mut impl Chance) -> Direction {
        let slip = self.options.slip;
        if slip == 0.0 {
            return intended;
        }
        let [one_side, other_side] = intended.sideways();
        [intended, one_side, other_side][chance.weighted(&[1.0 - slip, slip / 2.0, slip / 2.0])]
    }

    pub fn suggested_action(episode: &Episode<Self>) -> Option<Direction> {
        let (direction, _) = episode.rules().grid.suggestion(episode.game().agent)?;
        (episode.ending().is_none() && episode.rules().options.suggest).then_some(direction)
    }
}

impl Environment for GridWorld {
    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    type Game = Game;

    fn new(options: Options) -> Result<Self, Error> {
        let options = desc::spelled_out(options)?;
        Ok(Self { grid: Grid::new(&options)?, options })
    }

    fn step_limit(&self) -> u32 {
        self.options.max_steps
    }

    fn reset(&self, _seed: u64, _chance: &mut impl Chance) -> Game {
        Game { agent: self.grid.start, last_event: None }
    }

    #[inline(always)]
    fn step(&self, game: &mut Game, action: &Action, chance: &mut impl Chance) -> Result<Transition, Error> {
        let direction = self.after_slipping(action.action, chance);
        let next = self.grid.neighbour(game.agent, direction);
        let met = next.map(|cell| self.grid.terrain(cell));
        let event = Event { direction, slipped: direction != action.action, met };
        *game = Game { agent: next.filter(|_| !event.was_blocked()).unwrap_or(game.agent), last_event: Some(event) };
        let (reward, ending) = match met {
            Some(Terrain::Goal) => (self.options.goal_reward, Some(Ending::Solved)),
            Some(Terrain::Pit) => (self.options.pit_reward, Some(Ending::Failed("pit"))),
            _ => (self.options.step_reward, None),
        };
        Ok(Transition { reward, ending })
    }

    fn legal_actions(&self, _game: &Game) -> Vec<Action> {
        Direction::ALL.map(|action| Action { action }).into()
    }

    fn message(episode: &Episode<Self>) -> String {
        let Some(Event { direction, slipped, met }) = episode.game().last_event else {
            return format!("Reach the goal at {}.", episode.rules().grid.goal);
        };
        let (verb, outcome) = match met {
            None => ("Tried to go", " and hit the edge"),
            Some(Terrain::Wall) => ("Tried to go", " and hit a wall"),
            Some(Terrain::Open) => ("Moved", ""),
            Some(Terrain::Pit) => ("Moved", " and fell into a pit"),
            Some(Terrain::Goal) => ("Moved", " and reached the goal"),
        };
        let verb = if slipped { "Slipped" } else { verb };
        let cut_off = if episode.is_truncated() { " No steps left." } else { "" };
        format!("{verb} {}{outcome}.{cut_off}", direction.word())
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        let Cell { x, y } = episode.game().agent;
        let suggested_action = episode.rules().options.suggest.then(|| Self::suggested_action(episode));
        Observation { x, y, suggested_action, message: Self::message(episode) }
    }

    fn state(episode: &Episode<Self>) -> impl Serialize + JsonSchema {
        let (grid, agent) = (&episode.rules().grid, episode.game().agent);
        State {
            agent_x: agent.x,
            agent_y: agent.y,
            goal_x: grid.goal.x,
            goal_y: grid.goal.y,
            grid_size: grid.rows.max(grid.columns),
            episode_steps: episode.step_count(),
        }
    }
}

impl HasSight for GridWorld {
    type Sight<'a> = Sight<'a>;

    fn sight<'a>(&'a self, game: &'a Game) -> Sight<'a> {
        Sight { grid: &self.grid, agent: game.agent }
    }
}
