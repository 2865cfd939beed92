"""Works out the oldest Python that an environment's source can run on."""

import ast
import io
import sys
import tokenize
from collections.abc import Iterable, Iterator

# The minor version that OpenEnv needs.
OLDEST = 10
# What each later version added to the parts of the standard library that environments use.
ADDED = {
    11: "tomllib datetime.UTC enum.StrEnum enum.ReprEnum enum.verify math.cbrt math.exp2 operator.call "
    "asyncio.TaskGroup asyncio.timeout typing.Self typing.Never typing.LiteralString typing.Required "
    "typing.NotRequired typing.Unpack typing.TypeVarTuple typing.assert_never typing.assert_type",
    12: "itertools.batched math.sumprod random.binomialvariate typing.override typing.TypeAliasType",
    13: "copy.replace math.fma typing.ReadOnly typing.TypeIs warnings.deprecated",
    14: "annotationlib compression functools.Placeholder heapq.heapify_max heapq.heappush_max heapq.heappop_max",
}
VERSION_OF = {name: minor for minor, names in ADDED.items() for name in names.split()}


def oldest_python(sources: Iterable[str]) -> str:
    return f"3.{max([OLDEST, *(minor for source in sources for minor in needs_of(source))])}"


def needs_of(source: str) -> Iterator[int]:
    for minor in range(OLDEST, sys.version_info.minor + 1):
        try:
            tree = ast.parse(source, feature_version=(3, minor))
        except (SyntaxError, ValueError):
            continue
        yield 12 if has_free_f_string(source) else OLDEST
        yield minor
        yield from (VERSION_OF.get(name, OLDEST) for name in library_names(tree))
        return


def library_names(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"


def has_free_f_string(source: str) -> bool:
    """Such as f"{row["name"]}", which `feature_version` lets pass although it needs Python 3.12."""
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        kind, text = tokenize.tok_name[token.type], token.string
        if kind == "FSTRING_END":
            quotes.pop()
        elif quotes and kind != "FSTRING_MIDDLE":
            is_broken = kind == "COMMENT" or (kind == "NL" and len(quotes[-1]) == 1)
            if is_broken or "\\" in text or any(quote in text for quote in quotes):
                return True
        if kind == "FSTRING_START":
            quotes.append(text.lstrip("fFrR"))
    return False
