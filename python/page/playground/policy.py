"""A user's policy: a function of the observation, or a class with `select_action`. It needs no package."""

import builtins
import dataclasses
import enum
import importlib.machinery
import importlib.util
import inspect
import linecache
import re
import sys
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from . import cells, stubs
from .candidates import CHOICE, MODULE, Candidates
from .guard import POLICY_FILE, Guard, Refused
from .project import Project

MOVE_SECONDS = 3
# The classes that a policy may name although they are defined beside its environment.
ENVIRONMENTS_NAME = re.compile(r"\b[A-Z]\w*(?:Action|Observation|State|Env|Environment)\b")
LEGAL_NAME = re.compile(r"(?<!il)legal", re.IGNORECASE)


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
        self.own_modules = set[str]()
        self.choose: Any = None

    async def load(self, code: str, file: str | None = None) -> None:
        """`file` is where the code lies, if it is on this machine. It may then import its neighbours."""
        if file:
            sys.path.insert(0, str(Path(file).parent))
        await self.find(code, [code], {"__file__": file} if file else {})
        if not self.found:
            raise Refused(
                "it has no policy, which is a function such as def policy(obs), or a class with select_action"
            )
        *others, self.name = self.found
        if others:
            advice = f"To pick another, add a line such as {CHOICE} = {others[0].split()[0]}"
            print(f"Of {', '.join(self.found)}, the last one plays. {advice}")
        self.start()

    async def load_hand_in(self, project: Project, path: str, choice: str | None) -> None:
        """The policy starts at its first move, so one that cannot start does not hide the others."""
        policy, file = self, PurePosixPath(path)

        class HelperLoader(importlib.machinery.SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                vars(module).update(policy.given_names(self.get_source(self.name) or ""))
                super().exec_module(module)

        for folder in {project.root / folder for own in project.sources for folder in PurePosixPath(own).parents}:
            sys.path_importer_cache[str(folder)] = importlib.machinery.FileFinder(str(folder), (HelperLoader, [".py"]))
        self.own_modules = {part.removesuffix(".py") for own in project.sources for part in own.split("/")}
        project.enter(path)
        place = {"__file__": str(project.root / path), "__package__": ".".join([project.name, *file.parent.parts])}
        await self.find(project.files[path], [project.files[own] for own in project.sources], place)
        self.name = choice or next(reversed(self.found), "")

    async def find(self, code: str, sources: list[str], place: dict[str, str]) -> None:
        """`sources` has the code, and any files beside it."""
        self.draws, self.uses_numpy = (any(word in source for source in sources) for word in ("random", "numpy"))
        linecache.cache[POLICY_FILE] = len(code), None, code.splitlines(keepends=True), POLICY_FILE
        module = sys.modules[MODULE] = ModuleType(MODULE)
        vars(module).update(self.given_names(code) | place)
        candidates = Candidates(vars(module), sources)
        self.seed(0)
        outcome = await cells.run(code, POLICY_FILE, vars(module), self.guard, candidates.note)
        is_alone = len(sources) == len(candidates.functions) == 1
        self.found, self.notes = candidates.policies() or (candidates.functions if is_alone else {}), outcome.notes
        if not self.found and outcome.failures:
            raise outcome.failures[-1]

    def given_names(self, code: str) -> dict[str, Any]:
        names = {name: self.stand_in(name) for name in ENVIRONMENTS_NAME.findall(code)}
        return names | {"random": self.random, "__builtins__": vars(builtins) | {"__import__": self.importing}}

    def start(self) -> None:
        self.guard.allow(MOVE_SECONDS, "to start")
        chosen = self.found[self.name]
        player = chosen() if isinstance(chosen, type) else chosen
        choose = getattr(player, "select_action", player)
        if inspect.iscoroutinefunction(choose):
            raise Refused("a policy must return an action, and so cannot be async")
        parameters = list(inspect.signature(choose).parameters.values())
        if not parameters:
            raise Refused("a policy must take the observation, as in def policy(obs)")
        further = [own for own in parameters[1:] if own.kind not in (own.VAR_POSITIONAL, own.VAR_KEYWORD)]
        self.extras = [own for own in further if own.default is own.empty or takes_legal_actions(own)]
        self.wants_legal_actions = any(map(takes_legal_actions, self.extras))
        self.on_reset, self.choose = getattr(player, "reset", None), choose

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
        given = {own.name: legal_actions if takes_legal_actions(own) else self.moves for own in self.extras}
        by_position = [given.pop(own.name) for own in self.extras if own.kind is own.POSITIONAL_ONLY]
        self.moves += 1
        return self.choose(observation, *by_position, **given)

    def answer(self, is_first: bool, seed: int, fields: Members, legal_actions: list[Any], reward: Any) -> Any:
        if self.choose is None:
            self.start()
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
        is_installed = name.partition(".")[0] in (
            *sys.stdlib_module_names,
            *self.own_modules,
            "numpy",
            "pydantic",
            "openenv",
        )
        if wanted and not is_installed and all(ENVIRONMENTS_NAME.fullmatch(part) for part in wanted):
            return Members({part: self.stand_in(part) for part in wanted})
        return builtins.__import__(name, own, local, wanted, level)


def fresh_random() -> Any:
    spec = importlib.util.find_spec("random")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def takes_legal_actions(parameter: inspect.Parameter) -> bool:
    """`only_legal=True` is a setting."""
    return LEGAL_NAME.search(parameter.name) is not None and not isinstance(parameter.default, int | float)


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
