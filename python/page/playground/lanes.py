"""Plays a step of many episodes for one request, for a learner. The other end is src/lab/neural/lanes/python.rs."""

import contextlib
import inspect
from typing import Any

from openenv.core.env_server.serialization import deserialize_action, serialize_observation
from pydantic import ValidationError
from pydantic_core import to_json

from .adapter import Session, as_json, as_observation, settled
from .adapter_results import Flat
from .server import STEP_SECONDS, Server

STEPS_OF_A_TRIAL = 60


class Lanes:
    def __init__(self, server: Server, exceptions_refuse: bool) -> None:
        self.server, self.exceptions_refuse = server, exceptions_refuse
        self.sessions = [Session(server.game)]
        # Each as the environment takes it, or the error that refuses it.
        self.actions: list[Any] = []

    async def widen(self, most: int, options: dict[str, Any], actions: list[Any]) -> int:
        """Returns the number of lanes. Few classes say that they allow other instances, so that is tried."""
        if self.server.has_one_instance:
            return 1
        first, other = self.sessions[0], Session(self.server.game)
        self.server.guard.allow(STEP_SECONDS, "for one step")
        is_declared = getattr(first.environment, "SUPPORTS_CONCURRENT_SESSIONS", self.server.game.has_spaces)
        if is_declared or await self.trial(None, options, actions) == await self.trial(other, options, actions):
            for _ in range(most - 1):
                self.server.guard.beats += 1
                self.sessions.append(Session(self.server.game))
                # Taking turns at the global generators costs more than a step. The first lane's episodes are shown,
                # and must replay.
                self.sessions[-1].dice = other.dice
        return len(self.sessions)

    async def trial(self, other: Session | None, options: dict[str, Any], actions: list[Any]) -> list[bytes]:
        """What some steps show, while `other` is reset before each of them."""
        session, shown = self.sessions[0], []
        own = await settled(session.reset({**options, "seed": 0}))
        for number in range(1, STEPS_OF_A_TRIAL):
            self.server.guard.beats += 1
            result = serialize_observation(as_observation(own))
            shown.append(to_json([result["reward"], result["done"], *lasting(result["observation"])]))
            if result["done"]:
                own = await settled(session.reset({**options, "seed": number}))
                continue
            if other:
                await settled(other.reset({**options, "seed": STEPS_OF_A_TRIAL + number}))
            listed = result["observation"].get("legal_actions") or [None]
            field = next(name for name in self.server.game.action_model.model_fields if name != "metadata")
            with contextlib.suppress(Exception):
                action = self.own_action(actions[number // 2 % len(actions)] if actions else {field: listed[0]})
                own = await settled(session.step(action))
        return shown

    def own_action(self, action: Any) -> Any:
        game = self.server.game
        try:
            return game.own_action(deserialize_action(action, game.action_model))
        except ValidationError as error:
            return error

    async def step(self, orders: list[tuple[int, Any]], known: int, actions: list[Any]) -> str:
        """An order is a reset's options or an action's position. A refusal comes back as its reason."""
        self.actions[known:] = map(self.own_action, actions)
        guard, results = self.server.guard, list[Any]()
        guard.allow(STEP_SECONDS, "for one step")
        for lane, order in orders:
            guard.beats += 1
            session, is_step = self.sessions[lane], type(order) is int
            if is_step and isinstance(refusal := self.actions[order], ValidationError):
                results.append(refusal.errors()[0]["msg"])
                continue
            try:
                own = session.step(self.actions[order]) if is_step else session.reset(order)
                if session.is_async and inspect.isawaitable(own):
                    own = await own
            except Exception as error:
                if not (is_step and self.exceptions_refuse):
                    raise
                results.append(str(error))
                continue
            if type(own) is Flat and lane:
                fields = own.__dict__
                results.append({"observation": fields, "reward": fields["reward"], "done": bool(fields["done"])})
            else:
                results.append(serialize_observation(as_observation(own)))
        return str(to_json(results, inf_nan_mode="null", fallback=as_plain), "utf-8")


def as_plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else as_json(value)


def lasting(observation: dict[str, Any]) -> list[Any]:
    """The values that a seed decides."""
    return [value for name, value in observation.items() if name not in ("metadata", "episode_id", "timestamp")]
