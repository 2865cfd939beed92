"""Answers the playground's requests. The other end is src/backend/python/mod.rs."""

import contextlib
import importlib
import io
import json
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import stubs
from .guard import Guard, Refused
from .policy import Members, Policy
from .project import Project


class Service:
    """A policy needs neither pydantic nor openenv, so the modules that do are imported only when they are used."""

    STUBBED: tuple[str, ...] = stubs.SERVER_MODULES + stubs.CLIENT_MODULES

    def __init__(self, folder: str, on_progress: Callable[[], None]) -> None:
        self.folder, self.guard = Path(folder), Guard(on_progress)
        self.server: Any = None
        stubs.install(self.STUBBED)

    async def handle(self, text: str) -> str:
        """A request names a method under `do`, and has its arguments beside that."""
        request = json.loads(text, object_hook=Members if '"do":"choose"' in text[:20] else None)
        reply: dict[str, Any] = {}
        with self.capturing():
            try:
                reply["value"] = json.dumps(await getattr(self, request.pop("do"))(**request), allow_nan=False)
            except BaseException as error:
                self.guard.limit = None
                reply["fault"] = self.guard.describe(error)
        self.guard.limit = None
        if self.server and self.server.fault:
            reply["fault"], self.server.fault = self.server.fault, None
        value = f',"value":{reply.pop("value")}' if "value" in reply else ""
        rest = json.dumps(reply | {"log": self.guard.take_lines()}, ensure_ascii=False)
        # Half of a surrogate pair is no text to the page.
        return (rest[:-1] + value + "}").encode(errors="replace").decode()

    def capturing(self) -> contextlib.ExitStack:
        """It is no generator, since users' code may replace the built-in `next`."""
        sys.stdin, stack = io.StringIO(), contextlib.ExitStack()
        stack.enter_context(contextlib.redirect_stdout(self.guard))
        stack.enter_context(contextlib.redirect_stderr(self.guard))
        return stack

    async def warm_up(self, modules: list[str]) -> None:
        """Imports take seconds here, which must not count towards the user's limits."""
        importlib.invalidate_caches()
        for name in modules:
            importlib.import_module(name)

    async def load_environment(self, name: str, files: dict[str, str]) -> Any:
        from .portable import with_stable_sets

        self.server = None
        return await self.serve(Project.unpacked(name, with_stable_sets(files), self.folder, self.guard))

    async def serve(self, project: Project) -> Any:
        from .finding import find_game
        from .server import Server

        self.project = project
        game = await find_game(project)
        printed = self.guard.printed
        self.server = Server(game, self.guard)
        self.guard.printed = printed
        return self.server.documents | {"notes": project.notes}

    async def socket(self, number: int, text: str) -> Any:
        return await self.loaded().answer(number, text)

    async def http(self, route: str, headers: list[tuple[str, str]], body: Any) -> Any:
        """A request without a body is a GET."""
        return await self.loaded().http(route, headers, body)

    async def export(self) -> Any:
        from .export import package_of

        return {"name": self.project.name, "files": await package_of(self.project, self.loaded())}

    async def load_policy(self, code: str, hand_in: dict[str, Any] | None = None, file: str | None = None) -> Any:
        """`hand_in` has a student's `files`, the `path` of this one, and the `choice` among its policies, if any."""
        game = self.server and self.server.game
        known = [game.action_type, game.observation_type] if game else []
        self.policy = Policy(self.guard, {own.__name__: own for own in known if isinstance(own, type)})
        if hand_in:
            project = Project.unpacked("hand_in", hand_in["files"], self.folder, self.guard)
            await self.policy.load_hand_in(project, hand_in["path"], hand_in["choice"])
        else:
            await self.policy.load(code, file)
        return {"policies": list(self.policy.found), "notes": self.policy.notes}

    async def choose(self, calls: list[Any]) -> Any:
        return [self.policy.answer(*call[1:]) for call in calls]

    async def start_run(self, **settings: Any) -> None:
        from .episodes import Run

        self.run = Run(self.loaded().game, self.policy, **settings)

    async def play(self, starts: list[tuple[int, int, dict[str, Any]]]) -> Any:
        return await self.run.play(starts)

    async def records(self, positions: list[int]) -> Any:
        return [await self.run.record(position) for position in positions]

    async def open_lanes(self, most: int, options: dict[str, Any], actions: list[Any], exceptions_refuse: bool) -> int:
        from .lanes import Lanes

        self.lanes = Lanes(self.loaded(), exceptions_refuse)
        return await self.lanes.widen(most, options, actions)

    async def step_lanes(self, **request: Any) -> str:
        return await self.lanes.step(**request)

    def loaded(self) -> Any:
        if not self.server:
            raise Refused("no environment is running; press Run")
        return self.server


def start(folder: str, on_progress: Callable[[], None]) -> Callable[[str], Any]:
    """Users' files go into `folder`. The caller sends SIGINT several times a second, which keeps the time limits."""
    sys.dont_write_bytecode = True
    service = Service(folder, on_progress)
    signal.signal(signal.SIGINT, service.guard.tick)
    return service.handle
