"""Presents a Gymnasium environment as an ordinary OpenEnv one. It is imported only for such an environment."""

import copy
import inspect
import re
from typing import Any

import gymnasium
from pydantic import create_model

from .adapter import LONE_FIELD, Action, AnyObservation, Game
from .adapter_picture import picture_of
from .adapter_results import LONE_OBSERVATION, Flat, json_part
from .adapter_spaces import converter_to, fields_of_space, is_spread

# The better picture comes first.
RENDER_MODES = ("rgb_array", "ansi")


class GymnasiumGame(Game):
    has_spaces = True

    def __init__(self, factory: Any) -> None:
        """`factory` makes a `gymnasium.Env`. If it is one, each session gets a copy."""
        self.factory = factory
        sample = self.make_own()
        name = sample.spec.id if sample.spec else type(sample.unwrapped).__name__
        # Gymnasium's own docstrings start with a heading, and the first paragraph serves as the summary.
        doc = re.sub(r"\A#.*\n+", "", inspect.cleandoc(type(sample.unwrapped).__doc__ or ""))
        self.presented = type(name, (Presented,), {"__doc__": doc})

        offered = [mode for mode in RENDER_MODES if mode in (sample.metadata.get("render_modes") or ())]
        self.render_modes = sorted(offered, key=lambda mode: mode != sample.render_mode)
        stem = re.sub(r"-v\d+$|\W", "", name)
        action_fields = fields_of_space(sample.action_space, LONE_FIELD)
        observation_fields = fields_of_space(sample.observation_space, LONE_OBSERVATION)
        super().__init__(
            factory,
            create_model(f"{stem}Action", __base__=Action, **action_fields),
            create_model(f"{stem}Observation", __base__=AnyObservation, **observation_fields),
        )

    def make_own(self) -> Any:
        return self.factory() if callable(self.factory) else copy.deepcopy(self.factory)

    def make(self) -> Any:
        return self.presented(self.make_own())

    @property
    def renders(self) -> bool:
        return bool(self.render_modes)

    def render(self, environment: Any) -> str | None:
        for mode in [*self.render_modes]:
            try:
                if picture := picture_of(environment.frame(mode)):
                    return picture
            except (ImportError, gymnasium.error.DependencyNotInstalled):
                self.render_modes.remove(mode)
            except Exception:
                # It may draw the next position.
                continue
            except KeyboardInterrupt:
                raise
            except BaseException:
                # It has called exit, or has run into a time limit.
                self.render_modes.remove(mode)
        return None


class Presented:
    """Its observations hold Gymnasium's own values, such as arrays, until they are sent."""

    def __init__(self, env: Any) -> None:
        self.env, self.info, self.is_over = env, dict[str, Any](), True
        # It would open a window, and slow every step down for the eye.
        if env.unwrapped.render_mode == "human":
            env.unwrapped.render_mode = None
        self.convert = converter_to(env.action_space)
        self.spreads_action, self.spreads_observation = is_spread(env.action_space), is_spread(env.observation_space)
        is_discrete = isinstance(env.action_space, gymnasium.spaces.Discrete)
        self.first_action = int(env.action_space.start) if is_discrete else None
        # Rules may draw from their spaces, which `reset` does not seed. Gymnasium's own rules do not.
        is_gymnasiums = type(env.unwrapped).__module__.startswith("gymnasium.")
        self.drawn_spaces = [] if is_gymnasiums else [env.unwrapped.action_space, env.unwrapped.observation_space]

    def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> Flat:
        if seed is not None:
            for offset, space in enumerate(self.drawn_spaces, 1):
                space.seed(seed + offset)
        result = self.env.reset(seed=seed, options=options) if options else self.env.reset(seed=seed)
        if not (isinstance(result, tuple) and len(result) == 2 and isinstance(result[1], dict)):
            raise TypeError("in Gymnasium, reset must return (observation, info)")
        return self.shown(result[0], None, False, result[1])

    def step(self, action: Any) -> Flat:
        # Gymnasium leaves such a step undefined, so its environments need not refuse it themselves.
        if self.is_over:
            raise RuntimeError("no episode is under way; reset first")
        result = self.env.step(self.convert(vars(action) if self.spreads_action else action.action))
        try:
            observation, reward, terminated, truncated, info = result
        except (TypeError, ValueError):
            raise TypeError(
                "in Gymnasium, step must return (observation, reward, terminated, truncated, info)"
            ) from None
        # A reward that is worked out from a Box action is often an array of one number.
        if type(reward) is not float:
            reward = float(reward.item() if hasattr(reward, "item") else reward)
        shown = self.shown(observation, reward, bool(terminated or truncated), info or {})
        if truncated and not terminated:
            shown.__dict__["truncated"] = True
        return shown

    def shown(self, observation: Any, reward: float | None, done: bool, info: dict[str, Any]) -> Flat:
        """`info` may hold what the rules hide, so a player sees only its mask and `is_success` until the end."""
        self.info, self.is_over, shown = info, done, Flat()
        fields = shown.__dict__ = dict(observation) if self.spreads_observation else {LONE_OBSERVATION: observation}
        fields["reward"], fields["done"], fields["metadata"] = reward, done, {}
        if done:
            fields["metadata"] = json_part(info)
        elif "is_success" in info:
            fields["metadata"] = {"is_success": bool(info["is_success"])}
        mask = info["action_mask"] if "action_mask" in info else fields.get("action_mask")
        if mask is not None and self.first_action is not None:
            fields["legal_actions"] = [action for action, is_legal in enumerate(mask, self.first_action) if is_legal]
        return shown

    @property
    def state(self) -> dict[str, Any]:
        return {"info": json_part(self.info)}

    def frame(self, mode: str) -> Any:
        """It leaves the mode and the generator as they were, so an episode is the same whether it is drawn or not."""
        rules = self.env.unwrapped
        generator = rules.np_random.bit_generator
        own_mode, draws = rules.render_mode, generator.state
        try:
            rules.render_mode = mode
            return self.env.render()
        finally:
            rules.render_mode, generator.state = own_mode, draws

    def close(self) -> None:
        self.env.close()
