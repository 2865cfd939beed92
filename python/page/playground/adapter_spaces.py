"""Gymnasium's spaces as pydantic's types, from which the schemas and the checks of an action follow."""

import functools
import keyword
import math
from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from gymnasium import spaces
from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from typing_extensions import TypedDict

KNOWN_SPACES = "Discrete, Box, MultiDiscrete, MultiBinary, Dict, Tuple and Text"
# An observation or an action has these beside the fields of its space.
TAKEN_NAMES = ("done", "reward", "metadata", "truncated", "legal_actions")
# A larger array is given one pair of bounds for all its numbers, so that its schema stays short.
MOST_SEPARATE_BOUNDS = 64

Convert = Callable[[Any], Any]


class UnknownSpace(TypeError):
    """A space that has no schema."""


def is_spread(space: Any) -> bool:
    """Whether each of its keys is a field. Any other space is one field."""

    def is_free(key: Any) -> bool:
        is_name = isinstance(key, str) and key.isidentifier() and not keyword.iskeyword(key)
        return is_name and not key.startswith(("_", "model_")) and key not in TAKEN_NAMES and key not in dir(BaseModel)

    return isinstance(space, spaces.Dict) and len(space) > 0 and all(map(is_free, space.keys()))


def fields_of_space(space: Any, lone_name: str) -> dict[str, Any]:
    """As `create_model` takes them."""
    parts = space.spaces if is_spread(space) else {lone_name: space}
    # A form shows the bounds of a number, but of a list only the description.
    notes = {name: Field(description=str(part)) for name, part in parts.items() if part.shape}
    return {name: (type_of(part), notes.get(name, ...)) for name, part in parts.items()}


def type_of(space: Any) -> Any:
    if isinstance(space, spaces.Discrete):
        return number_type(space.start, space.start + (space.n - 1))
    if isinstance(space, spaces.Box):
        own = array_type(space.low, space.high)
        return Annotated[own, BeforeValidator(as_list)] if space.shape == (1,) else own
    if isinstance(space, spaces.MultiDiscrete):
        return array_type(space.start, space.start + (space.nvec - 1))
    if isinstance(space, spaces.MultiBinary):
        return array_type(np.zeros(space.shape, int), np.ones(space.shape, int))
    if isinstance(space, spaces.Text):
        return text_type(space)
    if isinstance(space, spaces.Tuple):
        return tuple.__class_getitem__(tuple(map(type_of, space.spaces)))
    if isinstance(space, spaces.Dict):
        make: Any = TypedDict
        return make("Dict", {str(key): type_of(part) for key, part in space.spaces.items()})
    raise UnknownSpace(f"a {type(space).__name__} space has no schema. The spaces that have one are {KNOWN_SPACES}")


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, int | float) else value


def array_type(low: Any, high: Any) -> Any:
    if low.ndim == 0:
        return number_type(low[()], high[()])
    if low.size == 0:
        return Annotated[list[float], Field(max_length=len(low))]
    if low.size <= MOST_SEPARATE_BOUNDS and ((low != low[0]).any() or (high != high[0]).any()):
        return tuple.__class_getitem__(tuple(map(array_type, low, high)))
    item = array_type(low.min(axis=0), high.max(axis=0))
    return Annotated[list.__class_getitem__(item), Field(min_length=len(low), max_length=len(low))]


def number_type(low: Any, high: Any) -> Any:
    """It takes numpy's scalars. JSON has no infinity, so an infinite bound is no bound."""
    if low.dtype.kind == "b":
        return bool
    if low.dtype.kind != "f":
        widest = np.iinfo(np.int64)
        return Annotated[
            int, Field(ge=int(low) if low > widest.min else None, le=int(high) if high < widest.max else None)
        ]
    # As a float32, 0.7 is a little less than 0.7, and 0.1 a little more. Both ways of writing a bound lie within it.
    least, most = min(float(low), float(str(low))), max(float(high), float(str(high)))
    finite_least, finite_most = (bound if math.isfinite(bound) else None for bound in (least, most))
    return Annotated[float, Field(ge=finite_least, le=finite_most, allow_inf_nan=False)]


def text_type(space: Any) -> Any:
    def checked(text: str) -> str:
        if others := sorted(set(text) - space.character_set):
            raise ValueError(f"its Text space does not have the character {others[0]!r}")
        return text

    description = f"Made of these characters: {space.characters}"
    lengths = Field(min_length=space.min_length, max_length=space.max_length, description=description)
    return Annotated[str, lengths, AfterValidator(checked)]


def converter_to(space: Any) -> Convert:
    """From a value of `type_of(space)` to what the space's own `sample` would give."""
    if isinstance(space, spaces.Discrete):
        scalar: Convert = space.dtype.type
        return scalar
    if isinstance(space, spaces.Text):
        return str
    if isinstance(space, spaces.Tuple):
        items = [converter_to(part) for part in space.spaces]
        return lambda value: tuple(convert(item) for convert, item in zip(items, value, strict=True))
    if isinstance(space, spaces.Dict):
        members = {key: converter_to(part) for key, part in space.spaces.items()}
        return lambda value: {key: convert(value[str(key)]) for key, convert in members.items()}
    return functools.partial(np.array, dtype=space.dtype)
