"""Edits an environment's source so that it does the same on any Python as it does in the page."""

import ast
import builtins
import re
from collections.abc import Iterator

from . import cells, slicing, stable_sets

STABLE_TYPES = {"set": "StableSet", "frozenset": "StableFrozenSet"}
FUTURE_IMPORT = "from __future__ import annotations\n"
SETS_FILE = "stable_sets.py"
# These call their first argument.
MAKERS = ("defaultdict", "map")

# A line counted from 1, a column in bytes, how many bytes to take out there, and what to put in.
Edit = tuple[int, int, int, str]


def with_stable_sets(files: dict[str, str]) -> dict[str, str]:
    """The files as the page runs them. Every line keeps its number, so the types are built in, and not imported."""
    vars(builtins).update({name: getattr(stable_sets, name) for name in STABLE_TYPES.values()})
    own = [path for path in files if path.endswith(".py") and not path.startswith((SETS_FILE, "server/adapter"))]
    return files | {path: edited(files[path]) for path in own}


def edited(source: str) -> str:
    lines, edits = source.encode().split(b"\n"), list[Edit]()
    for cell in cells.cells_of(source):
        try:
            edits += set_edits(ast.parse(cell))
        except (SyntaxError, ValueError):
            # Running it reports the error.
            continue
    for line, column, length, text in sorted(edits, key=lambda edit: edit[:3], reverse=True):
        before, after = lines[line - 1][:column], lines[line - 1][column + length :]
        # As in `return{1, 2}`.
        space = b" " if before[-1:].isalpha() and text[0].isalpha() else b""
        lines[line - 1] = before + space + text.encode() + after
    return b"\n".join(lines).decode()


def set_edits(tree: ast.Module) -> Iterator[Edit]:
    nodes = list(ast.walk(tree))
    taken = {node.arg for node in nodes if isinstance(node, ast.arg)}
    taken |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    for parent in nodes:
        # A comparison takes no order from a set.
        is_settled = isinstance(parent, ast.Compare) or name_of(getattr(parent, "func", parent)) == "StableSet"
        for node in ast.iter_child_nodes(parent):
            if isinstance(node, ast.Name) and node.id in STABLE_TYPES.keys() - taken and is_called(node, parent):
                yield node.lineno, node.col_offset, len(node.id), STABLE_TYPES[node.id]
            elif isinstance(node, ast.expr) and makes_set(node) and not is_settled:
                yield node.lineno, node.col_offset, 0, "StableSet("
                yield node.end_lineno or 0, node.end_col_offset or 0, 0, ")"


def name_of(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")


def is_called(name: ast.Name, parent: ast.AST) -> bool:
    """A hint or an `isinstance` must go on naming Python's own type."""
    if isinstance(parent, ast.Call):
        return parent.func is name or name_of(parent.func) in MAKERS
    return isinstance(parent, ast.Attribute) or (isinstance(parent, ast.keyword) and parent.arg == "default_factory")


def makes_set(node: ast.expr) -> bool:
    """Such as `{1, 2}`, or `a.keys() - b`."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.BitAnd | ast.BitOr | ast.BitXor):
        return any(isinstance(side, ast.Call) and name_of(side.func) == "keys" for side in (node.left, node.right))
    return isinstance(node, ast.Set | ast.SetComp)


def standing_alone(path: str, source: str) -> str:
    """Imports what the page gave a file unasked: its sets, and hints that are not evaluated where they stand."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        # The environment has run without this file.
        return source
    nodes, lines = list(ast.walk(tree)), source.split("\n")
    head = tree.body[: ast.get_docstring(tree) is not None]
    head += filter(slicing.is_future, tree.body)
    has_hints = any(getattr(node, "annotation", None) or getattr(node, "returns", None) for node in nodes)
    added = [FUTURE_IMPORT] if has_hints and not re.search(r"^from __future__ .*annotations", source, re.M) else []
    bound = {name for statement in tree.body for name in slicing.bound_by(statement)}
    if names := ", ".join(sorted({*map(name_of, nodes)} & {*STABLE_TYPES.values()} - bound)):
        relative, bare = (f"from {dots}stable_sets import {names}" for dots in ("." * (path.count("/") + 1), ""))
        added.append(f"try:\n    {relative}\nexcept ImportError:\n    {bare}\n")
    start = (head[-1].end_lineno or 0) if head else int(source.startswith("#!"))
    return "\n".join([*lines[:start], *([""] if head and added else []), *added, *lines[start:]])
