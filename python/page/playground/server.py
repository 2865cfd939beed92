"""An environment behind OpenEnv's messages, so that the playground treats it as it treats any server."""

import inspect
import json
from collections import deque
from typing import Any

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.serialization import deserialize_action, serialize_observation
from openenv.core.env_server.types import State
from pydantic import ValidationError
from pydantic_core import to_json

from .adapter import Game, Session, as_observation, settled
from .guard import Guard
from .tasks import about_tasks, listed_options

STEP_SECONDS = 5
KEPT_ACTIONS = 20


class Server:
    def __init__(self, game: Game, guard: Guard, has_one_instance: bool = False) -> None:
        self.game, self.guard, self.has_one_instance = game, guard, has_one_instance
        self.sessions: dict[int, Session] = {}
        # Where the latest request failed, if it did so in the user's code.
        self.fault: dict[str, Any] | None = None
        # The latest few that were sent, which an export tries for its example.
        self.actions = deque[Any](maxlen=KEPT_ACTIONS)
        # It plays no episode, and only says what the environment is like.
        self.sample = Session(game)
        self.is_async = self.sample.is_async
        self.documents = self.described()

    def described(self) -> dict[str, Any]:
        """What a server has at /schema and /metadata."""
        environment = self.sample.environment
        own = type(environment)
        summary, _, readme = inspect.cleandoc(own.__doc__ or "").partition("\n\n")
        metadata = {"name": own.__name__, "description": summary, "readme_content": readme}
        if getattr(own, "get_metadata", Environment.get_metadata) is not Environment.get_metadata:
            metadata |= environment.get_metadata().model_dump(exclude_none=True)
        models = {"action": self.game.action_model, "observation": self.game.observation_model, "state": State}
        models["reset_observation"] = self.game.reset_model or self.game.observation_model
        schema = {part: model.model_json_schema() for part, model in models.items()}
        schema |= {"reset": listed_options(self.sample.own_reset), "renders": self.game.renders}
        return {"schema": schema, "metadata": metadata}

    async def http(self, route: str, _headers: Any, body: Any) -> dict[str, Any]:
        self.guard.allow(STEP_SECONDS, f"for /{route}")
        found = self.documents.get(route) or await about_tasks(self.sample.environment, route, body)
        return {"status": 404 if found is None else 200, "body": found}

    async def answer(self, number: int, text: str) -> str:
        """Answers one message of the socket with this number."""
        request = json.loads(text)
        kind, data = request["type"], request.get("data")
        if kind == "close":
            self.sessions.pop(number, None)
            return ""
        if kind not in ("reset", "step", "state", "render"):
            return refusal("UNKNOWN_TYPE", f"there is no message of the type {kind}")
        is_full = any(self.has_one_instance or not other.allows_others for other in self.sessions.values())
        if number not in self.sessions and is_full:
            return refusal("CAPACITY_REACHED", "1 of 1 sessions are in use")
        self.guard.allow(STEP_SECONDS, f"for one {kind}")
        try:
            if kind == "step":
                self.actions.append(data)
                try:
                    data = deserialize_action(data, self.game.action_model)
                except ValidationError as error:
                    return refusal("VALIDATION_ERROR", "Invalid message", errors=json.loads(error.json()))
            if number not in self.sessions:
                self.sessions[number] = Session(self.game)
            return await self.reply(self.sessions[number], kind, data)
        except Exception as error:
            if isinstance(error, MemoryError):
                raise
            self.fault = self.guard.describe(error)
            place = f"{self.fault['file']}, line {self.fault['line']}: " if self.fault["line"] else ""
            return refusal("EXECUTION_ERROR", place + self.fault["message"])

    async def reply(self, session: Session, kind: str, data: Any) -> str:
        if kind == "render":
            return message("render", {"render": session.render()})
        if kind == "state":
            return message("state", session.as_state(await settled(session.own_state())).model_dump(warnings=False))
        own = session.reset(data) if kind == "reset" else session.step(self.game.own_action(data))
        return message("observation", serialize_observation(as_observation(await settled(own))))


def message(kind: str, data: Any) -> str:
    return str(to_json({"type": kind, "data": data}, inf_nan_mode="null"), "utf-8")


def refusal(code: str, text: str, **more: Any) -> str:
    return json.dumps({"type": "error", "data": {"code": code, "message": text, **more}})
