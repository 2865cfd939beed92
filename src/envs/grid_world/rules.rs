use super::grid::{Cell, Direction, Grid, Terrain};
use super::policies::POLICIES;
use super::table::TABLE;
use super::types::{Action, Observation, Options, State};
use crate::engine::{About, Chance, Ending, Environment, Episode, Error, Policy, Preset, Table, Transition};

pub struct GridWorld {
    pub grid: Grid,
    pub options: Options,
}

#[derive(Clone, Copy)]
pub struct Event {
    /// The way the agent really went, or tried to.
    direction: Direction,
    slipped: bool,
    /// What lay that way; nothing at the edge.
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
        let (direction, _) = episode.rules().grid.suggestion(*episode.game())?;
        episode.ending().is_none().then_some(direction)
    }
}

impl Environment for GridWorld {
    const ABOUT: About = About {
        presets: &[
            Preset {
                title: "Maze",
                options: r#"{"size":7,"walls":[[0,1],[1,1],[2,1],[4,0],[4,1],[4,2],[4,3],[3,3],[2,3],[1,3],[1,5],[2,5],[2,6],[4,5],[5,5],[6,5],[6,2]],"pits":[[5,3]]}"#,
            },
            Preset {
                title: "Frozen lake",
                options: r#"{"size":4,"pits":[[1,1],[1,3],[2,3],[3,0]],"step_reward":0,"pit_reward":0,"slip":0.6666666666666666}"#,
            },
            Preset {
                title: "Cliff",
                options: r#"{"size":6,"start":[5,0],"pits":[[5,1],[5,2],[5,3],[5,4]],"step_reward":-1,"goal_reward":0,"pit_reward":-100}"#,
            },
            Preset { title: "Paid by the step", options: r#"{"step_reward":0.1,"max_steps":200}"# },
        ],
        ..About::new(
            "grid_world",
            "Grid World",
            "Walk a 5x5 grid to the goal. Every step costs a little.",
            include_str!("schemas.json"),
        )
    };
    const POLICIES: &'static [Policy<Self>] = POLICIES;
    const TABLE: Option<Table<Self>> = Some(TABLE);

    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    type State = State;
    /// Where the agent is.
    type Game = Cell;
    type Event = Event;
    type Sight<'a> = Sight<'a>;
    /// A path, from the agent on.
    type Plan = Vec<Cell>;

    fn new(options: Options) -> Result<Self, Error> {
        Ok(Self { grid: Grid::new(&options)?, options })
    }

    fn step_limit(&self) -> u32 {
        self.options.max_steps
    }

    fn reset(&self, _seed: u64, _chance: &mut impl Chance) -> Cell {
        self.grid.start
    }

    #[inline(always)]
    fn step(&self, agent: &mut Cell, action: &Action, chance: &mut impl Chance) -> Result<Transition<Event>, Error> {
        let direction = self.after_slipping(action.action, chance);
        let next = self.grid.neighbour(*agent, direction);
        let met = next.map(|cell| self.grid.terrain(cell));
        let event = Event { direction, slipped: direction != action.action, met };
        *agent = next.filter(|_| !event.was_blocked()).unwrap_or(*agent);
        let (reward, ending) = match met {
            Some(Terrain::Goal) => (self.options.goal_reward, Some(Ending::Solved)),
            Some(Terrain::Pit) => (self.options.pit_reward, Some(Ending::Failed("pit"))),
            _ => (self.options.step_reward, None),
        };
        Ok(Transition { reward, event, ending })
    }

    fn legal_actions(&self, _agent: &Cell) -> Vec<Action> {
        Direction::ALL.map(|action| Action { action }).into()
    }

    fn sight<'a>(&'a self, agent: &'a Cell) -> Sight<'a> {
        Sight { grid: &self.grid, agent: *agent }
    }

    fn message(episode: &Episode<Self>) -> String {
        let Some(Event { direction, slipped, met }) = episode.last_event() else {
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
        let Cell { x, y } = *episode.game();
        Observation { x, y, suggested_action: Self::suggested_action(episode), message: Self::message(episode) }
    }

    fn state(episode: &Episode<Self>) -> State {
        let (grid, agent) = (&episode.rules().grid, episode.game());
        State {
            agent_x: agent.x,
            agent_y: agent.y,
            goal_x: grid.goal.x,
            goal_y: grid.goal.y,
            grid_size: grid.size,
            episode_steps: episode.step_count(),
        }
    }
}
