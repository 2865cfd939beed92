"""`eval`, `check` and `serve` on a folder, a file and a Gymnasium id, each in a child process."""

import json
import signal
import subprocess
import sys
import time
import urllib.request
import zipfile

import pytest
from conftest import COMMAND, ROOT, run, serving

MODELS = """
from openenv.core.env_server.types import Action, Observation

class Say(Action):
    said: int

class Shown(Observation):
    number: int
"""
RULES = """
import ctypes, os, pathlib, random, subprocess, sys, time
from typing import Literal
from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import State
from ..models import Say, Shown

PAY = float((pathlib.Path(__file__).parent / "pay.txt").read_text())

class Echo(Environment):
    def reset(self, seed=None, level: Literal["low", "high"] = "low"):
        self.number = random.randrange(3) + 5 * (level == "high")
        print("a line of the author's")
        return Shown(number=self.number)

    def step(self, action: Say):
        pass  # FAULT
        assert isinstance(action, Say)
        return Shown(number=0, reward=PAY * self.number * (action.said == self.number), done=True)

    @property
    def state(self):
        return State()
"""
APP = """
from openenv.core.env_server import create_app
from models import Say, Shown
from .rules import Echo

app = create_app(Echo, Say, Shown)
"""


@pytest.fixture
def folder(tmp_path):
    own = tmp_path / "repository" / "my-echo"
    (own / "server").mkdir(parents=True)
    files = {
        "openenv.yaml": "name: echo",
        "models.py": MODELS,
        "server/rules.py": RULES,
        "server/app.py": APP,
        "server/pay.txt": "1",
    }
    for name, text in files.items():
        (own / name).write_text(text)
    (tmp_path / "neighbour.py").write_text("def same(number):\n    return number\n")
    (tmp_path / "right.py").write_text("from neighbour import same\n\ndef policy(obs):\n    return same(obs.number)\n")
    return own


def with_fault(folder, line):
    (folder / "server/rules.py").write_text(RULES.replace("pass  # FAULT", line))


def is_gone(process_id):
    for _ in range(200):
        listed = subprocess.run(["ps", "-o", "stat=", "-p", str(process_id)], capture_output=True, text=True).stdout
        if listed.strip()[:1] in ("", "Z"):
            return True
        time.sleep(0.05)
    return False


def test_a_folder_its_repository_its_file_and_its_zip_give_the_returns_that_its_records_add_up_to(folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "echo.zip", "w") as archive:
        for file in folder.rglob("*.*"):
            archive.write(file, file.relative_to(folder.parent))
    arguments = ["--policy", tmp_path / "right.py", "-n", "10", "--json"]
    run("eval", folder, *arguments, "--records", tmp_path / "all.jsonl")
    records = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines()]
    shown = [
        [own["results"][0]["observation"]["number"] for own in records if own["options"] == {"level": level}]
        for level in ("low", "high")
    ]
    assert records[0]["env"] == "path:my-echo" and max(shown[0]) < 5 <= min(shown[1])
    for target in [folder, folder.parent, folder / "server/rules.py", tmp_path / "echo.zip"]:
        done = run("eval", target, *arguments)
        assert [task["mean_return"] for task in json.loads(done.stdout)["tasks"]] == [sum(own) / 5 for own in shown]
        assert "a line of the author's" in done.stderr
    assert run("replay", tmp_path / "all.jsonl").returncode == 0
    assert not list(folder.rglob("__pycache__"))


def test_a_name_that_is_a_folder_is_no_host(folder):
    (folder.parent / "example.org").symlink_to(folder)
    done = subprocess.run(
        [COMMAND, "check", "example.org", "--max-steps=300", "--python", sys.executable],
        cwd=folder.parent,
        capture_output=True,
        text=True,
    )
    assert done.stdout.startswith("path:my-echo: ")
    assert "there is no file or folder" in run("check", "missing.py").stderr


def test_an_app_of_one_s_own_is_played_through_its_routes(tmp_path):
    source = (
        (ROOT / "tests/python/plain_servers.py")
        .read_text()
        .replace('root.mount(f"/{build.__name__}", app)', "globals().setdefault('app', app)")
    )
    (tmp_path / "app.py").write_text(source)
    (tmp_path / "right.py").write_text("def policy(obs):\n    return obs.number\n")
    report = json.loads(run("eval", tmp_path, "--policy", tmp_path / "right.py", "-n", "4", "--json").stdout)
    assert [task["mean_return"] for task in report["tasks"]] == [2, 6]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("time.sleep(600)", "no answer for 3 s"),
        ("ctypes.string_at(0)", "crashed (Segmentation fault)"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_crash_or_a_hang_is_an_error_with_its_place(folder, line, cause):
    with_fault(folder, line)
    done = run("eval", folder, "-n", "2", "--server-timeout", "3", "--json")
    assert (done.returncode, json.loads(done.stdout)["episodes"]) == (1, 0)
    assert cause in done.stderr and "rules.py" in done.stderr and "line 17" in done.stderr


def test_code_that_does_not_load_shows_its_traceback(folder):
    (folder / "models.py").write_text("import not_installed")
    said = run("check", folder).stderr
    assert "the module not_installed is missing" in said and sys.executable in said and "import Say, Shown" in said
    assert "--python" in run("check", folder, "--python", "no-such-python").stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_the_command(folder, ending):
    with_fault(folder, 'print("ids", os.getpid(), subprocess.Popen(["sleep", "600"]).pid, flush=True); time.sleep(600)')
    with subprocess.Popen(
        [COMMAND, "eval", folder, "--python", sys.executable], stderr=subprocess.PIPE, text=True
    ) as process:
        ids = next(line for line in process.stderr if line.startswith("ids")).split()[1:]
        process.send_signal(ending)
    assert all(map(is_gone, ids))


def test_gymnasium_gives_its_own_returns_and_needs_no_openenv(tmp_path):
    import gymnasium

    (tmp_path / "lean.py").write_text("def policy(obs):\n    return int(obs.observation[2] > 0)\n")
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['openenv'] = None\n")
    done = run(
        "eval", "gymnasium:CartPole-v1", "--policy", tmp_path / "lean.py", "-n", "5", "--json", PYTHONPATH=str(tmp_path)
    )
    env, steps = gymnasium.make("CartPole-v1"), 0
    for seed in range(5):
        (observation, _), is_over = env.reset(seed=seed), False
        while not is_over:
            observation, _, is_over, _, _ = env.step(int(observation[2] > 0))
            steps += 1
    assert json.loads(done.stdout)["mean_return"] == steps / 5
    assert "NoSuchGame" in run("eval", "gymnasium:NoSuchGame-v1").stderr


def test_a_python_policy_plays_a_built_in_game_and_its_fault_has_a_line(tmp_path):
    (tmp_path / "first.py").write_text("def policy(obs, legal_actions):\n    return legal_actions[0]\n")
    (tmp_path / "broken.py").write_text("def policy(obs):\n    return obs.nothing\n")
    done = run(
        "eval", "catch", "--policy", tmp_path / "first.py", "--policy", tmp_path / "broken.py", "-n", "6", "--json"
    )
    assert [own["episodes"] for own in json.loads(done.stdout)["policies"]] == [6, 0]
    assert "line 2: AttributeError" in done.stderr


def test_serve_loads_a_path_again_when_it_is_saved(folder, tmp_path):
    def mean_return(url):
        return json.loads(
            run("eval", f"{url}/remote/0", "--policy", tmp_path / "right.py", "-n", "4", "--json").stdout
        )["mean_return"]

    def version(url):
        return urllib.request.urlopen(f"{url}/remote/0/version").read()

    with serving(folder, "--python", sys.executable) as url:
        before, first = mean_return(url), version(url)
        with_fault(folder, "globals()['PAY'] = 2")
        while version(url) == first:
            time.sleep(0.05)
        assert mean_return(url) == 2 * before > 0
