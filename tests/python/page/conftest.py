"""The page's Python, tested in CPython. It replaces parts of `openenv`, so it has a run of its own."""

import asyncio
import json
import os
import signal
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
PAGE = TESTS.parents[1] / "python/page"
sys.path += [str(PAGE), str(TESTS)]

from playground import stubs  # noqa: E402
from playground.project import forget  # noqa: E402
from playground.service import Service  # noqa: E402

# Before any test imports `openenv`.
stubs.install()

SOURCES = {path.stem: path for path in [*PAGE.glob("examples/*.py"), *TESTS.glob("projects/*.py")]}


class Page:
    """It sends what src/ui/work/python.rs sends."""

    def __init__(self, service):
        self.service = service

    def ask(self, do, **arguments):
        return json.loads(asyncio.run(self.service.handle(json.dumps({"do": do, **arguments}, separators=",:"))))

    def value(self, do, **arguments):
        reply = self.ask(do, **arguments)
        assert "fault" not in reply, reply["fault"]
        return reply["value"]

    def try_load(self, code, name="mine"):
        return self.ask("load_environment", name=name, files=code if isinstance(code, dict) else {"mine.py": code})

    def load(self, code, name="mine"):
        reply = self.try_load(code, name)
        assert "fault" not in reply, reply["fault"]
        return reply["value"]

    def try_send(self, kind, data=None, number=1):
        return self.ask("socket", number=number, text=json.dumps({"type": kind, "data": data}))

    def send(self, kind, data=None, number=1):
        reply = json.loads(self.try_send(kind, data, number)["value"])["data"]
        return {name: value for name, value in reply.items() if name != "metadata"}

    def play(self, seed, actions):
        return [self.send("reset", {"seed": seed}), *(self.send("step", action) for action in actions)]


@pytest.fixture
def page(tmp_path):
    service, home = Service(str(tmp_path / "project"), lambda: None), os.getcwd()
    page = Page(service)
    page.value("warm_up", modules=["playground.finding", "playground.episodes", "numpy.random"])
    signal.signal(signal.SIGALRM, service.guard.tick)
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    yield page
    signal.setitimer(signal.ITIMER_REAL, 0)
    forget(service.folder)
    os.chdir(home)


def source(name):
    return SOURCES[name].read_text()
