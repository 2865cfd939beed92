"""HTML for notebooks. All that an environment or a model wrote goes into it as text."""

import json
from html import escape
from typing import Any

MOST_STEPS = 200
LONGEST_VALUE = 2000
_CELL = 'style="text-align:left;vertical-align:top;white-space:pre-wrap;overflow-wrap:anywhere"'


def paragraphs(parts: list[Any]) -> str:
    """Each is a text, or a table whose cells have a figure and a note."""

    def cell(figure: str, note: str) -> str:
        return escape(figure) + (f' <small style="opacity:0.7">{escape(note)}</small>' if note else "")

    def shown(part: Any) -> str:
        if isinstance(part, str):
            return f'<p style="white-space:pre-wrap;overflow-wrap:anywhere">{escape(part)}</p>'
        headings, *rows = ([cell(*own) for own in row] for row in part)
        return _table(headings, rows)

    return "".join(shown(part) for part in parts if part)


def episode(actions: list[Any], results: list[dict[str, Any]]) -> str:
    """After the reset, a row has only the fields that its step changed."""
    rows, earlier = [], dict[str, Any]()
    for step, (action, result) in enumerate(zip([None, *actions[:MOST_STEPS]], results, strict=False)):
        fields = {name: value for name, value in result["observation"].items() if value not in ({}, None)}
        changed = {name: value for name, value in fields.items() if name not in earlier or earlier[name] != value}
        reward = "" if result["reward"] is None else _value(result["reward"])
        rows.append(
            [
                str(step),
                "reset" if action is None else _fields(action),
                reward + " (done)" * result["done"],
                _fields(changed),
            ]
        )
        earlier = fields
    rest = f"<p>{len(actions) - MOST_STEPS:,} more steps are left out.</p>" if len(actions) > MOST_STEPS else ""
    return _table(["step", "action", "reward", "observation"], rows) + rest


def conversation(messages: list[dict[str, Any]]) -> str:
    def said(message: dict[str, Any]) -> str:
        calls = [call["function"] for call in message.get("tool_calls", [])]
        return "\n".join(_value(part) for part in [message.get("content"), *calls] if part)

    return _table(["role", "message"], [[escape(message["role"]), said(message)] for message in messages])


def _fields(members: dict[str, Any]) -> str:
    return "\n".join(f"<b>{escape(name)}</b> {_value(value)}" for name, value in members.items())


def _value(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(_rounded(value), ensure_ascii=False)
    return escape(text[:LONGEST_VALUE] + "…" * (len(text) > LONGEST_VALUE))


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.6g}") if isinstance(value, float) else value


def _table(headings: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th {_CELL}>{heading}</th>" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td {_CELL}>{cell}</td>" for cell in row) + "</tr>" for row in rows)
    # Without these classes, a notebook reads the text between two dollar signs as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
