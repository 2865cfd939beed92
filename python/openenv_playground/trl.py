"""Whole conversations as the rollouts of TRL's `GRPOTrainer`.

TRL's `environment_factory` ends a rollout at the first reply without a tool call, at no cost. This goes through
`rollout_func` instead, so that such a reply costs a turn, as it does in `eval`.
"""

import inspect
import warnings
from dataclasses import dataclass, field
from typing import Any

from accelerate.utils import gather_object
from datasets import Dataset

from ._shared import PlaygroundError, checked_count
from .conversation import Conversation, Examples, Message

_REPLY_MARK = "<<the reply>>"


@dataclass
class _Rollout:
    conversation: Conversation
    prompt_ids: list[int]
    completion_ids: list[int] = field(default_factory=list)
    # It has a 1 for each token that the model wrote, and a 0 for each of the environment's.
    env_mask: list[int] = field(default_factory=list)
    # Only vLLM gives them. TRL needs one for every token, and masks the environment's.
    logprobs: list[float | None] = field(default_factory=list)
    is_out_of_tokens: bool = False

    def add(self, ids: list[int], is_models: bool, logprobs: list[float | None] | None = None) -> None:
        self.completion_ids += ids
        self.env_mask += [int(is_models)] * len(ids)
        self.logprobs += logprobs or [0.0] * len(ids)


class Rollouts:
    """Pass it as `rollout_func`, with `dataset()` as the training data and `episode_return` among the rewards."""

    def __init__(self, examples: Examples, *, max_episode_tokens: int = 8192) -> None:
        """`GRPOConfig.max_completion_length` bounds each reply, and `max_episode_tokens` a rollout with its prompt.

        A rollout that has no room for another reply, within that bound and the model's context, is scored as giving up.
        """
        # A trainer yields text, and never a tool call that an endpoint has parsed.
        self.examples = examples.accepting_text_moves()
        self.max_episode_tokens = checked_count(max_episode_tokens, "max_episode_tokens")

    def dataset(self, count: int) -> Dataset:
        """A row's prompt is only its example's number, since TRL hands `rollout_func` nothing else of the row."""
        return Dataset.from_dict({"prompt": [str(example) for example in range(count)]})

    def __call__(self, prompts: list[str], trainer: Any) -> dict[str, Any]:
        _check_settings(trainer)
        rollouts = [self._start(trainer, prompt) for prompt in prompts]
        while True:
            playing = [rollout for rollout in rollouts if not rollout.conversation.done]
            # Processes generate together, so one that has finished must keep asking until all have.
            if not any(gather_object([bool(playing)])):
                break
            rows = [rollout.prompt_ids + rollout.completion_ids for rollout in playing] or [rollouts[0].prompt_ids]
            replies, logprobs, _ = _generated(trainer, rows)
            for index, rollout in enumerate(playing):
                self._take(trainer, rollout, list(replies[index]), logprobs[index] if logprobs else None)
        if any(rollout.is_out_of_tokens for rollout in rollouts):
            warnings.warn(
                f"some rollouts ran out of tokens, and were scored as giving up: {self._room(trainer)}", stacklevel=2
            )
        return {
            "prompt_ids": [rollout.prompt_ids for rollout in rollouts],
            "completion_ids": [rollout.completion_ids for rollout in rollouts],
            "env_mask": [rollout.env_mask for rollout in rollouts],
            "logprobs": [rollout.logprobs for rollout in rollouts] if trainer.use_vllm else None,
            "conversation": [rollout.conversation for rollout in rollouts],
        }

    def _start(self, trainer: Any, prompt: object) -> _Rollout:
        if not (isinstance(prompt, str) and prompt.isdecimal()):
            raise PlaygroundError(
                f"a row's prompt must be an example's number, as in Rollouts.dataset, not {prompt!r:.60}"
            )
        conversation = self.examples.start(int(prompt))
        ids = _ids(trainer, _rendered(trainer, conversation.messages, conversation.tools))
        if not self._has_room(trainer, len(ids)):
            raise PlaygroundError(f"the prompt's {len(ids)} tokens leave no room for a reply: {self._room(trainer)}")
        return _Rollout(conversation, ids)

    def _take(self, trainer: Any, rollout: _Rollout, reply: list[int], logprobs: list[float | None] | None) -> None:
        has_ended, conversation = reply[-1] in trainer.eos_token_ids, rollout.conversation
        text = _tokenizer(trainer).decode(reply[:-1] if has_ended else reply)
        answers = conversation.reply(text, "stop" if has_ended else "length")
        rollout.add(reply, is_models=True, logprobs=logprobs)
        if conversation.done:
            return
        # Only what follows the reply is rendered, so that the model's own tokens stay exactly as it wrote them.
        around = [{"role": "user", "content": ""}, {"role": "assistant", "content": _REPLY_MARK}, *answers]
        following = _ids(trainer, _rendered(trainer, around).split(_REPLY_MARK, 1)[1])
        following = following[1:] if has_ended and following[0] == reply[-1] else following
        if self._has_room(trainer, len(rollout.prompt_ids) + len(rollout.completion_ids) + len(following)):
            rollout.add(following, is_models=False)
        else:
            rollout.is_out_of_tokens = True
            conversation.give_up()

    def _limit(self, trainer: Any) -> tuple[int, str]:
        """The tightest bound on a rollout's tokens, and its name."""
        context = getattr(trainer.model.config.get_text_config(), "max_position_embeddings", None)
        limits: list[tuple[Any, str]] = [
            (self.max_episode_tokens, "max_episode_tokens"),
            (context, "the model's context"),
            (trainer.args.vllm_max_model_length if trainer.use_vllm else None, "vllm_max_model_length"),
        ]
        return min((limit for limit in limits if limit[0]), key=lambda limit: limit[0])

    def _has_room(self, trainer: Any, used: int) -> bool:
        return bool(used + trainer.args.max_completion_length <= self._limit(trainer)[0])

    def _room(self, trainer: Any) -> str:
        (limit, name), reply = self._limit(trainer), trainer.args.max_completion_length
        return f"{name} is {limit} tokens, and max_completion_length keeps {reply} of them for the next reply"


def episode_return(conversation: list[Conversation], **columns: Any) -> list[float]:
    """The reward function that gives each rollout its score in `eval`. Your own can take `conversation` too."""
    return [own.reward for own in conversation]


def _check_settings(trainer: Any) -> None:
    if trainer.args.max_completion_length is None:
        raise PlaygroundError("max_completion_length must be set, since it bounds each reply")
    if trainer.tools:
        raise PlaygroundError(
            "Rollouts plays the environment itself, so give GRPOTrainer no tools and no environment_factory"
        )
    if trainer.use_vllm and trainer.vllm_generation.return_sampling_mask:
        raise PlaygroundError(
            "with top_p, top_k or min_p, TRL's correction for vLLM needs the tokens that each one was sampled from, "
            "which a rollout_func cannot return; leave those unset, or set vllm_importance_sampling_correction=False"
        )


def _generated(trainer: Any, rows: list[list[int]]) -> Any:
    """TRL's own way to generate, whether by transformers or by vLLM. It has no public name."""
    generate = trainer._generate_single_turn
    keywords: dict[str, Any] = {"images": None, "num_generations": 1}
    # TRL 1.20 needs this argument, and 1.21 does not take it.
    if "multimodal_fields" in inspect.signature(generate).parameters:
        keywords["multimodal_fields"] = {}
    return generate(rows, **keywords)


def _rendered(trainer: Any, messages: list[Message], tools: list[dict[str, Any]] | None = None) -> str:
    keywords = trainer.args.chat_template_kwargs or {}
    template = trainer.processing_class.apply_chat_template
    return str(template(messages, tools=tools, tokenize=False, add_generation_prompt=True, **keywords))


def _tokenizer(trainer: Any) -> Any:
    """A model that also reads images has a processor around its tokenizer."""
    return getattr(trainer.processing_class, "tokenizer", trainer.processing_class)


def _ids(trainer: Any, text: str) -> list[int]:
    return list(_tokenizer(trainer).encode(text, add_special_tokens=False))
