"""Picks out the top-level statements of a file that some of its names depend on."""

import ast
import symtable
from collections.abc import Iterable, Iterator

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
IMPORTS = (ast.Import, ast.ImportFrom)


def needed(statements: list[ast.stmt], wanted: Iterable[str]) -> list[ast.stmt]:
    modules = {name for statement in statements if is_import(statement) for name in bound_by(statement)}
    written = [bound_by(statement) | (changed_by(statement) - modules) for statement in statements]
    names, kept = {*wanted, "*"}, set[int]()
    while more := [place for place, own in enumerate(written) if place not in kept and own & names]:
        kept.update(more)
        names.update(name for place in more for name in read_by(statements[place]))
    return [statement for place, statement in enumerate(statements) if place in kept or is_future(statement)]


def is_future(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def is_import(statement: ast.stmt) -> bool:
    """Also a `try` that imports in one way or another."""
    return isinstance(statement, IMPORTS) or (isinstance(statement, ast.Try) and all(map(is_import, statement.body)))


def at_top_level(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, (*SCOPES, ast.Lambda, ast.comprehension)):
        for child in ast.iter_child_nodes(node):
            yield from at_top_level(child)


def bound_by(statement: ast.stmt) -> set[str]:
    names = set()
    for node in at_top_level(statement):
        if isinstance(node, SCOPES):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


def changed_by(statement: ast.stmt) -> set[str]:
    """The names that it changes in place, as `WORDS.append(word)` and `TABLE[key] = 1` do."""
    names = set()
    for node in at_top_level(statement):
        target: ast.AST | None = None
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and isinstance(node.value.func, ast.Attribute)
        ):
            target = node.value.func
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            target = node
        while isinstance(target, ast.Attribute | ast.Subscript):
            target = target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def read_by(statement: ast.stmt) -> set[str]:
    def globals_of(table: symtable.SymbolTable) -> set[str]:
        own = {symbol.get_name() for symbol in table.get_symbols() if symbol.is_global() and symbol.is_referenced()}
        return own.union(*map(globals_of, table.get_children()))

    annotations = (getattr(node, part, None) for node in ast.walk(statement) for part in ("annotation", "returns"))
    parts = [part for annotation in annotations if annotation for part in ast.walk(annotation)]
    hinted = {part.id for part in parts if isinstance(part, ast.Name)}
    quoted = {part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)}
    return hinted | quoted | globals_of(symtable.symtable(ast.unparse(statement), "statement", "exec"))


def first_line(statement: ast.stmt, lines: list[str]) -> int:
    """Counted from 0. It takes in the decorators and the comments just above."""
    line = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])]) - 1
    while line and lines[line - 1].startswith("#") and not lines[line - 1].lstrip("# ").startswith(("%", "!")):
        line -= 1
    return line


def source_of(statements: list[ast.stmt], source: str) -> str:
    """The statements as their author wrote them."""
    lines, text, end = source.split("\n"), "", 0
    previous: ast.stmt | None = None
    for statement in statements:
        start = max(first_line(statement, lines), end)
        is_close = previous is None or start == end or (is_import(statement) and is_import(previous))
        is_set_apart = isinstance(statement, SCOPES) or isinstance(previous, SCOPES)
        text += "\n\n" if is_set_apart and previous else "" if is_close else "\n"
        previous, end = statement, statement.end_lineno or start
        text += "".join(f"{line}\n" for line in lines[start:end])
    return text
