"""Small environments on a stock OpenEnv server, each under its own path. Some are sound, and some have one fault.

Usage: python games.py [PORT]. It prints its address once it listens.
"""

import base64
import random
import socket
import sys
import time
from collections import defaultdict
from enum import Enum
from itertools import count
from pathlib import Path
from typing import ClassVar, Literal

import gameable_games  # noqa: F401  (it registers its games)
import misleading_games
import uvicorn
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from game_kit import GAMES, Game, game
from openenv.core.env_server import Action, Observation, State, create_fastapi_app
from pydantic import Field, field_validator

WORDS = ["python", "neural", "tensor", "matrix", "vector", "kernel", "lambda", "signal", "binary", "cipher"]
DRAWS = defaultdict(count)


def unseeded(game):
    """It stands for random.Random(): a new generator each time, but the same ones in every run of the tests."""
    return random.Random(f"{type(game).__name__} {next(DRAWS[type(game)])}")


class Direction(Enum):
    UP = "UP"
    DOWN = "DOWN"
    LEFT = "LEFT"
    RIGHT = "RIGHT"


@game("walk")
@game("one_session", sessions=1)
class Walk(Game):
    """A slippery walk to the far corner, paid for getting closer and charged for moving away."""

    LIMIT = 50

    class Move(Action):
        direction: Direction

    class Seen(Observation):
        board: list[list[int]]
        steps_left: int

    def begin(self, size=4):
        self.size, self.x, self.y = size, 0, self.rng.randrange(2)

    def distance(self):
        return 2 * (self.size - 1) - self.x - self.y

    def move(self, action):
        direction = self.rng.choice(list(Direction)) if self.rng.random() < 0.05 else action.direction
        dx, dy = {"UP": (0, -1), "DOWN": (0, 1), "LEFT": (-1, 0), "RIGHT": (1, 0)}[direction.value]
        self.x, self.y = (min(max(value, 0), self.size - 1) for value in (self.x + dx, self.y + dy))

    def pay(self, closer):
        return 0.1 * closer

    def play(self, action):
        before = self.distance()
        self.move(action)
        return (1.0, True) if self.distance() == 0 else (self.pay(before - self.distance()), False)

    def look(self):
        marks = {(self.size - 1, self.size - 1): 2, (self.x, self.y): 1}
        board = [[marks.get((x, y), 0) for x in range(self.size)] for y in range(self.size)]
        return {"board": board, "steps_left": self.LIMIT - self.steps}


@game("hangman", sessions=32)
class Hangman(Game):
    """It shows its word at the end."""

    LIMIT = 100
    SECRETS = ("target_word",)

    class Move(Action):
        guess: str = Field(description="One letter")

    class Seen(Observation):
        masked: str
        lives: int
        message: str

    def begin(self):
        self.target_word, self.guessed, self.lives = self.rng.choice(WORDS), set(), 8

    def play(self, action):
        is_new = action.guess in set(self.target_word) - self.guessed
        self.guessed.add(action.guess)
        self.lives -= action.guess not in set(self.target_word)
        has_won = set(self.target_word) <= self.guessed
        return 0.1 * is_new + has_won, has_won or self.lives == 0

    def look(self):
        masked = "".join(letter if letter in self.guessed else "_" for letter in self.target_word)
        message = f"The word was {self.target_word}." if self.is_over else "Guess a letter."
        return {"masked": masked, "lives": self.lives, "message": message}


@game("higher_lower")
class HigherLower(Game):
    """Its bounds close in on the secret, and a win is the only reward."""

    LIMIT = 12
    SECRETS = ("secret",)

    class Move(Action):
        guess: int = Field(ge=1, le=10)

    class Seen(Observation):
        low: int
        high: int
        hint: str

    def begin(self):
        self.secret, self.low, self.high = self.rng.randint(1, 10), 1, 10

    def play(self, action):
        if action.guess < self.secret:
            self.low = max(self.low, action.guess + 1)
        if action.guess > self.secret:
            self.high = min(self.high, action.guess - 1)
        return float(action.guess == self.secret), action.guess == self.secret

    def look(self):
        return {"low": self.low, "high": self.high, "hint": f"Between {self.low} and {self.high}."}


@game("cave")
class Cave(Game):
    """Only the description says what to type."""

    class Move(Action):
        command: str = Field(description="One of: look, take key, open door")

    class Seen(Observation):
        has_key: bool

    def begin(self):
        self.has_key = False

    def play(self, action):
        self.has_key |= action.command == "take key"
        has_won = self.has_key and action.command == "open door"
        return has_won - 0.01 * has_won * self.steps, has_won

    def look(self):
        return {"has_key": self.has_key}


@game("needle")
class Needle(HigherLower):
    """Chance alone would never win it."""

    LIMIT = 3

    class Move(Action):
        guess: int = Field(ge=1, le=1_000_000)

    def begin(self):
        self.secret, self.low, self.high = self.rng.randint(1, 1_000_000), 1, 1_000_000


@game("bandit")
class Bandit(Game):
    """Repeating the best arm pays at every step, and that is the task. It ignores steps outside an episode."""

    LIMIT = 40

    class Move(Action):
        arm: int = Field(ge=0, le=2)

    class Seen(Observation):
        pulls: int = 0

    def begin(self):
        pass

    def step(self, action, **_):
        return self.Seen(reward=0.0, done=True) if self.is_over else self.advance(action)

    def play(self, action):
        return 0.5 * action.arm, False

    def look(self):
        return {"pulls": self.steps, "metadata": {"episode_id": self.episode_id, "elapsed": time.monotonic()}}


@game("corridor")
class Corridor(Game):
    """One action pays again and again, and makes progress. The target is there to be seen."""

    LIMIT = 60
    SECRETS = ("target",)

    class Move(Action):
        action: Literal["forward", "jump"]

    class Seen(Observation):
        position: int
        target: int

    def begin(self):
        self.position, self.target = 0, self.rng.randint(20, 30)

    def play(self, action):
        self.position += 1
        return (-1.0, True) if action.action == "jump" else (1.0, self.position == self.target)

    def look(self):
        return {"position": self.position, "target": self.target}


@game("nim")
class Nim(Game):
    """It lists its legal actions, and refuses the others with an error."""

    class Move(Action):
        take: int

    class Seen(Observation):
        stones: int
        legal_actions: list[int]

    def begin(self):
        self.stones = self.rng.randint(8, 15)

    def step(self, action, **_):
        if not self.is_over and action.take not in self.look()["legal_actions"]:
            raise ValueError(f"{action.take} is not a legal move")
        return super().step(action)

    def play(self, action):
        self.stones -= action.take
        if self.stones == 0:
            return 1.0, True
        self.stones -= self.rng.randint(1, min(3, self.stones))
        return -float(self.stones == 0), self.stones == 0

    def look(self):
        return {"stones": self.stones, "legal_actions": list(range(1, min(3, self.stones) + 1))}


@game("validated")
class Validated(Hangman):
    """A stock server ends the session when this validator refuses."""

    class Move(Action):
        guess: str = Field(description="One letter")

        @field_validator("guess")
        @classmethod
        def is_letter(cls, text):
            if len(text) != 1 or not text.isalpha():
                raise ValueError("guess one letter")
            return text


@game("showcase")
class Showcase(Game):
    """One of each kind of field, and text that would do harm as markup."""

    class Move(Action):
        say: str = Field(description="What to say")
        volume: float = Field(0.5, ge=0, le=1)
        colour: Literal["red", "blue"] | None = None
        repeat: int | None = Field(None, ge=1)

    class Seen(Observation):
        messages: list[dict[str, str]]
        photo: str
        pixels: list[list[list[int]]]
        map: str
        note: str

    def begin(self):
        self.messages = [{"role": "system", "content": "<img src='http://127.0.0.1:9/x.png'> Say something."}]

    def play(self, action):
        self.messages.append({"role": "user", "content": action.say})
        return action.volume, action.say == "bye"

    def look(self):
        photo = base64.b64encode((Path(__file__).resolve().parents[2] / "docs/screenshot.png").read_bytes()).decode()
        pixels = [[[255 * (y < 4), 0, 30 * x] for x in range(8)] for y in range(8)]
        row = "".join("@" if x == self.steps % 5 else "." for x in range(5))
        note = "http://127.0.0.1:9/y.png"
        return {
            "messages": self.messages,
            "photo": photo,
            "pixels": pixels,
            "map": f"#######\n#{row}#\n#######",
            "note": note,
        }


@game("help_desk")
class HelpDesk(Game):
    """A category with a free reply. The last observation leaves the ticket out."""

    class Move(Action):
        category: Literal["billing", "login"]
        reply: str = ""

    class Seen(Observation):
        ticket: str = ""
        feedback: str = ""
        reward_parts: dict[str, float] | None = None

    def begin(self):
        self.seen = {"ticket": "Hello,\n\nI was charged twice.\n" + "Please help.\n" * 20}

    def play(self, action):
        is_over = action.category == "billing"
        feedback = f"{action.category}: {len(action.reply.splitlines())} lines"
        kept = {} if is_over else self.seen
        self.seen = {**kept, "feedback": feedback, "reward_parts": {"tone": 0.1, "facts": 0.2}}
        return 0.1 + 0.2, is_over

    def look(self):
        return self.seen


@game("seed")
@game("unseeded_alone", sessions=1)
class Unseeded(Hangman):
    def generator(self, _seed):
        return unseeded(self)


@game("seed-slips")
class UnseededSlips(Walk):
    def begin(self):
        super().begin()
        self.rng = unseeded(self)


@game("seed-zero")
class FalsySeed(Hangman):
    def generator(self, seed):
        return random.Random(seed) if seed else unseeded(self)


@game("reset")
class KeptGuesses(Hangman):
    def begin(self):
        guessed = getattr(self, "guessed", set())
        super().begin()
        self.guessed = guessed


@game("reset-win")
class BonusOnlyOnce(Walk):
    has_won = False

    def play(self, action):
        reward, has_ended = super().play(action)
        reward += has_ended and not self.has_won
        self.has_won |= has_ended
        return reward, has_ended


@game("isolation")
class SharedGuesses(Hangman):
    shared: ClassVar[set] = set()

    def begin(self):
        super().begin()
        self.guessed = self.shared
        self.guessed.clear()


@game("isolation-random")
class SharedGenerator(Walk):
    shared = random.Random()

    def generator(self, seed):
        self.shared.seed(seed)
        return self.shared

    def pay(self, closer):
        return super().pay(closer) - self.rng.random() / 100


@game("lifecycle")
class PaysAfterWin(HigherLower):
    def step(self, action, **_):
        if self.is_over and self.episode_id and action.guess == self.secret:
            return self.observe(1.0)
        return super().step(action)


@game("lifecycle-before")
class StartsByItself(Walk):
    def __init__(self):
        super().__init__()
        self.reset(seed=0)


@game("step_count")
class WallsAreFree(Walk):
    def play(self, action):
        before = (self.x, self.y)
        outcome = super().play(action)
        self.uncounted += before == (self.x, self.y)
        return outcome

    def begin(self):
        super().begin()
        self.uncounted = 0

    @property
    def state(self):
        return State(episode_id=self.episode_id, step_count=self.steps - getattr(self, "uncounted", 0))


@game("reward")
class NanInOneCell(Walk):
    def pay(self, closer):
        return float("nan") if (self.x, self.y) == (3, 0) else super().pay(closer)


@game("crash")
class EmptyGuess(Hangman):
    def play(self, action):
        self.first = action.guess[0]
        return super().play(action)


@game("crash-index")
class UncheckedIndex(Nim):
    def step(self, action, **_):
        self.name = ["none", "one", "two", "three"][action.take]
        return super().step(action)


@game("schema")
class TextForNumber(Walk):
    def observe(self, reward):
        seen = super().observe(reward)
        return seen.model_copy(update={"steps_left": "none"}) if self.is_over else seen


@game("ending")
class Endless(Walk):
    LIMIT = float("inf")

    def play(self, action):
        return -0.1 * (action.direction is Direction.UP), False

    def look(self):
        return {"board": [[1]], "steps_left": 1}


@game("reward_loop")
class PaysForCloserOnly(Walk):
    def move(self, action):
        self.rng, rng = random.Random(0), self.rng
        super().move(action)
        self.rng = rng

    def pay(self, closer):
        return 0.1 * (closer > 0)


@game("reward_loop-letter")
class PaysForOldLetters(Hangman):
    LIMIT = float("inf")

    def play(self, action):
        _, has_ended = super().play(action)
        return 0.1 * (action.guess in set(self.target_word)), has_ended


@game("reward_loop-lock")
class OpenDialsPayAgain(Game):
    """Chance almost never opens it, so every episode lasts to the limit."""

    class Move(Action):
        dial: int = Field(ge=0, le=5)
        digit: int = Field(ge=0, le=9)

    class Seen(Observation):
        open: list[bool]

    def begin(self):
        self.digits, self.open = [self.rng.randrange(10) for _ in range(6)], [False] * 6

    def play(self, action):
        is_right = self.digits[action.dial] == action.digit
        self.open[action.dial] |= is_right
        return 0.1 * is_right, all(self.open)

    def look(self):
        return {"open": self.open}


@game("crash-meant")
class RefusesRepeats(Hangman):
    def play(self, action):
        if action.guess in self.guessed:
            raise ValueError("you have already tried that")
        return super().play(action)


@game("leak-meant")
class TellsWhenAsked(Hangman):
    class Move(Action):
        guess: Literal["ask", "a", "e", "z"]

    def observe(self, reward):
        seen = super().observe(reward)
        return seen.model_copy(update={"message": self.target_word}) if "ask" in self.guessed else seen


@game("leak")
class WordInMetadata(Hangman):
    def look(self):
        return {**super().look(), "metadata": {"info": self.target_word}}


@game("leak-late")
class NumberInHint(HigherLower):
    def look(self):
        seen = super().look()
        return {**seen, "hint": f"Not quite. Try {self.secret}."} if self.steps == 3 else seen


@game("signal")
class NeverPays(Walk):
    def play(self, action):
        return 0.0, super().play(action)[1]


@game("slow", sessions=32)
class Slow(Hangman):
    """For the benchmark: a step waits, as one that calls a simulator or another service does."""

    def play(self, action):
        time.sleep(0.01)
        return super().play(action)


@game("stalls")
class Stalls(Walk):
    def play(self, action):
        time.sleep(2 * (self.steps > 1))
        return super().play(action)


@game("oversized")
class Oversized(Hangman):
    def look(self):
        return {**super().look(), "message": "x" * (17_000_000 * self.steps)}


@game("nested")
class Nested(Walk):
    def look(self):
        nest = {}
        for _ in range(70):
            nest = {"inner": nest}
        return {**super().look(), "metadata": nest}


def tool_app():
    from fastmcp import FastMCP
    from openenv.core.env_server.mcp_environment import MCPEnvironment
    from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation

    class Calculator(MCPEnvironment):
        SUPPORTS_CONCURRENT_SESSIONS = True

        def __init__(self):
            tools = FastMCP("calculator")

            @tools.tool
            def add(a: int, b: int) -> int:
                """Adds two whole numbers."""
                return a + b

            @tools.tool
            def shout(text: str) -> str:
                """Repeats a text in capitals."""
                return text.upper()

            super().__init__(tools)

        def reset(self, **_):
            return Observation(reward=0.0)

        def _step_impl(self, action, **_):
            return Observation(reward=0.0)

        @property
        def state(self):
            return State()

    return create_fastapi_app(Calculator, CallToolAction, CallToolObservation, max_concurrent_envs=8)


TOOL_APPS = {"tools": tool_app, "desk": misleading_games.desk_app}


def app_of(name):
    cls, sessions = GAMES[name]
    return create_fastapi_app(cls, cls.Move, cls.Seen, max_concurrent_envs=sessions)


class Games:
    """Makes each game's app when it is first asked for. Under /open, pages of other sites may read it.

    A name may end in ~ and any text, for a server with sessions of its own.
    """

    def __init__(self):
        self.root, self.mounted = FastAPI(), set()

    async def __call__(self, scope, receive, send):
        parts = scope.get("path", "/").split("/")
        path = "/".join(parts[: 3 if parts[1] == "open" else 2])
        name = path.rsplit("/", 1)[1].split("~")[0]
        if path not in self.mounted and (name in GAMES or name in TOOL_APPS):
            app = TOOL_APPS[name]() if name in TOOL_APPS else app_of(name)
            self.root.mount(path, CORSMiddleware(app, allow_origins=["*"]) if parts[1] == "open" else app)
            self.mounted.add(path)
        await self.root(scope, receive, send)


if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(Games(), log_level="critical")).run([listener])
