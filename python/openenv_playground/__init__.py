"""OpenEnv Playground's environments, and your own, from Python.

`evaluate`, `check` and `train` do what the commands do.
`make` gives an environment with the interface of OpenEnv's client, and `Examples` gives one as conversations with a
language model. Importing the package also registers the Gymnasium ids, such as `openenv_playground/catch-v0`.
"""

import os
from importlib.metadata import version

import gymnasium

from . import _native
from ._shared import PlaygroundError, environments
from .client import Client, StepResult, make
from .commands import check, evaluate, train
from .conversation import Conversation, Examples
from .reports import CheckReport, Episode, Evaluation, Training

__all__ = [
    "CheckReport",
    "Client",
    "Conversation",
    "Episode",
    "Evaluation",
    "Examples",
    "PlaygroundError",
    "StepResult",
    "Training",
    "check",
    "environments",
    "evaluate",
    "make",
    "train",
]
__version__ = version("openenv-playground")

# Windows has no fork.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.Batch.note_fork)

for _id, _about in environments().items():
    if _about["has_gymnasium_id"]:
        gymnasium.register(
            f"openenv_playground/{_id}-v0",
            entry_point="openenv_playground.gym:Env",
            vector_entry_point="openenv_playground.gym:VectorEnv",
            kwargs={"env_id": _id},
            # The environments make these checks themselves, and each wrapper would cost as much as a step.
            order_enforce=False,
            disable_env_checker=True,
        )
