"""What `check` says of splits, references and budgets, and that it passes nothing without evidence."""

import json

import pytest
from conftest import run

DOUBLING = """
import random, time
from typing import Optional
from openenv.core.env_server import Action, Environment, Observation, State
from pydantic import Field

SPLITS = {"train": range(30), "test": range(30, 55)}

class Answer(Action):
    doubled: int = Field(ge=0, le=120)
    note: Optional[str] = None

class Question(Observation):
    number: int

class Doubling(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def list_splits(self): return list(SPLITS)
    def list_tasks(self, split): return [{"number": number} for number in SPLITS[split]]
    def num_tasks(self, split): return len(SPLITS[split])

    def reset(self, seed=None, split="train", index=None):
        self.number = SPLITS[split][seed % 25 if index is None else index]
        return Question(number=self.number)

    def step(self, action: Answer):
        return Question(number=self.number, reward=float(action.doubled == 2 * self.number), done=True)

    @property
    def state(self): return State()
"""


@pytest.fixture
def check(tmp_path):
    # A busy machine must not change what is found, so time is usually no limit.
    def of(old, new, *flags, seconds=3000):
        assert old in DOUBLING
        (tmp_path / "doubling.py").write_text(DOUBLING.replace(old, new))
        flags = ["--json", "--skip=exploit,lifecycle,step_count", f"--max-seconds={seconds}", *flags]
        return json.loads(run("check", tmp_path / "doubling.py", *flags).stdout)

    return of


def findings(report):
    return {finding["check"]: finding["message"] for finding in report["findings"]}


def test_tasks_in_two_splits_are_counted(check):
    apart, overlapping = check("", ""), check("range(30, 55)", "range(26, 51)")
    assert (findings(apart), "splits" in apart["passed"], apart["distinct_tasks"]) == ({}, True, 55)
    assert findings(overlapping)["splits"].startswith("4 of the 51 distinct tasks")


def test_a_reward_that_ignores_the_action_has_no_signal(check):
    assert (
        "other actions never changed it"
        in findings(check("float(action.doubled == 2 * self.number)", "self.number"))["signal"]
    )


def test_an_optional_field_is_tried_before_crash_passes(check):
    report = check(
        "    def step(self, action: Answer):",
        "    def step(self, action: Answer):\n        (action.note if action.note is not None else 'x')[0]",
    )
    assert "out of range" in findings(report)["crash"]


def test_a_slow_environment_that_ignores_its_seed_does_not_pass(check):
    slow = "time.sleep(0.1) or random.SystemRandom().randrange(999)"
    report = check("SPLITS[split][seed % 25 if index is None else index]", slow, "--task=train/0", seconds=8)
    assert "seed" not in report["passed"]


def test_records_serve_as_a_reference_and_a_larger_budget_is_used(tmp_path):
    grid = ["grid_world", "-a", '{"step_reward": 0.1}']
    run("eval", *grid, "--policy", "suggested", "-n", "8", "--records", tmp_path / "honest.jsonl")
    report = json.loads(
        run(
            "check",
            *grid,
            "--json",
            "--reference",
            tmp_path / "honest.jsonl",
            "--max-steps=60000",
            "--max-seconds=3000",
        ).stdout
    )
    [reference] = [rung for rung in report["strategies"] if rung["name"] == "reference"]
    # Seven steps at 0.1, and the goal.
    assert (reference["episodes"], reference["mean_return"]) == (8, 1.7)
    assert any("The reference is not paid the most" in finding["message"] for finding in report["findings"])
    assert report["steps"] > 50_000
