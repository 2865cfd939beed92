import asyncio
import random

import pytest
from conftest import SOURCES, source
from reference import results_of

SEEN = {"legal_actions": [0, 1, 2], "inner": {"depth": 5}}
COUNTING = """
from envs.openspiel_env import OpenSpielEnv
from envs.openspiel_env.models import OpenSpielAction, OpenSpielObservation

class Counting:
    name = "Counting"
    steps = 0
    def select_action(self, obs: OpenSpielObservation) -> int:
        self.steps += 1
        return self.steps
"""


def moves(page, code, firsts=(True,), seed=1):
    page.value("load_policy", code=code)
    return page.value("choose", calls=[[0, is_first, seed, SEEN, [{"id": 9}], None] for is_first in firsts])


def play(page, environment, policy, seeds):
    page.load(source(environment))
    page.value("load_policy", code=policy)
    page.value("start_run", options={}, step_limit=50, scored_fields=[], legal_lists=["legal_actions"])
    return page.ask("play", starts=[[seed, seed + 1, {}] for seed in seeds])


@pytest.mark.parametrize(
    ("code", "action"),
    [
        ("def policy(obs): return obs.legal_actions[-1]", 2),
        ("def policy(obs): return obs['inner'].depth", 5),
        ("policy = lambda obs, legal_actions: legal_actions[0]", {"id": 9}),
        ("def policy(obs, legal_actions=None): return legal_actions[0]", {"id": 9}),
        ("def policy(obs, bias=1, *, legal=(), only_legal=2): return bias + len(legal) + only_legal", 4),
        ("def policy(obs, legal_actions, /): return legal_actions[0]", {"id": 9}),
        ("def policy(obs): return 1\nfor policy in [lambda obs: 0]: pass", 1),
        ("def helper(obs): return 0\ndef smart(obs): return helper(obs) + 1", 1),
        (
            "def policy(obs): return OpenSpielAction(action_id=1, game_name='catch')",
            {"action_id": 1, "game_name": "catch"},
        ),
        ("import numpy as np\ndef policy(obs): return np.argmax([1, 5, 2])", 1),
        ("import enum\nWay = enum.Enum('Way', {'UP': 'up'})\ndef policy(obs): return {'way': Way.UP}", {"way": "up"}),
    ],
)
def test_the_shapes_that_policies_come_in(page, code, action):
    assert moves(page, code) == [action]


def test_one_instance_plays_every_episode(page):
    assert moves(page, COUNTING, [True, False, True]) == [1, 2, 3]
    assert moves(page, "def learning(obs, step): return step", [True, False, True]) == [0, 1, 2]


def test_a_seed_keeps_a_policy_s_draws(page):
    code = "from random import randint\ndef policy(obs): return randint(0, 10**9)"
    assert moves(page, code, seed=5) == [random.Random(5).randint(0, 10**9)]


def test_of_several_policies_the_last_plays_unless_one_is_picked(page):
    code = COUNTING + "class Still:\n    def select_action(self, obs): return 0\n"
    reply = page.ask("load_policy", code=code)
    assert reply["value"]["policies"] == ["Counting", "Still"] and "policy = Counting" in reply["log"][0]
    assert [moves(page, code), moves(page, code + "policy = Counting")] == [[0], [1]]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1", "it has no policy"),
        ("def policy(): return 1", "must take the observation"),
        ("async def policy(obs): return 1", "cannot be async"),
        ("import torch", "module torch is missing"),
    ],
)
def test_code_that_is_no_policy_says_so(page, code, words):
    assert words in page.ask("load_policy", code=code)["fault"]["message"]


@pytest.mark.parametrize(
    ("environment", "policy"),
    [
        ("dice", "import random\ndef policy(obs): return random.randint(1, 6)"),
        ("dice", "def policy(obs): return DiceAction(sides=max(1, min(6, 21 - obs.total)))"),
        ("weather", "import numpy as np\ndef policy(obs): return str(np.random.choice(['on', 'off']))"),
    ],
)
def test_the_fast_loop_pays_what_plain_python_gives_for_the_same_actions(page, environment, policy):
    batch = play(page, environment, policy, range(20))["value"]
    records = page.value("records", positions=list(range(20)))
    for seed, ((task, rewards, last), record) in enumerate(zip(batch["episodes"], records, strict=True)):
        results = asyncio.run(results_of(SOURCES[environment], seed, record["actions"]))
        assert (record["results"], batch["new_tasks"][task]) == (results, results[0]["observation"])
        assert (rewards, last["done"]) == ([result["reward"] for result in results[1:]], True)


def test_the_fast_loop_cuts_off_an_endless_episode_and_leaves_a_refused_action_to_the_page(page):
    ((_, rewards, last),) = play(page, "coding_env", "def policy(obs): return 'x = 1'", [0])["value"]["episodes"]
    (record,) = page.value("records", positions=[0])
    assert (len(rewards), last["done"], record["results"][-1]["cut_off"]) == (50, False, True)
    fault = play(page, "grid", "def policy(obs): return 'north'", [0])["fault"]
    assert (fault["message"], fault.get("line")) == ("an action was refused", None)
