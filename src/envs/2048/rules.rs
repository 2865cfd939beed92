use super::board::{Board, Slide};
use crate::engine::{Chance, Ending, Error, MAX_STEPS, Metric};
use crate::envs::openspiel::{ActionSet, Draws, Luck, Parameter, Spiel};

pub struct TwentyFortyEight {
    pub max_tile: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Position {
    /// The result of the latest move, with the new tile added to its board.
    pub slide: Slide,
    pub new_cell: Option<u8>,
    moves_and_draws: u32,
}

/// The number on a tile with this exponent, or 0 for an empty cell.
pub fn face(exponent: u8) -> u32 {
    (1 << exponent) & !1
}

impl TwentyFortyEight {
    #[inline]
    fn add_tile(&self, position: &mut Position, luck: &mut Luck<impl Chance>) -> Result<(), Error> {
        let empty = ActionSet(position.slide.board.empty_cells());
        let id = luck.draw(|chance| 2 * empty.pick(chance) + chance.weighted(&[0.9, 0.1]) as u8);
        let cell = id / 2;
        if !empty.contains(cell) {
            return Err(Error::new(format!("the script's draw {id} puts a tile in cell {cell}, which is taken")));
        }
        position.slide.board.0[usize::from(cell)] = 1 + id % 2;
        position.new_cell = Some(cell);
        position.moves_and_draws += 1;
        Ok(())
    }

    /// Only a merge can make `max_tile`, so the board is searched only after a move that paid at least that much.
    #[inline]
    fn has_max_tile(&self, slide: &Slide) -> bool {
        slide.points >= self.max_tile && slide.board.0.into_iter().any(|tile| face(tile) == self.max_tile)
    }

    fn is_out_of_moves(&self, position: &Position) -> bool {
        position.moves_and_draws >= 4 * self.max_tile
    }
}

impl Spiel for TwentyFortyEight {
    const NAME: &'static str = "2048";
    // With a `max_tile` of 4, the first tile could end the game before any move.
    const PARAMETERS: &'static [Parameter] = &[Parameter { name: "max_tile", default: 2048, range: [5, 131_072] }];
    const ACTIONS: &'static [&'static str] = &["up", "right", "down", "left"];
    const STEP_LIMIT: u32 = MAX_STEPS;

    type Position = Position;
    type Seen = Board;

    fn new(parameters: &[u32]) -> Result<Self, Error> {
        Ok(Self { max_tile: parameters[0] })
    }

    fn draws(&self) -> Draws {
        Draws { ids: 32, most: 2 * self.max_tile as usize + 1, can_repeat: true }
    }

    fn deal(&self, luck: &mut Luck<impl Chance>) -> Result<Position, Error> {
        let mut position = Position::default();
        self.add_tile(&mut position, luck)?;
        self.add_tile(&mut position, luck)?;
        Ok(position)
    }

    #[inline]
    fn play(&self, position: &mut Position, action: u8, luck: &mut Luck<impl Chance>) -> Result<(), Error> {
        let before = position.slide.board;
        *position =
            Position { slide: before.slide(action), new_cell: None, moves_and_draws: position.moves_and_draws + 1 };
        if position.slide.board == before || self.has_max_tile(&position.slide) || self.is_out_of_moves(position) {
            return Ok(());
        }
        self.add_tile(position, luck)
    }

    #[inline]
    fn outcome(&self, position: &Position, _seat: u8) -> (f64, Option<Ending>) {
        let Slide { board, points, .. } = position.slide;
        let ending = if self.has_max_tile(&position.slide) {
            Some(Ending::Solved)
        } else if board.empty_cells() == 0 && board.directions(0).len() == 0 {
            Some(Ending::Failed("board_full"))
        } else {
            self.is_out_of_moves(position).then_some(Ending::Failed("out_of_moves"))
        };
        (points.into(), ending)
    }

    fn seen(position: &Position, _seat: u8) -> Board {
        position.slide.board
    }

    fn info_state(&self, position: &Position, _seat: u8) -> Vec<f64> {
        position.slide.board.0.map(|tile| face(tile).into()).into()
    }

    fn narrate(&self, position: &Position, seat: u8) -> String {
        match (self.outcome(position, seat).1, position.slide.points, position.new_cell) {
            (Some(Ending::Solved), ..) => format!("Made {}.", self.max_tile),
            (Some(Ending::Failed("board_full")), ..) => "The board is full, and nothing can merge.".into(),
            (Some(_), ..) => format!("The game allows {} moves and new tiles in all.", 4 * self.max_tile),
            _ if position.moves_and_draws == 2 => format!("Merge tiles until one is {}.", self.max_tile),
            (_, _, None) => "Nothing can move that way.".into(),
            (_, 0, _) => "No merge.".into(),
            (_, points, _) => format!("Merged for {points}."),
        }
    }

    /// As in OpenSpiel, the legal moves leave out some merges with a tile that the last move made.
    #[inline]
    fn legal(&self, position: &Position) -> ActionSet {
        position.slide.board.directions(position.slide.merged)
    }

    fn metrics(&self, position: &Position) -> Vec<Metric> {
        vec![("highest_tile", face(position.slide.board.highest()).into())]
    }
}
