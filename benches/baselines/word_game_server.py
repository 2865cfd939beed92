#!/usr/bin/env python3
"""The word game on OpenEnv's own server, on loopback, with its page at /web/. Usage: word_game_server.py PORT"""

import os
import random
import sys

# OpenEnv reads these variables when it is imported.
# ruff: noqa: E402
sys.dont_write_bytecode = True
os.environ.update(GRADIO_ANALYTICS_ENABLED="False", HF_HUB_OFFLINE="1", FASTMCP_CHECK_FOR_UPDATES="off")
os.environ.setdefault("ENABLE_WEB_INTERFACE", "true")

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_app
from word_game_loop import WORDS, Game


class Guess(Action):
    guess: str


class Masked(Observation):
    masked_word: str
    guessed_letters: list[str]
    attempts_remaining: int
    message: str


class WordGame(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: object) -> Masked:
        self.game, self.steps = Game(random.Random(seed).choice(WORDS)), 0
        return Masked(**vars(self.game.see("new word", first=True)))

    def step(self, action: Guess, timeout_s: float | None = None, **options: object) -> Masked:
        self.steps += 1
        return Masked(**vars(self.game.guess(action.guess)))

    @property
    def state(self) -> State:
        return State(episode_id=self.game.id, step_count=self.steps)


def app() -> object:
    return create_app(WordGame, Guess, Masked, env_name="word_game", max_concurrent_envs=4096)


if __name__ == "__main__":  # loaded again by name: OpenEnv's page cannot describe classes that live in __main__
    uvicorn.run("word_game_server:app", factory=True, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
