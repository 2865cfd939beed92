"""Whole conversations as the rollouts of TRL's `GRPOTrainer`.

TRL's `environment_factory` ends a rollout at the first reply without a tool call, at no cost. This goes through
`rollout_func` instead, so that such a reply costs a turn, as it does in `eval`.
"""

from dataclasses import dataclass, field
from typing import Any

import torch
from datasets import Dataset
from trl.models import unwrap_model_for_generation

from .conversation import Conversation, Examples, Message

_REPLY_MARK = "<<the reply>>"


@dataclass
class _Rollout:
    conversation: Conversation
    prompt_ids: list[int]
    completion_ids: list[int] = field(default_factory=list)
    # It has a 1 for each token that the model wrote, and a 0 for each of the environment's.
    env_mask: list[int] = field(default_factory=list)

    def add(self, ids: list[int], is_models: bool) -> None:
        self.completion_ids += ids
        self.env_mask += [int(is_models)] * len(ids)


class Rollouts:
    """Pass it as `rollout_func`, with `dataset()` as the training data and `episode_return` among the rewards."""

    def __init__(self, examples: Examples, max_reply_tokens: int = 256) -> None:
        """`GRPOConfig.max_completion_length` bounds a whole rollout. One that reaches it is scored as giving up."""
        self.examples, self.max_reply_tokens = examples, max_reply_tokens

    def dataset(self, count: int) -> Dataset:
        """A row's prompt is only its example's number, since TRL hands `rollout_func` nothing else of the row."""
        return Dataset.from_dict({"prompt": [str(example) for example in range(count)]})

    def __call__(self, prompts: list[str], trainer: Any) -> dict[str, Any]:
        conversations = [self.examples.start(int(prompt)) for prompt in prompts]
        rollouts = [_Rollout(own, _ids(trainer, _rendered(trainer, own.messages, own.tools))) for own in conversations]
        while playing := [rollout for rollout in rollouts if not rollout.conversation.done]:
            for rollout, reply in zip(playing, self._generate(trainer, playing), strict=True):
                self._take(trainer, rollout, reply)
        return {
            "prompt_ids": [rollout.prompt_ids for rollout in rollouts],
            "completion_ids": [rollout.completion_ids for rollout in rollouts],
            "env_mask": [rollout.env_mask for rollout in rollouts],
            "logprobs": None,
            "conversation": conversations,
        }

    def _generate(self, trainer: Any, playing: list[_Rollout]) -> list[list[int]]:
        rows = {"input_ids": [rollout.prompt_ids + rollout.completion_ids for rollout in playing]}
        inputs = trainer.processing_class.pad(rows, padding_side="left", return_tensors="pt").to(
            trainer.accelerator.device
        )
        unwrapped = unwrap_model_for_generation(
            trainer.model_wrapped, trainer.accelerator, generation_kwargs=trainer.generation_kwargs
        )
        with unwrapped as model, torch.no_grad():
            written = model.generate(
                **inputs, generation_config=trainer.generation_config, max_new_tokens=self.max_reply_tokens
            )
        replies = written[:, inputs["input_ids"].shape[1] :].tolist()
        ends = [
            next((at + 1 for at, token in enumerate(reply) if token in trainer.eos_token_ids), None)
            for reply in replies
        ]
        return [reply[:end] for reply, end in zip(replies, ends, strict=True)]

    def _take(self, trainer: Any, rollout: _Rollout, reply: list[int]) -> None:
        has_ended, conversation = reply[-1] in trainer.eos_token_ids, rollout.conversation
        text = trainer.processing_class.decode(reply[:-1] if has_ended else reply)
        answers = conversation.reply(text, "stop" if has_ended else "length")
        rollout.add(reply, is_models=True)
        if conversation.done:
            return
        # Only what follows the reply is rendered, so that the model's own tokens stay exactly as it wrote them.
        around = [{"role": "user", "content": ""}, {"role": "assistant", "content": _REPLY_MARK}, *answers]
        following = _ids(trainer, _rendered(trainer, around).split(_REPLY_MARK, 1)[1])
        following = following[1:] if has_ended and following[0] == reply[-1] else following
        if len(rollout.completion_ids) + len(following) + self.max_reply_tokens > trainer.args.max_completion_length:
            conversation.give_up()
        else:
            rollout.add(following, is_models=False)


def episode_return(conversation: list[Conversation], **columns: Any) -> list[float]:
    """The reward function that gives each rollout its score in `eval`. Your own can take `conversation` too."""
    return [own.reward for own in conversation]


def _rendered(trainer: Any, messages: list[Message], tools: list[dict[str, Any]] | None = None) -> str:
    keywords = trainer.args.chat_template_kwargs or {}
    template = trainer.processing_class.apply_chat_template
    return str(template(messages, tools=tools, tokenize=False, add_generation_prompt=True, **keywords))


def _ids(trainer: Any, text: str) -> list[int]:
    return list(trainer.processing_class.encode(text, add_special_tokens=False))
