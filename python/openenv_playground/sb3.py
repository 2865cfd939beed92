"""The native batch as a `VecEnv` of Stable-Baselines3, which refuses Gymnasium's own vector environments."""

import time
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common import monitor, vec_env

from ._shared import PlaygroundError
from .gym import VectorEnv


class VecEnv(vec_env.VecEnv):
    """`env_id` is a plain id such as `catch`, and the keywords are those of `gymnasium.make_vec`."""

    def __init__(self, env_id: str, num_envs: int = 1, **keywords: Any) -> None:
        self.batch = VectorEnv(env_id, num_envs, autoreset_mode=AutoresetMode.SAME_STEP, **keywords)
        super().__init__(num_envs, self.batch.single_observation_space, self.batch.single_action_space)
        self.metadata["render_fps"] = self.batch.metadata["render_fps"]
        self._returns, self._lengths = np.zeros(num_envs), np.zeros(num_envs, int)
        self._start_time = time.time()

    def reset(self) -> Any:
        observations, self._info = self.batch.reset(seed=self._seeds)
        self._reset_seeds()
        self._returns[:], self._lengths[:] = 0, 0
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Any, NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        observations, rewards, terminated, truncated, self._info = self.batch.step(self._actions)
        dones = terminated | truncated
        self._returns += rewards
        self._lengths += 1
        seconds = round(time.time() - self._start_time, 6)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for index in np.flatnonzero(dones):
            infos[index] = {
                "terminal_observation": self._info["final_obs"][index],
                "TimeLimit.truncated": bool(truncated[index] and not terminated[index]),
                "episode": {"r": round(float(self._returns[index]), 6), "l": int(self._lengths[index]), "t": seconds},
            }
        self._returns[dones], self._lengths[dones] = 0, 0
        return observations, rewards.astype(np.float32), dones, infos

    def action_masks(self) -> NDArray[np.bool_]:
        return np.array(self._info["action_mask"], bool)

    def get_images(self) -> list[NDArray[np.uint8]]:
        if self.render_mode != "rgb_array":
            raise PlaygroundError(f"images need render_mode='rgb_array', not {self.render_mode!r}")
        return list(self.batch.render())

    def close(self) -> None:
        self.batch.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        owner = self if attr_name == "action_masks" else self.batch
        return [getattr(owner, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise AttributeError(f"the environments of a native batch have no attributes, so {attr_name} cannot be set")

    def env_method(self, method_name: str, *arguments: Any, indices: Any = None, **keywords: Any) -> list[Any]:
        """The methods are `action_masks` and `link`."""
        if method_name == "action_masks":
            return list(self.action_masks()[list(self._get_indices(indices))])
        if method_name == "link":
            return [self.batch.link(index, *arguments, **keywords) for index in self._get_indices(indices)]
        raise AttributeError(f"the environments of a native batch have action_masks and link, but no {method_name}")

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        """The infos have `episode`, as `Monitor`'s do, and `evaluate_policy` asks this before it reads that."""
        return [wrapper_class is monitor.Monitor for _ in self._get_indices(indices)]
