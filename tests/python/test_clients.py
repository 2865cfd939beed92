"""OpenEnv's own clients and validator, unchanged, against the server."""

import asyncio
import json

import pytest
from conftest import native, serving
from openenv.cli.__main__ import app as openenv_command
from openenv.core import GenericEnvClient, MCPToolClient
from openenv.core.env_server.types import Observation
from typer.testing import CliRunner


def validate(url):
    outcome = CliRunner().invoke(openenv_command, ["validate", "--url", url])
    assert outcome.exit_code == 0, outcome.output
    assert "mcp_endpoint" in outcome.output


def test_validate_passes(server, env_id):
    validate(f"{server}/envs/{env_id}")


def test_validate_passes_at_the_root(server):
    validate(server)


def test_the_generic_client_plays_to_the_end(server, env_id, tmp_path):
    native("eval", env_id, "--policy", "random", "-n", "1", "--json", "--records", tmp_path / "episode")
    record = json.loads((tmp_path / "episode").read_text())
    expected = native("replay", tmp_path / "episode")
    with GenericEnvClient(base_url=f"{server}/envs/{env_id}").sync() as env:
        results = [env.reset(seed=record["seed"], episode_id="mine", **record["options"])]
        results += [env.step(action) for action in record["actions"]]
        assert env.state() == {**expected["state"], "episode_id": "mine"}
    seen = [{"observation": it.observation, "reward": it.reward, "done": it.done} for it in results]
    assert seen == [expected["reset"], *expected["steps"]]
    assert results[-1].done


def test_the_tool_client_lists_and_calls(server, env_id):
    with MCPToolClient(base_url=f"{server}/envs/{env_id}").sync() as env:
        env.reset(seed=7)
        tool = env.list_tools()[0]
        usual = {"string": "a", "integer": 1, "number": 0.5, "boolean": True}
        fields = tool.input_schema["properties"].items()
        data = env.call_tool(tool.name, **{name: it.get("enum", [usual[it["type"]]])[0] for name, it in fields})
        if env_id != "echo":
            assert set(data) == {"observation", "reward", "done"}
            assert env.state().step_count > 0
        with pytest.raises(RuntimeError, match="unknown tool"):
            env.call_tool("shout")


def test_echo_needs_no_reset(server):
    with MCPToolClient(base_url=f"{server}/envs/echo").sync() as env:
        assert [tool.name for tool in env.list_tools()] == ["echo_message", "echo_with_length"]
        assert env.call_tool("echo_message", message="hi") == "hi"
        assert env.call_tool("echo_with_length", message="né") == {"message": "né", "length": 2}


def test_an_error_shows_its_cause_and_the_episode_goes_on(server):
    with GenericEnvClient(base_url=server).sync() as env:
        env.reset(word="token")
        with pytest.raises(RuntimeError, match="exactly one letter.*VALIDATION_ERROR"):
            env.step({"guess": "to"})
        assert env.step({"guess": "t"}).observation["masked_word"] == "t____"


def test_one_over_the_cap_is_told():
    with serving("--env", "echo", "--max-sessions", "1") as url:
        with GenericEnvClient(base_url=url).sync(), GenericEnvClient(base_url=url).sync() as second:
            with pytest.raises(RuntimeError, match="CAPACITY_REACHED"):
                second.reset()
        # Each client has left before the next arrives.
        for client in [MCPToolClient, GenericEnvClient] * 5:
            with client(base_url=url).sync() as env:
                assert not env.reset().done


def test_many_clients_at_once_keep_their_own_episodes(server):
    async def play(word):
        async with GenericEnvClient(base_url=server) as env:
            await env.reset(word=word)
            return [await env.step({"guess": letter}) for letter in dict.fromkeys(word)][-1].observation["masked_word"]

    async def play_all():
        return await asyncio.gather(*map(play, words))

    words = [f"{first}{second}z" for first in "abcdefgh" for second in "ijklmnop"]
    assert asyncio.run(play_all()) == words


class GridObservation(Observation):
    """The fields of OpenEnv's own grid client. Its base class refuses any other."""

    x: int
    y: int
    message: str = ""


def test_a_strict_grid_client_connects_once_suggestions_are_off(server):
    with GenericEnvClient(base_url=f"{server}/envs/grid_world").sync() as env:
        with pytest.raises(ValueError, match="suggested_action"):
            GridObservation(**env.reset().observation)
        assert GridObservation(**env.reset(suggest=False).observation).x == 0
    with (
        serving("--env", "grid_world", "-a", '{"suggest": false}') as url,
        GenericEnvClient(base_url=url).sync() as env,
    ):
        results = [env.reset(), *(env.step({"action": way, "metadata": {}}) for way in ["DOWN", "RIGHT"] * 4)]
    assert [GridObservation(**it.observation).y for it in results] == [0, 0, 1, 1, 2, 2, 3, 3, 4]
