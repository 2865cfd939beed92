"""Finds a first action that an environment accepts, for the example and the probe of its export."""

import ast
import contextlib
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from openenv.core.env_server.serialization import deserialize_action

from .adapter import Game, Session, as_json, as_observation, settled

SEED = 1
MOST_TRIES = 200
MOST_NESTING = 4


@dataclass
class Sample:
    action: dict[str, Any]
    # Of the reset and the step.
    rewards: list[Any]


async def sample_of(game: Game, played: list[Any], sources: Iterable[str]) -> Sample | None:
    """It tries what was played in the page, and then what the first observation, the schema and the source suggest."""
    session = Session(game)
    first = as_json(as_observation(await settled(session.reset({"seed": SEED}))))
    listed = [value for values in first.values() if isinstance(values, list) for value in values]
    schema = game.action_model.model_json_schema()
    guesses = Guesses(schema.get("$defs", {}), [*listed, *texts_in(sources)]).values(schema, 0)
    actions = itertools.chain(played, (value for value in listed if isinstance(value, dict)), guesses)
    for action in itertools.islice(actions, MOST_TRIES):
        with contextlib.suppress(Exception):
            own_action, session = game.own_action(deserialize_action(action, game.action_model)), Session(game)
            await settled(session.reset({"seed": SEED}))
            observation = as_observation(await settled(session.step(own_action)))
            return Sample(action, [first.get("reward"), as_json(observation.reward)])
    return None


def texts_in(sources: Iterable[str]) -> Iterator[str]:
    """A word game takes only the words of its list."""
    for source in sources:
        with contextlib.suppress(SyntaxError, ValueError):
            constants = (node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant))
            yield from (word for text in constants if isinstance(text, str) for word in text.split()[:1])


@dataclass
class Guesses:
    definitions: dict[str, Any]
    suggested: list[Any]

    def values(self, schema: dict[str, Any], depth: int) -> list[Any]:
        """Values that may fit the schema, the likeliest first."""
        kind, branches = schema.get("type"), schema.get("anyOf") or schema.get("oneOf")
        if depth > MOST_NESTING:
            return [None]
        if "$ref" in schema:
            return self.values(self.definitions[schema["$ref"].rpartition("/")[2]], depth + 1)
        if branches:
            return [value for branch in branches for value in self.values(branch, depth + 1)]
        if given := [schema["const"]] if "const" in schema else schema.get("enum"):
            return list(given)
        if kind == "object":
            names = schema.get("required", [])
            rows = self.combined([schema["properties"][name] for name in names], depth)
            return [dict(zip(names, row, strict=True)) for row in rows]
        if kind == "array":
            return self.combined(
                schema.get("prefixItems") or [schema.get("items", {})] * schema.get("minItems", 1), depth
            )
        return [*schema.get("examples", []), *dict.fromkeys(self.plain_values(schema))]

    def plain_values(self, schema: dict[str, Any]) -> list[Any]:
        kind = schema.get("type", "string")
        if kind == "string":
            return ["a" * schema.get("minLength", 1), *(own for own in self.suggested if isinstance(own, str))]
        if kind in ("integer", "number"):
            low = schema.get("minimum", schema.get("exclusiveMinimum", 0))
            high = schema.get("maximum", schema.get("exclusiveMaximum", low + 2))
            middle = (low + high) // 2 if kind == "integer" else (low + high) / 2
            return [middle, low, high, high - 1, *(own for own in self.suggested if isinstance(own, int | float))]
        return [True, False] if kind == "boolean" else [None]

    def combined(self, schemas: list[dict[str, Any]], depth: int) -> list[list[Any]]:
        rows = itertools.product(*(self.values(schema, depth + 1) for schema in schemas))
        return [list(row) for row in itertools.islice(rows, MOST_TRIES)]
