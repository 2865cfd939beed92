"""Limits the time and the output of users' code, and says where it failed."""

import io
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

POLICY_FILE = "policy.py"
MOST_OUTPUT = 1_000_000
KEPT_OUTPUT = 10_000
LONGEST_MESSAGE = 1000
MOST_FRAMES = 20
PAGE_PACKAGES = (
    "The page has Python's standard library, pydantic, openenv, numpy and gymnasium. If the module is a file of yours, "
    "open its whole folder as a zip. Otherwise run it on your own machine, with openenv-playground serve PATH"
)
IS_IN_PAGE = sys.platform == "emscripten"


class Stopped(BaseException):
    """It is not an `Exception`, so that users' `except Exception` lets it through."""


class Refused(Exception):
    """Its message is for the user as it stands."""


class Guard(io.TextIOBase):
    """It stands in for stdout and stderr. Each piece of users' code starts with a beat, which renews its limits."""

    def __init__(self, on_progress: Callable[[], None]) -> None:
        self.on_progress = on_progress
        self.beats = 0
        self.limit: tuple[float, str] | None = None
        self.timed_beat, self.since = 0, 0.0
        self.counted_beat, self.written = 0, 0
        self.printed = ""
        self.is_flooded = False
        # The folder of the user's files, with its last slash.
        self.root = "\0"
        # It is given up when memory runs out, so that the message can still be written.
        self.reserve: bytes | None = bytes(4_000_000)

    def allow(self, seconds: float, what: str) -> None:
        self.limit = seconds, what
        self.beats += 1

    def tick(self, *_: Any) -> None:
        """Handles a signal, which comes several times a second while Python runs."""
        now = time.monotonic()
        if self.timed_beat != self.beats:
            self.timed_beat, self.since = self.beats, now
            self.on_progress()
        elif self.limit and now - self.since > self.limit[0]:
            # The handlers get a second before it is raised again.
            self.since = now - self.limit[0] + 1
            raise Stopped(f"it took over {self.limit[0]} seconds {self.limit[1]}, so it may be in an endless loop")

    def write(self, text: str) -> int:
        if self.counted_beat != self.beats:
            self.counted_beat, self.written = self.beats, 0
        self.written += len(text)
        if self.written > MOST_OUTPUT:
            raise Stopped(f"it printed over {MOST_OUTPUT:,} characters in one go")
        self.printed += text
        if len(self.printed) > 2 * KEPT_OUTPUT:
            self.printed, self.is_flooded = self.printed[-KEPT_OUTPUT:], True
        return len(text)

    def take_lines(self) -> list[str]:
        lines = ["(Earlier output is left out.)"] * self.is_flooded + self.printed.splitlines()
        self.printed, self.is_flooded = "", False
        return lines

    def describe(self, error: BaseException) -> dict[str, Any]:
        """The error as the page shows it, with only the user's own frames."""
        if isinstance(error, MemoryError):
            self.reserve = None
            traceback.clear_frames(error.__traceback__)
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if self.is_users(frame.filename)]
        places = [(frame.filename, frame.lineno) for frame in frames]
        report = traceback.format_list(frames[-MOST_FRAMES:])
        if isinstance(error, SyntaxError) and self.is_users(error.filename or ""):
            places.append((error.filename or "", error.lineno))
            report += traceback.format_exception_only(error)[:-1]
        file, line = places[-1] if places else (None, None)
        return {
            "message": message_of(error).replace(self.root, "")[:LONGEST_MESSAGE],
            "file": file and file.removeprefix(self.root),
            "line": line,
            "traceback": "".join(report).replace(self.root, "")[-KEPT_OUTPUT:],
            "is_fatal": self.reserve is None,
        }

    def is_users(self, file: str) -> bool:
        return file == POLICY_FILE or (file.startswith(self.root) and "site-packages" not in file)


def message_of(error: BaseException) -> str:
    if isinstance(error, Stopped | Refused):
        return str(error)
    if isinstance(error, MemoryError):
        return "it used up the 1 GB of memory that Python has here" if IS_IN_PAGE else "it ran out of memory"
    if isinstance(error, ModuleNotFoundError) and error.name:
        own = f"Install it for {sys.executable}, or name another interpreter with --python"
        return f"the module {error.name} is missing. {PAGE_PACKAGES if IS_IN_PAGE else own}"
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error.msg}"
    try:
        # It adds hints such as "Did you mean". Pydantic's errors end with a link to its manual.
        lines = "".join(traceback.format_exception_only(error)).splitlines()
    except Exception:
        return type(error).__name__
    return " ".join(line.strip() for line in lines if "errors.pydantic.dev" not in line)
