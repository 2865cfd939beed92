"""Trains a model on the word game through a server. Needs `pip install trl openenv` and `openenv-playground serve`.

It shows TRL's `environment_factory`, in which a reply without a tool call is free. To train with the prompt and the
scoring of `eval`, use train_language_model.py.
"""

import argparse

from datasets import Dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling
from trl_environment import WordGameEnv

PROMPT = "Find the hidden word by calling guess_letter, one letter at a time.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="Qwen/Qwen3-0.6B")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--generations", type=int, default=8, help="rollouts in a group")
    parser.add_argument("--max-tokens", type=int, default=1024, help="of a whole rollout")
    parser.add_argument("--cpu", action="store_true")
    arguments = parser.parse_args()

    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    if not supports_tool_calling(tokenizer):
        # SmolLM2's template drops tools. This one shows them, and marks turns with the same tokens.
        tokenizer.chat_template = qwen2_5_chat_template
    rows = [{"prompt": [{"role": "user", "content": PROMPT}], "seed": seed} for seed in range(arguments.steps)]
    config = GRPOConfig(
        output_dir="word-game-grpo",
        max_steps=arguments.steps,
        num_generations=arguments.generations,
        per_device_train_batch_size=arguments.generations,
        max_completion_length=arguments.max_tokens,
        chat_template_kwargs={"enable_thinking": False},
        use_cpu=arguments.cpu,
        bf16=not arguments.cpu,
        logging_steps=1,
    )
    trainer = GRPOTrainer(
        model=arguments.model,
        processing_class=tokenizer,
        args=config,
        train_dataset=Dataset.from_list(rows),
        environment_factory=WordGameEnv,
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    main()
