"""scripts/test runs the tests of our server twice: with openenv 0.10.0, and with openenv-core 0.3.0."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COMMAND = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "debug/openenv-playground"


def native(*arguments, given=None):
    return json.loads(subprocess.run([COMMAND, *arguments], input=given, capture_output=True, check=True).stdout)


def run(*arguments, **variables):
    variables = {**os.environ, "PLAYGROUND_PYTHON": sys.executable, **variables}
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, env=variables)


def pytest_generate_tests(metafunc):
    if "env_id" in metafunc.fixturenames:
        metafunc.parametrize("env_id", [env["id"] for env in native("list", "--json")["environments"]])


@contextmanager
def serving(*flags):
    with subprocess.Popen([COMMAND, "serve", "--port", "0", *flags], stderr=subprocess.PIPE, text=True) as process:
        try:
            yield next(found[1] for line in process.stderr if (found := re.search(r"listening on (\S+)", line)))
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server():
    with serving("--env", "word_game") as url:
        yield url


@pytest.fixture(scope="session")
def games():
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("games.py")], stdout=subprocess.PIPE, text=True
    ) as process:
        yield process.stdout.readline().strip()
        process.kill()
