"""Plays the word game from Ray workers, a socket each. Needs `pip install ray openenv`. See docs/server.md."""

import os

import ray
from openenv.core import GenericEnvClient

SERVER = os.environ.get("PLAYGROUND_URL", "http://localhost:8000")
WORKERS = 4
EPISODES = 1000


def rollouts(url: str, seeds: range) -> list[float]:
    """The return of each seed, which is the same whichever replica plays it."""
    returns = []
    with GenericEnvClient(base_url=url).sync() as env:
        for seed in seeds:
            result, letters = env.reset(seed=seed), iter("etaoinshrdlcumwfgypbvkjxqz")
            while not result.done:
                result = env.step({"guess": next(letters)})
            returns.append(result.reward)
    return returns


def main() -> None:
    # They mostly wait for replies, so two can share a core.
    task = ray.remote(num_cpus=0.5)(rollouts)
    shares = [task.remote(f"{SERVER}/envs/word_game", range(first, EPISODES, WORKERS)) for first in range(WORKERS)]
    returns = [value for share in ray.get(shares) for value in share]
    print(f"{len(returns)} episodes, mean return {sum(returns) / len(returns):.3f}")


if __name__ == "__main__":
    main()
