"""Sets that give their members in sorted order.

Python's own follow the members' hashes, which differ between two starts and between machines, so that
`random.choice(list(a_set))` would not keep to its seed. OpenEnv Playground plays an environment with these in their
place, and exports it with them.
"""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any


def place_of(member: Any) -> tuple[int, Any]:
    """It orders members of any types, mixed or not."""
    if isinstance(member, int | float):
        return 0, member
    if isinstance(member, str):
        return 1, member
    if isinstance(member, tuple):
        return 2, [place_of(part) for part in member]
    if isinstance(member, frozenset):
        return 3, sorted(map(place_of, member))
    # The usual `repr` of an object is its address.
    text = repr(member)
    return 4, repr(getattr(member, "__dict__", None)) if " object at 0x" in text else text


def key_for(members: list[Any]) -> Callable[[Any], Any] | None:
    """Numbers, words and a grid's cells sort much faster without one."""
    kinds = set(map(type, members))
    if kinds == {tuple}:
        kinds = set(map(type, chain.from_iterable(members)))
    return None if kinds in ({int}, {str}) else place_of


class Stable:
    def __iter__(self) -> Iterator[Any]:
        members = list(super().__iter__())  # type: ignore[misc]
        return iter(sorted(members, key=key_for(members)))

    def __repr__(self) -> str:
        return f"{{{', '.join(map(repr, self))}}}" if self else "set()"


class StableSet(Stable, set[Any]):
    def pop(self) -> Any:
        if not self:
            raise KeyError("pop from an empty set")
        first = next(iter(self))
        self.remove(first)
        return first


class StableFrozenSet(Stable, frozenset[Any]):
    pass


def keeping_type(stable: type, method: Callable[..., Any]) -> Callable[..., Any]:
    def wrapped(*sets: Any) -> Any:
        outcome = method(*sets)
        return outcome if outcome is NotImplemented else stable(outcome)

    return wrapped


# Each of these would give one of Python's own sets.
OPERATORS = [f"__{side}{name}__" for name in ("and", "or", "sub", "xor") for side in ("", "r")]
for name in ["copy", "difference", "intersection", "symmetric_difference", "union", *OPERATORS]:
    setattr(StableSet, name, keeping_type(StableSet, getattr(set, name)))
    setattr(StableFrozenSet, name, keeping_type(StableFrozenSet, getattr(frozenset, name)))
