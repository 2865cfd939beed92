"""The few names of OpenEnv that the adapter uses, so that a Gymnasium environment or a plain class needs no OpenEnv."""

import importlib.util
import sys
from types import ModuleType
from typing import Any

PACKAGE = "openenv.core.env_server"


def install() -> None:
    """Where OpenEnv is missing, the adapter gets these. Users' own imports of it still fail, as they should."""
    if f"{__package__}.adapter" in sys.modules or importlib.util.find_spec("openenv"):
        return
    names = stand_ins()
    modules = [f"{PACKAGE}.{name}" for name in ("interfaces", "serialization", "types")]
    for name in modules:
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update(names)
    try:
        for name in ("finding", "episodes", "lanes"):
            importlib.import_module(f".{name}", __package__)
    finally:
        for name in modules:
            del sys.modules[name]


def stand_ins() -> dict[str, Any]:
    from pydantic import BaseModel, ConfigDict, Field

    class Environment:
        reset_async = step_async = get_metadata = None

    class Action(BaseModel):
        model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)
        metadata: dict[str, Any] = Field(default_factory=dict)

    class Observation(BaseModel):
        model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)
        done: bool = False
        reward: bool | int | float | None = None
        metadata: dict[str, Any] = Field(default_factory=dict)

    class State(BaseModel):
        model_config = ConfigDict(extra="allow")
        episode_id: str | None = None
        step_count: int = 0

    def deserialize_action(members: Any, model: Any) -> Any:
        return model.model_validate(members)

    def serialize_observation(own: Any) -> dict[str, Any]:
        return {"observation": own.model_dump(exclude={"reward", "done"}), "reward": own.reward, "done": own.done}

    everything: list[Any] = [Environment, Action, Observation, State, deserialize_action, serialize_observation]
    return {own.__name__: own for own in everything}
