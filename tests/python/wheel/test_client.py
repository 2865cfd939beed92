"""`make`, and the command, from an installed wheel."""

import json
import re
import signal
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import openenv_playground
import pytest
from openenv_playground import PlaygroundError, make

COMMAND = Path(sys.executable).with_name("openenv-playground")


def command(*arguments, given=None):
    return subprocess.run([COMMAND, *arguments], input=given, capture_output=True, check=True, text=True).stdout


@pytest.mark.parametrize("env_id", openenv_playground.environments())
def test_results_are_those_of_replay(env_id, tmp_path):
    command("eval", env_id, "--policy", "random", "-n", "1", "--records", tmp_path / "record")
    record = json.loads((tmp_path / "record").read_text())
    expected = json.loads(command("replay", tmp_path / "record"))
    with make(env_id).sync() as env:
        results = [env.reset(seed=record["seed"], episode_id="mine", **record["options"])]
        results += [env.step(action) for action in record["actions"]]
        assert env.state() == {**expected["state"], "episode_id": "mine"}
    assert [asdict(result) for result in results] == [
        own | {"info": {}} for own in [expected["reset"], *expected["steps"]]
    ]


def test_a_refusal_names_its_cause_and_changes_nothing():
    @dataclass
    class Move:
        action: str

    env = make("grid_world", size=np.int64(3))
    with pytest.raises(PlaygroundError, match="reset first"):
        env.step({"action": "DOWN"})
    env.reset(seed=np.uint8(4))
    for call, cause in [
        (lambda: env.step({"action": "SOUTH"}), "must be one of UP"),
        (lambda: env.step("DOWN"), "the action must be a dict"),
        (lambda: env.step({"action": {1, 2}}), "holds a set"),
        (lambda: env.reset(sise=4), 'unknown option "sise"'),
        (lambda: env.reset(slip=float("nan")), "cannot be written as JSON"),
        (lambda: env.reset(seed=-1), "the seed must be"),
        (lambda: make("chess"), 'unknown environment "chess"'),
        (lambda: make("catch(rows=1)"), "rows must be"),
    ]:
        with pytest.raises(PlaygroundError, match=cause):
            call()
    env.step(Move("DOWN"))
    assert env.link("") == "#/grid_world?seed=4&size=3&actions=DOWN"


def test_wordle_can_be_won_with_the_sixth_guess():
    env = make("wordle")
    env.reset(seed=5)
    secret = env.state()["raw_state"]["game_state"]["secret_word"]
    misses = [word for word in ("about", "chair", "dream", "light", "money", "storm") if word != secret][:5]
    results = [env.step({"message": f"[{word}]"}) for word in [*misses, secret]]
    assert [result.done for result in results] == [False] * 5 + [True]
    assert results[-1].reward == 1


def test_the_command_serves_the_page_and_stops_at_ctrl_c():
    with subprocess.Popen([COMMAND, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[1] for line in server.stderr if (found := re.search(r"listening on (\S+)", line)))
            assert build_opener(ProxyHandler({})).open(f"{url}/web/playground-full_bg.wasm").read(4) == b"\0asm"
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0


def test_the_package_is_installed_typed_and_light():
    folder = Path(openenv_playground.__file__).parent
    assert folder.parent.name == "site-packages"
    assert (folder / "py.typed").exists() and (folder / "_native.pyi").exists()
    assert "torch" not in sys.modules
