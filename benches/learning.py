"""The network learner beside Stable-Baselines3's PPO, on one core. Exits with 1 if a target is missed."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gymnasium
import torch
from openenv_playground.sb3 import VecEnv
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

SEEDS = range(5)
UNITS, LANES, BATCH, MINIBATCH, EPOCHS = 64, 32, 1024, 256, 3
# A step goes forward once as it is played. In each epoch it goes forward again, and back at twice the cost. The first
# layer is left out, since it adds rows and multiplies no matrices.
OPERATIONS_A_STEP = (1 + 3 * EPOCHS) * 2 * (UNITS * UNITS + UNITS * 4)


class SharedLayers(BaseFeaturesExtractor):
    """Our network, whose policy and value share both layers."""

    def __init__(self, space: Any) -> None:
        super().__init__(space, UNITS)
        linear, rectifier = torch.nn.Linear, torch.nn.ReLU
        inputs = gymnasium.spaces.flatdim(space)
        self.layers = torch.nn.Sequential(linear(inputs, UNITS), rectifier(), linear(UNITS, UNITS), rectifier())

    def forward(self, observations: Any) -> Any:
        return self.layers(observations.flatten(1))


class StopAt(BaseCallback):
    def __init__(self, goal: float, window: int) -> None:
        super().__init__()
        self.goal, self.window, self.returns = goal, window, list[float]()

    def _on_step(self) -> bool:
        ended = [info["episode"]["r"] for info in self.locals["infos"] if "episode" in info]
        self.returns += ended
        latest = self.returns[-self.window :]
        return not (ended and len(latest) == self.window and statistics.fmean(latest) >= self.goal)


@contextmanager
def one_core() -> Iterator[None]:
    """Child processes inherit it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


def ours(target: str, *flags: object) -> dict[str, Any]:
    command = [sys.executable, "-m", "openenv_playground", "train", target, "--algorithm", "ppo", "--json"]
    report: dict[str, Any] = json.loads(subprocess.check_output([*command, *map(str, flags)]))
    return report | {"rate": report["steps"] / report["seconds"]}


def seconds_of(model: Any, steps: int, callback: Any = None) -> float:
    started = time.perf_counter()
    model.learn(steps, callback)
    return time.perf_counter() - started


def matrix_speed() -> float:
    matrix, started = torch.rand(1024, 1024), time.perf_counter()
    for _ in range(20):
        matrix @ matrix
    return 20 * 2 * 1024**3 / (time.perf_counter() - started)


def report(name: str, values: list[float], least: float = 0) -> bool:
    middle = statistics.median(values)
    target = f", target {least:,}" if least else ""
    print(f"{name}: {middle:,.2f} ({min(values):,.2f} to {max(values):,.2f}){target}", flush=True)
    return middle >= least


def steps_a_second() -> bool:
    own, other, shares = [], [], []
    for seed in SEEDS:
        network = {"features_extractor_class": SharedLayers, "net_arch": []}
        sizes = {"n_steps": BATCH // LANES, "batch_size": MINIBATCH, "n_epochs": EPOCHS}
        model = PPO("MlpPolicy", VecEnv("catch", LANES), policy_kwargs=network, seed=seed, **sizes)
        other.append(64 * BATCH / seconds_of(model, 64 * BATCH))
        own.append(ours("catch", "--steps", 512 * BATCH, "--seed", seed)["rate"])
        shares.append(own[-1] * OPERATIONS_A_STEP / matrix_speed())
    report("Catch, our steps a second", own)
    report("Catch, SB3's", other)
    report("our share of PyTorch's speed on large matrices", shares)
    return report("Catch, ratio of steps a second", [a / b for a, b in zip(own, other, strict=True)], 4)


def time_to(target: str, their_id: str, goal: float, window: int, least: int) -> bool:
    """Both are timed until the episodes that they have just played reach the goal. Starting up is left out."""
    own, other = [], []
    for seed in SEEDS:
        curve = ours(target, "--steps", 100_000, "--seed", seed)["curve"]
        steps = next(mark["at"] for mark in curve if mark["mean_return"] >= goal)
        own.append(ours(target, "--steps", steps, "--seed", seed)["seconds"])
        other.append(seconds_of(PPO("MlpPolicy", gymnasium.make(their_id), seed=seed), 10**6, StopAt(goal, window)))
    report(f"{target}, our seconds to {goal}", own)
    report(f"{target}, SB3's", other)
    return report(f"{target}, times sooner", [b / a for a, b in zip(own, other, strict=True)], least)


def results() -> bool:
    words = [ours("word_game", "--seed", seed) for seed in SEEDS]
    report("the word game, seconds until it stops", [run["seconds"] for run in words])
    won: list[float] = [run["success_rate"] for run in words]
    tiles = [ours("2048", "--seed", seed, "--seconds", 15) for seed in SEEDS]
    gains: list[float] = [run["mean_return"] / run["random_return"] for run in tiles]
    report("the word game, share won", won, 0.9)
    report("2048 after 15 s, times random play's return", gains, 3)
    return min(won) >= 0.9 and min(gains) >= 3


def scaling() -> None:
    for game in ("catch", "2048"):
        pairs = [[ours(game, "--steps", 300_000, "--threads", count)["rate"] for count in (1, 2)] for _ in range(3)]
        report(f"{game}, two threads beside one", [two / one for one, two in pairs])


def main() -> int:
    torch.set_num_threads(1)
    with one_core():
        met = [
            steps_a_second(),
            time_to("catch", "openenv_playground/catch-v0", 0.95, window=100, least=30),
            time_to("gymnasium:CartPole-v1", "CartPole-v1", 475, window=32, least=5),
            results(),
        ]
    scaling()
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
