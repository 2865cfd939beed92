"""Reads what `reset` and `step` return. OpenEnv wants one object, with the reward and done among its fields.

A result may hold its observation instead: in a field `observation`, or as the first item of a tuple in Gymnasium's
order. Then the observation's own fields are taken out, and `info` becomes the metadata. A reward may be an object
that has its `value`, `total` or `score`.
"""

import contextlib
import dataclasses
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from openenv.core.env_server.types import Observation
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

# The field that carries an observation which is one plain value, such as a number or an array.
LONE_OBSERVATION = "observation"
# The items of a tuple, by its length.
TUPLE_NAMES = {
    2: ("observation", "info"),
    3: ("observation", "reward", "done"),
    4: ("observation", "reward", "done", "info"),
    5: ("observation", "reward", "terminated", "truncated", "info"),
}
REWARD_NAMES = ("value", "total", "score", "reward")
PLAIN_REWARDS = {type(None), bool, int, float}


class Flat:
    """An observation whose attributes are its fields. It costs far less to make than a pydantic model."""

    __slots__ = ("__dict__", "own_type")
    # The class that the fields were taken from, which describes them.
    own_type: Any


def as_json(value: Any) -> Any:
    def unknown(part: Any) -> Any:
        if hasattr(part, "tolist"):
            return part.tolist()
        if hasattr(part, "__dict__"):
            return vars(part)
        raise TypeError(f"{type(part).__name__} cannot be sent as JSON")

    return to_jsonable_python(value._asdict() if hasattr(value, "_asdict") else value, fallback=unknown)


def as_object(value: Any, what: str) -> dict[str, Any]:
    members = as_json(value)
    if isinstance(members, dict):
        return members
    given = "None; a return may be missing" if value is None else f"a value of type {type(value).__name__}"
    raise TypeError(f"{what} must be an object with fields, but it is {given}")


def json_part(info: Any) -> dict[str, Any]:
    """The entries that are data. Any other object may lead to the whole environment, so it is left out."""
    part = {}
    for name, value in (members_of(info) or {}).items():
        with contextlib.suppress(Exception):
            part[str(name)] = to_jsonable_python(value, fallback=lambda array: array.tolist())
    return part


def members_of(value: Any) -> dict[str, Any] | None:
    """An object's fields, with their values as they are. A number, a text or an array has none."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, BaseModel):
        # Its dump leaves out the fields that it hides.
        return {name: getattr(value, name, dumped) for name, dumped in value.model_dump(warnings=False).items()}
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    is_object = hasattr(value, "__dict__") and not isinstance(as_json(value), str | int | float | list)
    return dict(vars(value)) if is_object else None


def members_of_reset(result: Any) -> dict[str, Any] | None:
    """An observation may be a tuple too, so only one that ends with an `info` is taken apart."""
    if type(result) is tuple and len(result) in (2, 4, 5) and isinstance(result[-1], dict):
        return dict(zip(TUPLE_NAMES[len(result)], result, strict=True))
    members = members_of(result)
    return {LONE_OBSERVATION: result} if members is None and result is not None else members


def members_of_step(result: Any) -> dict[str, Any] | None:
    if type(result) is not tuple:
        return members_of(result)
    if len(result) not in (3, 4, 5):
        raise TypeError(f"step returned a tuple of {len(result)}, and not (observation, reward, done, info)")
    return dict(zip(TUPLE_NAMES[len(result)], result, strict=True))


def holds_observation(result: Any, members: dict[str, Any]) -> bool:
    """OpenEnv's own observations are sent as they are, unless one has nothing but an observation and its `info`."""
    if isinstance(result, Observation):
        return members.keys() - set(Observation.model_fields) == {"observation", "info"}
    return "observation" in members


def flattened(result: Any, members: dict[str, Any] | None) -> Any:
    if members is None:
        return result
    flat, notes = Flat(), {}
    flat.own_type = type(result)
    if holds_observation(result, members):
        held = members["observation"]
        # The last observation of an episode may be None.
        fields = {} if held is None else members_of(held)
        if fields is not None or "info" in members:
            flat.own_type = type(held)
        if fields is not None:
            del members["observation"]
            notes = json_part(fields.pop("metadata", None))
        notes |= json_part(members.pop("info", None))
        members = (fields or {}) | with_done(members)
    elif isinstance(result, Observation):
        return result

    reward = members.get("reward")
    if type(reward) not in PLAIN_REWARDS and (parts := members_of(reward)) is not None:
        reward = json_part(parts)
    flat.__dict__ = {"done": False, **members, "reward": as_json(reward)}
    flat.__dict__["metadata"] = json_part(members.get("metadata")) | notes
    return flat


def with_done(members: dict[str, Any]) -> dict[str, Any]:
    """An episode that ends by its own rules on its last allowed step has not been cut off."""
    if "terminated" not in members:
        return members
    terminated, truncated = bool(members.pop("terminated")), bool(members.pop("truncated", False))
    return members | {"done": terminated or truncated} | ({"truncated": True} if truncated and not terminated else {})


def with_plain_reward(observation: Any) -> Any:
    """OpenEnv's own server takes only a number, so there the parts of a reward go into the metadata."""
    parts = observation.reward
    if not isinstance(parts, dict):
        return observation
    for name in REWARD_NAMES:
        if name in parts:
            return observation.model_copy(
                update={"reward": parts[name], "metadata": observation.metadata | {"reward": parts}}
            )
    raise TypeError(f"a reward must be a number, or have a total, a value or a score, but it has {', '.join(parts)}")


def flattening(method: Callable[[Any], Any], read: Callable[[Any], dict[str, Any] | None]) -> Callable[[Any], Any]:
    """`method`, but it returns what OpenEnv would. A result that is so already passes at almost no cost."""

    def call(argument: Any) -> Any:
        result = method(argument)
        fields = getattr(result, "__dict__", result)
        if type(result) is Flat or (
            type(fields) is dict and "observation" not in fields and type(fields.get("reward")) in PLAIN_REWARDS
        ):
            return result
        return later(result) if inspect.isawaitable(result) else flattened(result, read(result))

    async def later(waiting: Any) -> Any:
        result = await waiting
        return flattened(result, read(result))

    return call
