"""Puts a user's files where Python can import them, in each of the ways that OpenEnv's environments do."""

import contextlib
import importlib
import linecache
import os
import random
import shutil
import sys
from pathlib import Path, PurePosixPath
from types import ModuleType

from . import cells
from .guard import Guard

# OpenEnv's repository keeps its environments in a package of this name.
REPOSITORY_PACKAGE = "envs"
RESERVED_NAMES = (REPOSITORY_PACKAGE, "numpy", "server", "models", "client")


class Project:
    """Making one removes the one before it from `folder`, and from Python's memory of modules."""

    def __init__(self, name: str, files: dict[str, str], folder: Path, guard: Guard) -> None:
        forget(folder)
        self.sources = [path for path in files if path.endswith(".py")]
        neighbours = [PurePosixPath(path).stem for path in self.sources] if len(self.sources) > 1 else []
        taken = {*sys.modules, *sys.stdlib_module_names, *neighbours, *RESERVED_NAMES}
        self.name = f"{name}_env" if name in taken else name
        self.files, self.guard, self.root = files, guard, folder / self.name
        # What ran of each file that was run as a script.
        self.outcomes: dict[str, cells.Outcome] = {}
        self.notes: list[str] = []
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text, encoding="utf-8")
        os.chdir(self.root)
        guard.root = f"{self.root}/"
        sys.path += [str(folder), str(self.root)]
        sys.modules.setdefault(REPOSITORY_PACKAGE, bare_package(REPOSITORY_PACKAGE, folder))
        importlib.invalidate_caches()
        # What the files draw while they load is then the same at every Run.
        random.seed(0)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(0)

    def enter(self, path: str) -> None:
        """As if the file were started from its own folder, whose modules then come before the project's others."""
        folders = [str(self.root / folder) for folder in PurePosixPath(path).parents]
        sys.path[:] = [place for place in sys.path if place not in folders] + folders
        os.chdir(folders[0])

    def is_script(self, path: str) -> bool:
        return len(self.sources) == 1 or cells.has_cells(self.files[path])

    async def load(self, path: str) -> ModuleType:
        parts = [part for part in PurePosixPath(path).with_suffix("").parts if part != "__init__"]
        self.guard.allow(cells.LOADING_SECONDS, "to load")
        for depth in range(len(parts)):
            self.import_package(parts[:depth])
        name = ".".join([self.name, *parts])
        if not self.is_script(path):
            # A script in a folder imports its neighbours by their bare names.
            sys.path.append(str((self.root / path).parent))
            return importlib.import_module(name)
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(self.root / path)
        outcome = self.outcomes[path] = await cells.run(self.files[path], module.__file__, vars(module), self.guard)
        self.notes += outcome.notes
        return module

    def import_package(self, parts: list[str]) -> None:
        """An `__init__.py` often imports a client that needs more than the page has. The environment does not."""
        name, folder = ".".join([self.name, *parts]), self.root.joinpath(*parts)
        if (folder / "__init__.py").exists():
            with contextlib.suppress(ImportError):
                importlib.import_module(name)
        sys.modules.setdefault(name, bare_package(name, folder))

    def path_of(self, defined: object) -> str | None:
        """The user's file that defines a class or a function."""
        module = sys.modules.get(getattr(defined, "__module__", None) or "")
        file = getattr(module, "__file__", None) or ""
        return file.removeprefix(self.guard.root) if file.startswith(self.guard.root) else None


def bare_package(name: str, folder: Path) -> ModuleType:
    package = ModuleType(name)
    package.__path__ = [str(folder)]
    return package


def forget(folder: Path) -> None:
    def is_within(module: ModuleType) -> bool:
        own = getattr(module, "__dict__", {})
        places = [own["__file__"]] if own.get("__file__") else own.get("__path__") or []
        return any(str(place).startswith(str(folder)) for place in places)

    for name in [name for name, module in list(sys.modules.items()) if is_within(module)]:
        del sys.modules[name]
    sys.path[:] = [place for place in sys.path if not place.startswith(str(folder))]
    sys.path_importer_cache.clear()
    linecache.clearcache()
    os.chdir(folder.parent)
    shutil.rmtree(folder, ignore_errors=True)
