"""The word game, with plain dataclasses and no base class."""

import random
from dataclasses import dataclass
from string import ascii_lowercase

WORDS = ["policy", "reward", "agent", "episode", "rollout", "bandit"]


@dataclass
class WordAction:
    guess: str


@dataclass
class WordObservation:
    masked_word: str
    guessed_letters: list[str]
    attempts_remaining: int
    legal_actions: list[str]
    won: bool
    reward: float | None
    done: bool


@dataclass
class WordState:
    target_word: str = ""
    step_count: int = 0


class WordGame:
    """Find the hidden word, one letter at a time."""

    def __init__(self) -> None:
        self.state = WordState()
        self.guessed: list[str] = []
        self.attempts = 0

    def reset(self, max_attempts: int = 10) -> WordObservation:
        # The playground seeds `random` before each reset.
        self.state = WordState(target_word=random.choice(WORDS))
        self.guessed, self.attempts = [], max_attempts
        return self.observe(reward=None)

    def step(self, action: WordAction) -> WordObservation:
        if self.is_won() or self.attempts == 0:
            raise RuntimeError("Reset first.")
        self.state.step_count += 1
        letter = action.guess.lower()
        is_new = letter in self.untried()
        if is_new:
            self.guessed.append(letter)
        if not (is_new and letter in self.state.target_word):
            self.attempts -= 1
        return self.observe(reward=1.0 if self.is_won() else 0.0)

    def untried(self) -> list[str]:
        return [c for c in ascii_lowercase if c not in self.guessed]

    def is_won(self) -> bool:
        return all(c in self.guessed for c in self.state.target_word)

    def observe(self, reward: float | None) -> WordObservation:
        word = self.state.target_word
        return WordObservation(
            masked_word="".join(c if c in self.guessed else "_" for c in word),
            guessed_letters=list(self.guessed),
            attempts_remaining=self.attempts,
            legal_actions=self.untried(),
            won=self.is_won(),
            reward=reward,
            done=self.is_won() or self.attempts == 0,
        )
