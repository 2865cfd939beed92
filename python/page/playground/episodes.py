"""Plays a Python policy on a Python environment without leaving the interpreter, and with no JSON in a step."""

import inspect
import json
import math
from typing import Any

from openenv.core.env_server.serialization import serialize_observation
from pydantic import ValidationError

from .adapter import Game, Session, as_json, as_object, as_observation, settled
from .guard import Refused
from .policy import MOVE_SECONDS, Observation, Policy, plain
from .server import message

# Every one of the first episodes has a record. Later ones have one if the table points to them.
ALWAYS_RECORDED = 100
MOST_REMEMBERED_ACTIONS = 1000


class Run:
    def __init__(self, game: Game, policy: Policy, options: dict[str, Any], step_limit: int, flags: list[str]) -> None:
        """`flags` are the fields with which an observation may say that its episode was won."""
        self.game, self.policy, self.options, self.step_limit, self.flags = game, policy, options, step_limit, flags
        self.session, self.replayer = Session(game), Session(game)
        self.choose = policy.with_extras if policy.extras else policy.choose
        if policy.uses_numpy:
            self.choose, self.numpy_state = self.apart_from_numpy(self.choose), None
        self.played, self.best, self.worst, self.has_lost = 0, -math.inf, math.inf, False
        self.remembered: dict[tuple[type, Any], Any] = {}

    async def play(self, seeds: list[tuple[int, int]]) -> list[Any]:
        """Takes each episode's two seeds, the game's and the policy's. Gives its return, steps, win and record."""
        guard, session, choose, action_type = self.policy.guard, self.session, self.choose, self.game.action_type
        step, is_async, step_limit = session.own_step, session.is_async, self.step_limit
        guard.allow(MOVE_SECONDS, "for one move")
        scores = []
        for seed, policy_seed in seeds:
            self.start_policy(policy_seed)
            own = session.reset({**self.options, "seed": seed})
            actions: list[Any] = []
            total = 0.0
            while True:
                if is_async and inspect.isawaitable(own):
                    own = await own
                try:
                    fields = own.__dict__.copy()
                    is_done, reward = fields["done"], fields["reward"]
                except (AttributeError, KeyError):
                    fields = {"done": False, "reward": None, **as_object(own, "the observation")}
                    is_done, reward = fields["done"], fields["reward"]
                if reward and actions and math.isfinite(reward):
                    total += reward
                if is_done or len(actions) == step_limit:
                    break
                guard.beats += 1
                observation = Observation()
                observation.__dict__ = fields
                action = choose(observation)
                if type(action) is not action_type:
                    action = self.as_action(action, len(actions))
                actions.append(action)
                own = step(action)
            is_won = bool(is_done) and self.is_won(fields)
            record = await self.record(seed, actions) if self.is_notable(total, is_won) else None
            scores.append((float(total), len(actions), is_won, record))
        return scores

    def start_policy(self, seed: int) -> None:
        self.policy.start_episode(seed)
        if self.policy.uses_numpy:
            self.numpy_state = self.session.dice.numpy.random.get_state()

    def apart_from_numpy(self, choose: Any) -> Any:
        """numpy's generator cannot be copied as `random` is, so the two take turns at it."""
        generator = self.session.dice.numpy.random

        def apart(observation: Observation) -> Any:
            games = generator.get_state()
            generator.set_state(self.numpy_state)
            action = choose(observation)
            self.numpy_state = generator.get_state()
            generator.set_state(games)
            return action

        return apart

    def as_action(self, returned: Any, steps: int) -> Any:
        """A bare value goes into the first required field."""
        key = (type(returned), returned) if isinstance(returned, str | int) else None
        if key in self.remembered:
            return self.remembered[key]
        members, model = plain(returned), self.game.action_model
        if members is None:
            raise Refused(f"episode {self.played}, step {steps + 1}: the policy returned nothing")
        if not isinstance(members, dict):
            names = sorted(
                model.model_fields, key=lambda name: (not model.model_fields[name].is_required(), name == "metadata")
            )
            members = {names[0]: members}
        try:
            action = self.game.own_action(model.model_validate(members))
        except ValidationError as error:
            causes = "; ".join(f"{'.'.join(map(str, issue['loc']))}: {issue['msg']}" for issue in error.errors())
            place = f"episode {self.played}, step {steps + 1}"
            raise Refused(f"{place}: it returned {returned!r}, which was refused: {causes}") from None
        if key and len(self.remembered) < MOST_REMEMBERED_ACTIONS:
            self.remembered[key] = action
        return action

    def is_won(self, fields: dict[str, Any]) -> bool:
        """The same rule as in src/json/observed.rs."""
        said = (
            fields["metadata"] | fields if isinstance(fields.get("metadata"), dict) and fields["metadata"] else fields
        )
        if said.get("truncated") is True:
            return False
        for name in self.flags:
            if isinstance(said.get(name), bool):
                return bool(said[name])
        return bool(fields["reward"] and fields["reward"] > 0)

    def is_notable(self, total: float, is_won: bool) -> bool:
        self.played += 1
        total = round(total, 9)
        if self.worst <= total <= self.best and (is_won or self.has_lost):
            return self.played <= ALWAYS_RECORDED
        self.best, self.worst = max(self.best, total), min(self.worst, total)
        self.has_lost |= not is_won
        return True

    async def record(self, seed: int, actions: list[Any]) -> dict[str, Any]:
        """Plays the episode again, since an observation may have changed after the step that gave it."""

        async def result_of(own: Any) -> Any:
            self.policy.guard.beats += 1
            sent = json.loads(message("observation", serialize_observation(as_observation(await settled(own)))))["data"]
            return {key: sent[key] for key in ("observation", "reward", "done")}

        printed = self.policy.guard.printed
        results = [await result_of(self.replayer.reset({**self.options, "seed": seed}))]
        for action in actions:
            if not results[-1]["done"]:
                results.append(await result_of(self.replayer.step(action)))
        self.policy.guard.printed = printed
        if not results[-1]["done"]:
            results[-1]["cut_off"] = True
        return {"actions": [self.sent(action) for action in actions[: len(results) - 1]], "results": results}

    def sent(self, action: Any) -> Any:
        return plain(as_json(action if self.game.action_fields is not None else {"action": action}))
