"""`evaluate`, `check`, `train`, `make` and `Examples` on environments of one's own, from an installed wheel."""

import asyncio
import json
import pickle
import random
import sqlite3
from dataclasses import dataclass

import gymnasium
import pytest
from openenv_playground import Examples, PlaygroundError, check, evaluate, make, train
from test_client import command

SUMS = '''
import random
from dataclasses import dataclass
from typing import Literal

@dataclass
class Answer:
    answer: int

class Sums:
    """Add the <two> numbers."""
    SUPPORTS_CONCURRENT_SESSIONS = False

    def reset(self, task: Literal["small", "large"] = "small"):
        self.numbers = [DICE.randrange(10) + 100 * (task == "large") for _ in range(2)]
        return {"numbers": self.numbers, "hint": "<b>add</b>"}

    def step(self, action: Answer):
        return {"numbers": []}, float(action.answer == sum(self.numbers)), True, {}
'''


@dataclass
class Answer:
    answer: int


class Lookup:
    """SQLite works only on the thread that opened it."""

    def __init__(self):
        self.database = sqlite3.connect(":memory:")

    def reset(self):
        self.number = self.database.execute("select ?", [random.randrange(1000)]).fetchone()[0]
        return {"number": self.number, "note": "<script>"}

    def step(self, action: Answer):
        return {"number": 0, "reward": float(action.answer == self.number), "done": True}


def sums_file(folder, dice="random"):
    (folder / "sums.py").write_text(SUMS.replace("DICE", dice))
    return folder / "sums.py"


def test_a_game_is_scored_as_the_command_scores_it():
    result = evaluate("catch", "random", episodes=300, seed=2)
    assert (
        result.mean_return
        == json.loads(command("eval", "catch", "--policy=random", "-n300", "--seed=2", "--json"))["mean_return"]
    )
    assert sum(row["reward"] or 0 for row in result.episode("best").rows()) == result.max_return


def test_a_function_plays_an_instance_and_the_caller_s_random_numbers_stay():
    random.seed(5)
    expected = random.Random(5).random()
    result = evaluate(
        Lookup(), {"right": lambda obs: obs.number, "guess": lambda obs: -random.randint(1, 9)}, episodes=20
    )
    assert random.random() == expected
    assert [(row["policy"], row["mean_return"], row["episodes"]) for row in result.rows()] == [
        ("right", 1, 20),
        ("guess", 0, 20),
    ]
    assert "right beats guess" in repr(result) and "<table" in result._repr_html_()
    episode = result.episode("best", "right")
    assert episode.actions == [{"answer": episode.results[0]["observation"]["number"]}]
    assert "&lt;script&gt;" in episode._repr_html_()


def test_a_gymnasium_object_gives_its_own_return_inside_a_notebook_s_loop():
    async def in_notebook():
        return evaluate(gymnasium.make("CartPole-v1"), lambda obs: 0, episodes=1)

    env, steps = gymnasium.make("CartPole-v1"), 1
    env.reset(seed=0)
    while not env.step(0)[2]:
        steps += 1
    assert asyncio.run(in_notebook()).mean_return == steps


def test_faults_are_raised_with_their_cause():
    def interrupted(obs):
        raise KeyboardInterrupt

    with pytest.raises(PlaygroundError, match="ZeroDivisionError"):
        evaluate(Lookup, lambda obs: 1 / 0, episodes=3)
    with pytest.raises(KeyboardInterrupt):
        evaluate("catch", interrupted)
    with pytest.raises(PlaygroundError, match="unknown environment"):
        evaluate("cach")


def test_check_finds_a_fault_of_a_class():
    class Careless(Lookup):
        def step(self, action: Answer):
            return {"number": 1 // action.answer, "reward": action.answer % 2, "done": True}

    report = check(Careless, max_steps=300)
    assert not report.ok and ("crash", "error") in [(row["check"], row["outcome"]) for row in report.rows()]
    assert report.episode("crash").actions == [{"answer": 0}]


def test_a_path_is_played_by_hand_and_has_a_row_for_each_task(tmp_path):
    with make(sums_file(tmp_path)) as env:
        numbers = env.reset(seed=1, task="large").observation["numbers"]
        assert min(numbers) >= 100 and env.step({"answer": sum(numbers)}).reward == 1
        assert "&lt;b&gt;add" in env._repr_html_() and "path%3Asums.py" in env.link().replace(":", "%3A")
    result = evaluate(tmp_path / "sums.py", lambda obs: sum(obs.numbers) % 100, episodes=4)
    assert [(row["task"], row["mean_return"]) for row in result.rows(by_task=True)] == [("small", 1), ("large", 0)]


@pytest.mark.parametrize("dice", ["random", "random.SystemRandom()"])
def test_conversations_on_a_path_with_one_session_do_not_mix(tmp_path, dice):
    examples = Examples(sums_file(tmp_path, dice), accept_text_moves=True, task="large")
    conversations = [examples.start(number) for number in range(3)]
    for conversation in conversations:
        numbers = conversation.observation["numbers"]
        assert str(numbers[0]) in conversation.messages[1]["content"] and min(numbers) >= 100
        conversation.reply(json.dumps({"answer": sum(numbers)}))
    assert [pickle.loads(pickle.dumps(own)).reward for own in conversations] == [1, 1, 1]
    silent = pickle.loads(pickle.dumps(examples)).start(0)
    silent.give_up()
    assert silent.reward <= 0


def test_a_trained_agent_is_a_policy(tmp_path):
    result = train(
        gymnasium.make("FrozenLake-v1", is_slippery=False), steps=12_000, learning_rate=0.004, success="return>=1"
    )
    assert result.success_rate > 0.8 > result.rows()[0]["success_rate"] and "the agent" in repr(result)
    lake = gymnasium.make("FrozenLake-v1", is_slippery=False)
    assert evaluate(lake, result.save(tmp_path / "lake.json"), episodes=50).mean_return > 0.7
    assert train("grid_world").greedy_return == 0.3
    assert train("catch", episodes=100).episodes == 100
    with pytest.raises(PlaygroundError, match="gamma must be"):
        train("catch", "ppo", gamma=2)
