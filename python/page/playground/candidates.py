"""Tells which of the things that a file defines are policies. docs/play.md states the rule."""

import ast
import contextlib
import inspect
import re
from collections.abc import Iterable
from typing import Any

from . import cells, slicing

# A file that defines several policies sets this name to the one to play.
CHOICE = "policy"
MODULE = "__policy__"
OBSERVATION_NAME = re.compile(r"_?(ob(s|$)|o$|seen|state)", re.IGNORECASE)
POLICY_NAME = re.compile(r"policy|select_action", re.IGNORECASE)
LONGEST_NAME = 60

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class Candidates:
    """Looks at a file after each of its statements, since a later one may give a policy's name to something else."""

    def __init__(self, names: dict[str, Any], sources: Iterable[str]) -> None:
        """`sources` has the text of this file, and of those beside it."""
        self.names, self.used = names, {name for source in sources for name in used_by_policies(source)}
        self.found: list[tuple[str, int, Any]] = []
        # All that take an argument, whether they look like policies or not.
        self.functions: dict[str, Any] = {}
        # Classes that an object stands for, since it may have been trained.
        self.made: list[type] = []
        self.chosen: Any = None

    def note(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.For | ast.While):
            return
        for node in slicing.at_top_level(statement):
            if isinstance(node, slicing.SCOPES) and node.name in self.names:
                self.note_definition(node, self.names[node.name])
            elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                for name in sorted(slicing.bound_by(node) & self.names.keys()):
                    self.note_assignment(name, node.value, self.names[name])

    def note_definition(self, node: ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, value: Any) -> None:
        if isinstance(node, ast.ClassDef):
            is_policy = hasattr(value, "select_action") and not inspect.isabstract(value)
        else:
            is_policy = node.name == CHOICE or (is_policy_like(node) and not self.is_helper(node.name))
            if node.args.args:
                self.functions[node.name] = value
        if is_policy:
            self.add(node.name, node.name, node.lineno, value)

    def note_assignment(self, name: str, expression: ast.expr, value: Any) -> None:
        is_own_function = inspect.isfunction(value) and value.__module__ == MODULE
        is_function = is_own_function and observes(inspect.signature(value).parameters) and not self.is_helper(name)
        if not (hasattr(type(value), "select_action") or is_function or (name == CHOICE and callable(value))):
            return
        if isinstance(expression, ast.Call) and (
            not (expression.args or expression.keywords) or needs_arguments(value)
        ):
            self.made.append(type(value))
        label = name if isinstance(expression, ast.Lambda) else f"{name} = {ast.unparse(expression)}"
        self.add(name, label[:LONGEST_NAME], expression.lineno, value)

    def is_helper(self, name: str) -> bool:
        return name in self.used and not POLICY_NAME.search(name)

    def add(self, name: str, label: str, line: int, value: Any) -> None:
        if name == CHOICE:
            self.chosen = value
        if not any(value is other for *_, other in self.found):
            self.found.append((label, line, value))

    def policies(self) -> dict[str, Any]:
        """By name, with the one that plays last. A name that was defined more than once comes with its line."""
        found = [own for own in self.found if own[2] is self.chosen or not any(own[2] is made for made in self.made)]
        found.sort(key=lambda own: own[2] is self.chosen)
        labels = [label for label, *_ in found]
        return {f"{label} (line {line})" if labels.count(label) > 1 else label: value for label, line, value in found}


def needs_arguments(instance: Any) -> bool:
    try:
        inspect.signature(type(instance)).bind()
    except (TypeError, ValueError):
        return True
    return False


def observes(parameters: Iterable[str]) -> bool:
    return OBSERVATION_NAME.match(next((name for name in parameters if name != "self"), "")) is not None


def is_policy_like(function: Function) -> bool:
    """It returns something, and its first parameter or its name says that it plays."""
    parameters = [own for own in function.args.posonlyargs + function.args.args if own.arg != "self"]
    names = [own.arg for own in parameters]
    if isinstance(function, ast.Lambda) or not parameters:
        return observes(names)
    hint = ast.unparse(parameters[0].annotation) if parameters[0].annotation else ""
    is_named = function.name.lower().endswith((CHOICE, "select_action")) or function.name.startswith(CHOICE)
    # `evaluate_policy(policy, episodes)` and `make_policy(epsilon)` have such a name too.
    is_tool = function.name.startswith(("eval", "run", "test", "train", "make", "load")) or CHOICE in names[0]
    returns = any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))
    return returns and (observes(names) or "Observation" in hint or (is_named and not is_tool))


def used_by_policies(source: str) -> set[str]:
    names = set[str]()
    for cell in cells.cells_of(source):
        with contextlib.suppress(SyntaxError, ValueError):
            for function in ast.walk(ast.parse(cell)):
                if isinstance(function, Function) and is_policy_like(function):
                    names |= called_by(function) - {getattr(function, "name", "")}
    return names


def called_by(function: Function) -> set[str]:
    callees = (node.func for node in ast.walk(function) if isinstance(node, ast.Call))
    return {getattr(callee, "id", None) or getattr(callee, "attr", "") for callee in callees}
