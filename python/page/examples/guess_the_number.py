import random

from openenv.core.env_server import Action, Environment, Observation, State
from pydantic import Field


class Guess(Action):
    number: int = Field(ge=1, le=10)


class Hint(Observation):
    message: str
    tries_left: int
    solved: bool = False


class GuessTheNumber(Environment):
    """Find a number from 1 to 10 in three tries."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self.secret, self.tries, self.is_over = 0, 0, True

    def reset(self, seed: int | None = None) -> Hint:
        self.secret = random.Random(seed).randint(1, 10)
        self.tries, self.is_over = 0, False
        return Hint(message="Guess my number.", tries_left=3)

    def step(self, action: Guess) -> Hint:
        if self.is_over:
            raise RuntimeError("Reset first.")
        self.tries += 1
        is_right = action.number == self.secret
        self.is_over = is_right or self.tries == 3
        way = "Higher." if action.number < self.secret else "Lower."
        return Hint(
            message="Right!" if is_right else way,
            tries_left=3 - self.tries,
            solved=is_right,
            # Change the reward, then press Run.
            reward=1.0 if is_right else 0.0,
            done=self.is_over,
        )

    @property
    def state(self) -> State:
        return State(step_count=self.tries, secret=self.secret)
