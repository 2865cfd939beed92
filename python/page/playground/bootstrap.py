"""What the commands give to `python -c`. The first line of its input has this package's sources, by module name.

The pip package runs it too, under another name, to play its caller's objects.
"""

import sys

# The current folder comes first on the path, and a file there could hide one of Python's own modules.
if __name__ == "__main__":
    del sys.path[0]

import importlib.abc
import importlib.machinery
import json
from types import ModuleType

PACKAGE = "openenv_playground_child"
OLDEST_PYTHON = (3, 10)


class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, sources: "dict[str, str]") -> None:
        self.sources = {f"{PACKAGE}.{name}": text for name, text in sources.items()}
        self.sources[PACKAGE] = ""

    def find_spec(self, name: str, *_: object) -> "importlib.machinery.ModuleSpec | None":
        return importlib.machinery.ModuleSpec(name, self, is_package=name == PACKAGE) if name in self.sources else None

    def exec_module(self, module: ModuleType) -> None:
        exec(compile(self.sources[module.__name__], f"<{module.__name__}>", "exec"), vars(module))


def load(sources: "dict[str, str]", name: str) -> ModuleType:
    sys.meta_path.append(Finder(sources))
    return importlib.import_module(f"{PACKAGE}.{name}")


if __name__ == "__main__":
    if sys.version_info[:2] < OLDEST_PYTHON:
        print(f"{sys.executable} is older than Python 3.10; name another interpreter with --python")
        sys.exit(1)
    sys.dont_write_bytecode = True
    load(json.loads(sys.stdin.buffer.readline()), "child").main(float(sys.argv.pop()))
