"""What the package's modules have in common."""

import dataclasses
import enum
import json
import operator
from collections.abc import Mapping
from typing import Any

from . import _native

LOCAL_PAGE = "http://localhost:8000/web/"
"""Where `openenv-playground serve` shows the page."""


class PlaygroundError(ValueError, RuntimeError):
    """A call was refused, and changed nothing. It is a `RuntimeError` too, as the refusals of OpenEnv's client are."""


def environments() -> dict[str, dict[str, Any]]:
    """Each environment's `summary`, `policies` and `has_gymnasium_id`, by its id."""
    found: dict[str, dict[str, Any]] = json.loads(_native.environments())
    return found


def checked_count(value: Any, name: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not 0 < operator.index(value) < 2**32:
        raise PlaygroundError(f"{name} must be a whole number from 1 to 2**32 - 1, not {value!r}")
    return operator.index(value)


def to_json(value: object, what: str) -> str:
    """`what` names the value in an error."""
    try:
        return json.dumps(value, default=_plain, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise PlaygroundError(f"{what} cannot be written as JSON: {error}") from None


def object_json(value: object, what: str) -> str:
    text = to_json(value, what)
    if not text.startswith("{"):
        raise PlaygroundError(f"{what} must be a dict, not {text[:48]}")
    return text


def _plain(value: Any) -> object:
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    # These are pydantic's models, and numpy's arrays and numbers.
    for method in ("model_dump", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"it holds a {type(value).__name__}")
