"""A typed client for the word game, which guesses by letter frequency. Start `openenv-playground serve` first."""

import os
from typing import Any

from openenv.core import EnvClient
from openenv.core.client_types import StepResult
from openenv.core.env_server import Action, Observation, State

SERVER = os.environ.get("PLAYGROUND_URL", "http://localhost:8000")


class Guess(Action):
    guess: str


class MaskedWord(Observation):
    masked_word: str
    guessed_letters: list[str]
    attempts_remaining: int
    message: str


class WordGameState(State):
    termination_reason: str | None = None
    max_attempts: int | None = None
    target_word: str | None = None  # absent under --withhold-state


class WordGame(EnvClient[Guess, MaskedWord, WordGameState]):
    def _step_payload(self, action: Guess) -> dict[str, Any]:
        return {"guess": action.guess}

    def _parse_result(self, payload: dict[str, Any]) -> StepResult[MaskedWord]:
        outcome = {"reward": payload["reward"], "done": payload["done"]}
        return StepResult(observation=MaskedWord(**payload["observation"], **outcome), **outcome)

    def _parse_state(self, payload: dict[str, Any]) -> WordGameState:
        return WordGameState(**payload)


def main() -> None:
    with WordGame(base_url=f"{SERVER}/envs/word_game").sync() as env:
        env.reset(seed=7, max_attempts=20)
        for letter in "etaoinshrdlcumwfgypbvkjxqz":
            seen: MaskedWord = env.step(Guess(guess=letter)).observation
            print(letter, seen.masked_word, seen.message)
            if seen.done:
                break
        print(env.state().termination_reason)


if __name__ == "__main__":
    main()
