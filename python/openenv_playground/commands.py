"""`eval`, `check` and `train`, on a target or on objects of your own."""

import functools
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _native
from ._shared import PlaygroundError, object_json
from .reports import CheckReport, Evaluation, Training

Answer = Callable[[int | None, str], str]


def evaluate(
    env: Any,
    policy: Any = None,
    *,
    episodes: int | None = None,
    seed: int = 0,
    task: str | Iterable[str] = (),
    split: str | None = None,
    options: Mapping[str, Any] | None = None,
    success: str | None = None,
    max_steps: int | None = None,
    exceptions_waste_turns: bool = False,
) -> Evaluation:
    """Scores policies on the same episodes, as `openenv-playground eval` does.

    `env` is a target, such as a folder or an address, or an environment's class or instance. `policy` is a function of
    the observation, an object with `select_action`, a built-in policy's name or a file. Give several in a list, or in a
    dict by their names. Without one, the built-in policies play.
    """
    named, functions = _policies(policy)
    flags = _flags(
        options, task, split, policy=named, num_examples=episodes, seed=seed, success=success, max_steps=max_steps
    )
    flags += ["--exceptions-waste-turns"] * exceptions_waste_turns
    run = functools.partial(_native.evaluate, *_target(env), flags, list(functions))
    return Evaluation(json.loads(_with_objects(env, list(functions.values()), run)))


def check(
    env: Any,
    reference: Any = None,
    *,
    skip: Iterable[str] = (),
    task: str | Iterable[str] = (),
    split: str | None = None,
    options: Mapping[str, Any] | None = None,
    max_steps: int | None = None,
    max_seconds: float | None = None,
) -> CheckReport:
    """Looks for ways to game the reward, and for faults that spoil training, as `openenv-playground check` does.

    `reference` is an honest policy, in any form that `evaluate` takes, or a file of records.
    Give an environment's class rather than an instance, so that each session can have one of its own.
    """
    named, functions = _policies(reference)
    skipped = [skip] if isinstance(skip, str) else list(skip)
    flags = _flags(options, task, split, reference=named, skip=skipped, max_steps=max_steps, max_seconds=max_seconds)
    run = functools.partial(_native.check, *_target(env), flags, bool(functions))
    return CheckReport(json.loads(_with_objects(env, list(functions.values()), run)))


def train(
    env: Any,
    algorithm: str | None = None,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    seconds: float | None = None,
    seed: int = 0,
    task: str | Iterable[str] = (),
    split: str | None = None,
    options: Mapping[str, Any] | None = None,
    success: str | None = None,
    max_steps: int | None = None,
    exceptions_waste_turns: bool = False,
    resume: str | os.PathLike[str] | None = None,
    **settings: float,
) -> Training:
    """Trains an agent, as `openenv-playground train` does. `settings` are the learner's, such as `learning_rate`.

    Give an environment's class rather than an instance, so that many episodes can be played side by side.
    """
    limits = {"num_examples": episodes, "steps": steps, "seconds": seconds, "max_steps": max_steps}
    flags = _flags(
        options, task, split, algorithm=algorithm, seed=seed, success=success, resume=resume, **limits | settings
    )
    flags += ["--exceptions-waste-turns"] * exceptions_waste_turns
    return Training(json.loads(_with_objects(env, [], functools.partial(_native.train, *_target(env), flags))))


def _is_named(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def _name_of(value: Any) -> str:
    spec_id = getattr(getattr(value, "spec", None), "id", None)
    return str(spec_id or getattr(value, "__name__", type(value).__name__)).strip("<>")


def _target(env: Any) -> tuple[str, bool]:
    """Its name, and whether it is an object."""
    if _is_named(env) or type(env) is int:
        return str(env), False
    if not callable(env) and not hasattr(env, "step"):
        raise PlaygroundError(f"env must be a target, or have the methods reset and step, but it is {env!r:.60}")
    return _name_of(env), True


def _policies(given: Any) -> tuple[list[str], dict[str, Any]]:
    """The names and the files, and the functions by names that differ."""
    if isinstance(given, Mapping):
        pairs = [(str(name), own) for name, own in given.items()]
    else:
        listed = given if isinstance(given, list | tuple) else [given] * (given is not None)
        pairs = [(_name_of(own), own) for own in listed]
    named = [str(own) for _, own in pairs if _is_named(own)]
    functions: dict[str, Any] = {}
    for name, own in pairs:
        if _is_named(own):
            continue
        if not callable(own) and not hasattr(own, "select_action"):
            raise PlaygroundError(f"a policy must be a function of the observation, but {own!r:.60} is not")
        functions[name if name not in [*named, *functions] else f"{name} {len(functions) + 1}"] = own
    return named, functions


def _flags(options: Mapping[str, Any] | None, task: str | Iterable[str], split: str | None, **others: Any) -> list[str]:
    tasks = [task] if isinstance(task, str | int) else list(task)
    given = {
        "env_args": None if options is None else object_json(options, "the options"),
        "task": tasks,
        "split": split,
    }
    lists = {
        name: own if isinstance(own, list) else [own]
        for name, own in (given | others | {"python": sys.executable}).items()
    }
    return [f"--{name.replace('_', '-')}={value}" for name, own in lists.items() for value in own if value is not None]


def _with_objects(env: Any, functions: list[Any], work: Callable[[Answer], str]) -> str:
    if not functions and not _target(env)[1]:
        return work(lambda *_: "")
    return str(_objects().run(env, functions, work))


@functools.cache
def _objects() -> Any:
    """The adapter that the page and the commands use, whose sources the native module holds."""
    sources = _native.python_sources()
    bootstrap: dict[str, Any] = {"__name__": "bootstrap"}
    exec(sources["bootstrap"], bootstrap)
    return bootstrap["load"](sources, "objects")
