"""Plays a Python policy on a Python environment without leaving the interpreter, and with no JSON in a step.

It knows no rule of scoring. It gives what each episode showed and paid, and raises as soon as anything goes wrong, so
that the playground plays the run step by step. The other end is src/lab/eval/python_loop.rs.
"""

import inspect
import json
import pickle
from typing import Any

from openenv.core.env_server.serialization import serialize_observation
from pydantic import ValidationError

from .adapter import Game, Session, as_json, as_object, as_observation, settled
from .guard import Refused
from .policy import MOVE_SECONDS, Observation, Policy, plain
from .server import message

MOST_REMEMBERED_ACTIONS = 1000


class NeedsRules(Refused):
    """Something has happened that only the playground can judge."""


class Run:
    def __init__(
        self,
        game: Game,
        policy: Policy,
        options: dict[str, Any],
        step_limit: int,
        scored_fields: list[str],
        legal_lists: list[str],
    ) -> None:
        """The playground reads `scored_fields` of a last observation. `legal_lists` may list legal actions."""
        if policy.wants_legal_actions:
            raise NeedsRules("only the playground can work out the legal actions")
        self.game, self.policy, self.options, self.step_limit = game, policy, options, step_limit
        self.scored_fields, self.legal_lists = set(scored_fields), set(legal_lists)
        self.session, self.replayer = Session(game), Session(game)
        self.choose = policy.with_extras if policy.extras else policy.choose
        if policy.uses_numpy:
            self.choose, self.numpy_state = self.apart_from_numpy(self.choose), None
        self.action_fields = [name for name in game.action_fields or () if name != "metadata"]
        self.remembered: dict[tuple[type, Any], Any] = {}
        # The position of each first observation among all that there have been.
        self.tasks: dict[bytes, int] = {}
        # The reset's options and the actions of each episode of the latest batch.
        self.latest: list[tuple[dict[str, Any], list[Any]]] = []

    async def play(self, starts: list[tuple[int, int, dict[str, Any]]]) -> dict[str, Any]:
        """Takes each episode's two seeds, the game's and the policy's, and the options that pick its task."""
        self.policy.guard.allow(MOVE_SECONDS, "for one move")
        self.latest, self.new_tasks = [], list[Any]()
        try:
            episodes = [await self.play_one({**self.options, **task, "seed": seed}, own) for seed, own, task in starts]
        except ValidationError:
            # A policy that makes an invalid action has not failed: it has wasted a turn.
            raise NeedsRules("an action was refused") from None
        return {"new_tasks": self.new_tasks, "episodes": episodes}

    async def play_one(self, options: dict[str, Any], policy_seed: int) -> tuple[int, list[Any], dict[str, Any]]:
        """Gives the position of its task, its rewards, and its last result."""
        guard, session, choose, action_type = self.policy.guard, self.session, self.choose, self.game.action_type
        step, is_async, step_limit = session.own_step, session.is_async, self.step_limit
        self.start_policy(policy_seed)
        own = session.reset(options)
        actions: list[Any] = []
        rewards: list[Any] = []
        while True:
            if is_async and inspect.isawaitable(own):
                own = await own
            try:
                fields = own.__dict__.copy()
                is_done, reward = fields["done"], fields["reward"]
            except (AttributeError, KeyError):
                fields = {"done": False, "reward": None, **as_object(own, "the observation")}
                is_done, reward = fields["done"], fields["reward"]
            if actions:
                rewards.append(reward)
            else:
                task, lists = self.task_of(own, fields), self.legal_lists & fields.keys()
            if "error" in fields and fields["error"]:
                raise NeedsRules("an observation has an error")
            if is_done or len(actions) == step_limit:
                break
            guard.beats += 1
            observation = Observation()
            observation.__dict__ = fields
            action = choose(observation)
            if type(action) is not action_type:
                action = self.as_action(action)
            if lists:
                self.expect_listed(action, fields, lists)
            actions.append(action)
            own = step(action)
        self.latest.append((options, actions))
        last = {name: fields[name] for name in self.scored_fields & fields.keys()}
        return task, rewards, {"observation": last and as_json(last), "done": bool(is_done)}

    def task_of(self, own: Any, fields: dict[str, Any]) -> int:
        try:
            key = pickle.dumps(fields)
        except (pickle.PicklingError, AttributeError, TypeError):
            key = json.dumps(as_json(fields)).encode()
        if key not in self.tasks:
            self.tasks[key] = len(self.tasks)
            self.new_tasks.append(as_sent(own)["observation"])
        return self.tasks[key]

    def expect_listed(self, action: Any, fields: dict[str, Any], lists: set[str]) -> None:
        """It lets only the plainest case pass: the action is one value, and each list has that value."""
        value = getattr(action, self.action_fields[0]) if len(self.action_fields) == 1 else action
        for name in lists:
            if name == "action_mask" or (fields[name] and value not in fields[name]):
                raise NeedsRules("an action may not be legal")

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

    def as_action(self, returned: Any) -> Any:
        """A bare value goes into the first required field."""
        if getattr(returned, "ndim", None) == 0:
            returned = returned.item()
        key = (type(returned), returned) if isinstance(returned, str | int) else None
        if key in self.remembered:
            return self.remembered[key]
        members, model = plain(returned), self.game.action_model
        if members is None:
            raise NeedsRules("the policy returned nothing")
        if not isinstance(members, dict):
            names = sorted(
                model.model_fields, key=lambda name: (not model.model_fields[name].is_required(), name == "metadata")
            )
            members = {names[0]: members}
        action = self.game.own_action(model.model_validate(members))
        if key and len(self.remembered) < MOST_REMEMBERED_ACTIONS:
            self.remembered[key] = action
        return action

    async def record(self, position: int) -> dict[str, Any]:
        """Plays an episode of the latest batch again, since an observation may have changed since its step."""
        (options, actions), guard = self.latest[position], self.policy.guard
        guard.allow(MOVE_SECONDS, "for one move")
        printed = guard.printed
        results = [as_sent(await settled(self.replayer.reset(options)))]
        for action in actions:
            if not results[-1]["done"]:
                guard.beats += 1
                results.append(as_sent(await settled(self.replayer.step(action))))
        guard.printed = printed
        if not results[-1]["done"]:
            results[-1]["cut_off"] = True
        return {"actions": [self.sent(action) for action in actions[: len(results) - 1]], "results": results}

    def sent(self, action: Any) -> Any:
        return plain(as_json(action if self.game.action_fields is not None else {"action": action}))


def as_sent(own: Any) -> dict[str, Any]:
    """What a server would give for this observation."""
    sent = json.loads(message("observation", serialize_observation(as_observation(own))))["data"]
    return {key: sent[key] for key in ("observation", "reward", "done")}
