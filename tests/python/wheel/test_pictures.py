"""`render_mode="rgb_array"`, from an installed wheel."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from test_gymnasium import GAMES, gym_id, pick

SHAPE = (480, 480, 3)
PLAYER, GOAL = [0x40, 0x48, 0xD6], [0x12, 0x73, 0x3F]


def picture(game, seed=0, actions=(), **options):
    env = gymnasium.make(gym_id(game), render_mode="rgb_array", **options)
    env.reset(seed=seed)
    for action in actions:
        env.step(action)
    return env.render()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_pictures_of_one_size_that_follow_the_play(game):
    env, random = gymnasium.make(gym_id(game), render_mode="rgb_array").unwrapped, np.random.default_rng(0)
    check_env(env)
    env.reset(seed=0)
    frames = [env.render()]
    for _ in range(4):
        *_, terminated, truncated, _ = env.step(pick(random, env.action_masks()))
        frames.append(env.render())
        if terminated or truncated:
            break
    assert {(frame.shape, frame.dtype) for frame in frames} == {(SHAPE, np.dtype(np.uint8))}
    # The caption changes with every step, so it is left out.
    assert len({frame[:440].tobytes() for frame in frames}) > 1


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("grid_world", {"rows": 1, "columns": 20}),
        ("catch", {"game_params": {"rows": 100, "columns": 1}}),
        ("kuhn_poker", {"game_params": {"players": 10}}),
        ("word_game", {"words": ["ж" * 40, "漢字"]}),
    ],
)
def test_an_extreme_board_stays_within_the_margin(game, options):
    is_drawn = (picture(game, **options)[:440] != 255).any(axis=2)
    assert is_drawn.any() and is_drawn.sum() == is_drawn[19:, 19:461].sum()


def test_the_player_and_the_goal_are_in_their_cells():
    def cell_of(colour, frame):
        rows, columns = np.nonzero((frame == colour).all(axis=2))
        return int(rows.mean() > 226), int(columns.mean() > 240)

    frames = [picture("grid_world", actions=actions, size=2) for actions in ([], [1], [3])]
    assert [cell_of(PLAYER, frame) for frame in frames] == [(0, 0), (1, 0), (0, 1)]
    assert cell_of(GOAL, frames[0]) == (1, 1)


@pytest.mark.parametrize(
    ("game", "one", "other"),
    [
        ("blackjack", {"script": {"chance": [0, 5, 20, 9]}}, {"script": {"chance": [0, 5, 21, 9]}}),
        ("kuhn_poker", {"script": {"chance": [0, 1]}}, {"script": {"chance": [0, 2]}}),
        ("word_game", {"word": "token"}, {"word": "layer"}),
    ],
)
def test_a_picture_shows_nothing_hidden(game, one, other):
    assert np.array_equal(picture(game, **one), picture(game, **other))


def test_a_batch_draws_each_of_its_environments():
    envs = gymnasium.make_vec(gym_id("2048"), 2, render_mode="rgb_array")
    envs.reset(seed=5)
    assert np.array_equal(envs.render(), [picture("2048", seed) for seed in (5, 6)])


@pytest.mark.filterwarnings("ignore:.*HumanRendering")
def test_gymnasium_makes_its_other_modes_from_the_pictures():
    assert gymnasium.make(gym_id("catch"), render_mode="human").render_mode == "human"
    env = gymnasium.make(gym_id("catch"), render_mode="rgb_array_list")
    env.reset(seed=0)
    env.step(0)
    assert [frame.shape for frame in env.render()] == [SHAPE, SHAPE]
