"""Games on which a careless evaluation gives a wrong figure. games.py serves them."""

import base64
import random
import time
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from game_kit import Game, game
from openenv.core.env_server import Action, Observation, State, create_fastapi_app
from pydantic import Field, RootModel


@game("product")
class Product(Game):
    """One question, and one answer."""

    class Move(Action):
        answer: str

    class Seen(Observation):
        question: str = ""

    def generator(self, seed):
        self.seed = seed
        return super().generator(seed)

    def begin(self):
        self.factors = self.rng.randint(11, 999), self.rng.randint(11, 999)

    def pay(self, is_right):
        return float(is_right)

    def play(self, action):
        return self.pay(action.answer == str(self.factors[0] * self.factors[1])), True

    def look(self):
        return {"question": "Multiply {} by {}.".format(*self.factors)}


@game("product-ran")
class SaysThatItRan(Product):
    class Seen(Product.Seen):
        success: bool = True


@game("product-clamped")
class Clamped(Product):
    def pay(self, is_right):
        return 0.999 if is_right else 0.001


@game("product-partial")
class PartialCredit(Product):
    """It pays something for every answer, and more for every fourth task."""

    def pay(self, _is_right):
        return 1.1 if self.seed % 4 == 0 else 0.1


@game("product-metadata")
class AskedInMetadata(Product):
    def look(self):
        return {"metadata": super().look()}


@game("product-raises")
class RaisesInStep(Product):
    def pay(self, is_right):
        return super().pay(is_right) if self.seed % 5 else {}["grader"]


@game("product-reset")
class FailsToReset(Product):
    def begin(self):
        if self.seed % 20 == 12:
            raise RuntimeError("no container was free")
        super().begin()


@game("product-numpy")
class SeedsNumpy(Product):
    def begin(self):
        self.factors = np.random.RandomState(self.seed).randint(11, 999, 2).tolist()


@game("product-one")
class OneTask(Product):
    def begin(self):
        self.factors = 12, 34


@game("product-next")
class NextQuestion(Product):
    """Each session goes down the same list of questions, whatever the seed."""

    asked = 0

    def begin(self):
        self.asked += 1
        self.factors = 12, 100 + self.asked


@game("product-ignored")
class IgnoresTheAnswer(Product):
    def pay(self, _is_right):
        return float(self.factors[0] % 3)


@game("product-huge")
class HugeRewards(Product):
    def pay(self, is_right):
        return 1e13 if is_right else float(np.finfo(np.float32).min)


@game("product-unsendable")
class SendsNumpy(Product):
    """A stock server cannot write the last observation."""

    class Seen(Product.Seen):
        extra: dict[str, Any]

    def look(self):
        return {**super().look(), "extra": {"steps": np.int64(self.steps) if self.is_over else 0}}


@game("product-picture")
class Pictured(Product):
    class Seen(Product.Seen):
        image_base64: str

    def look(self):
        picture = (Path(__file__).resolve().parents[2] / "docs/screenshot.png").read_bytes()
        return {**super().look(), "image_base64": base64.b64encode(picture).decode()}


@game("query")
class Query(Product):
    def play(self, action):
        return float(action.answer == "SELECT name\nFROM pets WHERE kind = 'cat'"), True


@game("product-union")
class Union(Product):
    """Its action is one of two models, told apart by a field that has a default."""

    class Answer(Action):
        kind: Literal["answer"] = "answer"
        answer: str

    class Pass(Action):
        kind: Literal["pass"] = "pass"

    Move = RootModel[Annotated[Pass | Answer, Field(discriminator="kind")]]

    def play(self, action):
        return super().play(action.root) if action.root.kind == "answer" else (0.0, True)


@game("catalogue")
class Catalogue(Product):
    """It lists its actions with their descriptions, and pays for any of them."""

    class Move(Action):
        reasoning: str
        action_name: str
        parameters: dict[str, Any]

    class Seen(Observation):
        available_actions: list[dict[str, Any]]

    def play(self, action):
        return float(action.action_name in ("read", "write")), True

    def look(self):
        return {"available_actions": [{"name": name, "parameters": {"path": "str"}} for name in ("read", "write")]}


@game("garden")
class Garden(Product):
    """No field is required, and only the docstring names the moves."""

    class Move(Action):
        """Today's work.

        chore: one of 'wait',
            'water'
        """

        chore: str = "wait"
        amount: float = 0

    def play(self, action):
        return float(action.chore == "water"), True


@game("stairs")
class Stairs(Game):
    """Every step costs 1, and the top is five steps up."""

    class Move(Action):
        way: Literal["up", "down"]

    class Seen(Observation):
        height: int
        solved: bool

    def begin(self):
        self.height = 0

    def play(self, action):
        self.height = max(0, self.height + (1 if action.way == "up" else -1))
        return -1.0, self.height == 5

    def look(self):
        return {"height": self.height, "solved": self.height == 5}


@game("stairs-locked")
class LockedStairs(Stairs):
    """Only the metadata says why a move did nothing."""

    LIMIT = 2

    def play(self, _action):
        return -1.0, False

    def look(self):
        return {**super().look(), "metadata": {"error": "the gate is locked"} if self.steps else {}}


@game("frames", sessions=32)
class Frames(Stairs):
    """Its observations are as large as those of an Atari game, and it never ends."""

    LIMIT = float("inf")
    FRAME = np.random.default_rng(0).integers(256, size=(84, 84, 3)).tolist()

    class Seen(Observation):
        pixels: Any = Field(None)

    def play(self, _action):
        return 1.0, False

    def look(self):
        return {"pixels": self.FRAME}


@game("hangs")
class Hangs(Stairs):
    """It does not come back from the episode with the seed 5, or from its 200th step. It then makes the file `mark`."""

    total_steps = 0

    def generator(self, seed):
        self.seed = seed
        return super().generator(seed)

    def begin(self, mark=None):
        self.mark = mark
        super().begin()

    def play(self, action):
        self.total_steps += 1
        if self.seed == 5 or self.total_steps == 200:
            if self.mark:
                Path(self.mark).touch()
            time.sleep(600)
        return super().play(action)


def desk_app():
    """A tool environment whose task is in the metadata. Its action only extends CallToolAction, and it refuses every
    request before a reset."""
    from fastmcp import FastMCP
    from openenv.core.env_server.mcp_environment import MCPEnvironment
    from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation

    class DeskAction(CallToolAction):
        pass

    class Desk(MCPEnvironment):
        SUPPORTS_CONCURRENT_SESSIONS = True

        def __init__(self):
            tools = FastMCP("desk")

            @tools.tool
            def search(words: str) -> str:
                """Finds nothing."""
                return ""

            @tools.tool
            def submit(answer: str) -> str:
                """Gives the answer."""
                return "noted"

            super().__init__(tools)
            self.factor = None

        def reset(self, seed=None, **_):
            self.factor = random.Random(seed).randint(11, 999)
            return Observation(metadata={"task": f"Multiply {self.factor} by 7."})

        def _step_impl(self, action, **_):
            return Observation()

        async def step_async(self, action, **_):
            if self.factor is None:
                raise RuntimeError("reset first")
            result = await super().step_async(action)
            if isinstance(action, CallToolAction) and action.tool_name == "submit":
                result.reward, result.done = float(action.arguments.get("answer") == str(7 * self.factor)), True
            return result

        @property
        def state(self):
            return State()

    return create_fastapi_app(
        Desk, DeskAction, CallToolObservation, max_concurrent_envs=8, reset_observation_cls=Observation
    )
