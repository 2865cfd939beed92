import base64
import json
import struct
import zlib

import gymnasium
import numpy as np
import pytest
from conftest import source

ECHO = """
import gymnasium, random, numpy as np
from gymnasium.spaces import *
class Echo(gymnasium.Env):
    metadata = {"render_modes": []}
    action_space = observation_space = SPACE
    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.options = options
        return self.observation_space.sample(), {}
    def step(self, action):
        own = self.action_space.sample()
        assert self.action_space.contains(action) and type(action) is type(own)
        assert getattr(action, "dtype", None) == getattr(own, "dtype", None)
        return action, np.float32(1), False, False, {}
"""


def echo(space="Discrete(2)", more=""):
    return ECHO.replace("SPACE", space) + more


def made(name):
    return f"import gymnasium\nENVIRONMENT = lambda: gymnasium.make({name!r})"


def picture(page):
    return page.service.server.sessions[1].render()


def run(page, policy, seeds):
    page.value("load_policy", code=policy)
    page.value("start_run", options={}, step_limit=1000, scored_fields=["truncated"], legal_lists=["legal_actions"])
    return page.value("play", starts=[[seed, 0, {}] for seed in seeds])["episodes"]


@pytest.mark.parametrize("name", ["CartPole-v1", "FrozenLake-v1", "Taxi-v4", "Blackjack-v1", "Pendulum-v1"])
def test_an_episode_is_what_gymnasium_gives(page, name):
    documents, env = page.load(made(name)), gymnasium.make(name)
    assert documents["metadata"]["name"] == name and not documents["metadata"]["description"].startswith("#")
    env.action_space.seed(1)
    assert page.send("reset", {"seed": 7})["observation"]["observation"] == np.array(env.reset(seed=7)[0]).tolist()
    result = {"done": False}
    while not result["done"]:
        action = env.action_space.sample()
        observation, reward, terminated, truncated, _ = env.step(action)
        result = page.send("step", {"action": action.tolist()})
        assert result["observation"]["observation"] == np.array(observation).tolist()
        assert (result["reward"], result["done"]) == (reward, terminated or truncated)
        assert result["observation"].get("truncated", False) == (truncated and not terminated)
    assert "reset first" in page.send("step", {"action": action.tolist()})["message"]


@pytest.mark.parametrize(
    ("space", "good", "bad"),
    [
        ("Discrete(3, start=-1)", [-1, 1], [-2, 2, 0.5]),
        ("Box(0.1, 0.7, (2,))", [[0.1, 0.7]], [[0.1], [0.1, 0.71], [0.1, None]]),
        ("Box(np.array([0, -np.inf]), np.array([1, np.inf]), dtype=float)", [[1, -1e300]], [[2, 0], [0, "inf"]]),
        ("Box(0, 255, (2, 2), np.uint8)", [[[0, 1], [2, 255]]], [[[0, 1], [2, 256]], [0, 1, 2, 3]]),
        ("MultiDiscrete([2, 5], start=[1, 0])", [[2, 4]], [[0, 0], [3, 0]]),
        ("MultiBinary(3)", [[0, 1, 1]], [[0, 1, 2]]),
        ("Text(3, charset='ab')", ["aba"], ["", "abab", "c"]),
        ("Tuple([Discrete(2), Dict({'a b': MultiBinary(1)})])", [[1, {"a b": [1]}]], [[1], [1, {}]]),
        ("Dict(done=Discrete(2))", [{"done": 1}], [{"done": 2}]),
    ],
)
def test_a_space_takes_its_own_values_and_no_others(page, space, good, bad):
    page.load(echo(space))
    assert page.play(3, []) == page.play(3, [])
    for value in good:
        seen = page.send("step", {"action": value})["observation"]["observation"]
        assert seen == (pytest.approx(value) if "0.7" in space else value)
    assert [page.send("step", {"action": value})["code"] for value in bad] == ["VALIDATION_ERROR"] * len(bad)


def test_the_keys_of_a_dict_are_fields_and_bounds_are_in_the_schema(page):
    schema = page.load(echo("Dict(gear=Discrete(3, start=1), push=Box(-2, np.inf, (2,)))"))["schema"]
    gear, push = (schema["action"]["properties"][name] for name in ("gear", "push"))
    assert (gear["type"], gear["minimum"], gear["maximum"]) == ("integer", 1, 3)
    assert (push["items"], push["minItems"], push["maxItems"]) == ({"type": "number", "minimum": -2}, 2, 2)
    assert push["description"] == "Box(-2.0, inf, (2,), float32)"
    assert schema["observation"]["required"] == ["gear", "push"]
    action = {"gear": 3, "push": [0, 9]}
    assert page.play(0, [action])[1]["observation"] == action | {"metadata": {}}


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (echo("Tuple([Sequence(Discrete(2))])"), "a Sequence space has no schema"),
        (made("CartPol-v1"), "Did you mean: `CartPole`?"),
        ("import gymnasium\nenv = gymnasium.make('CartPole-v1')", "ENVIRONMENT = lambda: gymnasium.make("),
    ],
)
def test_what_cannot_be_played_says_why(page, code, words):
    assert words in page.try_load(code)["fault"]["message"]


def test_the_old_form_of_a_step_is_named(page):
    page.load(echo().replace("False, False", "False"))
    assert "must return (observation, reward, terminated" in page.play(0, [{"action": 0}])[1]["message"]


def test_a_wrapper_is_not_taken_for_the_environment_and_an_instance_is_copied(page):
    code = echo(more="class DoubleEnv(gymnasium.RewardWrapper):\n    def reward(self, reward): return 2 * reward\n")
    for last_line, reward in [("", 1), ("ENVIRONMENT = DoubleEnv(Echo())", 2)]:
        page.load(code + last_line)
        assert page.play(0, [{"action": 0}])[1]["reward"] == reward


def test_a_player_sees_the_mask_and_only_at_the_end_the_rest_of_the_info(page):
    info = "{'action_mask': np.array([0, 1]), 'secret': np.int64(4), 'is_success': action == 6, 'rules': self}"
    page.load(echo("Discrete(2, start=5)").replace("False, False, {}", f"action == 6, action == 6, {info}"))
    _, first, last = page.play(0, [{"action": 5}, {"action": 6}])
    assert first["observation"] == {"observation": 5, "legal_actions": [6], "metadata": {"is_success": False}}
    assert last["observation"]["metadata"] == {"action_mask": [0, 1], "secret": 4, "is_success": True}
    assert last["done"] and "truncated" not in last["observation"]
    assert page.send("state")["info"]["secret"] == 4


def test_a_mask_in_the_observation_gives_the_legal_actions_too(page):
    code = echo("Discrete(2, start=3)")
    code = code.replace("self.observation_space.sample()", "{'action_mask': np.array([1, 1])}")
    page.load(code + "    observation_space = Dict(action_mask=MultiBinary(2))")
    assert page.play(0, [])[0]["observation"]["legal_actions"] == [3, 4]


def test_options_reach_the_reset_and_numbers_that_json_lacks_become_null(page):
    code = echo("Box(-np.inf, np.inf, (3,))")
    page.load(code.replace("self.observation_space.sample(), {}", "np.array([np.nan, np.inf, len(options)]), {}"))
    text = page.try_send("reset", {"seed": 1, "episode_id": "e", "level": 2})["value"]
    assert json.loads(text)["data"]["observation"]["observation"] == [None, None, 1]


@pytest.mark.parametrize(
    ("name", "choice"),
    [
        ("CartPole-v1", "int(seen[2] + seen[3] > 0)"),
        ("Pendulum-v1", "seen[:1] * 2"),
        ("Blackjack-v1", "{seen: int(seen[0] < 17)}[seen]"),
    ],
)
def test_a_policy_earns_what_it_does_in_a_plain_loop(page, name, choice):
    page.load(made(name))
    episodes = run(page, f"def policy(obs):\n    seen = obs.observation\n    return {choice}", [1, 2])
    for seed, (_, rewards, last) in zip([1, 2], episodes, strict=True):
        env, expected, terminated, truncated = gymnasium.make(name), [], False, False
        seen, _ = env.reset(seed=seed)
        while not (terminated or truncated):
            seen, reward, terminated, truncated, _ = env.step(eval(choice, {"seen": seen}))
            expected.append(reward)
        assert (rewards, "truncated" in last["observation"]) == (expected, truncated)
    assert len(page.value("records", positions=[1])[0]["actions"]) == len(expected)


def test_a_text_render_is_the_picture(page):
    page.load(source("gymnasium_curling"))
    page.play(0, [{"action": 2}])
    assert picture(page) == ". O . . . . . . x"


def test_pixels_become_a_png_and_drawing_leaves_the_episode_as_it_was(page):
    render = """    def render(self):
        self.np_random.random(), random.random(), np.random.random()
        return np.arange(18, dtype=np.uint8).reshape(2, 3, 3) if self.render_mode == "rgb_array" else "text"
"""
    code = echo(more=render).replace("[]", "['ansi', 'rgb_array']")
    page.load(code.replace("np.float32(1)", "self.np_random.random() + random.random() + np.random.random()"))
    undrawn = page.play(1, [{"action": 0}])[1]
    page.play(1, [])
    kind, _, data = picture(page).partition(",")
    assert page.send("step", {"action": 0}) == undrawn
    png = base64.b64decode(data)
    assert (kind, png[1:4], struct.unpack(">II", png[16:24])) == ("data:image/png;base64", b"PNG", (3, 2))
    assert zlib.decompress(png[41:-16]) == bytes([0, *range(9), 0, *range(9, 18)])


@pytest.mark.parametrize(
    ("failure", "asks_again"), [("import not_installed", False), ("1 / 0", True), ("raise SystemExit", False)]
)
def test_a_render_that_fails_costs_only_the_picture(page, failure, asks_again):
    page.load(echo(more=f"    def render(self): {failure}").replace("[]", "['rgb_array']"))
    page.play(1, [])
    assert (picture(page), page.service.server.game.renders) == (None, asks_again)
    assert page.send("step", {"action": 1})["reward"] == 1
