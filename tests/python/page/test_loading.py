import asyncio
import random

import pytest
from conftest import SOURCES, source
from playground import cells, server
from reference import results_of

ACTIONS = {
    "dice": lambda draw: {"sides": draw.randint(1, 6)},
    "weather": lambda draw: {"coat": draw.choice(["on", "off"])},
    "word_game": lambda draw: {"guess": draw.choice("aeiourt")},
    "grid": lambda draw: {"direction": draw.choice(["UP", "DOWN", "LEFT", "RIGHT"])},
    "coding_env": lambda draw: {"code": draw.choice(["x = 2", "print(x)", "import os", "x=("])},
}
TINY = """
class Tiny:
    def reset(self):
        return {"seen": 0}
    def step(self, action: int):
        return {"seen": action, "reward": 1, "done": True}
"""


@pytest.mark.parametrize("name", ACTIONS)
def test_an_episode_is_what_plain_python_gives(page, name):
    page.load(source(name))
    for seed in [0, 1, 2**32 + 5, 2**53 - 1]:
        draw = random.Random(seed)
        actions = [ACTIONS[name](draw) for _ in range(3)]
        assert page.play(seed, actions) == asyncio.run(results_of(SOURCES[name], seed, actions))


@pytest.mark.parametrize("name", ["dice", "weather"])
def test_sessions_that_take_turns_keep_their_own_draws(page, name):
    page.load(source(name))
    actions = [ACTIONS[name](random.Random(step)) for step in range(3)]
    alone = page.play(7, actions)
    together = [page.send("reset", {"seed": 7})]
    for action in actions:
        page.send("reset", {"seed": 8}, number=2)
        together.append(page.send("step", action))
    assert together == alone


@pytest.mark.parametrize(
    ("code", "reward"),
    [
        ("import os", -0.9),
        ("# reopen(", -0.9),
        ("x=(", -0.1),
        ("from os import path", 0.1),
        ("1/0", 0.1),
        ("#" * 101, 0),
    ],
)
def test_coding_env_pays_what_the_original_does(page, code, reward):
    page.load(source("coding_env"))
    assert [result["reward"] for result in page.play(1, [{"code": code}])] == [0, reward]


def test_a_dataclass_action_gets_a_schema_and_refuses_unknown_fields(page):
    schema = page.load(source("dice"))["schema"]["action"]
    assert (schema["required"], schema["properties"]["sides"]["type"]) == (["sides"], "integer")
    assert page.play(1, [{"sides": 6, "sieds": 6}])[1]["code"] == "VALIDATION_ERROR"
    assert page.send("state")["step_count"] == 0


def test_a_second_run_takes_up_the_changes_of_every_file(page):
    files = {"rules.py": "PAY = 1", "game.py": "from rules import PAY\n" + TINY.replace('"reward": 1', '"reward": PAY')}
    for pay in (1, 2):
        page.load(files | {"rules.py": f"PAY = {pay}"})
        assert page.play(0, [{"action": 3}])[1] == {
            "observation": {"seen": 3, "metadata": {}},
            "reward": pay,
            "done": True,
        }


def test_a_notebook_goes_on_past_cells_that_fail_and_ignores_classes_in_strings(page):
    notebook = [
        "from openenv.core import EnvClient\nEnvClient(base_url='http://127.0.0.1:1')",
        source("dice"),
        "print('played', DiceEnvironment().reset().done)\nundefined",
        f"open('other.py', 'w').write({TINY!r})",
    ]
    reply = page.try_load("".join(f"# %%\n{cell}\n" for cell in notebook))
    assert (reply["value"]["metadata"]["name"], reply["log"]) == ("DiceEnvironment", ["played False"])
    assert ["no network" in reply["value"]["notes"][0], "undefined" in reply["value"]["notes"][1]] == [True, True]


def test_a_folder_whose_app_and_client_need_more_than_the_page_has_still_loads(page):
    files = {
        "__init__.py": "import not_installed",
        "rules.py": "PAY = 4",
        "server/app.py": "import not_installed\napp = create_app(Tiny)",
        "server/tiny.py": "from ..rules import PAY\n" + TINY.replace('"reward": 1', '"reward": PAY'),
    }
    page.load(files)
    assert page.play(0, [{"action": 1}])[1]["reward"] == 4


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("x = 1\nimport torch", 2, ["module torch is missing", "--python"]),
        ("x = 1\n\ndef f(:\n", 3, ["SyntaxError"]),
        ("class Board: ...\nclass Piece: ...", None, ["no environment", "Board, Piece"]),
        ("", None, ["no environment", "no class"]),
        (TINY + TINY.replace("Tiny", "Small"), None, ["2 environments: Tiny, Small", "ENVIRONMENT = Tiny"]),
        (TINY + "    def __init__(self, size): ...", None, ["size", "ENVIRONMENT = lambda: Tiny(...)"]),
        (TINY.replace(": int", ""), None, ["Annotate it"]),
        (TINY.replace('return {"seen": 0}', "pass"), None, ["a return may be missing"]),
        ("import sys\nsys.exit(3)", 2, ["SystemExit: 3"]),
        ("input()", 1, ["EOFError"]),
        ("def f():\n    f()\nf()", 2, ["RecursionError"]),
        ("raise ValueError('\\ud800')", 1, ["ValueError"]),
        ("while True:\n    print('spam' * 100)", 2, ["printed over 1,000,000 characters"]),
    ],
)
def test_code_that_cannot_be_played_says_why_and_where(page, code, line, words):
    fault = page.try_load(code)["fault"]
    assert (fault["line"], [word for word in words if word not in fault["message"]]) == (line, []), fault
    assert "playground" not in fault["traceback"]


def test_one_of_several_environments_can_be_picked(page):
    assert page.load(TINY + TINY.replace("Tiny", "Small") + "ENVIRONMENT = Small")["metadata"]["name"] == "Small"


def test_an_error_in_a_step_has_its_line_and_the_session_goes_on(page):
    page.load(TINY.replace('"seen": action', '"seen": print("dividing") or 6 // action'))
    page.send("reset", {})
    reply = page.try_send("step", {"action": 0})
    assert (reply["fault"]["file"], reply["fault"]["line"], reply["log"]) == ("mine.py", 6, ["dividing"])
    assert page.send("step", {"action": 2})["observation"]["seen"] == 3


def test_an_endless_loop_is_stopped_even_if_it_catches_exceptions(page, monkeypatch):
    monkeypatch.setattr(cells, "LOADING_SECONDS", 0.1)
    loop = "def spin():\n    while True:\n        try: sum(range(100))\n        except Exception: pass\n"
    assert "endless loop" in page.try_load(loop + "spin()")["fault"]["message"]
    monkeypatch.undo()
    page.load(loop + TINY.replace('"seen": action', '"seen": spin()'))
    monkeypatch.setattr(server, "STEP_SECONDS", 0.1)
    fault = page.try_send("step", {"action": 0})["fault"]
    assert "for one step" in fault["message"] and fault["line"] in (2, 3)


def test_a_file_with_the_name_of_its_project_runs_once(page):
    assert page.try_load("print('loaded')" + TINY)["log"] == ["loaded"]
    page.load({"mine.py": "PAY = 1", "game.py": "from mine import PAY\n" + TINY})
