"""Compiles the modules that every start imports, which would otherwise take over half of that start.

precompile.js runs this in Pyodide. Other modules stay as source, since their bytecode would only lengthen the download.
"""

import py_compile
import sys
import zipfile
from importlib.util import cache_from_source
from pathlib import Path

from playground.service import Service

STANDARD_LIBRARY = "python_stdlib.zip"


def bytecode_of(source: bytes, path: str) -> bytes:
    """It is marked as unchecked, because unpacking a wheel gives its sources new dates."""
    scratch = Path("/tmp/source.py")
    scratch.write_bytes(source)
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(scratch), f"{scratch}c", path, doraise=True, invalidation_mode=unchecked)
    return Path(f"{scratch}c").read_bytes()


def add_bytecode(path: Path, imported: set[str]) -> None:
    is_wheel = path.name != STANDARD_LIBRARY
    folder = "/own" if is_wheel else next(entry for entry in sys.path if entry.endswith(".zip"))
    with zipfile.ZipFile(path, "a") as archive:
        for name in [name for name in archive.namelist() if name.endswith(".py") and f"{folder}/{name}" in imported]:
            # Python looks for bytecode beside the source in a zip, and under __pycache__ in a folder.
            member = zipfile.ZipInfo(cache_from_source(name) if is_wheel else f"{name}c")
            archive.writestr(member, bytecode_of(archive.read(name), f"{folder}/{name}"), zipfile.ZIP_DEFLATED, 9)


async def precompile(archives: Path, example: Path) -> None:
    service = Service("/tmp/project", lambda: None)
    await service.warm_up(["playground.finding", "playground.episodes", "numpy.random"])
    await service.load_environment(example.name, {example.name: example.read_text()})
    imported = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    for path in archives.iterdir():
        add_bytecode(path, imported)
