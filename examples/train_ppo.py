"""Trains Stable-Baselines3's PPO on the native batch, and measures it against the exact optimum.

    pip install stable-baselines3
    python examples/train_ppo.py

By default the game is FrozenLake. Any environment that `openenv-playground solve` can solve will do. Tic-tac-toe
refuses a move onto a taken cell, so it needs MaskablePPO, which chooses among the legal actions:

    pip install sb3-contrib
    python examples/train_ppo.py tic_tac_toe
"""

import argparse
import json
import subprocess
import sys
from typing import Any

import gymnasium
import numpy as np
import openenv_playground
import torch
from openenv_playground.sb3 import VecEnv
from stable_baselines3 import PPO

FROZEN_LAKE = {"desc": ["SFFF", "FHFH", "FFFH", "HFFG"], "slip": 2 / 3, "step_reward": 0, "pit_reward": 0}
# In these games, info["action_mask"] rules some actions out.
MASKED_GAMES = {"tic_tac_toe", "2048", "word_game"}
TEST_EPISODES = 20_000
# Training uses the seeds from 0, and those that follow from them.
FIRST_TEST_SEED = 10**9


def algorithm(env_id: str) -> Any:
    if env_id not in MASKED_GAMES:
        return PPO
    try:
        from sb3_contrib import MaskablePPO
    except ImportError:
        sys.exit(f"{env_id} has illegal or pointless actions, so it needs MaskablePPO: pip install sb3-contrib")
    return MaskablePPO


def test(model: Any, env_id: str, options: dict[str, Any]) -> None:
    """Plays one episode in each of many environments, taking the likeliest action."""
    envs = gymnasium.make_vec(f"openenv_playground/{env_id}-v0", TEST_EPISODES, **options)
    observations, info = envs.reset(seed=FIRST_TEST_SEED)
    returns, is_playing = np.zeros(TEST_EPISODES), np.ones(TEST_EPISODES, bool)
    while is_playing.any():
        masks = {"action_masks": info["action_mask"].astype(bool)} if env_id in MASKED_GAMES else {}
        actions, _ = model.predict(observations, deterministic=True, **masks)
        observations, rewards, terminated, truncated, info = envs.step(actions)
        returns += rewards * is_playing
        is_playing &= ~(terminated | truncated)
    print(f"PPO's mean return: {returns.mean():.3f} ± {1.96 * returns.std() / TEST_EPISODES**0.5:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    games = [name for name, about in openenv_playground.environments().items() if about["has_gymnasium_id"]]
    parser.add_argument("env", nargs="?", default="grid_world", choices=games)
    parser.add_argument("-a", "--env-args", type=json.loads, help="the options, as JSON")
    parser.add_argument("--steps", type=int, default=2_000_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    options = arguments.env_args or (FROZEN_LAKE if arguments.env == "grid_world" else {})

    # The network is so small that more threads only slow it down.
    torch.set_num_threads(1)
    model = algorithm(arguments.env)(
        "MlpPolicy",
        VecEnv(arguments.env, num_envs=256, **options),
        n_steps=64,
        batch_size=2048,
        n_epochs=4,
        learning_rate=lambda share_left: 3e-3 * share_left,
        gamma=0.999,
        # On ice, long returns are mostly noise, and a policy that stops exploring settles for the second-best route.
        gae_lambda=0.2,
        ent_coef=0.15,
        seed=arguments.seed,
        device="cpu",
    )
    test(model.learn(arguments.steps), arguments.env, options)
    # For a game that it cannot solve, this says why.
    subprocess.run(
        [sys.executable, "-m", "openenv_playground", "solve", arguments.env, "-a", json.dumps(options)], check=False
    )


if __name__ == "__main__":
    main()
