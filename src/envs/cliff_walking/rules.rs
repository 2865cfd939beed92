use crate::engine::{Chance, Ending, Error};
use crate::envs::openspiel::{Draws, Luck, Parameter, Spiel};

const LONGEST_HORIZON: usize = 1000;

pub struct CliffWalking {
    pub height: u8,
    pub width: u8,
    pub horizon: u16,
}

#[derive(Clone, Copy)]
pub struct Position {
    /// A row and a column.
    pub place: [u8; 2],
    pub steps: u16,
    /// Two bits for each action taken.
    history: [u8; LONGEST_HORIZON / 4],
}

impl Position {
    pub fn actions(&self) -> impl Iterator<Item = u8> {
        (0..usize::from(self.steps)).map(|step| self.history[step / 4] >> (step % 4 * 2) & 3)
    }
}

impl CliffWalking {
    pub fn start(&self) -> [u8; 2] {
        [self.height - 1, 0]
    }

    pub fn goal(&self) -> [u8; 2] {
        [self.height - 1, self.width - 1]
    }

    pub fn cliff(&self) -> impl Iterator<Item = [u8; 2]> {
        (1..self.width - 1).map(|column| [self.height - 1, column])
    }

    /// The place after `action`. A move off the edge leaves the walker in place.
    pub fn moved(&self, [row, column]: [u8; 2], action: u8) -> [u8; 2] {
        let (down, right) = [(0, 1), (-1, 0), (0, -1), (1, 0)][usize::from(action)];
        [row.saturating_add_signed(down).min(self.height - 1), column.saturating_add_signed(right).min(self.width - 1)]
    }
}

impl Spiel for CliffWalking {
    const NAME: &'static str = "cliff_walking";
    const PARAMETERS: &'static [Parameter] = &[
        Parameter { name: "height", default: 4, range: [2, 50] },
        Parameter { name: "width", default: 8, range: [3, 50] },
        Parameter { name: "horizon", default: 100, range: [1, LONGEST_HORIZON as u32] },
    ];
    const ACTIONS: &'static [&'static str] = &["right", "up", "left", "down"];

    type Position = Position;
    /// The walker's place, which follows from the history in `info_state`.
    type Seen = [u8; 2];

    fn new(parameters: &[u32]) -> Result<Self, Error> {
        Ok(Self { height: parameters[0] as u8, width: parameters[1] as u8, horizon: parameters[2] as u16 })
    }

    fn draws(&self) -> Draws {
        Draws::default()
    }

    fn deal(&self, _luck: &mut Luck<impl Chance>) -> Result<Position, Error> {
        Ok(Position { place: self.start(), steps: 0, history: [0; LONGEST_HORIZON / 4] })
    }

    #[inline(always)]
    fn play(&self, position: &mut Position, action: u8, _luck: &mut Luck<impl Chance>) -> Result<(), Error> {
        // Enumerating the MDP can step past the horizon, where the history no longer matters.
        if let Some(four_actions) = position.history.get_mut(usize::from(position.steps / 4)) {
            *four_actions |= action << (position.steps % 4 * 2);
        }
        (position.place, position.steps) = (self.moved(position.place, action), position.steps + 1);
        Ok(())
    }

    #[inline(always)]
    fn outcome(
        &self,
        &Position { place: place @ [row, column], steps, .. }: &Position,
        _seat: u8,
    ) -> (f64, Option<Ending>) {
        if place == self.goal() {
            (-1.0, Some(Ending::Solved))
        } else if row == self.height - 1 && column > 0 {
            (-100.0, Some(Ending::Failed("cliff")))
        } else {
            (-1.0, (steps >= self.horizon).then_some(Ending::Truncated("horizon")))
        }
    }

    fn seen(position: &Position, _seat: u8) -> [u8; 2] {
        position.place
    }

    fn info_state(&self, position: &Position, _seat: u8) -> Vec<f64> {
        let mut entries = vec![0.0; 4 * usize::from(self.horizon)];
        for (step, action) in position.actions().enumerate() {
            entries[4 * step + usize::from(action)] = 1.0;
        }
        entries
    }

    fn narrate(&self, position: &Position, seat: u8) -> String {
        let [row, column] = position.place;
        match self.outcome(position, seat).1 {
            Some(Ending::Solved) => "Reached the goal.".into(),
            Some(Ending::Failed(_)) => "Fell off the cliff.".into(),
            _ if position.steps == 0 => "Reach the flag, and keep off the cliff.".into(),
            _ => format!("In row {row}, column {column}."),
        }
    }

    fn horizon(&self) -> u32 {
        self.horizon.into()
    }
}
