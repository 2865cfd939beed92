import json
import subprocess
import sys

import pytest
from conftest import TESTS, source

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
ENVIRONMENT = source("dice").partition("class DiceEnvironment")
FOLDER = {"kinds.py": ENVIRONMENT[0], "game.py": "import random\nfrom kinds import *\n" + "".join(ENVIRONMENT[1:])}


def run(*arguments, **options):
    done = subprocess.run([sys.executable, "-B", *arguments], capture_output=True, text=True, **options)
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
    ("code", "seed", "actions"),
    [
        (NOTEBOOK, 1, [{"sides": 6}] * 3),
        (FOLDER, 2, [{"sides": 6}] * 3),
        (source("weather"), 3, [{"coat": "on"}] * 5),
        (LONE, 4, [{"action": "pull"}]),
    ],
    ids=["notebook", "folder", "async", "lone value"],
)
def test_a_package_has_the_files_of_init_and_plays_as_it_did_in_the_page(
    page, made_by_init, tmp_path, code, seed, actions
):
    page.load(code)
    in_page, (folder, files) = page.play(seed, actions), exported(page, tmp_path)
    assert {path for path in made_by_init if not path.startswith(".")} - {*files} <= {"server/mine_environment.py"}
    assert json.loads(run(TESTS / "package.py", folder, str(seed), json.dumps(actions))) == in_page
    page.load(files)
    assert page.play(seed, actions) == in_page


def test_a_folder_made_by_init_plays_and_is_exported_as_it_came(page, made_by_init, tmp_path):
    page.load(made_by_init)
    seen = page.play(0, [{"message": "hello"}])[1]["observation"]
    assert (seen["echoed_message"], seen["message_length"]) == ("hello", 5)
    assert exported(page, tmp_path)[1] == made_by_init
