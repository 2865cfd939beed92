"""The `VecEnv` for Stable-Baselines3, on a stand-in for its base class."""

from types import SimpleNamespace

import numpy as np
import pytest
from openenv_playground import PlaygroundError


class Base:
    def __init__(self, num_envs, observation_space, action_space):
        self.num_envs, self.metadata = num_envs, {}
        self.render_mode = self.get_attr("render_mode")[0]
        self._reset_seeds()

    def _reset_seeds(self):
        self._seeds = [None] * self.num_envs

    def _get_indices(self, indices):
        return range(self.num_envs) if indices is None else indices

    def step(self, actions):
        self.step_async(np.array(actions))
        return self.step_wait()


@pytest.fixture
def sb3(import_beside):
    common = {"vec_env": SimpleNamespace(VecEnv=Base), "monitor": SimpleNamespace(Monitor=object())}
    return import_beside("openenv_playground.sb3", {"stable_baselines3.common": common})


def test_the_last_step_of_an_episode_reports_its_return_and_length(sb3):
    envs = sb3.VecEnv("grid_world", 2, size=2, max_episode_steps=2)
    envs.reset()
    envs.step([0, 0])
    envs.reset()
    for _ in range(2):
        assert envs.step([1, 0])[3] == [{}, {}]
        infos = envs.step([3, 0])[3]
        found = [(info["episode"]["r"], info["episode"]["l"], info["TimeLimit.truncated"]) for info in infos]
        assert found == [(0.9, 2, False), (-0.2, 2, True)]
    assert envs.env_is_wrapped(sb3.monitor.Monitor) == [True, True]


def test_it_has_images_for_a_video(sb3):
    envs = sb3.VecEnv("catch", 2, render_mode="rgb_array")
    envs.reset()
    assert [image.shape for image in envs.get_images()] == [(480, 480, 3)] * 2
    with pytest.raises(PlaygroundError, match="images need render_mode='rgb_array'"):
        sb3.VecEnv("catch").get_images()
