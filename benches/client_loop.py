"""Random play of a letter game through OpenEnv's own client: client_loop.py ADDRESS EPISODES SESSIONS"""

import asyncio
import json
import random
import string
import sys
import time
from collections.abc import Iterator

from openenv.core import GenericEnvClient


async def play(address: str, seeds: Iterator[int]) -> int:
    steps = 0
    async with GenericEnvClient(base_url=address) as env:
        for seed in seeds:
            result = await env.reset(seed=seed)
            while not result.done:
                result = await env.step({"guess": random.choice(string.ascii_lowercase)})
                steps += 1
    return steps


async def main(address: str, episodes: int, sessions: int) -> None:
    seeds, start = iter(range(episodes)), time.perf_counter()
    steps = sum(await asyncio.gather(*(play(address, seeds) for _ in range(sessions))))
    print(json.dumps({"steps": steps, "seconds": time.perf_counter() - start}))


asyncio.run(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3])))
