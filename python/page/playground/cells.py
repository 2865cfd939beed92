"""Runs a file of source. The page turns a notebook into one, with a `# %%` line before each cell."""

import __future__

import ast
import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .guard import LONGEST_MESSAGE, Guard, message_of

LOADING_SECONDS = 5
CELL_MARK = re.compile(r"^# ?%%", re.MULTILINE)
# Hints are not evaluated where they stand, as in an export.
FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | __future__.annotations.compiler_flag


@dataclass
class Outcome:
    # The statements that ran to their end.
    statements: list[ast.stmt] = field(default_factory=list)
    failures: list[BaseException] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def has_cells(source: str) -> bool:
    return CELL_MARK.search(source) is not None


def cells_of(source: str) -> list[str]:
    """Each has blank lines before it, so that its line numbers are those of the whole file."""
    starts = [mark.start() for mark in CELL_MARK.finditer(source)] or [0]
    starts[0] = 0
    ends = [*starts[1:], len(source)]
    return ["\n" * source.count("\n", 0, start) + source[start:end] for start, end in zip(starts, ends, strict=True)]


async def run(
    source: str, file: str, names: dict[str, Any], guard: Guard, on_statement: Callable[[ast.stmt], None] | None = None
) -> Outcome:
    """A cell that fails is noted, and the next one runs. In a file without cells, a failure is raised."""
    outcome = Outcome()
    for number, cell in enumerate(cells_of(source), 1):
        guard.allow(LOADING_SECONDS, "to load")
        try:
            for statement in ast.parse(cell, file).body:
                waiting = eval(compile(ast.Module([statement], []), file, "exec", FLAGS, dont_inherit=True), names)
                if inspect.iscoroutine(waiting):
                    await waiting
                outcome.statements.append(statement)
                if on_statement:
                    on_statement(statement)
        except BaseException as error:
            if not has_cells(source) or isinstance(error, MemoryError):
                raise
            line = failing_line(error, file)
            outcome.failures.append(error)
            cause = message_of(error)[:LONGEST_MESSAGE].rstrip(".")
            outcome.notes.append(f"Cell {number} stopped at line {line}, and the rest went on: {cause}.")
    return outcome


def failing_line(error: BaseException, file: str) -> int:
    """The line at the cell's top level."""
    step = error.__traceback__
    while step and step.tb_frame.f_code.co_filename != file:
        step = step.tb_next
    return step.tb_lineno if step else getattr(error, "lineno", None) or 0
