"""Trains a language model on any environment with TRL: first on a built-in policy's episodes (SFT), then by GRPO.

    pip install trl
    python examples/train_language_model.py

The defaults run on a CPU. The two models are saved under --output, and nothing is uploaded. Training uses the seeds 1
and 2, so `openenv-playground eval`, whose seed is 0, tests on other episodes. See docs/training.md.
"""

import argparse
import json
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from openenv_playground import Examples
from openenv_playground.trl import Rollouts, episode_return
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer

SFT_SEED, GRPO_SEED = 1, 2
SHARED: dict[str, Any] = {
    "use_cpu": not torch.cuda.is_available(),
    # Most CPUs only emulate this format, which is many times slower.
    "bf16": torch.cuda.is_available(),
    "gradient_checkpointing": False,
    "logging_steps": 1,
    "report_to": "none",
    "save_strategy": "no",
}


def fine_tune(arguments: argparse.Namespace, model: str) -> str:
    examples = Examples(arguments.env, SFT_SEED, accept_text_moves=True, **arguments.env_args)
    # A row for each reply keeps the loss off the environment's text, whatever the chat template.
    rows = [
        {"prompt": episode["messages"][:at], "completion": [message], "tools": json.dumps(episode["tools"])}
        for episode in examples.demonstrations(arguments.sft_episodes, arguments.policy, as_text=True)
        for at, message in enumerate(episode["messages"])
        if message["role"] == "assistant"
    ]
    config = SFTConfig(
        str(arguments.output / "sft"),
        num_train_epochs=1,
        per_device_train_batch_size=4,
        learning_rate=2e-4,
        max_length=None,
        **SHARED,
    )
    return trained(SFTTrainer(model, args=config, train_dataset=Dataset.from_list(rows)))


def reinforce(arguments: argparse.Namespace, model: str) -> str:
    examples = Examples(arguments.env, GRPO_SEED, **arguments.env_args)
    rollouts = Rollouts(examples, max_episode_tokens=arguments.episode_tokens)
    config = GRPOConfig(
        str(arguments.output / "grpo"),
        max_steps=arguments.grpo_steps,
        num_generations=arguments.group_size,
        per_device_train_batch_size=arguments.group_size,
        gradient_accumulation_steps=arguments.groups,
        max_completion_length=arguments.reply_tokens,
        learning_rate=arguments.grpo_rate,
        chat_template_kwargs={"enable_thinking": False},
        **SHARED,
    )
    dataset = rollouts.dataset(arguments.grpo_steps * arguments.groups)
    return trained(
        GRPOTrainer(model, reward_funcs=episode_return, args=config, train_dataset=dataset, rollout_func=rollouts)
    )


def trained(trainer: SFTTrainer | GRPOTrainer) -> str:
    trainer.train()
    trainer.save_model()
    print(f"Saved {trainer.args.output_dir}")
    return str(trainer.args.output_dir)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("env", nargs="?", default="catch(rows=3,columns=3)")
    parser.add_argument("-a", "--env-args", type=json.loads, default={}, help="the options, as JSON")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--policy", help="the policy to imitate: the environment's best by default")
    parser.add_argument("--sft-episodes", type=int, default=60, help="0 skips SFT")
    parser.add_argument("--grpo-steps", type=int, default=12, help="0 skips GRPO")
    parser.add_argument("--grpo-rate", type=float, default=1e-5, help="the learning rate")
    parser.add_argument("--group-size", type=int, default=4, help="rollouts of one example")
    parser.add_argument("--groups", type=int, default=2, help="examples in one step")
    parser.add_argument("--reply-tokens", type=int, default=24)
    parser.add_argument("--episode-tokens", type=int, default=8192, help="with the prompt")
    parser.add_argument("--output", type=Path, default=Path("trained"))
    arguments = parser.parse_args()

    model = fine_tune(arguments, arguments.model) if arguments.sft_episodes else arguments.model
    if arguments.grpo_steps:
        reinforce(arguments, model)


if __name__ == "__main__":
    main()
