"""The rules of grid_world without walls, pits or slips."""

from typing import Literal

from openenv.core.env_server import Action, Environment, Observation, State

WAYS = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}


class Move(Action):
    action: Literal["UP", "DOWN", "LEFT", "RIGHT"]


class Place(Observation):
    x: int
    y: int


class Grid(Environment):
    def reset(self, seed=None, size=5, max_steps=1000, **_):
        self.last, self.max_steps, self.steps, self.place = size - 1, max_steps, 0, (0, 0)
        return Place(x=0, y=0)

    def step(self, action: Move, **_) -> Place:
        self.steps += 1
        moved = zip(self.place, WAYS[action.action], strict=True)
        self.place = x, y = [min(max(at + by, 0), self.last) for at, by in moved]
        has_won = x == y == self.last
        return Place(x=x, y=y, reward=1.0 if has_won else -0.1, done=has_won or self.steps >= self.max_steps)

    @property
    def state(self):
        return State(step_count=getattr(self, "steps", 0))
