"""Conversations on an environment that is no game of ours, with the methods of the native module's own."""

import json
import os
import sys
import weakref
from typing import Any

from . import _native
from ._shared import PlaygroundError


class Examples:
    """It connects when it is first used, and again in each process that gets a copy."""

    def __init__(self, target: str, options: str, seed: str) -> None:
        self.arguments = target, options, seed
        self.connected: tuple[int, _native.RemoteExamples] | None = None

    def native(self) -> _native.RemoteExamples:
        if self.connected is None or self.connected[0] != os.getpid():
            self.connected = os.getpid(), _native.RemoteExamples(*self.arguments, sys.executable)
        return self.connected[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"connected": None}


class Chat:
    """It holds all that can be read of the conversation, so one that has ended needs no environment."""

    def __init__(self, examples: _native.RemoteExamples, view: str) -> None:
        self.examples: _native.RemoteExamples | None = examples
        self.view = json.loads(view)
        weakref.finalize(self, examples.forget, self.view["number"])

    def reply(self, message: str, finish_reason: str) -> None:
        if self.examples is None:
            raise PlaygroundError("the conversation is over, so it takes no more replies")
        self.view = json.loads(self.examples.reply(self.view["number"], message, finish_reason))

    def demonstrate(self, policy: str | None, as_text: bool) -> str:
        raise PlaygroundError("only a built-in game has policies to demonstrate")

    def messages(self) -> str:
        return json.dumps(self.view["messages"])

    def tools(self) -> str:
        return json.dumps(self.view["tools"])

    def ending(self) -> str | None:
        return None if self.view["ending"] is None else str(self.view["ending"])

    def metrics(self) -> str:
        if self.view["no_score"]:
            raise PlaygroundError(self.view["no_score"])
        return json.dumps(self.view["metrics"])

    def observation(self) -> str:
        return json.dumps(self.view["observation"])

    def link(self) -> str:
        return str(self.view["link"])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"examples": None}
