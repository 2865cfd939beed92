"""Pickles, deep copies and forked children, from an installed wheel."""

import copy
import json
import multiprocessing
import pickle

import gymnasium
import numpy as np
import openenv_playground
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode
from openenv_playground import Examples, PlaygroundError, make
from test_client import command
from test_gymnasium import GAMES, SHORT, gym_id, pick


def pickled(value):
    return pickle.loads(pickle.dumps(value))


both_ways = pytest.mark.parametrize("copied", [copy.deepcopy, pickled])
# Python warns of a fork in a process that has threads, which is the very case under test.
pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def in_a_child(work):
    """What `work` returns in a forked child."""
    if "fork" not in multiprocessing.get_all_start_methods():
        pytest.skip("this system has no fork")
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=lambda: sender.send(work()))
    child.start()
    try:
        assert receiver.poll(20), "the child hangs, or has failed"
        return receiver.recv()
    finally:
        child.kill()
        child.join()


def in_three_places(env, work, place):
    """The results of `work` on two copies of `env`, and then on `env` itself."""
    if place == "fork":
        return [in_a_child(lambda: work(env)), in_a_child(lambda: work(env)), work(env)]
    return [work(own) for own in (place(env), place(env), env)]


everywhere = pytest.mark.parametrize("place", ["fork", copy.deepcopy, pickled])


def link_after_reset(env):
    env.reset()
    return env.link()


def links_after_autoresets(envs):
    for _ in range(4):
        envs.step([0] * envs.num_envs)
    return [envs.link(index) for index in range(envs.num_envs)]


@everywhere
def test_copies_of_a_client_draw_their_own_seeds_and_ids(place):
    def seed_and_token(env):
        env.reset()
        return env.state()["episode_id"].split("-")[1:]

    env = make("word_game")
    env.reset()
    seeds, tokens = zip(*in_three_places(env, seed_and_token, place), strict=True)
    assert len(set(seeds)) == len(set(tokens)) == 3


@everywhere
@pytest.mark.parametrize("options", [None, {"slip": 0.5}])
@pytest.mark.parametrize(("seed", "distinct"), [(None, 3), (7, 1)])
def test_copies_of_an_env_share_later_episodes_only_if_it_was_seeded(seed, distinct, options, place):
    def next_link(env):
        env.reset(options=options)
        return env.link()

    env = gymnasium.make(gym_id("grid_world"))
    env.reset(seed=seed, options=options)
    env.np_random.random()
    assert len(set(in_three_places(env, next_link, place))) == distinct


def test_setting_np_random_seeds_an_env():
    envs = [gymnasium.make(gym_id("catch")) for _ in range(2)]
    for env in envs:
        env.np_random = np.random.default_rng(3)
    assert link_after_reset(envs[0]) == link_after_reset(envs[1])


@everywhere
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(("seed", "distinct"), [(None, [3, 3]), (7, [1, 1]), ([7, None], [1, 3])])
def test_copies_of_a_batch_share_later_episodes_only_where_it_was_seeded(seed, distinct, mode, threads, place):
    envs = gymnasium.make_vec(gym_id("grid_world"), 2, num_threads=threads, autoreset_mode=mode, max_steps=2)
    envs.reset(seed=seed)
    links = in_three_places(envs, links_after_autoresets, place)
    assert [len(set(own)) for own in zip(*links, strict=True)] == distinct
    assert all(first != second for first, second in links)


@everywhere
def test_copies_of_a_batch_that_was_never_reset_draw_their_own_seeds(place):
    def first_links(envs):
        envs.reset()
        return [envs.link(index) for index in range(4)]

    links = in_three_places(gymnasium.make_vec(gym_id("catch"), 4), first_links, place)
    assert len({link for own in links for link in own}) == 12


@both_ways
@pytest.mark.parametrize("env_id", openenv_playground.environments())
def test_a_copy_of_a_client_finishes_its_episode(env_id, copied, tmp_path):
    command("eval", env_id, "--policy", "random", "-n", "1", "--records", tmp_path / "record")
    record = json.loads((tmp_path / "record").read_text())
    env, half = copied(make(env_id)), len(record["actions"]) // 2
    env.reset(seed=record["seed"], **record["options"])
    for action in record["actions"][:half]:
        env.step(action)
    with pytest.raises(PlaygroundError):
        env.step({"no_such_field": 1})
    other = copied(env)
    assert [other.step(action) for action in record["actions"][half:]] == [
        env.step(action) for action in record["actions"][half:]
    ]
    assert (other.state(), other.link()) == (env.state(), env.link())


@both_ways
def test_a_copy_keeps_the_luck_of_an_unseeded_episode(copied):
    client, env = make("grid_world", size=20, slip=0.5), gymnasium.make(gym_id("grid_world"), size=20, slip=0.5)
    for original, action in [(client, {"action": "DOWN"}), (env, 1)]:
        original.reset()
        original.step(action)
        other = copied(original)
        found, expected = ([repr(own.step(action)) for _ in range(25)] for own in (other, original))
        assert found == expected


@both_ways
@pytest.mark.parametrize("game", GAMES)
def test_a_copy_of_an_env_goes_on_as_the_original_does(game, copied):
    def play(env, steps):
        random, results = np.random.default_rng(0), []
        for _ in range(steps):
            result = env.step(pick(random, env.action_masks()))
            results += [result, env.reset()] if result[2] or result[3] else [result]
        return [*results, env.link()]

    env = gymnasium.make(gym_id(game), **SHORT.get(game, {}))
    env.reset(seed=4)
    play(env, 5)
    assert data_equivalence(play(copied(env), 30), play(env, 30), exact=True)


@both_ways
@pytest.mark.parametrize("game", GAMES)
def test_a_copy_of_a_batch_goes_on_as_the_original_does(game, copied):
    def play(envs, info, steps):
        random, results = np.random.default_rng(0), []
        for _ in range(steps):
            *result, info = envs.step(pick(random, info["action_mask"]))
            results.append([*result, [envs.link(index) for index in range(5)]])
        return results, info

    envs = gymnasium.make_vec(gym_id(game), 5, num_threads=2, max_episode_steps=6, **SHORT.get(game, {}))
    _, info = play(envs, envs.reset(seed=4)[1], 10)
    assert data_equivalence(play(copied(copied(envs)), info, 20), play(envs, info, 20), exact=True)
    assert not copied(envs).reset()[1]["_action_mask"].flags.writeable


@both_ways
@pytest.mark.parametrize("env_id", ["gpt_world", "grid_world", "silent_failure", "wordle"])
def test_a_copy_of_a_conversation_goes_on_as_the_original_does(env_id, copied):
    examples = Examples(env_id, 3, system_prompt="Play well.")
    [_, episode] = examples.demonstrations(2)
    first, *rest = episode["messages"][2::2]
    conversation = copied(examples).start(1)
    assert conversation.messages == examples.start(1).messages
    conversation.reply("Let me think about", "length")
    conversation.reply(first)
    other = copied(conversation)
    for own in (other, conversation):
        for message in rest:
            if not own.done:
                own.reply(message)
        own.give_up()
    for own in (other, copied(other)):
        assert (own.messages, own.metrics, own.link()) == (
            conversation.messages,
            conversation.metrics,
            conversation.link(),
        )
