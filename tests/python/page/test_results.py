"""Plain classes whose results are not shaped as OpenEnv's."""

import pytest

COUNTER = """
from dataclasses import dataclass
from typing import Any
from pydantic import BaseModel, Field
class Seen(BaseModel):
    count: int
    answer: int = Field(default=9, exclude=True)
@dataclass
class Reward:
    total: float
    reason: str = "fine"
class Result(BaseModel):
    observation: Seen | None
    reward: Any = 0
    done: bool = False
    info: dict = {}
class Counter:
    def reset(self): return RESET
    def step(self, action: int) -> Result: return STEP
"""
SEEN = {"count": 2, "metadata": {}}


def counter(step, reset="Seen(count=0)"):
    return COUNTER.replace("RESET", reset).replace("STEP", step)


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("step", "seen"),
    [
        ("Seen(count=action), 0.5, True, {'won': True, 'rules': self}", SEEN | {"metadata": {"won": True}}),
        ("Seen(count=action), 0.5, True", SEEN),
        ("{'count': action}, 0.5, False, True, {}", SEEN | {"truncated": True}),
        ("{'count': action}, 0.5, True, True, {}", SEEN),
        ("[action], 0.5, True, None", {"observation": [2], "metadata": {}}),
        ("{'observation': Seen(count=action), 'reward': 0.5, 'done': True, 'info': {}}", SEEN),
        ("Result(reward=0.5, done=True, observation=None)", {"metadata": {}}),
    ],
)
def test_a_step_may_hold_its_observation(page, step, seen, is_async):
    page.load(counter(step).replace("    def ", "    async def " if is_async else "    def "))
    result = {"observation": seen, "reward": 0.5, "done": True}
    assert page.play(0, [{"action": 2}])[1] == result
    page.value("load_policy", code="def policy(obs): return obs.count + 2")
    page.value("start_run", options={}, step_limit=9, scored_fields=[], legal_lists=[])
    assert page.value("play", starts=[[0, 0, {}]])["episodes"][0][1] == [0.5]
    assert page.value("records", positions=[0])[0]["results"][1] == result


def test_a_reward_keeps_its_parts_except_on_a_stock_server(page):
    from playground.adapter import served

    page.load(counter("Result(observation=Seen(count=action), reward=Reward(0.5), done=True)"))
    assert page.play(0, [{"action": 2}])[1]["reward"] == {"total": 0.5, "reason": "fine"}
    game = page.service.server.game
    env = served(game)()
    env.reset()
    sent = env.step(game.action_model(action=2))
    assert (sent.reward, sent.metadata) == (0.5, {"reward": {"total": 0.5, "reason": "fine"}})


@pytest.mark.parametrize("reset", ["Seen(count=2)", "Seen(count=2), {}", "Result(observation=Seen(count=2))"])
def test_a_reset_may_hold_its_observation_whose_class_is_the_schema(page, reset):
    assert page.load(counter("None", reset))["schema"]["observation"]["required"] == ["count"]
    assert page.play(0, [])[0]["observation"] == SEEN


@pytest.mark.parametrize(("reset", "seen"), [("0, 1", [0, 1]), ("'Go.'", "Go.")])
def test_a_bare_value_is_the_one_field_of_the_first_observation(page, reset, seen):
    page.load(counter("None", reset))
    assert page.play(0, [])[0]["observation"]["observation"] == seen


def test_one_of_openenv_s_observations_keeps_a_field_named_observation(page):
    model = "from openenv.core.env_server import Observation\nclass Own(Observation):\n    observation: dict"
    page.load(model + counter("None", "Own(observation={'count': 2})"))
    assert page.play(0, [])[0]["observation"]["observation"] == {"count": 2}


def test_a_reset_may_need_an_option(page):
    page.load(counter("None", "Seen(count=level)").replace("reset(self)", "reset(self, level)"))
    assert "'level'" in page.send("reset", {})["message"]
    assert page.send("reset", {"level": 2})["observation"] == SEEN


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("Seen(count=1), 1", "a tuple of 2, and not (observation, reward, done, info)"),
        ("3", "must be an object with fields"),
    ],
)
def test_any_other_result_says_what_is_expected(page, step, words):
    page.load(counter(step))
    assert words in page.play(0, [{"action": 1}])[1]["message"]
