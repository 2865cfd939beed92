#!/usr/bin/env python3
"""Random play of the word game in plain Python, one observation object a step. Prints steps per CPU second."""

import json
import random
import string
import time
import uuid
from dataclasses import dataclass, field

WORDS = "python neural tensor matrix vector kernel lambda signal binary cipher model layer epoch batch token".split()


@dataclass
class Seen:
    masked_word: str
    guessed_letters: list[str]
    attempts_remaining: int
    message: str
    reward: float | None
    done: bool
    metadata: dict[str, object] = field(default_factory=dict)


class Game:
    def __init__(self, word: str) -> None:
        self.id, self.word, self.left = str(uuid.uuid4()), word, 10
        self.tried: set[str] = set()

    def see(self, message: str, first: bool = False) -> Seen:
        masked = "".join(c if c in self.tried else "_" for c in self.word)
        won = masked == self.word
        return Seen(
            masked, sorted(self.tried), self.left, message, None if first else float(won), won or self.left == 0
        )

    def guess(self, text: str) -> Seen:
        letter = text.strip().lower()
        hit = letter in self.word
        self.left -= not hit and letter not in self.tried
        self.tried.add(letter)
        return self.see(f"{letter}: {'hit' if hit else 'miss'}")


def main(episodes: int = 20_000) -> None:
    steps, wins, start = 0, 0.0, time.process_time()
    for _ in range(episodes):
        game = Game(random.choice(WORDS))
        seen = game.see("new word", first=True)
        while not seen.done:
            seen = game.guess(random.choice([c for c in string.ascii_lowercase if c not in seen.guessed_letters]))
            steps += 1
        wins += seen.reward or 0.0
    print(json.dumps({"steps_per_s": round(steps / (time.process_time() - start)), "win_rate": wins / episodes}))


if __name__ == "__main__":
    main()
