"""An environment as conversations with a language model, with the prompt and the scoring of `eval --model`."""

import copy
import json
import operator
import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import _elsewhere, _html, _native
from ._shared import LOCAL_PAGE, PlaygroundError, object_json, to_json

Message = dict[str, Any]


class Conversation:
    """One episode. Send `messages` to a model and pass its answer to `reply`, until `done`."""

    def __init__(self, examples: "Examples", example: int) -> None:
        """Use `Examples.start` to make one."""
        self._examples, self._example = examples, example
        self._chat = examples._chat(example)
        # A copy replays these: each reply as JSON, with its finish reason.
        self._replies: list[tuple[str, str]] = []

    @property
    def messages(self) -> list[Message]:
        """The whole conversation so far, in OpenAI's shape."""
        return list(json.loads(self._chat.messages()))

    @property
    def tools(self) -> list[dict[str, Any]]:
        return list(json.loads(self._chat.tools()))

    def reply(self, message: Any, finish_reason: str = "stop") -> list[Message]:
        """Plays the model's text or assistant message, and returns the messages that answer it.

        A reply with no usable move costs a turn. Give `finish_reason="length"` if the token limit cut it off.
        """
        known = len(self.messages)
        self._play(
            object_json({"content": message} if isinstance(message, str) else message, "the reply"), finish_reason
        )
        return self.messages[known + 1 :]

    def give_up(self) -> None:
        """Scores the rest of the episode as if the model had fallen silent, as when its context is full."""
        while not self.done:
            self._play("{}", "stop")

    @property
    def done(self) -> bool:
        return self.termination_reason is not None

    @property
    def termination_reason(self) -> str | None:
        return self._chat.ending()

    @property
    def reward(self) -> float:
        """The return so far, with the penalties for wasted turns."""
        return self.metrics["reward"]

    @property
    def metrics(self) -> dict[str, float]:
        """The figures that a results file holds for a rollout."""
        return dict(json.loads(self._chat.metrics()))

    @property
    def observation(self) -> dict[str, Any]:
        """The environment's latest observation, for rewards of your own, such as Wordle's signals."""
        return dict(json.loads(self._chat.observation()))

    def link(self, page: str = LOCAL_PAGE) -> str:
        """A link that opens the episode so far in the playground at `page`."""
        return page + self._chat.link()

    def _repr_html_(self) -> str:
        return _html.conversation(self.messages)

    def _play(self, message: str, finish_reason: str) -> None:
        self._chat.reply(message, finish_reason)
        self._replies.append((message, finish_reason))

    def __getstate__(self) -> dict[str, Any]:
        is_elsewhere = isinstance(self._chat, _elsewhere.Chat)
        if isinstance(self._chat, _elsewhere.Chat) and not self.done and not self._chat.view["replays"]:
            raise PlaygroundError("its environment ignores the seed, so it can be copied only once it is done")
        return vars(self) | {
            "_chat": self._chat if is_elsewhere and self.done else None,
            "_replies": list(self._replies),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if state["_chat"] is None:
            self._chat = self._examples._chat(self._example)
            for reply in self._replies:
                self._chat.reply(*reply)


class _Arguments(NamedTuple):
    env_id: str
    options: str
    seed: str
    accept_text_moves: bool
    system_prompt: str | None


class Examples:
    """The numbered episodes that `eval --seed` plays. Train on one seed, and test on another.

    `env_id` is a game's id, or any other target of `eval`. There, `task=` and `split=` choose among its tasks.
    """

    def __init__(
        self,
        env_id: str | os.PathLike[str],
        /,
        seed: int = 0,
        *,
        accept_text_moves: bool = False,
        system_prompt: str | None = None,
        **options: Any,
    ) -> None:
        self._arguments = _Arguments(
            str(env_id),
            object_json(options, "the options"),
            to_json(seed, "the seed"),
            accept_text_moves,
            system_prompt,
        )
        self._examples: _native.Examples | _elsewhere.Examples
        if _native.is_elsewhere(str(env_id)):
            self._examples = _elsewhere.Examples(*self._arguments[:3])
            self._examples.native()
        else:
            self._examples = _native.Examples(*self._arguments)

    def start(self, example: int = 0) -> Conversation:
        return Conversation(self, operator.index(example))

    def accepting_text_moves(self) -> "Examples":
        """The same episodes with `accept_text_moves`, for a model whose replies are only ever text."""
        other = copy.copy(self)
        other._arguments = self._arguments._replace(accept_text_moves=True)
        is_game = isinstance(self._examples, _native.Examples)
        other._examples = _native.Examples(*other._arguments) if is_game else self._examples
        return other

    def demonstrations(
        self, count: int, policy: str | None = None, *, as_text: bool = False
    ) -> Iterator[dict[str, Any]]:
        """The first `count` examples as a built-in policy plays them, in the form that TRL's `SFTTrainer` reads.

        The policy is the environment's best by default. Its moves are tool calls, or with `as_text` lines of JSON.
        """
        for example in range(count):
            yield json.loads(self._chat(example).demonstrate(policy, as_text))

    def _chat(self, example: int) -> "_native.Chat | _elsewhere.Chat":
        if isinstance(self._examples, _native.Examples):
            return self._examples.start(example)
        native = self._examples.native()
        return _elsewhere.Chat(native, native.start(example, *self._arguments[3:]))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | ({"_examples": None} if isinstance(self._examples, _native.Examples) else {})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._examples = state["_examples"] or _native.Examples(*self._arguments)
