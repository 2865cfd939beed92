"""Puts a user's files where Python can import them, in each of the ways that OpenEnv's environments do."""

import contextlib
import importlib
import importlib.abc
import importlib.machinery
import linecache
import os
import random
import shutil
import sys
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import Any

from . import cells, stubs
from .guard import Guard

# OpenEnv's repository keeps its environments in a package of this name.
REPOSITORY_PACKAGE = "envs"
RESERVED_NAMES = (REPOSITORY_PACKAGE, "numpy", "server", "models", "client")


class OneCopy(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Makes `models` and `my_env.models` one module. With two, an action would be no instance of its own class."""

    def __init__(self, root: Path) -> None:
        self.root = str(root)

    def find_spec(self, name: str, path: Any = None, *_: object) -> importlib.machinery.ModuleSpec | None:
        if not any(str(folder).startswith(self.root) for folder in path or [self.root]):
            return None
        spec = importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or spec.submodule_search_locations or not (spec.origin or "").startswith(self.root):
            return None
        twins = [
            own for own in list(sys.modules.values()) if getattr(own, "__dict__", {}).get("__file__") == spec.origin
        ]
        return importlib.machinery.ModuleSpec(name, self, loader_state=twins[0]) if twins else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = module.__spec__.loader_state if module.__spec__ else module


class Project:
    """A user's files, in the folder `root`. `files` has the text of those that are to be looked at."""

    def __init__(self, name: str, files: dict[str, str], root: Path, guard: Guard) -> None:
        self.name, self.files, self.root, self.guard = name, files, root, guard
        self.sources = [path for path in files if path.endswith(".py")]
        # What ran of each file that was run as a script.
        self.outcomes: dict[str, cells.Outcome] = {}
        self.notes: list[str] = []
        os.chdir(root)
        stubs.routes.clear()
        guard.root = f"{root}{os.sep}"
        sys.path.append(str(root))
        if not any((root / own).exists() for own in (REPOSITORY_PACKAGE, f"{REPOSITORY_PACKAGE}.py")):
            sys.modules.setdefault(REPOSITORY_PACKAGE, bare_package(REPOSITORY_PACKAGE, root.parent))
        sys.meta_path[:] = [OneCopy(root), *(own for own in sys.meta_path if not isinstance(own, OneCopy))]
        importlib.invalidate_caches()
        # What the files draw while they load is then the same at every Run.
        random.seed(0)
        if "numpy" in sys.modules:
            sys.modules["numpy"].random.seed(0)

    @classmethod
    def unpacked(cls, name: str, files: dict[str, str], folder: Path, guard: Guard) -> "Project":
        """This removes the project before it from `folder`, and from Python's memory of modules."""
        forget(folder)
        sources = [path for path in files if path.endswith(".py")]
        root = folder / free_name(name, [PurePosixPath(path).stem for path in sources] if len(sources) > 1 else [])
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, encoding="utf-8")
        sys.path.append(str(folder))
        return cls(root.name, files, root, guard)

    def enter(self, path: str) -> None:
        """As if the file were started from its own folder, whose modules then come before the project's others."""
        folders = [str(self.root / folder) for folder in PurePosixPath(path).parents]
        sys.path[:] = [place for place in sys.path if place not in folders] + folders
        os.chdir(folders[0])

    def is_script(self, path: str) -> bool:
        return len(self.sources) == 1 or cells.has_cells(self.files[path])

    def module_name(self, path: str) -> str:
        return ".".join(
            [self.name, *(part for part in PurePosixPath(path).with_suffix("").parts if part != "__init__")]
        )

    async def load(self, path: str) -> ModuleType:
        name = self.module_name(path)
        parts = name.split(".")[1:]
        self.guard.allow(cells.LOADING_SECONDS, "to load")
        for depth in range(len(parts)):
            self.import_package(parts[:depth])
        # A script in a folder imports its neighbours by their bare names.
        if not (self.root / PurePosixPath(path).stem).is_dir():
            sys.path.append(str((self.root / path).parent))
        if not self.is_script(path):
            return importlib.import_module(name)
        module = sys.modules[name] = ModuleType(name)
        module.__file__, module.__package__ = str(self.root / path), name.rpartition(".")[0]
        outcome = self.outcomes[path] = await cells.run(self.files[path], module.__file__, vars(module), self.guard)
        self.notes += outcome.notes
        return module

    def import_package(self, parts: list[str]) -> None:
        """An `__init__.py` often imports a client that needs more than the page has. The environment does not."""
        name, folder = ".".join([self.name, *parts]), self.root.joinpath(*parts)
        if name in sys.modules:
            return
        package = sys.modules[name] = bare_package(name, folder)
        if (start := folder / "__init__.py").exists():
            package.__file__ = str(start)
            with contextlib.suppress(ImportError):
                importlib.machinery.SourceFileLoader(name, str(start)).exec_module(package)

    def path_of(self, defined: object) -> str | None:
        """The user's file that defines a class or a function."""
        module = sys.modules.get(getattr(defined, "__module__", None) or "")
        file = getattr(module, "__file__", None) or ""
        return file.removeprefix(self.guard.root) if file.startswith(self.guard.root) else None


def free_name(name: str, neighbours: list[str]) -> str:
    """A name for the project's package that hides no other module."""
    return f"{name}_env" if name in {*sys.modules, *sys.stdlib_module_names, *neighbours, *RESERVED_NAMES} else name


def bare_package(name: str, folder: Path) -> ModuleType:
    package = ModuleType(name)
    package.__path__, package.__package__ = [str(folder)], name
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
