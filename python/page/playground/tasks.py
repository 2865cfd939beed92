"""What an environment says of its tasks, in the forms that a server would. src/backend/remote/tasks reads them."""

import contextlib
import enum
import json
import typing
from typing import Any

from . import stubs
from .adapter import as_json, is_subclass, settled

# The methods of OpenEnv's task routes.
METHODS = {"splits": "list_splits", "num_tasks": "num_tasks", "tasks": "list_tasks"}
ENVIRONMENT_NAME = "env"


def listed_options(reset: Any) -> dict[str, Any]:
    """A schema of the arguments of `reset` whose hints list their values."""
    try:
        hints = typing.get_type_hints(reset)
    except (NameError, TypeError):
        return {}
    listed = {name: values_of(hint) for name, hint in hints.items() if name != "return"}
    return {"properties": {name: {"enum": as_json(values)} for name, values in listed.items() if values}}


def values_of(hint: Any) -> list[Any]:
    if typing.get_origin(hint) is typing.Literal:
        return list(typing.get_args(hint))
    if is_subclass(hint, enum.Enum) and issubclass(hint, str | int):
        return [member.value for member in hint]
    return [value for part in typing.get_args(hint) for value in values_of(part)]


async def about_tasks(environment: Any, route: str, body: Any) -> Any:
    """None if there is no such route."""
    if route == "list_environments":
        return [ENVIRONMENT_NAME] if hasattr(environment, METHODS["splits"]) else None
    if handler := route in ("tasks", "") and stubs.routes.get(f"/{route}"):
        # The app around it is not there, and a root often returns a whole page.
        with contextlib.suppress(Exception):
            reply = await settled(handler())
            return json.loads(reply.body) if hasattr(reply, "body") else as_json(reply)
        return None
    name = route.removeprefix(f"{ENVIRONMENT_NAME}/")
    method = getattr(environment, METHODS.get(name, ""), None)
    if not callable(method):
        return None
    return {name: as_json(await settled(method(body["split"])))} if body else as_json(await settled(method()))
