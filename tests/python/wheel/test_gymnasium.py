"""The Gymnasium environments and the native batch, from an installed wheel."""

import _thread
import signal
import threading
from urllib.parse import parse_qs

import gymnasium
import numpy as np
import openenv_playground
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from openenv_playground import PlaygroundError, make

GAMES = [name for name, about in openenv_playground.environments().items() if about["has_gymnasium_id"]]
SHORT = {
    "grid_world": {"max_steps": 9, "slip": 0.3, "pits": [[1, 1]]},
    "gpt_world": {"max_turns": 9},
    "2048": {"max_steps": 9},
}


def gym_id(game):
    return f"openenv_playground/{game}-v0"


def pick(random, masks):
    return (random.random(masks.shape) * masks).argmax(axis=-1)


def test_every_game_with_a_finite_set_of_actions_has_an_id():
    assert set(openenv_playground.environments()) - set(GAMES) == {"echo", "silent_failure", "wordle"}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
def test_check_env_passes(game):
    check_env(gymnasium.make(gym_id(game), render_mode="ansi").unwrapped)


@pytest.mark.parametrize("game", GAMES)
def test_an_episode_is_the_one_that_make_plays(game):
    env, client, random = gymnasium.make(gym_id(game)), make(game), np.random.default_rng(0)
    field = client.schema()["action"]["required"][0]
    for seed in range(20):
        (observation, info), result = env.reset(seed=seed), client.reset(seed=seed)
        while not result.done:
            assert observation in env.observation_space
            if game in ("catch", "tic_tac_toe", "kuhn_poker"):
                assert observation.tolist() == result.observation["info_state"]
            if "legal_actions" in result.observation:
                assert np.flatnonzero(info["action_mask"]).tolist() == result.observation["legal_actions"]
            action = pick(random, info["action_mask"])
            observation, reward, terminated, truncated, info = env.step(action)
            result = client.step({field: action if field == "action_id" else env.action_names[action]})
            is_cut_off = result.metadata.get("truncated", False)
            assert (reward, terminated, truncated) == (result.reward, result.done and not is_cut_off, is_cut_off)
        assert observation in env.observation_space
        assert env.link() == client.link()


def test_the_numbers_mean_what_the_docs_say():
    def after(game, actions, **options):
        env = gymnasium.make(gym_id(game), **options)
        return np.array([env.reset(seed=0)[0], *(env.step(action)[0] for action in actions)][-1]).tolist()

    assert after("grid_world", [1, 3, 3], rows=2, columns=4) == 6
    assert after("cliff_walking", [1, 0]) == 17
    assert after("blackjack", [], script={"chance": [0, 5, 20, 9]}) == [17, 10, 1]
    assert after("2048", [], script={"chance": [0, 31]}) == [1, *[0] * 14, 2]
    assert after("word_game", [0, 25], words=["banana", "cab"], word="cab") == [9, 1, *[0] * 24, 1, 1, 2, 1, 0, 0, 0]
    board = {"boundary": [2, 3], "init": [0, 0], "key": [1, 1], "flag": [0, 2], "walls": []}
    assert after("gpt_world", [2, 6], board=board) == [1, 1, 1, 1, 0, 2, 1, 1, 1, 1, 0]


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("game", GAMES)
def test_the_batch_equals_single_environments_on_any_number_of_threads(game, mode):
    options, random, endings = SHORT.get(game, {}), np.random.default_rng(1), 0
    singles = gymnasium.make_vec(gym_id(game), 7, "sync", {"autoreset_mode": mode}, **options)
    batches = [
        gymnasium.make_vec(gym_id(game), 7, num_threads=count, autoreset_mode=mode, **options) for count in (1, 3)
    ]
    assert not isinstance(batches[0], gymnasium.vector.SyncVectorEnv)

    def on_all(call):
        *expected, info = call(singles)
        for batch in batches:
            *found, own = call(batch)
            assert data_equivalence(found, expected, exact=True)
            assert np.array_equal(own["action_mask"], info["action_mask"])
            assert [np.asarray(last).tolist() for last in own.get("final_obs", [])] == [
                np.asarray(last).tolist() for last in info.get("final_obs", [])
            ]
        return *expected, info

    _, info = on_all(lambda envs: envs.reset(seed=5))
    for _ in range(60):
        actions = pick(random, info["action_mask"])
        _, _, terminated, truncated, info = on_all(lambda envs, actions=actions: envs.step(actions))
        ended = terminated | truncated
        endings += ended.sum()
        assert batches[1].link(6) == singles.envs[6].link()
        if mode is AutoresetMode.DISABLED and ended.any():
            _, fresh = on_all_resets(singles, batches, ended)
            info = {"action_mask": np.where(ended[:, None], fresh["action_mask"], info["action_mask"])}
    assert endings > 7


def on_all_resets(singles, batches, ended):
    """`SyncVectorEnv` gives masks only for the environments that it has reset."""
    expected, info = singles.reset(options={"reset_mask": ended})
    for batch in batches:
        assert np.array_equal(batch.reset(options={"reset_mask": ended})[0], expected)
    return expected, info


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(("game", "options"), [("grid_world", {"size": 2}), ("tic_tac_toe", {}), ("gpt_world", {})])
def test_max_episode_steps_cuts_a_batch_off_as_time_limit_does(game, options, mode):
    singles = gymnasium.make_vec(gym_id(game), 9, "sync", {"autoreset_mode": mode}, max_episode_steps=2, **options)
    batch = gymnasium.make_vec(gym_id(game), 9, autoreset_mode=mode, max_episode_steps=2, **options)
    random, cut_off = np.random.default_rng(0), 0
    singles.reset(seed=1)
    _, info = batch.reset(seed=1)
    for _ in range(20):
        actions = pick(random, info["action_mask"])
        *found, info = batch.step(actions)
        assert data_equivalence(found, list(singles.step(actions)[:4]), exact=True)
        cut_off += found[3].sum()
    assert cut_off >= 54


@pytest.mark.parametrize(
    "keywords",
    [
        {"max_episode_steps": 3},
        {"max_steps": 3},
        {"max_steps": 3, "max_episode_steps": 50},
        {"max_steps": 3, "autoreset_mode": AutoresetMode.SAME_STEP},
        {"max_steps": 3, "vectorization_mode": "async"},
    ],
)
def test_episode_statistics_count_the_steps_up_to_a_limit(keywords):
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(gymnasium.make_vec(gym_id("grid_world"), 2, **keywords))
    envs.reset(seed=0)
    infos = [envs.step(np.array([0, 0]))[4] for _ in range(12)]
    envs.close()
    lengths = [info["episode"]["l"].tolist() for info in infos if "episode" in info]
    assert len(lengths) >= 3 and all(pair == [3, 3] for pair in lengths)


def test_reaching_the_goal_on_the_last_step_is_no_truncation():
    env = gymnasium.make(gym_id("grid_world"), size=2, max_steps=2)
    env.reset(seed=0)
    results = [env.step(env.action_names.index(name)) for name in ("RIGHT", "DOWN")]
    assert results[-1][1:4] == (1.0, True, False)


def test_a_wrong_call_names_its_cause_and_changes_no_environment():
    envs = gymnasium.make_vec(gym_id("tic_tac_toe"), 3)
    with pytest.raises(PlaygroundError, match="reset first"):
        envs.step([4, 4, 4])
    envs.reset(seed=0)
    free = envs.step(np.array([4, 0, 4, 0, 4], np.uint8)[::2])[4]["action_mask"].argmax(axis=1)
    before = [envs.link(index) for index in range(3)]
    single = gymnasium.make(gym_id("catch"))
    single.reset()
    for call, cause in [
        (lambda: envs.step([*free[:2], 4]), 'environment 2: action 4, "centre", is not legal'),
        (lambda: envs.step([*free[:2], 256 + free[2]]), "environment 2: the action must be from 0 to 8"),
        (lambda: envs.step([-1, *free[1:]]), "not -1"),
        (lambda: envs.step(free.astype(float)), "dtype float64"),
        (lambda: envs.step(free[:, None]), r"shape \(3,\), not \(3, 1\)"),
        (lambda: envs.reset(seed=[1, 2]), "number of seeds must be 3"),
        (lambda: envs.reset(seed=[1, 2, -3]), "the seed must be"),
        (lambda: envs.reset(options={"agent_player": 1}), "give agent_player to gymnasium.make_vec"),
        (lambda: envs.link(3), "from 0 to 2"),
        (lambda: single.step(1.0), "whole number"),
        (lambda: single.step(2**70), "whole number"),
        (lambda: single.reset(options={"game_params": {"rows": 3}}), "change the spaces"),
        (lambda: gymnasium.make_vec(gym_id("catch"), 10**12), "num_envs must be"),
        (lambda: gymnasium.make_vec(gym_id("catch"), 2, num_threads=0), "num_threads must be"),
        (lambda: gymnasium.make_vec(gym_id("catch"), 2, max_episode_steps=0), "max_episode_steps must be"),
        (lambda: gymnasium.make_vec(gym_id("catch"), 2, max_episode_steps=2.5), "max_episode_steps must be"),
        (lambda: gymnasium.make_vec(gym_id("catch"), 2, render_mode="svg"), "render_mode must be"),
        (lambda: gymnasium.make(gym_id("catch"), rows=5), 'unknown option "rows"'),
    ]:
        with pytest.raises(PlaygroundError, match=cause):
            call()
    assert [envs.link(index) for index in range(3)] == before


def test_a_script_that_fails_in_one_environment_changes_none():
    envs = gymnasium.make_vec(gym_id("tic_tac_toe"), 2, script={"opponent": [8]})
    envs.reset(seed=0)
    with pytest.raises(PlaygroundError, match="environment 1: .*cell 8 is taken"):
        envs.step([0, 8])
    envs.step([1, 2])
    assert [parse_qs(envs.link(index))["actions"] for index in range(2)] == [["1"], ["2"]]


@pytest.fixture
def ctrl_c_raises():
    # A shell starts a background job with Ctrl-C ignored, and Python then leaves it so.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_ends_a_long_call(ctrl_c_raises):
    # Each reset draws 2,000 boards, so the whole call would take many minutes.
    envs = gymnasium.make_vec(gym_id("gpt_world"), 50_000, example=2000)
    # The timer's thread can only run because the call releases the GIL.
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        envs.reset(seed=0)
