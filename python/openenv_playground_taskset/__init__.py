"""The playground's environments as a taskset for verifiers and prime-rl, with the prompt and the scoring of `eval`.

It is a package of its own because verifiers finds a taskset by importing the top-level package that its id names.
"""

import functools
import json
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf
from openenv_playground import Examples, PlaygroundError

__all__ = ["PlaygroundEnv", "PlaygroundTaskset"]


class PlaygroundConfig(vf.TasksetConfig):
    env: str = "gpt_world"
    """A game's id, or any other target of `eval`."""
    options: dict[str, Any] = {}
    seed: int = 0
    """Picks the episodes, as `eval --seed` does."""
    num_examples: int = 4096


class PlaygroundData(vf.TaskData):
    env: str
    options: dict[str, Any]
    seed: int
    example: int


class PlaygroundTask(vf.Task[PlaygroundData]):
    pass


class PlaygroundEnvConfig(vf.EnvConfig):
    player: vf.AgentConfig = vf.AgentConfig()


def _examples(source: PlaygroundConfig | PlaygroundData) -> Examples:
    return _shared_examples(source.env, source.seed, json.dumps(source.options))


@functools.cache
def _shared_examples(env: str, seed: int, options: str) -> Examples:
    # verifiers' plain harness offers no tools, so the moves come as text.
    return Examples(env, seed, accept_text_moves=True, **json.loads(options))


class PlaygroundTaskset(vf.Taskset[PlaygroundTask, PlaygroundConfig]):
    def load(self) -> Iterator[PlaygroundTask]:
        config, examples = self.config, _examples(self.config)
        for example in range(config.num_examples):
            system, opening = (message["content"] for message in examples.start(example).messages)
            source = {"env": config.env, "options": config.options, "seed": config.seed, "example": example}
            data = PlaygroundData(name=f"{config.env}#{example}", system_prompt=system, prompt=opening, **source)
            yield PlaygroundTask(data, config.task)


class PlaygroundEnv(vf.Env[PlaygroundEnvConfig]):
    async def run(self, task: PlaygroundTask, agents: Any) -> None:
        conversation = _examples(task.data).start(task.data.example)
        if conversation.messages[1]["content"] != task.data.prompt:
            raise PlaygroundError("the environment ignores its seed, so this episode is not the one in the prompt")
        async with agents.player.interaction(task) as interaction:
            segment = await interaction.turn()
            while not segment.terminated:
                is_cut_off = interaction.trace.calls[-1].finish_reason == "length"
                [answer] = conversation.reply(segment.last_reply, "length" if is_cut_off else "stop")
                if conversation.done:
                    break
                segment = await interaction.turn(answer["content"])
        # One of verifiers' own limits may have ended the rollout.
        conversation.give_up()
        metrics = conversation.metrics
        interaction.trace.record_reward("episode_return", metrics.pop("reward"))
        interaction.trace.record_metrics({name: value for name, value in metrics.items() if name != "tokens"})
