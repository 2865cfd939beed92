"""An environment with the interface of OpenEnv's synchronous client."""

import json
import os
import secrets
import sys
from dataclasses import dataclass, field
from typing import Any

from . import _html, _native
from ._shared import LOCAL_PAGE, PlaygroundError, object_json


@dataclass
class StepResult:
    observation: dict[str, Any]
    reward: float | None
    done: bool
    # What a server without a socket gave beside the observation.
    info: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def metadata(self) -> dict[str, Any]:
        return dict(self.observation.get("metadata", {}))


class Client:
    """Its results are those that `openenv-playground serve` and the page give for the same seed and actions."""

    def __init__(self, env_id: str | os.PathLike[str], /, **options: Any) -> None:
        self._arguments = str(env_id), object_json(options, "the options")
        self._session = _session(*self._arguments)
        # A copy replays these: the latest reset, and the actions since.
        self._reset: str | None = None
        self._actions: list[str] = []
        # The first results of the episode, for a notebook to show.
        self._results: list[str] = []

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> StepResult:
        """Starts an episode. For this episode, `options` replace those of the same name that `make` was given."""
        seed = secrets.randbits(32) if seed is None else seed
        data = object_json({"seed": seed, "episode_id": episode_id, **options}, "the options")
        result = self._session.reset(data)
        self._reset, self._actions, self._results = data, [], [result]
        return StepResult(**json.loads(result))

    def step(self, action: Any) -> StepResult:
        """Takes a dict, a pydantic model or a dataclass."""
        data = object_json(action, "the action")
        result = self._session.step(data)
        self._actions.append(data)
        if len(self._results) <= _html.MOST_STEPS:
            self._results.append(result)
        return StepResult(**json.loads(result))

    def state(self) -> dict[str, Any]:
        return dict(json.loads(self._session.state()))

    def schema(self) -> dict[str, Any]:
        """The JSON Schemas of the `action`, the `observation`, the `state` and the `options`."""
        return dict(json.loads(self._session.schema()))

    def link(self, page: str = LOCAL_PAGE) -> str:
        """A link that opens the episode so far in the playground at `page`."""
        return page + self._session.link()

    def sync(self) -> "Client":
        """Returns the client itself, so that code written for OpenEnv's client runs unchanged."""
        return self

    def close(self) -> None:
        """Frees a server's session, or ends the process of a path. A game has neither."""
        if isinstance(self._session, _native.RemoteSession):
            self._session.close()

    def _repr_html_(self) -> str | None:
        if not self._results:
            return None
        return _html.episode([*map(json.loads, self._actions)], [*map(json.loads, self._results)])

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_session": None, "_actions": list(self._actions), "_results": list(self._results)}
        if self._reset is not None and isinstance(self._session, _native.Session):
            state["_reset"] = json.dumps(json.loads(self._reset) | {"episode_id": self.state()["episode_id"]})
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._session = _session(*self._arguments)
        if self._reset is not None:
            results = [self._session.reset(self._reset), *map(self._session.step, self._actions)]
            if isinstance(self._session, _native.RemoteSession) and results[: len(self._results)] != self._results:
                raise PlaygroundError(
                    "its episode cannot be copied, since it went differently when it was played again"
                )


def _session(target: str, options: str) -> _native.Session | _native.RemoteSession:
    if _native.is_elsewhere(target):
        return _native.RemoteSession(target, options, sys.executable)
    return _native.Session(target, options)


def make(env_id: str | os.PathLike[str], /, **options: Any) -> Client:
    """Makes the game with this id, or reaches any other target of `eval`. `options` hold for every episode."""
    return Client(env_id, **options)
