"""Gymnasium environments. Use `gymnasium.make` and `gymnasium.make_vec` to get them."""

import json
import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._shared import LOCAL_PAGE, PlaygroundError, checked_count, object_json

Info = dict[str, Any]
METADATA = {"render_modes": ["ansi", "rgb_array"], "render_fps": 2}


class Env(gymnasium.Env[Any, Any]):
    """One environment. Its keywords are the environment's options, and `action_names` says what each action is."""

    metadata = METADATA

    def __init__(self, env_id: str, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = _checked_render_mode(render_mode)
        self._env_id, self._options = env_id, object_json(options, "the options")
        self._usual = self._batch = _native.Batch(env_id, self._options, 1, 1, None)
        self.action_names = self._batch.action_names()
        self.observation_space, self.action_space = (
            _observation_space(self._batch),
            spaces.Discrete(len(self.action_names)),
        )
        self._all_legal = self._mask = np.ones(len(self.action_names), np.int8)
        self._is_seeded = self._is_usual_seeded = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """`options` hold for this episode alone, and must not change the spaces."""
        seed = None if seed is None else _checked_seed(seed)
        batch = self._with(options) if options else self._usual
        super().reset(seed=seed)
        # Gymnasium notes the seed -1 when the caller has set `np_random`.
        self._is_seeded |= seed is not None or self._np_random_seed == -1
        # A batch that has had a seed follows it. One that never gets any draws its own, which differ in every copy.
        if seed is None and self._is_seeded and not (self._is_usual_seeded and batch is self._usual):
            seed = int(self.np_random.integers(2**63))
        observations, _, _, _, masks = batch.reset([seed], None)
        self._batch = batch
        self._is_usual_seeded |= seed is not None and batch is self._usual
        self._mask = self._all_legal if masks is None else masks[0]
        observation = observations[0] if observations.ndim > 1 else observations.item()
        return observation, {"action_mask": self._mask.copy()}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        try:
            observation, reward, terminated, truncated, mask = self._batch.step_one(action)
        except (TypeError, OverflowError):
            raise PlaygroundError(f"the action must be a whole number in {self.action_space}, not {action!r}") from None
        if mask is not None:
            self._mask = mask
        return observation, reward, terminated, truncated, {"action_mask": self._mask.copy()}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, as sb3-contrib's `MaskablePPO` asks for them."""
        return self._mask.astype(bool)

    def render(self) -> Any:
        return _rendered(self._batch, 0, self.render_mode) if self.render_mode else None

    def link(self, page: str = LOCAL_PAGE) -> str:
        """A link that opens the episode so far in the playground at `page`."""
        return page + self._batch.link(0)

    def _with(self, options: Info) -> _native.Batch:
        merged = object_json(json.loads(self._options) | options, "the options")
        batch = _native.Batch(self._env_id, merged, 1, 1, None)
        if (batch.space(), batch.action_names()) != (self._usual.space(), self.action_names):
            raise PlaygroundError(f"the options {', '.join(options)} change the spaces, so give them to gymnasium.make")
        return batch


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many environments in one native call. Environment i is seeded with `seed + i`, as in `SyncVectorEnv`."""

    def __init__(
        self,
        env_id: str,
        num_envs: int = 1,
        num_threads: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        # To `gymnasium.make`, -1 also means no limit.
        limit = None if max_episode_steps in (None, -1) else checked_count(max_episode_steps, "max_episode_steps")
        self._batch = _native.Batch(env_id, object_json(options, "the options"), num_envs, num_threads, limit)
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {**METADATA, "autoreset_mode": self._mode}
        self.num_envs, self.render_mode = num_envs, _checked_render_mode(render_mode)
        self.action_names = self._batch.action_names()
        self.single_observation_space = _observation_space(self._batch)
        self.single_action_space = spaces.Discrete(len(self.action_names))
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        # These two are the same at every step, so they are shared and cannot be written to.
        self._all_legal = np.ones((num_envs, len(self.action_names)), np.int8)
        self._everyone = np.ones(num_envs, bool)
        self._all_legal.flags.writeable = self._everyone.flags.writeable = False

    def reset(self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None) -> tuple[Any, Info]:
        """The only option is `reset_mask`, an array of booleans that says which environments to reset."""
        others = dict(options or {})
        chosen = others.pop("reset_mask", None)
        if others:
            raise PlaygroundError(
                f"a batch's reset takes only reset_mask; give {', '.join(others)} to gymnasium.make_vec"
            )
        if chosen is not None:
            chosen = self._checked_array(chosen, "reset_mask", "b", "booleans")
        observations, _, _, _, masks = self._batch.reset(self._seeds(seed), chosen)
        if isinstance(seed, int):
            super().reset(seed=seed)
        return observations, self._info(masks)

    def step(self, actions: ArrayLike) -> tuple[Any, Any, Any, Any, Info]:
        ids = np.ascontiguousarray(self._checked_array(actions, "the actions", "iu", "whole numbers"), np.int64)
        observations, rewards, terminated, truncated, masks = self._batch.step(
            ids, self._mode is AutoresetMode.NEXT_STEP
        )
        info = self._info(masks)
        if self._mode is AutoresetMode.SAME_STEP and (ended := terminated | truncated).any():
            finals = np.full(self.num_envs, None, object)
            for index in np.flatnonzero(ended):
                finals[index] = observations[index]
            final_info = {**info, "_action_mask": ended}
            observations, _, _, _, masks = self._batch.reset(None, ended)
            info = self._info(masks) | {
                "final_obs": finals,
                "_final_obs": ended,
                "final_info": final_info,
                "_final_info": ended,
            }
        return observations, rewards, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return tuple(_rendered(self._batch, index, self.render_mode) for index in range(self.num_envs))

    def link(self, index: int, page: str = LOCAL_PAGE) -> str:
        """A link that opens the episode so far of one environment in the playground at `page`."""
        return page + self._batch.link(index)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        # Copying an array makes it writeable again.
        self._all_legal.flags.writeable = self._everyone.flags.writeable = False

    def _info(self, masks: NDArray[np.int8] | None) -> Info:
        return {"action_mask": self._all_legal if masks is None else masks, "_action_mask": self._everyone}

    def _seeds(self, seed: Any) -> list[int | None] | None:
        if seed is None:
            return None
        if np.ndim(seed) == 0:
            first = _checked_seed(seed)
            return [(first + index) % 2**64 for index in range(self.num_envs)]
        return [None if own is None else _checked_seed(own) for own in seed]

    def _checked_array(self, given: ArrayLike, name: str, kinds: str, in_words: str) -> NDArray[Any]:
        array = np.asarray(given)
        if array.dtype.kind not in kinds:
            raise PlaygroundError(f"{name} must be {in_words}, not of dtype {array.dtype}")
        if array.shape != (self.num_envs,):
            raise PlaygroundError(f"{name} must have the shape ({self.num_envs},), not {array.shape}")
        return array


def _observation_space(batch: _native.Batch) -> gymnasium.Space[Any]:
    kind, sizes = batch.space()
    if kind == "Box":
        return spaces.Box(0, 1, sizes, np.float32)
    return spaces.Discrete(sizes[0]) if kind == "Discrete" else spaces.MultiDiscrete(sizes)


def _rendered(batch: _native.Batch, index: int, mode: str) -> str | NDArray[np.uint8]:
    return batch.text(index) if mode == "ansi" else batch.picture(index)


def _checked_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "ansi", "rgb_array"):
        raise PlaygroundError(f"render_mode must be None, 'ansi' or 'rgb_array', not {mode!r}")
    return mode


def _checked_seed(seed: Any) -> int:
    if not (hasattr(seed, "__index__") and 0 <= operator.index(seed) < 2**64):
        raise PlaygroundError(f"the seed must be a whole number from 0 to 2**64 - 1, not {seed!r}")
    return operator.index(seed)
