"""An environment in this process, with the interface of OpenEnv's synchronous client."""

import json
import secrets
from dataclasses import dataclass
from typing import Any

from . import _native
from ._shared import LOCAL_PAGE, object_json


@dataclass
class StepResult:
    observation: dict[str, Any]
    reward: float | None
    done: bool

    @property
    def metadata(self) -> dict[str, Any]:
        return dict(self.observation["metadata"])


class Client:
    """Its results are those that `openenv-playground serve` and the page give for the same seed and actions."""

    def __init__(self, env_id: str, /, **options: Any) -> None:
        self._arguments = env_id, object_json(options, "the options")
        self._session = _native.Session(*self._arguments)
        # A copy replays these: the latest reset, and the actions since.
        self._reset: str | None = None
        self._actions: list[str] = []

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> StepResult:
        """Starts an episode. For this episode, `options` replace those of the same name that `make` was given."""
        seed = secrets.randbits(32) if seed is None else seed
        data = object_json({"seed": seed, "episode_id": episode_id, **options}, "the options")
        result = self._session.reset(data)
        self._reset, self._actions = data, []
        return StepResult(**json.loads(result))

    def step(self, action: Any) -> StepResult:
        """Takes a dict, a pydantic model or a dataclass."""
        data = object_json(action, "the action")
        result = self._session.step(data)
        self._actions.append(data)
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
        """Does nothing, since there is no connection."""

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_session": None, "_actions": list(self._actions)}
        if self._reset is not None:
            state["_reset"] = json.dumps(json.loads(self._reset) | {"episode_id": self.state()["episode_id"]})
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._session = _native.Session(*self._arguments)
        if self._reset is not None:
            self._session.reset(self._reset)
            for action in self._actions:
                self._session.step(action)


def make(env_id: str, /, **options: Any) -> Client:
    """Makes the environment with this id. `options` hold for every episode."""
    return Client(env_id, **options)
