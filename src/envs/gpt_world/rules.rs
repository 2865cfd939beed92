use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::board::Board;
use super::board_set::BoardSet;
use super::hex::{Cell, Direction};
use super::templates::{Difficulty, TEMPLATES};
use super::text::board_text;
use super::types::{Action, Move, Observation, Options, Reply, State};
use crate::engine::{Chance, Ending, Environment, Episode, Error, HasSight, Metric, Transition};

const KEY_REWARD: f64 = 0.1;
const GOAL_REWARD: f64 = 1.0;
const INVALID_TURN_REWARD: f64 = -0.05;

pub struct GptWorld {
    pub(super) fixed_board: Option<Arc<Board>>,
    pub(super) difficulty: Difficulty,
    pub(super) example: u32,
    max_turns: u32,
}

#[derive(Clone)]
pub struct Game {
    pub board: Arc<Board>,
    pub player: Cell,
    pub has_key: bool,
    invalid_turns: u32,
    unreadable_turns: u32,
    pub last_event: Option<Event>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Moved(Direction),
    PickedUpKey,
    HitWall(Direction),
    HitEdge(Direction),
    NoKeyHere,
    Unreadable,
}

impl Event {
    pub fn is_valid(self) -> bool {
        matches!(self, Self::Moved(_) | Self::PickedUpKey)
    }
}

impl Game {
    pub fn on(board: Arc<Board>) -> Self {
        Self { player: board.start, board, has_key: false, invalid_turns: 0, unreadable_turns: 0, last_event: None }
    }

    /// Where the key lies, until it is taken.
    pub fn key(&self) -> Option<Cell> {
        (!self.has_key).then_some(self.board.key)
    }

    pub fn is_solved(&self) -> bool {
        self.has_key && self.player == self.board.goal
    }

    pub fn play(&mut self, chosen: Move) -> Event {
        match chosen {
            Move::Pickup if self.key() == Some(self.player) => {
                self.has_key = true;
                Event::PickedUpKey
            }
            Move::Pickup => Event::NoKeyHere,
            Move::Go(direction) => match self.player.neighbour(direction) {
                next if self.board.open.contains(next) => {
                    self.player = next;
                    Event::Moved(direction)
                }
                next if self.board.walls.contains(&next) => Event::HitWall(direction),
                _ => Event::HitEdge(direction),
            },
        }
    }
}

/// The board that the `board` option chooses. `choice` has passed the schema: it is null, a template's id or a board.
fn chosen_board(choice: Value) -> Result<Option<Board>, Error> {
    let spec = match TEMPLATES.iter().find(|template| choice == template.id) {
        Some(template) => Some(template.into()),
        None => serde_json::from_value(choice).map_err(|error| Error::new(error.to_string()))?,
    };
    spec.map(Board::new).transpose()
}

impl Environment for GptWorld {
    const STEP_LIMIT_OPTION: &'static str = "max_turns";

    type Options = Options;
    type Action = Action;
    type Observation = Observation;
    type Game = Game;

    fn new(Options { difficulty, example, max_turns, board }: Options) -> Result<Self, Error> {
        let fixed_board = chosen_board(board).map_err(|error| error.at("board"))?.map(Arc::new);
        Ok(Self { fixed_board, difficulty, example, max_turns })
    }

    fn step_limit(&self) -> u32 {
        self.max_turns
    }

    fn reset(&self, seed: u64, _chance: &mut impl Chance) -> Game {
        let board = self.fixed_board.clone().unwrap_or_else(|| {
            let mut boards = BoardSet::new(seed, self.difficulty);
            boards.skip(self.example);
            Arc::new(boards.next_board())
        });
        Game::on(board)
    }

    fn step(&self, game: &mut Game, action: &Action, _chance: &mut impl Chance) -> Result<Transition, Error> {
        let event = match action.action {
            Reply::Move(chosen) => game.play(chosen),
            Reply::Unreadable(_) => Event::Unreadable,
        };
        game.invalid_turns += u32::from(!event.is_valid());
        game.unreadable_turns += u32::from(event == Event::Unreadable);
        game.last_event = Some(event);
        let reward = match event {
            _ if game.is_solved() => GOAL_REWARD,
            Event::PickedUpKey => KEY_REWARD,
            Event::Moved(_) => 0.0,
            _ => INVALID_TURN_REWARD,
        };
        Ok(Transition { reward, ending: game.is_solved().then_some(Ending::Solved) })
    }

    fn legal_actions(&self, _game: &Game) -> Vec<Action> {
        Move::ALL.map(Action::from).into()
    }

    fn message(episode: &Episode<Self>) -> String {
        let game = episode.game();
        let happened = match episode.game().last_event {
            None => "Pick up the key, then reach the goal.".into(),
            Some(_) if game.is_solved() => "Reached the goal with the key.".into(),
            Some(Event::Moved(direction)) => {
                let remark = match game.player {
                    cell if Some(cell) == game.key() => " The key is here: Pickup takes it.",
                    cell if cell == game.board.goal => " This is the goal, but it needs the key.",
                    _ => "",
                };
                format!("Moved {}.{remark}", direction.words())
            }
            Some(Event::PickedUpKey) => "Picked up the key. Now for the goal.".into(),
            Some(Event::HitWall(direction)) => format!("Invalid turn: {} runs into a wall.", direction.name()),
            Some(Event::HitEdge(direction)) => format!("Invalid turn: {} leaves the board.", direction.name()),
            Some(Event::NoKeyHere) => "Invalid turn: there is no key here to pick up.".into(),
            Some(Event::Unreadable) => "Invalid turn: that is not one of UR, R, DR, DL, L, UL, Pickup.".into(),
        };
        if episode.is_truncated() { happened + " No turns left." } else { happened }
    }

    fn observation(episode: &Episode<Self>) -> Observation {
        let game = episode.game();
        Observation {
            board: board_text(game, episode.step_count()),
            boundary: game.board.boundary,
            player: game.player.pair(),
            key: game.key().map(Cell::pair),
            goal: game.board.goal.pair(),
            walls: game.board.wall_pairs(),
            picked_key: game.has_key,
            valid_action: episode.game().last_event.is_none_or(Event::is_valid),
            turn_count: episode.step_count(),
            message: Self::message(episode),
        }
    }

    fn state(episode: &Episode<Self>) -> impl Serialize + JsonSchema {
        let game = episode.game();
        State {
            board_id: game.board.id.clone(),
            difficulty: game.board.difficulty.clone(),
            player: game.player.pair(),
            picked_key: game.has_key,
            turn_count: episode.step_count(),
            max_turns: episode.rules().max_turns,
            invalid_actions: game.invalid_turns,
            optimal_actions: game.board.solution_names(),
        }
    }

    fn metrics(episode: &Episode<Self>) -> Vec<Metric> {
        let (game, turns) = (episode.game(), f64::from(episode.step_count()));
        vec![
            ("picked_key", game.has_key.into()),
            ("invalid_actions", game.invalid_turns.into()),
            ("unreadable_actions", game.unreadable_turns.into()),
            ("turn_count", turns),
            ("optimality_gap", if game.is_solved() { turns - game.board.solution.len() as f64 } else { -1.0 }),
        ]
    }
}

impl HasSight for GptWorld {
    /// Nothing in this game is hidden from the player.
    type Sight<'a> = &'a Game;

    fn sight<'a>(&'a self, game: &'a Game) -> &'a Game {
        game
    }
}
