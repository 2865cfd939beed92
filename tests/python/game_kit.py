"""What the games in games.py and misleading_games.py are made of."""

import random
import uuid

from openenv.core.env_server import Environment, State

GAMES = {}


def game(name, sessions=8):
    def register(cls):
        GAMES[name] = (cls, sessions)
        return cls

    return register


class Game(Environment):
    """The bookkeeping of a sound game. A game adds begin, play and look."""

    SUPPORTS_CONCURRENT_SESSIONS = True
    LIMIT = 30
    SECRETS = ()

    def __init__(self):
        super().__init__()
        self.is_over, self.steps, self.episode_id = True, 0, None

    def reset(self, seed=None, episode_id=None, **options):
        self.rng = self.generator(seed)
        self.is_over, self.steps, self.episode_id = False, 0, episode_id or str(uuid.uuid4())
        self.begin(**options)
        return self.observe(None)

    def generator(self, seed):
        return random.Random(seed)

    def step(self, action, **_):
        if self.is_over:
            raise RuntimeError("reset first")
        return self.advance(action)

    def advance(self, action):
        self.steps += 1
        reward, has_ended = self.play(action)
        self.is_over = has_ended or self.steps >= self.LIMIT
        return self.observe(reward)

    def observe(self, reward):
        return self.Seen(reward=reward, done=self.is_over, **self.look())

    @property
    def state(self):
        secrets = {name: getattr(self, name, None) for name in self.SECRETS}
        return State(episode_id=self.episode_id, step_count=self.steps, **secrets)
