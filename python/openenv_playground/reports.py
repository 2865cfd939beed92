"""What `evaluate`, `check` and `train` return. Each prints as the command does, and shows as HTML in a notebook."""

import copy
import json
from pathlib import Path
from typing import Any

from . import _html
from ._shared import LOCAL_PAGE, PlaygroundError


class Episode:
    """`results` has the reset's, and then one for each of `actions`."""

    def __init__(self, actions: list[Any], results: list[dict[str, Any]], link: str, record: str) -> None:
        self.actions, self.results, self._link, self._record = actions, results, link, record

    def rows(self) -> list[dict[str, Any]]:
        """One for the reset, and one for each step."""
        steps = enumerate(zip([None, *self.actions], self.results, strict=True))
        parts = ("observation", "reward", "done")
        return [
            {"step": step, "action": action, **{part: result[part] for part in parts}}
            for step, (action, result) in steps
        ]

    def link(self, page: str = LOCAL_PAGE) -> str:
        """A link that plays it in the playground at `page`."""
        return page + self._link

    def save(self, path: str | Path) -> None:
        """Writes its record, for the page's Open button and for `openenv-playground replay`."""
        Path(path).write_text(self._record + "\n", encoding="utf-8")

    def __repr__(self) -> str:
        lines = (f"{row['step']:>4}  {json.dumps(row['action'])}  reward {row['reward']}" for row in self.rows()[1:])
        return "\n".join([f"An episode of {len(self.actions)} steps", *lines])

    def _repr_html_(self) -> str:
        return _html.episode(self.actions, self.results)


class _Report:
    """Each key that `--json` prints is an attribute too, such as `mean_return`."""

    def __init__(self, summary: dict[str, Any]) -> None:
        self._summary = summary

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with `--json`."""
        return dict(copy.deepcopy(self._summary["figures"]))

    def __getattr__(self, name: str) -> Any:
        figures = vars(self).get("_summary", {}).get("figures", {})
        if name not in figures:
            raise AttributeError(f"there is no figure {name}; the figures are {', '.join(figures)}")
        return figures[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._summary["figures"]]

    def __repr__(self) -> str:
        return str(self._summary["text"]).rstrip()

    def _repr_html_(self) -> str:
        return _html.paragraphs(self._summary["paragraphs"])

    def _episode(self, owner: str, kind: str) -> Episode:
        kept = {tuple(own["names"]): own for own in reversed(self._summary["episodes"])}
        if (owner, kind) not in kept:
            known = ", ".join(" ".join(names).strip() for names in kept) or "none"
            raise PlaygroundError(f"there is no episode for {f'{owner} {kind}'.strip()}; those that are kept: {known}")
        own = kept[owner, kind]
        return Episode(own["actions"], own["results"], own["link"], own["record"])


class Evaluation(_Report):
    """Its figures, such as `mean_return`, are the first policy's. `policies` has every policy's."""

    def rows(self, *, by_task: bool = False) -> list[dict[str, Any]]:
        """One for each policy, or for each policy and task, as `pandas.DataFrame` takes them."""
        if not by_task:
            return [_flat(policy) | policy["metrics"] | {"policy": policy["policy"]} for policy in self.policies]
        pairs = ((policy["policy"], task) for policy in self.policies for task in policy["tasks"])
        return [{"policy": policy, "task": task["name"], **_flat(task)} for policy, task in pairs]

    def episode(self, which: str = "best", policy: str | None = None) -> Episode:
        """A policy's `best` episode, its `worst`, or the first that `failed` to succeed."""
        return self._episode(policy or self.policy, which)


class CheckReport(_Report):
    @property
    def ok(self) -> bool:
        """Whether the command would exit with 0."""
        return self.inconclusive is None and all(finding["severity"] != "error" for finding in self.findings)

    def rows(self) -> list[dict[str, Any]]:
        """One for each check, as `pandas.DataFrame` takes them."""
        found = [(own["check"], own["severity"], own["message"]) for own in self.findings]
        skipped = [(own["check"], "skipped", own["reason"]) for own in self.skipped]
        passed = [(name, "passed", "") for name in self.passed]
        return [dict(zip(("check", "outcome", "message"), row, strict=True)) for row in found + skipped + passed]

    def episode(self, check: str) -> Episode:
        """The episode that shows a finding, by its check or its tactic, or a typical one of a player on the ladder."""
        return self._episode("", check)


class Training(_Report):
    def __init__(self, summary: dict[str, Any]) -> None:
        super().__init__(summary)
        self._file: str = summary["figures"].pop("file")

    def rows(self) -> list[dict[str, Any]]:
        """One for each point of the learning curve, as `pandas.DataFrame` takes them. A game's table has none."""
        curve = self.to_dict().get("curve", [])
        return [
            {"steps": mark["at"], "mean_return": mark["mean_return"], "success_rate": mark["success"]} for mark in curve
        ]

    def save(self, path: str | Path) -> Path:
        """Writes the agent's file, which `evaluate` takes as a policy, and the page opens."""
        Path(path).write_text(self._file, encoding="utf-8")
        return Path(path)


def _flat(figures: dict[str, Any]) -> dict[str, Any]:
    """An interval becomes two columns, and whatever else is no single value is left out."""
    row = {}
    for name, value in figures.items():
        if name.endswith("_interval"):
            stem = name.removesuffix("_interval")
            row[f"{stem}_low"], row[f"{stem}_high"] = value or (None, None)
        elif not isinstance(value, list | dict) and name != "name":
            row[name] = value
    return row
