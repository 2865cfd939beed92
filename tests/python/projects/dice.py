# In the style of the OpenEnv course's module 4: plain dataclasses, no base class, no seed, and the global `random`.
import random
from dataclasses import dataclass, field

GOAL = 21


@dataclass
class DiceAction:
    sides: int
    metadata: dict = field(default_factory=dict)


@dataclass
class DiceObservation:
    done: bool
    reward: float | None
    total: int
    rolls: list[int]


@dataclass
class DiceState:
    step_count: int = 0


class DiceEnvironment:
    def __init__(self):
        self._state = DiceState()
        self._rolls = []

    def reset(self) -> DiceObservation:
        self._state, self._rolls = DiceState(), [random.randint(1, 6)]
        return DiceObservation(False, None, sum(self._rolls), self._rolls)

    def step(self, action: DiceAction) -> DiceObservation:
        self._state.step_count += 1
        self._rolls.append(random.randint(1, action.sides))
        total = sum(self._rolls)
        reward = 1.0 if total == GOAL else -0.5 if total > GOAL else 0.0
        return DiceObservation(total >= GOAL, reward, total, self._rolls)

    @property
    def state(self) -> DiceState:
        return self._state
