"""A Gymnasium environment. Its spaces become the schemas, and its render becomes the board.

To play one of Gymnasium's own, replace all this with:

    import gymnasium
    ENVIRONMENT = lambda: gymnasium.make("FrozenLake-v1")
"""

from typing import Any

import gymnasium
from gymnasium import spaces

LENGTH = 9
MOST_STEPS = 20


class Curling(gymnasium.Env):
    """Slide the stone onto the target, and stop it there. 0 pushes it left, 1 lets it glide, and 2 pushes it right."""

    def __init__(self, render_mode: str | None = None) -> None:
        self.metadata, self.render_mode = {"render_modes": ["ansi"]}, render_mode
        self.action_space = spaces.Discrete(3)
        self.observation_space = spaces.Dict(
            stone=spaces.Discrete(LENGTH), speed=spaces.Discrete(5, start=-2), target=spaces.Discrete(LENGTH)
        )

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[dict[str, int], dict[str, Any]]:
        super().reset(seed=seed)
        self.stone, self.speed, self.steps = 0, 0, 0
        self.target = int(self.np_random.integers(3, LENGTH))
        return self.observe(), {}

    def step(self, action: int) -> tuple[dict[str, int], float, bool, bool, dict[str, Any]]:
        self.speed = min(max(self.speed + int(action) - 1, -2), 2)
        self.stone = min(max(self.stone + self.speed, 0), LENGTH - 1)
        self.steps += 1
        is_home = self.stone == self.target and self.speed == 0
        return self.observe(), 1.0 if is_home else -0.05, is_home, self.steps == MOST_STEPS, {"is_success": is_home}

    def observe(self) -> dict[str, int]:
        return {"stone": self.stone, "speed": self.speed, "target": self.target}

    def render(self) -> str:
        return " ".join("O" if at == self.stone else "x" if at == self.target else "." for at in range(LENGTH))
