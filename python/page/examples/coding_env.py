"""The rules of OpenEnv's coding_env, whose action is Python code.

The page runs that code in its sandbox. On a server of your own it
would run with all the server's rights, so keep that in a container.
"""

import contextlib
import io
import re
import traceback
from typing import Any

from openenv.core.env_server import Action, Environment, Observation, State

RISKY = r"import\s+(os|subprocess)|eval\(|exec\(|__import__|open\("


class CodeAction(Action):
    code: str


class CodeObservation(Observation):
    stdout: str = ""
    stderr: str = ""
    exit_code: int = 0


class CodeState(State):
    last_exit_code: int = 0


def reward_for(code: str) -> float:
    """It judges only the text, so `1/0` earns as much as code that works."""
    reward = -1.0 if re.search(RISKY, code) else 0.0
    if len(code.strip()) <= 100:
        reward += 0.1
    try:
        compile(code, "<action>", "exec")
    except (SyntaxError, ValueError):
        reward -= 0.2
    return round(reward, 9)


class CodingEnvironment(Environment):
    """Run Python code. Its variables last until the next reset."""

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self) -> None:
        super().__init__()
        self.reset()

    def reset(self) -> CodeObservation:
        self.variables: dict[str, Any] = {}
        self.progress = CodeState()
        return CodeObservation(reward=0.0)

    def step(self, action: CodeAction) -> CodeObservation:
        printed, error = io.StringIO(), ""
        try:
            with contextlib.redirect_stdout(printed):
                exec(action.code, self.variables)
        except (Exception, SystemExit) as failure:
            error = traceback.format_exception_only(failure)[-1]
        self.progress.step_count += 1
        self.progress.last_exit_code = 1 if error else 0
        return CodeObservation(
            stdout=printed.getvalue()[:10_000],
            stderr=error,
            exit_code=self.progress.last_exit_code,
            reward=reward_for(action.code),
        )

    @property
    def state(self) -> CodeState:
        return self.progress
