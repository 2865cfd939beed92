"""The service on the user's own machine, where files stay in their place and any installed package can be imported."""

import asyncio
import contextlib
import importlib.util
import os
import re
import sys
import tokenize
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from . import stubs, web_app, without_openenv
from .guard import Guard, Refused
from .project import Project, bare_package, free_name
from .service import Service

MANIFEST = "openenv.yaml"
TOOLS_FOLDERS = ("__pycache__", "build", "node_modules", "site-packages")
MOST_FILES = 2000
# A file is looked at as a part of the environment whose manifest lies at most this far above it.
MOST_LEVELS_UP = 3


class LocalService(Service):
    STUBBED = stubs.SERVER_MODULES

    def __init__(self, folder: str) -> None:
        super().__init__(folder, lambda: None)
        self.loop = asyncio.new_event_loop()

    def needs_loop(self, request: str) -> bool:
        return (self.server and self.server.is_async) or request.startswith('{"do":"load')

    def answer(self, text: str) -> str:
        """Code that is not async runs outside any event loop, as on a server, so that it may start one of its own."""
        work = self.handle(text)
        if self.needs_loop(text):
            return self.in_loop(work)
        try:
            work.send(None)
        except StopIteration as end:
            return str(end.value)
        raise RuntimeError("reset and step must both be async, or neither")

    def in_loop(self, work: Coroutine[Any, Any, str]) -> str:
        return self.loop.run_until_complete(work)

    def capturing(self) -> contextlib.ExitStack:
        return contextlib.ExitStack()

    async def prepare(self, parts: list[str]) -> None:
        """The page fetches these parts. Here they are installed, or not."""

    async def load_path(self, path: str) -> Any:
        return await self.serve(in_place(Path(path), self.guard))

    async def load_environment(self, name: str, files: dict[str, str]) -> Any:
        without_openenv.install()
        return await super().load_environment(name, files)

    async def serve(self, project: Project) -> Any:
        """A web app that was written by hand is played through its own routes, since those may hold its rules."""
        self.server = await web_app.find(project)
        if self.server:
            return {"notes": project.notes}
        without_openenv.install()
        return await super().serve(project)


def in_place(path: Path, guard: Guard) -> Project:
    if path.is_dir():
        root = environment_in(path)
        sources = [file for file in files_under(root) if file.suffix == ".py"]
    else:
        root = next((folder for folder in path.parents[:MOST_LEVELS_UP] if (folder / MANIFEST).exists()), path.parent)
        sources = [path]
    if not sources:
        raise Refused("it has no .py file")
    files = {file.relative_to(root).as_posix(): source_of(file) for file in sources}
    name = free_name(identifier(root.name), [entry.stem for entry in root.iterdir()])
    # Its author runs it from this folder, whose modules then come before the installed ones.
    sys.path.insert(0, str(root))
    # Its files may import each other by the name of the package that it would be installed as.
    manifest = (root / MANIFEST).read_text("utf-8", "replace") if (root / MANIFEST).exists() else ""
    for own in map(identifier, re.findall(r"^name: *(.+)", manifest, re.MULTILINE)):
        if own not in (name, *sys.modules) and not importlib.util.find_spec(own):
            sys.modules[own] = bare_package(own, root)
    return Project(name, files, root, guard)


def environment_in(folder: Path) -> Path:
    """A repository has other things beside its environment's folder."""
    if (folder / MANIFEST).exists():
        return folder
    found = [file.parent for file in files_under(folder) if file.name == MANIFEST]
    if len(found) > 1:
        names = ", ".join(str(own.relative_to(folder)) for own in found[:10])
        raise Refused(f"it holds {len(found)} environments, in {names}. Name one of those folders")
    return found[0] if found else folder


def files_under(root: Path) -> list[Path]:
    """Python's files and manifests, apart from those of tools and virtual environments."""
    found: list[Path] = []
    for folder, inner, names in os.walk(root):
        own = (name for name in inner if not name.startswith(".") and name not in TOOLS_FOLDERS)
        inner[:] = [name for name in own if not Path(folder, name, "pyvenv.cfg").exists()]
        found += [Path(folder, name) for name in names if name == MANIFEST or re.fullmatch(r"[^.].*\.py", name)]
        if len(found) > MOST_FILES:
            raise Refused(f"it has over {MOST_FILES:,} Python files. Name the environment's own folder, or its file")
    return sorted(found)


def source_of(file: Path) -> str:
    """A file that Python could not read either may be no part of the environment, so it fails only when it is run."""
    try:
        with tokenize.open(file) as opened:
            return opened.read()
    except (OSError, SyntaxError, UnicodeError) as error:
        return f"raise OSError({f'{file.name} cannot be read as Python: {error}'!r})"


def identifier(name: str) -> str:
    return re.sub(r"\W+", "_", name).strip("_") or "environment"
