"""Trains a language model on any environment with TRL. SFT teaches the form of a reply, and GRPO the task.

    pip install trl
    python examples/train_language_model.py
    python examples/train_language_model.py my_env.py --system-prompt short.txt

The defaults suit sort_words.py on a CPU. The two models are saved under --output, and nothing is uploaded. Training
uses the split "train" if there is one, and the seeds 1 and 2, so `openenv-playground eval --split test`, whose seed is
0, tests on other episodes. See docs/training.md.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from datasets import Dataset
from openenv_playground import Examples, PlaygroundError, environments, evaluate
from openenv_playground.trl import Rollouts, episode_return
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

SORT_WORDS = Path(__file__).resolve().with_name("sort_words.py")
# Time goes with tokens. These leave no room to try an unreadable reply again, which would pad the whole batch.
FOR_SORT_WORDS = {"system_prompt": SORT_WORDS.with_suffix(".txt"), "reply_tokens": 4, "episode_tokens": 48}
SFT_SEED, GRPO_SEED = 1, 2
# `eval --seed S` resets episode i with S times this, plus i.
SEED_SPACING = 1_000_000_000
SHARED: dict[str, Any] = {
    "use_cpu": not torch.cuda.is_available(),
    # Most CPUs only emulate this format, which is many times slower.
    "bf16": torch.cuda.is_available(),
    "gradient_checkpointing": False,
    "logging_steps": 1,
    "report_to": "none",
    "save_strategy": "no",
}


def examples_of(arguments: argparse.Namespace, seed: int) -> Examples:
    prompt = arguments.system_prompt.read_text("utf-8-sig").strip() if arguments.system_prompt else None
    options = arguments.env_args | ({"split": arguments.split} if arguments.split else {})
    return Examples(arguments.env, seed, accept_text_moves=True, system_prompt=prompt, **options)


def has_training_split(arguments: argparse.Namespace) -> bool:
    try:
        evaluate(arguments.env, "random", episodes=1, split="train", options=arguments.env_args, max_steps=1)
    except PlaygroundError:
        return False
    return True


def recorded(arguments: argparse.Namespace) -> list[dict[str, Any]]:
    """The policy's episodes, as `eval --records` writes them."""
    with TemporaryDirectory() as folder:
        records = Path(folder, "records.jsonl")
        command = [sys.executable, "-m", "openenv_playground", "eval", arguments.env, f"--policy={arguments.policy}"]
        command += [f"--seed={SFT_SEED}", f"--num-examples={arguments.sft_episodes}", f"--records={records}"]
        command += [f"--env-args={json.dumps(arguments.env_args)}"]
        command += [f"--split={arguments.split}"] if arguments.split else []
        if subprocess.run(command).returncode:
            sys.exit("The policy could not play every episode. To train without it, give --sft-episodes 0.")
        return sorted(map(json.loads, records.read_bytes().splitlines()), key=lambda record: record["seed"])


def as_reply(action: dict[str, Any]) -> str:
    """The shortest text that `eval` reads as the action."""
    if "tool_name" in action:
        return json.dumps({"name": action["tool_name"], "arguments": action.get("arguments", {})})
    values = list(action.values())
    return values[0] if len(values) == 1 and isinstance(values[0], str) else json.dumps(action)


def demonstrations(arguments: argparse.Namespace) -> Iterator[dict[str, Any]]:
    examples = examples_of(arguments, SFT_SEED)
    if arguments.env.partition("(")[0] in environments():
        yield from examples.demonstrations(arguments.sft_episodes, arguments.policy, as_text=True)
        return
    for record in recorded(arguments):
        conversation = examples.start(record["seed"] - SFT_SEED * SEED_SPACING)
        for action in record["actions"]:
            if not conversation.done:
                conversation.reply(as_reply(action))
        if not conversation.metrics["unreadable_replies"]:
            yield {"messages": conversation.messages, "tools": conversation.tools}


def fine_tune(arguments: argparse.Namespace, model: str) -> str:
    # A row for each reply keeps the loss off the environment's text, whatever the chat template.
    rows = [
        {"prompt": episode["messages"][:at], "completion": [message], "tools": json.dumps(episode["tools"])}
        for episode in demonstrations(arguments)
        for at, message in enumerate(episode["messages"])
        if message["role"] == "assistant"
    ]
    if not rows:
        sys.exit("The policy's moves could not be written as text. To train without it, give --sft-episodes 0.")
    config = SFTConfig(
        str(arguments.output / "sft"),
        num_train_epochs=1,
        per_device_train_batch_size=8,
        learning_rate=2e-4,
        max_length=None,
        seed=arguments.seed,
        **SHARED,
    )
    return trained(SFTTrainer(model, args=config, train_dataset=Dataset.from_list(rows)), arguments.layers)


def reinforce(arguments: argparse.Namespace, model: str) -> str:
    rollouts = Rollouts(examples_of(arguments, GRPO_SEED), max_episode_tokens=arguments.episode_tokens)
    config = GRPOConfig(
        str(arguments.output / "grpo"),
        max_steps=arguments.grpo_steps,
        num_generations=arguments.group_size,
        per_device_train_batch_size=arguments.group_size,
        gradient_accumulation_steps=arguments.groups,
        max_completion_length=arguments.reply_tokens,
        learning_rate=arguments.grpo_rate,
        # A model that settles on one reply earns the same in all of a group's rollouts, and learns no more.
        entropy_coef=arguments.entropy,
        chat_template_kwargs={"enable_thinking": False},
        seed=arguments.seed,
        **SHARED,
    )
    dataset = rollouts.dataset(arguments.grpo_steps * arguments.groups)
    trainer = GRPOTrainer(model, reward_funcs=episode_return, args=config, train_dataset=dataset, rollout_func=rollouts)
    return trained(trainer, arguments.layers)


def trained(trainer: SFTTrainer | GRPOTrainer, layers: int) -> str:
    if layers:
        decoder = trainer.model.get_decoder()
        stack = next(module for module in decoder.modules() if isinstance(module, torch.nn.ModuleList))
        trainer.model.requires_grad_(False)
        stack[-layers:].requires_grad_(True)
    trainer.train()
    trainer.save_model()
    # trainer_state.json has each step's figures.
    trainer.save_state()
    print(f"Saved {trainer.args.output_dir}")
    return str(trainer.args.output_dir)


def parsed(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("env", nargs="?", default=str(SORT_WORDS), help="a game's id, or any other target of eval")
    parser.add_argument("-a", "--env-args", type=json.loads, default={}, help="the options, as JSON")
    parser.add_argument("--split", help='the tasks to train on: the split "train" if there is one, or else all')
    parser.add_argument("--system-prompt", type=Path, metavar="FILE", help="give eval the same file")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--layers", type=int, default=8, help="train only the model's last layers; 0 trains all of it")
    parser.add_argument("--policy", default="random", help="the policy that SFT imitates")
    parser.add_argument("--sft-episodes", type=int, default=240, help="0 skips SFT")
    parser.add_argument("--grpo-steps", type=int, default=60, help="0 skips GRPO")
    parser.add_argument("--grpo-rate", type=float, default=5e-5, help="the learning rate")
    parser.add_argument("--entropy", type=float, default=0.1, help="the weight of the bonus for varied replies")
    parser.add_argument("--group-size", type=int, default=4, help="rollouts of one example")
    parser.add_argument("--groups", type=int, default=8, help="examples in one step")
    parser.add_argument("--reply-tokens", type=int, default=24)
    parser.add_argument("--episode-tokens", type=int, default=8192, help="with the prompt")
    parser.add_argument("--seed", type=int, default=0, help="for the order of the examples, and for sampling")
    parser.add_argument("--output", type=Path, default=Path("trained"))
    if Path(parser.parse_args(words).env).resolve() == SORT_WORDS:
        parser.set_defaults(**FOR_SORT_WORDS)
    arguments = parser.parse_args(words)
    if not arguments.split and "split" not in arguments.env_args and has_training_split(arguments):
        arguments.split = "train"
    return arguments


def main() -> None:
    arguments = parsed(sys.argv[1:])
    model = fine_tune(arguments, arguments.model) if arguments.sft_episodes else arguments.model
    if arguments.grpo_steps:
        reinforce(arguments, model)


if __name__ == "__main__":
    main()
