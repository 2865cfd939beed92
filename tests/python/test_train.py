"""`train` on users' environments: a path, Gymnasium, and a server."""

import json

import pytest
from conftest import ROOT, run

EXAMPLES = ROOT / "python/page/examples"
SIGNPOST = """
import random
from dataclasses import dataclass
from typing import Literal

@dataclass
class Turn:
    way: Literal["left", "right", "back"]

@dataclass
class Sign:
    text: str
    reward: float | None = None
    done: bool = False
    solved: bool = False

class Signpost:
    def reset(self) -> Sign:
        {holder}.way = random.choice(["left", "right"])
        return Sign(f"The sign says that the inn is {shown}")

    def step(self, action: Turn) -> Sign:
        if action.way == "back":
            {on_back}
        is_right = action.way == {holder}.way
        return Sign("The road ends", float(is_right), True, is_right)

    @property
    def state(self):
        return dict(way={holder}.way)
"""


def signpost(folder, holder="self", is_hidden=False, on_back="pass"):
    shown = "near" if is_hidden else f"to the {{{holder}.way}}"
    (folder / "signpost.py").write_text(SIGNPOST.format(holder=holder, shown=shown, on_back=on_back))
    return folder / "signpost.py"


def train(*arguments):
    done = run("train", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("algorithm", ["ppo", "grpo", "q_learning", "sarsa"])
def test_an_agent_learns_a_path_and_eval_plays_its_file(tmp_path, algorithm):
    path, agent = signpost(tmp_path), tmp_path / "agent.json"
    report = train(path, "--algorithm", algorithm, "--steps", "9000", "--save", agent)
    assert (report["fields"], report["actions"]) == ({"text": "words", "solved": "a flag"}, 3)
    assert report["success_rate"] > 0.95 and report["random_return"] == pytest.approx(1 / 3, abs=0.05)
    assert json.loads(run("eval", path, "--policy", agent, "--json").stdout)["mean_return"] > 0.9
    assert "which has no action" in run("eval", EXAMPLES / "guess_the_number.py", "--policy", agent).stderr
    assert train(path, "--resume", agent, "--steps", "100")["steps"] > report["steps"]


def test_what_only_the_state_has_is_not_learned(tmp_path):
    report = train(signpost(tmp_path, is_hidden=True), "--steps", "9000")
    assert report["mean_return"] == pytest.approx(0.5, abs=0.05)


def test_instances_that_share_their_state_take_turns(tmp_path):
    assert train(signpost(tmp_path, holder="Signpost"), "--steps", "7000")["success_rate"] > 0.9


def test_an_exception_stops_the_run_unless_it_is_a_refusal(tmp_path):
    path = signpost(tmp_path, on_back="raise ValueError('no way back')")
    assert "signpost.py, line 24: ValueError: no way back" in run("train", path).stderr
    assert train(path, "--steps", "7000", "--exceptions-waste-turns")["success_rate"] > 0.95


def test_free_text_and_continuous_actions_are_refused():
    assert '"reply" takes free text' in run("train", EXAMPLES / "support_desk.py").stderr
    assert "continuous" in run("train", "gymnasium:Pendulum-v1").stderr


def test_a_seed_gives_one_run_on_cart_pole():
    one, other = (train("gymnasium:CartPole-v1", "--steps", "12000") for _ in range(2))
    assert one["curve"] == other["curve"] and one["mean_return"] > 4 * one["random_return"]


def test_an_agent_learns_on_a_server(games):
    report = train(f"{games}/rarity", "--steps", "6000")
    assert report["mean_return"] > report["random_return"] + 0.2
