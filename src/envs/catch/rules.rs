use crate::engine::{Chance, Ending, Error, counted};
use crate::envs::openspiel::{Draws, Luck, Parameter, Spiel, by_reward};

pub struct Catch {
    pub rows: u8,
    pub columns: u8,
}

#[derive(Clone, Copy)]
pub struct Position {
    pub ball_row: u8,
    pub ball_column: u8,
    pub paddle: u8,
}

impl Spiel for Catch {
    const NAME: &'static str = "catch";
    const PARAMETERS: &'static [Parameter] = &[
        Parameter { name: "rows", default: 10, range: [2, 100] },
        Parameter { name: "columns", default: 5, range: [1, 100] },
    ];
    const ACTIONS: &'static [&'static str] = &["left", "stay", "right"];

    type Position = Position;
    type Seen = Position;

    fn new(parameters: &[u32]) -> Result<Self, Error> {
        Ok(Self { rows: parameters[0] as u8, columns: parameters[1] as u8 })
    }

    fn draws(&self) -> Draws {
        Draws { ids: self.columns, most: 1, can_repeat: false }
    }

    fn deal(&self, luck: &mut Luck<impl Chance>) -> Result<Position, Error> {
        let ball_column = luck.draw(|chance| chance.below(self.columns.into()) as u8);
        Ok(Position { ball_row: 0, ball_column, paddle: self.columns / 2 })
    }

    fn play(&self, position: &mut Position, action: u8, _luck: &mut Luck<impl Chance>) -> Result<(), Error> {
        position.paddle = (position.paddle + action).clamp(1, self.columns) - 1;
        position.ball_row += 1;
        Ok(())
    }

    fn outcome(&self, position: &Position, _seat: u8) -> (f64, Option<Ending>) {
        let reward = if position.paddle == position.ball_column { 1 } else { -1 };
        by_reward((position.ball_row == self.rows - 1).then_some(reward))
    }

    fn seen(position: &Position, _seat: u8) -> Position {
        *position
    }

    fn info_state(&self, position: &Position, _seat: u8) -> Vec<f64> {
        let entry = |row: u8, column: u8| usize::from(row) * usize::from(self.columns) + usize::from(column);
        let mut entries = vec![0.0; entry(self.rows, 0)];
        entries[entry(position.ball_row, position.ball_column)] = 1.0;
        entries[entry(self.rows - 1, position.paddle)] = 1.0;
        entries
    }

    fn narrate(&self, &Position { ball_row, ball_column, paddle }: &Position, _seat: u8) -> String {
        match self.rows - 1 - ball_row {
            0 if paddle == ball_column => "Caught it.".into(),
            0 => format!("Missed by {}.", counted(paddle.abs_diff(ball_column).into(), "column")),
            left => {
                format!("Ball in column {ball_column}, paddle in {paddle}. {} to go.", counted(left.into(), "step"))
            }
        }
    }
}
