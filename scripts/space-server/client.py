"""A client for this Space. Actions and observations are dicts, as /schema describes them."""

from openenv.core import GenericEnvClient


class PlaygroundEnv(GenericEnvClient):
    """Give it the Space's address for the word game, or that address and /envs/<id> for another environment."""
