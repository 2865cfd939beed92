"""Gymnasium's usual loop, with a policy that pushes the cart under the pole: cart_pole_loop.py EPISODES"""

import json
import sys
import time

import gymnasium

env = gymnasium.make("CartPole-v1")
steps, started = 0, time.perf_counter()
for seed in range(int(sys.argv[1])):
    observation, _ = env.reset(seed=seed)
    terminated = truncated = False
    while not (terminated or truncated):
        observation, _, terminated, truncated, _ = env.step(int(observation[2] > 0))
        steps += 1
print(json.dumps({"steps": steps, "seconds": time.perf_counter() - started}))
