# OpenEnv's own models, async methods, an enum, and each of the generators that an environment may draw from.
import asyncio
import enum
import random

import numpy as np
from openenv.core.env_server import Action, Environment, Observation, State


class Coat(enum.StrEnum):
    ON = "on"
    OFF = "off"


class WeatherAction(Action):
    coat: Coat


class WeatherObservation(Observation):
    sky: str
    degrees: list[float]
    wind: int


class Weather(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True
    day = 0

    async def reset(self, seed=None, **options) -> WeatherObservation:
        self.day, self.generator = 0, np.random.default_rng(seed)
        return self.observe()

    async def step(self, action: WeatherAction) -> WeatherObservation:
        await asyncio.sleep(0)
        self.day += 1
        seen = self.observe()
        seen.reward, seen.done = float((seen.sky == "rain") == (action.coat is Coat.ON)), self.day == 5
        return seen

    def observe(self):
        sky, degrees = random.choice(["sun", "rain", "fog"]), np.random.uniform(0, 30, 2).tolist()
        return WeatherObservation(sky=sky, degrees=degrees, wind=self.generator.integers(100))

    @property
    def state(self):
        return State(step_count=self.day)
