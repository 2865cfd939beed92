"""Lets any class with `reset` and `step` play under OpenEnv.

It accepts dataclasses in place of OpenEnv's models, and the results that adapter_results.py describes. It passes
`reset` only the arguments that it takes, and gives each session its own seeded `random` and `numpy.random`. OpenEnv
Playground runs these same files, so an environment gives the same results on a server as it did in the page.
"""

import asyncio
import dataclasses
import importlib
import inspect
import random
import sys
import threading
import typing
from collections.abc import Callable
from typing import Any, ClassVar

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import Action as Action
from openenv.core.env_server.types import Observation, State
from pydantic import BaseModel, ConfigDict, Field, create_model

from .adapter_results import as_json as as_json
from .adapter_results import as_object as as_object
from .adapter_results import flattening, members_of_reset, members_of_step, with_plain_reward

# The field that carries an action which is one plain value, such as a number.
LONE_FIELD = "action"


class AnyObservation(Observation):
    model_config = ConfigDict(extra="allow")


def is_subclass(candidate: Any, base: type) -> bool:
    return isinstance(candidate, type) and typing.get_origin(candidate) is None and issubclass(candidate, base)


def fields_of(model: Any) -> dict[str, Any] | None:
    """The fields of a dataclass or a pydantic model, as `create_model` takes them."""
    if is_subclass(model, BaseModel):
        return {name: (field.annotation, field) for name, field in model.model_fields.items()}
    if not dataclasses.is_dataclass(model):
        return None

    def default(field: dataclasses.Field[Any]) -> Any:
        if field.default_factory is not dataclasses.MISSING:
            return Field(default_factory=field.default_factory)
        return ... if field.default is dataclasses.MISSING else field.default

    hints = typing.get_type_hints(model, include_extras=True)
    return {field.name: (hints[field.name], default(field)) for field in dataclasses.fields(model) if field.init}


class Game:
    """An environment's class, or a function that makes one, with the types of its actions and observations."""

    # Whether those types were made from Gymnasium's spaces.
    has_spaces = False
    # The class of a reset's observation, if the app names one.
    reset_model: Any = None

    def __init__(self, factory: Callable[[], Any], action_type: Any, observation_type: Any) -> None:
        self.factory, self.action_type, self.observation_type = factory, action_type, observation_type
        self.action_fields = fields_of(action_type)
        self.action_model = self._model(action_type, Action, self.action_fields, {LONE_FIELD: (action_type, ...)})
        self.observation_model = self._model(observation_type, AnyObservation, fields_of(observation_type), {})

    @staticmethod
    def _model(own: Any, base: Any, fields: dict[str, Any] | None, otherwise: dict[str, Any]) -> Any:
        if is_subclass(own, Action) or is_subclass(own, Observation):
            return own
        if fields is None:
            return create_model(f"Plain{base.__name__}", __base__=base, **otherwise)
        # A dataclass without a docstring has its signature in that place.
        doc = None if (own.__doc__ or "").startswith(f"{own.__name__}(") else own.__doc__
        return create_model(own.__name__, __base__=base, __doc__=doc, **fields)

    def make(self) -> Any:
        return self.factory()

    @property
    def renders(self) -> bool:
        """Whether `Session.render` may give a picture. It turns false once a package for that has proved missing."""
        return False

    def render(self, environment: Any) -> str | None:
        return None

    def own_action(self, action: Any) -> Any:
        """Turns an instance of `action_model` into what the environment's `step` takes."""
        if self.action_model is self.action_type:
            return action
        if self.action_fields is None:
            return getattr(action, LONE_FIELD)
        return self.action_type(**{name: getattr(action, name) for name in self.action_fields})


def in_order(members: Any) -> list[Any]:
    return sorted(as_json(members), key=lambda own: (0, own) if isinstance(own, int | float) else (1, str(own)))


def as_observation(own: Any) -> Observation:
    if isinstance(own, Observation):
        # Pydantic would send a set in the order of its hashes.
        sets = {name: in_order(value) for name, value in vars(own).items() if isinstance(value, set | frozenset)}
        return AnyObservation.model_construct(**own.model_dump() | sets) if sets else own
    members = as_object(own, "the observation that reset and step return")
    return AnyObservation.model_construct(**members)


class Dice:
    """One session's state of the global random generators. They hold the state of whoever used them last."""

    holder: ClassVar["Dice | None"] = None

    def __init__(self) -> None:
        self.numpy: Any = sys.modules.get("numpy")
        self.kept: tuple[Any, Any] | None = None

    def take(self) -> None:
        earlier, Dice.holder = Dice.holder, self
        if earlier is self:
            return
        if earlier:
            earlier.kept = random.getstate(), earlier.numpy and earlier.numpy.random.get_state()
        if self.kept:
            random.setstate(self.kept[0])
            if self.numpy:
                self.numpy.random.set_state(self.kept[1])

    def seed(self, seed: int | None) -> None:
        self.take()
        random.seed(seed)
        if self.numpy:
            self.numpy.random.seed(None if seed is None else seed % 2**32)


def seed_for_loading(uses_numpy: bool) -> None:
    if uses_numpy:
        importlib.import_module("numpy.random")
    Dice().seed(0)


def method_of(environment: Any, name: str) -> Any:
    """Like OpenEnv's server, this prefers an async form that the class has written itself."""
    own = getattr(type(environment), f"{name}_async", None)
    return getattr(environment, name if own in (None, getattr(Environment, f"{name}_async")) else f"{name}_async")


class Session:
    """One instance of the environment. If its methods are async, `reset` and `step` return something to await."""

    def __init__(self, game: Game) -> None:
        self.game, self.dice = game, Dice()
        # A constructor that draws a board must draw the same one in every session.
        self.dice.seed(0)
        self.environment = game.make()
        reset, step = method_of(self.environment, "reset"), method_of(self.environment, "step")
        self.own_reset, self.flat_reset = reset, flattening(lambda options: reset(**options), members_of_reset)
        self.own_step = flattening(step, members_of_step)
        self.is_async = any(map(inspect.iscoroutinefunction, (reset, step)))
        # A class with OpenEnv's base must say that it does. A plain class has no way to.
        self.allows_others: bool = getattr(self.environment, "SUPPORTS_CONCURRENT_SESSIONS", True)
        parameters = inspect.signature(reset).parameters
        takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
        self.option_names = None if takes_any else set(parameters)
        self.episode_id: str | None = None
        self.step_count = 0

    def reset(self, options: dict[str, Any]) -> Any:
        self.dice.seed(options.get("seed"))
        self.episode_id, self.step_count = options.get("episode_id"), 0
        if self.option_names is not None:
            options = {name: options[name] for name in self.option_names if name in options}
        return self.flat_reset(options)

    def step(self, own_action: Any) -> Any:
        self.dice.take()
        outcome = self.own_step(own_action)
        self.step_count += 1
        return outcome

    def render(self) -> str | None:
        """The board as text, or as the `data:` address of a PNG. None if there is none, or if drawing it fails."""
        # Whatever the drawing takes from the global generators, it takes from no session.
        Dice().take()
        return self.game.render(self.environment)

    def own_state(self) -> Any:
        state = getattr(self.environment, "state", None)
        return state() if inspect.ismethod(state) else state

    def as_state(self, own: Any) -> State:
        """OpenEnv expects a count of steps, and the id that the reset was given."""
        given = {} if self.episode_id is None else {"episode_id": self.episode_id}
        if isinstance(own, State):
            return own.model_copy(update=given)
        members = as_json(own)
        members = members if isinstance(members, dict) else {} if own is None else {"state": members}
        return State.model_construct(**{"step_count": self.step_count, **members, **given})


async def settled(outcome: Any) -> Any:
    return await outcome if inspect.isawaitable(outcome) else outcome


def served(game: Game) -> type:
    """The class to pass to OpenEnv's `create_app`."""
    # The server runs sessions on several threads, and they share the global random generators.
    turn = threading.RLock()

    def finished(outcome: Any) -> Any:
        return asyncio.run(settled(outcome)) if inspect.isawaitable(outcome) else outcome

    class Served(Environment):
        def __init__(self) -> None:
            super().__init__()
            with turn:
                self.session = Session(game)

        def reset(self, **options: Any) -> Observation:
            with turn:
                return with_plain_reward(as_observation(finished(self.session.reset(options))))

        def step(self, action: Any, **_: Any) -> Observation:
            with turn:
                return with_plain_reward(as_observation(finished(self.session.step(game.own_action(action)))))

        @property
        def state(self) -> State:
            return self.session.as_state(self.session.own_state())

        def close(self) -> None:
            finished(getattr(self.session.environment, "close", lambda: None)())

    class ServedAsync(Served):
        async def reset_async(self, **options: Any) -> Observation:
            return with_plain_reward(as_observation(await settled(self.session.reset(options))))

        async def step_async(self, action: Any, **_: Any) -> Observation:
            return with_plain_reward(as_observation(await settled(self.session.step(game.own_action(action)))))

    sample = Session(game)
    allows_sessions = {"SUPPORTS_CONCURRENT_SESSIONS": sample.allows_others}
    return type(type(sample.environment).__name__, (ServedAsync if sample.is_async else Served,), allows_sessions)
