"""Plays the objects of the program that has called the pip package: its environment, and its functions as policies."""

import inspect
import sys
import sysconfig
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from . import without_openenv
from .guard import Guard
from .local import LocalService
from .policy import Observation, Policy

LIBRARY = sysconfig.get_paths()["stdlib"]


class CallersGuard(Guard):
    def describe(self, error: BaseException) -> dict[str, Any]:
        if isinstance(error, KeyboardInterrupt):
            raise error
        return super().describe(error)

    def is_users(self, file: str) -> bool:
        return not file.startswith((f"<{__package__}", "<frozen", LIBRARY)) and "site-packages" not in file


class FunctionPolicy(Policy):
    """It draws from the global generators, so it takes turns at them with the environment."""

    def __init__(self, guard: Guard, function: Any) -> None:
        from .adapter import Dice

        super().__init__(guard, {})
        self.dice, self.draws, self.uses_numpy = Dice(), False, False
        self.found, self.name = {"function": function}, "function"
        self.start()
        own = self.choose

        def choose(observation: Observation, *extras: Any, **named: Any) -> Any:
            earlier = Dice.holder
            self.dice.take()
            action = own(observation, *extras, **named)
            if earlier:
                earlier.take()
            return action

        self.choose = choose

    def seed(self, seed: int) -> None:
        earlier = self.dice.holder
        self.dice.seed(seed)
        if earlier:
            earlier.take()


class ObjectService(LocalService):
    STUBBED = ()

    def __init__(self, environment: Any, functions: list[Any]) -> None:
        super().__init__(".")
        self.guard = CallersGuard(lambda: None)
        self.environment, self.functions = environment, functions

    def needs_loop(self, request: str) -> bool:
        own = (getattr(self.environment, name, None) for name in ("reset", "step"))
        return bool(self.server.is_async) if self.server else any(map(inspect.iscoroutinefunction, own))

    def in_loop(self, work: Coroutine[Any, Any, str]) -> str:
        """A notebook's own loop is running on this thread."""
        with ThreadPoolExecutor(1) as other:
            return other.submit(self.loop.run_until_complete, work).result()

    async def load_object(self) -> Any:
        from .finding import is_gymnasiums, typed_game
        from .server import Server

        own = self.environment
        is_instance = hasattr(own, "step") and not isinstance(own, type) and not is_gymnasiums(own)
        game = await typed_game((lambda: own) if is_instance else own, None, None, [sys.modules["__main__"]])
        self.server = Server(game, self.guard, has_one_instance=is_instance)
        return {"notes": []}

    async def load_function(self, position: int) -> Any:
        self.policy = FunctionPolicy(self.guard, self.functions[position])
        return {}


def run(environment: Any, functions: list[Any], work: Callable[[Callable[[int | None, str], str]], str]) -> str:
    """`work` is given the function that answers its requests. It leaves the caller's random numbers as they were."""
    without_openenv.install()
    from .adapter import Dice

    # Each function plays under a service of its own, unless it plays inside the environment's.
    services = {position: ObjectService(environment, functions) for position in (None, *range(len(functions)))}
    Dice.holder, callers = None, Dice()
    callers.take()
    try:
        return work(lambda position, request: services[position].answer(request))
    finally:
        callers.take()
        for service in services.values():
            service.loop.close()
