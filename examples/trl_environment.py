"""The word game for TRL's `GRPOTrainer(environment_factory=WordGameEnv)`. See train_grpo.py."""

import os
from typing import Any

from openenv.core import GenericEnvClient

SERVER = os.environ.get("PLAYGROUND_URL", "http://localhost:8000")


class WordGameEnv:
    """TRL makes one for each generation, and offers the model its public methods but `reset` and `get_reward`."""

    def __init__(self) -> None:
        self._client = GenericEnvClient(base_url=f"{SERVER}/envs/word_game").sync()
        self._return = 0.0

    def reset(self, seed: int, **row: Any) -> str:
        """Gets a row of the dataset. A group shares its row, so the `seed` column gives it one word."""
        self._return = 0.0
        return _describe(self._client.reset(seed=seed).observation)

    def guess_letter(self, letter: str) -> str:
        """Guess one letter of the hidden word.

        Args:
            letter: A single letter that has not been tried yet.

        Returns:
            The word so far, and the attempts left.
        """
        # A malformed guess, or one after the end, raises. TRL shows the model the message, and the episode is unharmed.
        result = self._client.step({"guess": letter})
        self._return += result.reward
        return _describe(result.observation)

    def get_reward(self) -> float:
        """1.0 if the word was found."""
        return self._return


def _describe(observation: dict[str, Any]) -> str:
    word, left = " ".join(observation["masked_word"]), observation["attempts_remaining"]
    return f"{observation['message']} Word: {word}. Attempts left: {left}."
