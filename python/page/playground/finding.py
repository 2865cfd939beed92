"""Finds the environment in a project, and its types, by running its files."""

import functools
import inspect
import re
import sys
import typing
from types import ModuleType
from typing import Any

from openenv.core.env_server.interfaces import Environment

from . import stubs
from .adapter import Game, Session, as_observation, fields_of, method_of, settled
from .adapter_results import Flat
from .guard import Refused
from .project import Project

# A file that defines several environments sets this name to the one to play.
CHOICE = "ENVIRONMENT"
DEFINES_STEP = re.compile(rf"\bdef step|^{CHOICE}\b", re.MULTILINE)
CREATES_APP = re.compile(r"\bcreate_(fastapi_)?app\(")
TEST_FILE = re.compile(r"(^|/)(tests?/|test_)")


async def find_game(project: Project) -> Game:
    stubs.created_apps.clear()
    modules: list[ModuleType] = []
    failures: list[BaseException] = []
    app_failures: list[BaseException] = []
    sources = [path for path in project.sources if not TEST_FILE.search(path)] or project.sources
    apps = [path for path in sources if CREATES_APP.search(project.files[path]) and not project.is_script(path)]
    others = [path for path in sources if project.is_script(path) or DEFINES_STEP.search(project.files[path])]
    for path in apps + [path for path in others if path not in apps]:
        if stubs.created_apps and apps:
            break
        try:
            modules.append(await project.load(path))
        except Exception as error:
            (failures if path in others else app_failures).append(error)
    failures += [failure for outcome in project.outcomes.values() for failure in outcome.failures]

    chosen = [vars(module)[CHOICE] for module in modules if CHOICE in vars(module)]
    factory, action, observation, first = stubs.created_apps[-1] if stubs.created_apps and not chosen else [None] * 4
    factory = chosen[0] if chosen else factory or only_environment(project, modules, failures, app_failures)
    # The oldest apps were given an instance.
    if hasattr(factory, "step") and not isinstance(factory, type) and not is_gymnasiums(factory):
        factory = type(factory)
    game = await typed_game(factory, action, observation, modules)
    game.reset_model = first
    return game


def only_environment(
    project: Project, modules: list[ModuleType], failures: list[BaseException], app_failures: list[BaseException]
) -> type:
    """An app may need more than its environment does, so its failure matters only if nothing else is found."""
    values = (value for module in modules for value in vars(module).values())
    classes = list(dict.fromkeys(value for value in values if isinstance(value, type) and project.path_of(value)))
    playable = [own for own in classes if has_method(own, "reset") and has_method(own, "step")]
    playable = [own for own in playable if not extends_gymnasiums(own, "Wrapper")]
    # A base class is left for the classes that extend it.
    playable = [own for own in playable if not any(own in other.__mro__[1:] for other in playable)]
    # A helper, such as a maze or a board, may have the same two methods.
    likely = [own for own in playable if issubclass(own, Environment)]
    likely = likely or [own for own in playable if extends_gymnasiums(own, "Env") or "env" in own.__name__.lower()]
    found = list({own.__name__: own for own in likely or playable}.values())
    if failures and not likely:
        raise most_telling(failures)
    if len(found) > 1:
        raise Refused(
            f"it defines {len(found)} environments: {listed(found)}. "
            f"To pick one, add a last line such as {CHOICE} = {found[0].__name__}"
        )
    if not found and app_failures:
        raise app_failures[0]
    if not found:
        seen = f"Its classes are {listed(classes)}" if classes else "It defines no class"
        if any("gymnasium" in project.files[path] for path in project.sources):
            seen += f'. To play a registered one, add a line such as {CHOICE} = lambda: gymnasium.make("CartPole-v1")'
        raise Refused(f"it has no environment, which is a class with the methods reset and step. {seen}")
    return found[0]


def most_telling(failures: list[BaseException]) -> BaseException:
    """Cells that install packages or connect to servers fail harmlessly, so another failure is the likelier cause."""
    return next((error for error in failures if not isinstance(error, OSError)), failures[0])


def has_method(candidate: type, name: str) -> bool:
    methods = (getattr(candidate, form, None) for form in (name, f"{name}_async"))
    return any(callable(method) and getattr(method, "__module__", "") != Environment.__module__ for method in methods)


def extends_gymnasiums(candidate: type, base: str) -> bool:
    """Only the user's code imports Gymnasium."""
    return "gymnasium" in sys.modules and issubclass(candidate, getattr(sys.modules["gymnasium"], base))


def is_gymnasiums(environment: Any) -> bool:
    """One that has Gymnasium's base class but no spaces is played as any plain class is."""
    has_spaces = all(getattr(environment, name, None) is not None for name in ("action_space", "observation_space"))
    return extends_gymnasiums(type(environment), "Env") and has_spaces


def gymnasium_game(factory: Any) -> Game:
    from .adapter_gymnasium import GymnasiumGame
    from .adapter_spaces import UnknownSpace

    try:
        return GymnasiumGame(factory)
    except UnknownSpace as error:
        raise Refused(str(error)) from None


def listed(classes: list[type]) -> str:
    return ", ".join(own.__name__ for own in classes[:20])


async def typed_game(factory: Any, action: Any, observation: Any, modules: list[ModuleType]) -> Game:
    if is_gymnasiums(factory):
        return gymnasium_game(factory)
    if not callable(factory):
        raise Refused(f"{CHOICE} must be a class, or a function that makes an environment")
    check_arguments(factory)
    session = Session(Game(factory, str, None))
    if is_gymnasiums(session.environment):
        return gymnasium_game(factory)
    step = method_of(session.environment, "step")
    home = vars(sys.modules.get(type(session.environment).__module__) or modules[0])
    values = [*home.values(), *(value for module in modules for value in vars(module).values())]
    parameters = list(inspect.signature(step).parameters)
    if not parameters:
        raise Refused("step must take an action, as in def step(self, action: MyAction)")
    annotated = hint_of(step, parameters[0])
    # A file that is imported under two names makes its classes twice. `step` knows the right copy.
    if action is None or getattr(annotated, "__name__", None) == action.__name__:
        action = annotated or only_model(values, "Action")
    if action is None:
        raise Refused("the type of its actions is unknown. Annotate it, as in def step(self, action: MyAction)")
    observation = observation or hint_of(step, "return")
    fields = fields_of(observation)
    if fields is None or "observation" in fields:
        observation = await type_of_first_observation(session)
    return Game(factory, action, observation)


async def type_of_first_observation(session: Session) -> Any:
    """None if the reset needs an option, which only the user can give."""
    parameters = inspect.signature(session.own_reset).parameters.values()
    required = [own.name for own in parameters if own.default is own.empty and "VAR" not in own.kind.name]
    if required not in ([], ["seed"]):
        return None
    first = await settled(session.reset({"seed": 0}))
    # A reset that returns no observation fails here, and not later in Play.
    as_observation(first)
    return first.own_type if isinstance(first, Flat) else type(first)


def check_arguments(factory: Any) -> None:
    try:
        inspect.signature(factory).bind()
    except TypeError as error:
        name = getattr(factory, "__name__", "the environment")
        advice = f"Give its arguments defaults, or add a last line such as {CHOICE} = lambda: {name}(...)"
        raise Refused(f"{name} cannot be made without arguments ({error}). {advice}") from None


def hint_of(method: Any, name: str) -> Any:
    """None unless the annotation says something of the fields."""
    while isinstance(method, functools.partial):
        method = method.func
    try:
        hint = typing.get_type_hints(method).get(name)
    except NameError:
        return None
    is_base = isinstance(hint, type) and hint.__module__.startswith("openenv.") and "Tool" not in hint.__name__
    return None if is_base or hint is Any or isinstance(hint, typing.TypeVar) else hint


def only_model(values: list[Any], ending: str) -> Any:
    models = {
        value.__name__: value
        for value in values
        if isinstance(value, type) and value.__name__.endswith(ending) and not value.__module__.startswith("openenv.")
    }
    return models.popitem()[1] if len(models) == 1 else None
