import json
import os
import subprocess
import sys

import pytest
from conftest import TESTS, source
from playground.oldest_python import oldest_python
from playground.portable import FUTURE_IMPORT

# scripts/test names one that is as old as an export allows.
OLDEST_PYTHON = os.environ.get("OLDEST_PYTHON", sys.executable)

LONE = """
from typing import Literal
class Door:
    def reset(self): return {"is_open": False}
    def step(self, action: Literal["push", "pull"]): return {"is_open": action == "pull", "reward": 1, "done": True}
"""
NOTEBOOK = f"""# %%
from openenv.core import EnvClient
EnvClient(base_url="http://127.0.0.1:1")
# %%
{source("dice")}
# %%
env = DiceEnvironment()
raise SystemExit(env.reset())
"""
PENDULUM = 'import gymnasium\nENVIRONMENT = lambda: gymnasium.make("Pendulum-v1")'
ENVIRONMENT = source("dice").partition("class DiceEnvironment")
FOLDER = {"kinds.py": ENVIRONMENT[0], "game.py": "import random\nfrom kinds import *\n" + "".join(ENVIRONMENT[1:])}
# Each line of its `reset` once went otherwise on a server.
CARDS = '''"""A game."""
import random
from dataclasses import dataclass, field
from openenv.core.env_server import Action, State

SUITS = {"clubs", "hearts", "spades", "diamonds", "stars", "moons"}
LUCK = random.random()

class Call(Action):
    suit: str
    def louder(self, by: callable[[int], int]) -> Call: ...

@dataclass
class Table:
    drawn: list[str]
    left: object = field(default_factory=set)
    reward: float | None = None
    done: bool = False

class Cards:
    state = State()
    def copy(self) -> Cards: ...
    def reset(self) -> Table:
        self.state = State()
        drawn = [random.choice(list(SUITS)), (SUITS - {"moons"}).pop(), str(LUCK), open("rules.txt").read()]
        return Table(drawn, SUITS.difference(drawn))
    def step(self, action: Call) -> Table:
        assert action.suit in SUITS
        self.state.step_count += 1
        return Table([*{(suit, 1) for suit in SUITS}.pop()[:1]], reward=-3)
'''


def run(*arguments, python=sys.executable, **options):
    done = subprocess.run([python, "-B", *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def exported(page, home):
    package = page.value("export")
    for path, text in package["files"].items():
        (home / package["name"] / path).parent.mkdir(parents=True, exist_ok=True)
        (home / package["name"] / path).write_text(text)
    return home / package["name"], package["files"]


@pytest.fixture(scope="module")
def made_by_init(tmp_path_factory):
    home = tmp_path_factory.mktemp("init")
    # With no PATH it finds no uv, and so needs no network.
    run("-m", "openenv.cli", "init", "mine", cwd=home, env={"PATH": "", "HOME": str(home)})
    paths = [path for path in home.glob("mine/**/*") if path.is_file() and path.suffix != ".pyc"]
    return {str(path.relative_to(home / "mine")): path.read_text() for path in paths}


@pytest.mark.parametrize(
    ("code", "seed", "actions", "oldest"),
    [
        (NOTEBOOK, 1, [{"sides": 6}] * 3, "3.10"),
        (FOLDER, 2, [{"sides": 6}] * 3, "3.10"),
        (source("weather"), 3, [{"coat": "on"}] * 5, "3.11"),
        (LONE, 4, [{"action": "pull"}], "3.10"),
        ({"mine.py": CARDS, "rules.txt": "none"}, 6, [{"suit": "stars"}], "3.10"),
        (source("gymnasium_curling"), 7, [{"action": 2}] * 20, "3.10"),
        (PENDULUM, 8, [{"action": [1.5]}] * 3, "3.10"),
    ],
    ids=["notebook", "folder", "async", "lone value", "hints and sets", "gymnasium class", "gymnasium id"],
)
def test_a_package_has_the_files_of_init_and_plays_as_it_did_in_the_page(
    page, made_by_init, tmp_path, code, seed, actions, oldest
):
    page.load(code)
    in_page, (folder, files) = page.play(seed, actions), exported(page, tmp_path)
    assert {path for path in made_by_init if not path.startswith(".")} - {*files} <= {"server/mine_environment.py"}
    assert f'requires-python = ">={oldest}"' in files["pyproject.toml"]
    python = OLDEST_PYTHON if oldest == "3.10" else sys.executable
    assert json.loads(run(TESTS / "package.py", folder, str(seed), json.dumps(actions), python=python)) == in_page
    page.load(files)
    assert page.play(seed, actions) == in_page


def test_a_folder_made_by_init_plays_and_is_exported_as_it_came(page, made_by_init, tmp_path):
    page.load(made_by_init)
    seen = page.play(0, [{"message": "hello"}])[1]["observation"]
    assert (seen["echoed_message"], seen["message_length"]) == ("hello", 5)
    files = exported(page, tmp_path)[1]
    kept = {path: text.replace(f"\n{FUTURE_IMPORT}\n", "") for path, text in files.items()}
    assert kept == made_by_init


@pytest.mark.parametrize(
    ("expression", "members"),
    [
        ("{'c', 'a', 'b'}", "abc"),
        ("set('cab') | frozenset('ed')", "abcde"),
        ("{letter for letter in 'écab'} & {'é', *{'b', 'a'}}", "abé"),
        ("dict.fromkeys('dcab').keys() - {'d'}", "abc"),
        ("set.union(set('dc'), 'ab').copy()", "abcd"),
        ("collections.defaultdict(set)[0].union('dcba')", "abcd"),
        ("[name for name, _ in{('d', 1), ('b', None), ('a', 2), ('b', 1)}]", "abbd"),
        ("'ab' * isinstance({1}, set)", "ab"),
        ("(lambda set: set('ba'))(list)", "ba"),
    ],
)
def test_a_set_gives_its_members_in_sorted_order(page, expression, members):
    page.load("import collections" + LONE.replace('{"is_open": False}', f'{{"members": list({expression})}}'))
    assert page.play(0, [])[0]["observation"]["members"] == list(members)


def test_a_set_in_a_pydantic_observation_is_sent_in_sorted_order(page):
    model = "from openenv.core.env_server import Observation\nclass Seen(Observation):\n    left: set[str | int]"
    page.load(model + LONE.replace('{"is_open": False}', "Seen(left=[*'edcba', 10, 9], reward=2)"))
    assert page.play(0, []) == [
        {"observation": {"left": [9, 10, *"abcde"], "metadata": {}}, "reward": 2, "done": False}
    ]


@pytest.mark.parametrize(
    ("code", "example"),
    [
        (source("guess_the_number"), "result = env.step(Guess(number=5))"),
        (LONE.replace('Literal["push", "pull"]', "tuple[int, bool]"), "result = env.step(DoorMove(action=[1, True]))"),
        (
            LONE.replace('Literal["push", "pull"]): ', "str): {'open': 1}[action]; "),
            "result = env.step(DoorMove(action='open'))",
        ),
        (LONE.replace('"pull"]): ', '"pull"]): 1 / 0; '), "# Fill in an action"),
        (LONE.replace('"pull"]): ', '"pull"]): any(0 for _ in iter(int, 1)); '), "# Fill in an action"),
    ],
)
def test_the_readme_s_example_has_an_action_that_the_environment_takes(page, code, example):
    page.load(code)
    assert f"\n    {example}" in page.value("export")["files"]["README.md"]


@pytest.mark.parametrize(
    ("code", "minor"),
    [
        ('match 1:\n    case _: print(f\'{ {"a": 1}["a"]}\\n\')', 10),
        ("from enum import StrEnum", 11),
        ("try: pass\nexcept* OSError: pass", 11),
        ("import itertools\nitertools.batched", 12),
        ("type Cell = int", 12),
        ('f"{row["name"]}"', 12),
    ],
)
def test_an_export_asks_for_a_later_python_if_its_code_needs_one(code, minor):
    if minor > sys.version_info.minor and "import" not in code:
        pytest.skip("this Python cannot parse it")
    assert oldest_python([code]) == f"3.{minor}"
