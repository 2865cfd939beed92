"""The pip package's speed beside EnvPool's and Gymnasium's own, in one run. Exits with 1 if a target is missed."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import envpool
import gymnasium
import numpy as np
import openenv_playground

ROUNDS, SECONDS, BATCH = 5, 0.4, 1024
FROZEN_LAKE = {
    "desc": ["SFFF", "FHFH", "FFFH", "HFFG"],
    "slip": 2 / 3,
    "step_reward": 0,
    "pit_reward": 0,
    "max_steps": 100,
}
# Our game and its options, EnvPool's id, and the least ratio.
PAIRS: list[tuple[str, dict[str, Any], str, int]] = [
    ("catch", {}, "Catch-v0", 10),
    ("cliff_walking", {"game_params": {"width": 12}}, "CliffWalking-v0", 10),
    ("blackjack", {}, "Blackjack-v1", 10),
    ("grid_world", FROZEN_LAKE, "FrozenLake-v1", 10),
    ("2048", {}, "Game2048-v1", 0),
    ("tic_tac_toe", {}, "TicTacToe-v1", 0),
]

Step = Callable[[int], object]


def rate(step: Step, steps_in_a_call: int) -> float:
    calls, started = 0, time.perf_counter()
    while (seconds := time.perf_counter() - started) < SECONDS:
        for _ in range(16):
            step(calls := calls + 1)
    return calls * steps_in_a_call / seconds


def race(ours: Step, theirs: Step, size: int) -> tuple[float, float, float]:
    rounds = [(rate(ours, size), rate(theirs, size)) for _ in range(ROUNDS)]
    own, other = (statistics.median(side) for side in zip(*rounds, strict=True))
    return own, other, statistics.median(own / other for own, other in rounds)


def random_play(envs: Any, size: int, action_count: int, mask_key: str | None = None) -> Step:
    """The actions are drawn beforehand. With `mask_key`, each takes its first legal action instead."""
    actions, info = np.random.default_rng(0).integers(action_count, size=(61, size)), envs.reset()[1]

    def legal_step(_: int) -> None:
        nonlocal info
        info = envs.step(info[mask_key].argmax(axis=1))[4]

    return legal_step if mask_key else lambda call: envs.step(actions[call % 61])


def batch(game: str, size: int, threads: int = 1, **options: Any) -> Step:
    envs: Any = gymnasium.make_vec(f"openenv_playground/{game}-v0", size, num_threads=threads, **options)
    return random_play(envs, size, envs.single_action_space.n, "action_mask" if game == "tic_tac_toe" else None)


def single(env: Any) -> Step:
    actions = np.random.default_rng(0).integers(4, size=4099).tolist()
    env.reset(seed=0)
    return lambda call: any(env.step(actions[call % 4099])[2:4]) and env.reset()


def peak_megabytes() -> float:
    """Unlike getrusage, this does not count the peak of the parent process."""
    return int(re.findall(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def scale(game: str, size: int, threads: int) -> None:
    """It runs in a process of its own, so that the peak memory is this batch's."""
    before = peak_megabytes()
    step = batch(game, size, threads)
    speed = statistics.median(rate(step, size) for _ in range(3))
    # The actions that were drawn beforehand are not the batch's.
    megabytes = peak_megabytes() - before - 61 * size * 8 / 1e6
    print(f"{game:14} {size:6} on {threads} threads: {speed / 1e6:6.1f} million steps a second, {megabytes:.0f} MB")


def main() -> int:
    is_missed = False
    for game, options, their_id, least in PAIRS:
        pool = envpool.make(their_id, "gymnasium", num_envs=BATCH, num_threads=1)
        theirs = random_play(pool, BATCH, pool.action_space.n, "legal_action_mask" if game == "tic_tac_toe" else None)
        own, other, ratio = race(batch(game, BATCH, **options), theirs, BATCH)
        print(f"{game:14} {own / 1e6:6.1f} million steps a second, EnvPool {other / 1e6:.2f}, ratio {ratio:.1f}")
        is_missed |= ratio < least
    ours = gymnasium.make("openenv_playground/grid_world-v0", **FROZEN_LAKE)
    own, other, ratio = race(single(ours), single(gymnasium.make("FrozenLake-v1")), 1)
    print(f"one environment: {own:,.0f} steps a second, Gymnasium's FrozenLake {other:,.0f}, ratio {ratio:.1f}")
    client = openenv_playground.make("grid_world")
    client.reset()
    print(
        f"make: {rate(lambda _: client.step({'action': 'UP'}).done and client.reset(), 1):,.0f} steps a second",
        flush=True,
    )
    for game in ("grid_world", "catch", "2048"):
        for size, threads in [(64, 1), (BATCH, 1), (65_536, 1), (65_536, os.cpu_count())]:
            subprocess.run([sys.executable, __file__, game, str(size), str(threads)], check=True)
    return int(is_missed or ratio < 3)


if __name__ == "__main__":
    if sys.argv[1:]:
        scale(sys.argv[1], *map(int, sys.argv[2:]))
    else:
        sys.exit(main())
