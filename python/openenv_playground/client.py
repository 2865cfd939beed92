"""An environment in this process, with the interface of OpenEnv's synchronous client."""

import json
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
        self._session = _native.Session(env_id, object_json(options, "the options"))

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> StepResult:
        """Starts an episode. For this episode, `options` replace those of the same name that `make` was given."""
        data = object_json({"seed": seed, "episode_id": episode_id, **options}, "the options")
        return StepResult(**json.loads(self._session.reset(data)))

    def step(self, action: Any) -> StepResult:
        """Takes a dict, a pydantic model or a dataclass."""
        return StepResult(**json.loads(self._session.step(object_json(action, "the action"))))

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


def make(env_id: str, /, **options: Any) -> Client:
    """Makes the environment with this id. `options` hold for every episode."""
    return Client(env_id, **options)
