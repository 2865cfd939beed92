"""Walks the grid by its own `suggested_action`. Start `openenv-playground serve` first."""

import os

from openenv.core import GenericEnvClient

SERVER = os.environ.get("PLAYGROUND_URL", "http://localhost:8000")


def main() -> None:
    with GenericEnvClient(base_url=f"{SERVER}/envs/grid_world").sync() as env:
        result, total = env.reset(seed=7, walls=[[2, 0], [2, 1]]), 0.0
        while not result.done:
            result = env.step({"action": result.observation["suggested_action"]})
            total += result.reward
            print(result.observation["message"])
        print(f"return {total:.1f}")


if __name__ == "__main__":
    main()
