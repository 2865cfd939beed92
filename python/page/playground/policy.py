"""A user's policy: a function of the observation, or a class with `select_action`. It needs no package."""

import builtins
import dataclasses
import enum
import importlib.util
import inspect
import linecache
import re
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import cells, stubs
from .guard import POLICY_FILE, Guard, Refused

MOVE_SECONDS = 3
# A file that defines several policies sets this name to the one to play.
CHOICE = "policy"
# The classes that a policy may name although they are defined beside its environment.
ENVIRONMENTS_NAME = re.compile(r"\b[A-Z]\w*(?:Action|Observation|State|Env|Environment)\b")
OBSERVATION_NAME = re.compile(r"_?obs|_?o$|seen|state")


class Members(dict[str, Any]):
    """A nested object of an observation, or an action that was made by naming its class."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no field {name}; the fields are {', '.join(self)}") from None


class Observation:
    """Its fields can be read as `obs.done` or as `obs["done"]`."""

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def __contains__(self, name: str) -> bool:
        return name in self.__dict__

    def __iter__(self) -> Any:
        return iter(self.__dict__)

    def __repr__(self) -> str:
        return f"Observation({', '.join(f'{name}={value!r}' for name, value in self.__dict__.items())})"

    def get(self, name: str, default: Any = None) -> Any:
        return self.__dict__.get(name, default)

    def keys(self) -> Any:
        return self.__dict__.keys()

    def items(self) -> Any:
        return self.__dict__.items()

    def model_dump(self) -> dict[str, Any]:
        return dict(self.__dict__)


class Policy:
    """One instance plays a whole run. It has a `random` module of its own, so its draws never move the game's."""

    def __init__(self, guard: Guard, known: dict[str, Any]) -> None:
        """`known` has the environment's own classes, where it runs in this interpreter."""
        self.guard, self.known, self.random = guard, known, fresh_random()
        self.moves = 0

    async def load(self, code: str) -> None:
        self.draws, self.uses_numpy = "random" in code, "numpy" in code
        linecache.cache[POLICY_FILE] = len(code), None, code.splitlines(keepends=True), POLICY_FILE
        module = sys.modules["policy"] = ModuleType("policy")
        names = vars(module)
        names.update({name: self.stand_in(name) for name in ENVIRONMENTS_NAME.findall(code)}, random=self.random)
        names["__builtins__"] = vars(builtins) | {"__import__": self.importing}
        self.seed(0)
        outcome = await cells.run(code, POLICY_FILE, names, self.guard)
        found = {CHOICE: names[CHOICE]} if is_chosen(code, names) else policies_in(names)
        if not found:
            raise (outcome.failures or [no_policy()])[-1]
        self.names = list(found)
        if len(found) > 1:
            last = self.names[-1]
            print(f"Of {', '.join(found)}, the last one plays. To pick another, add a line such as {CHOICE} = {last}")
        chosen = found[self.names[-1]]
        self.guard.allow(MOVE_SECONDS, "to start")
        player = chosen() if isinstance(chosen, type) else chosen
        self.on_reset = getattr(player, "reset", None)
        self.choose = getattr(player, "select_action", player)
        if inspect.iscoroutinefunction(self.choose):
            raise Refused("a policy must return an action, and so cannot be async")
        parameters = list(inspect.signature(self.choose).parameters.values())
        if not parameters:
            raise Refused("a policy must take the observation, as in def policy(obs)")
        self.extras = [
            parameter.name
            for parameter in parameters[1:]
            if parameter.default is parameter.empty and parameter.kind is parameter.POSITIONAL_OR_KEYWORD
        ]
        self.wants_legal_actions = any("legal" in name for name in self.extras)

    def seed(self, seed: int) -> None:
        if self.draws:
            self.random.seed(seed)
        if self.uses_numpy:
            importlib.import_module("numpy.random").seed(seed)

    def start_episode(self, seed: int) -> None:
        self.seed(seed)
        if self.on_reset:
            self.on_reset()

    def with_extras(self, observation: Observation, legal_actions: Any = None) -> Any:
        """A further parameter gets the legal actions if its name says so, and otherwise the moves made so far."""
        self.moves += 1
        return self.choose(observation, *(legal_actions if "legal" in name else self.moves - 1 for name in self.extras))

    def answer(self, is_first: bool, seed: int, fields: Members, legal_actions: list[Any], reward: Any) -> Any:
        self.guard.allow(MOVE_SECONDS, "for one move")
        if is_first:
            self.start_episode(seed)
        observation = Observation()
        observation.__dict__ = {"done": False, "reward": reward, **fields}
        return plain(self.with_extras(observation, legal_actions))

    def stand_in(self, name: str) -> Any:
        return self.known.get(name) or type(name, (stubs.Client if "Env" in name else Members,), {})

    def importing(self, name: str, own: Any = None, local: Any = None, wanted: Any = (), level: int = 0) -> Any:
        """A policy imports its environment's classes from wherever its author keeps them."""
        if name == "random" and not level:
            return self.random
        is_installed = name.partition(".")[0] in (*sys.stdlib_module_names, "numpy", "pydantic", "openenv")
        if wanted and not is_installed and all(ENVIRONMENTS_NAME.fullmatch(part) for part in wanted):
            return Members({part: self.stand_in(part) for part in wanted})
        return builtins.__import__(name, own, local, wanted, level)


def fresh_random() -> Any:
    spec = importlib.util.find_spec("random")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def is_chosen(code: str, names: dict[str, Any]) -> bool:
    """A notebook's `for policy in policies` chooses nothing."""
    return CHOICE in names and re.search(rf"^(def {CHOICE}\b|{CHOICE}\s*[=:])", code, re.MULTILINE) is not None


def policies_in(names: dict[str, Any]) -> dict[str, Any]:
    def first_parameter(function: Callable[..., Any]) -> str:
        return next(iter(function.__code__.co_varnames[: function.__code__.co_argcount]), "")

    own = {name: value for name, value in names.items() if getattr(value, "__module__", None) == "policy"}
    classes = {
        name: value
        for name, value in own.items()
        if isinstance(value, type) and hasattr(value, "select_action") and not inspect.isabstract(value)
    }
    functions = {name: value for name, value in own.items() if inspect.isfunction(value) and first_parameter(value)}
    of_observation = {
        name: value for name, value in functions.items() if OBSERVATION_NAME.match(first_parameter(value))
    }
    named = {name: value for name, value in functions.items() if re.search("policy|select_action", name)}
    if classes or named:
        return classes or {name: value for name, value in named.items() if name in of_observation} or named
    # Helpers come before the function that uses them.
    return dict(list((of_observation or (functions if len(functions) == 1 else {})).items())[-1:])


def no_policy() -> Refused:
    return Refused("it has no policy, which is a function such as def policy(obs), or a class with select_action")


def plain(action: Any) -> Any:
    """What a policy returned, as JSON."""
    if isinstance(action, enum.Enum):
        return plain(action.value)
    if action is None or isinstance(action, str | int | float):
        return action
    if isinstance(action, dict):
        return {name: plain(value) for name, value in action.items() if name != "metadata" or value}
    if isinstance(action, list | tuple):
        return [plain(item) for item in action]
    if hasattr(action, "tolist"):
        return action.tolist()
    if dataclasses.is_dataclass(action):
        return plain({field.name: getattr(action, field.name) for field in dataclasses.fields(action)})
    if hasattr(action, "model_dump"):
        return plain(action.model_dump())
    raise Refused(f"it returned a value of type {type(action).__name__}, which is no action")
