"""The loop of the OpenEnv course's module 4, in CPython: python_loop.py ENVIRONMENT_FILE POLICY_FILE EPISODES"""

import json
import random
import runpy
import sys
import time

names = runpy.run_path(sys.argv[1])
(environment,) = [
    own() for own in names.values() if hasattr(own, "step") and not getattr(own, "__abstractmethods__", 0)
]
policy = runpy.run_path(sys.argv[2], names)["policy"]
steps, started = 0, time.perf_counter()
for seed in range(int(sys.argv[3])):
    random.seed(seed)
    observation = environment.reset()
    while not observation.done:
        observation = environment.step(policy(observation))
        steps += 1
print(json.dumps({"steps": steps, "seconds": time.perf_counter() - started}))
