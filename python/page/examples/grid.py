from typing import Literal

from openenv.core.env_server import Action, Environment, Observation, State

# S is the start, G the goal, X a pit and # a wall.
MAP = [
    "S....",
    ".#.X.",
    ".#...",
    "...#.",
    ".X..G",
]
MOVES = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}
REWARDS = {"G": 1.0, "X": -1.0}
STEP_REWARD = -0.1
MOST_STEPS = 50


class GridAction(Action):
    direction: Literal["UP", "DOWN", "LEFT", "RIGHT"]


class GridObservation(Observation):
    grid: list[list[str]]
    row: int
    column: int
    solved: bool


class Grid(Environment):
    """Walk to the goal in few steps, and keep out of the pits."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self.row, self.column, self.steps, self.is_over = 0, 0, 0, True

    def reset(self) -> GridObservation:
        self.row, self.column = divmod("".join(MAP).index("S"), len(MAP[0]))
        self.steps, self.is_over = 0, False
        return self.observe(reward=None)

    def step(self, action: GridAction) -> GridObservation:
        if self.is_over:
            raise RuntimeError("Reset first.")
        down, right = MOVES[action.direction]
        row, column = self.row + down, self.column + right
        is_inside = 0 <= row < len(MAP) and 0 <= column < len(MAP[0])
        if is_inside and MAP[row][column] != "#":
            self.row, self.column = row, column
        self.steps += 1
        cell = MAP[self.row][self.column]
        self.is_over = cell in REWARDS or self.steps == MOST_STEPS
        return self.observe(reward=REWARDS.get(cell, STEP_REWARD))

    def observe(self, reward: float | None) -> GridObservation:
        grid = [list(line.replace("S", ".")) for line in MAP]
        grid[self.row][self.column] = "A"
        return GridObservation(
            grid=grid,
            row=self.row,
            column=self.column,
            solved=MAP[self.row][self.column] == "G",
            reward=reward,
            done=self.is_over,
        )

    @property
    def state(self) -> State:
        return State(step_count=self.steps)
