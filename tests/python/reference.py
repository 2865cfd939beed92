"""Plays a file's environment in CPython, with none of the playground's code: reference.py SEED CASES

CASES is a JSON list of pairs, each a file and its actions. One run takes them all, since importing OpenEnv is slow.
"""

import asyncio
import dataclasses
import inspect
import json
import random
import runpy
import sys
import typing

import numpy


async def results_of(path, seed, actions):
    names = runpy.run_path(path).values()
    (environment,) = [own() for own in names if hasattr(own, "step") and not inspect.isabstract(own)]
    action_type = typing.get_type_hints(environment.step)["action"]
    random.seed(seed)
    numpy.random.seed(seed % 2**32)

    async def result_of(own):
        own = await own if inspect.isawaitable(own) else own
        fields = dataclasses.asdict(own) if dataclasses.is_dataclass(own) else own.model_dump()
        return {"reward": fields.pop("reward"), "done": fields.pop("done"), "observation": {"metadata": {}} | fields}

    takes_seed = "seed" in inspect.signature(environment.reset).parameters
    results = [await result_of(environment.reset(seed=seed) if takes_seed else environment.reset())]
    return results + [await result_of(environment.step(action_type(**action))) for action in actions]


if __name__ == "__main__":
    seed, cases = map(json.loads, sys.argv[1:])
    print(json.dumps([asyncio.run(results_of(path, seed, actions)) for path, actions in cases]))
