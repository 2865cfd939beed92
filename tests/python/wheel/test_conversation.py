"""Conversations and demonstrations, from an installed wheel, beside `eval --model`."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import openenv_playground
import pytest
from openenv_playground import Examples, PlaygroundError
from test_client import command

ENVS = openenv_playground.environments()
SHORT = {"2048": {"max_steps": 20}, "echo": {"max_steps": 5}}


@pytest.mark.parametrize("env_id", ENVS)
def test_the_prompt_and_the_score_are_those_of_eval(env_id, tmp_path):
    options = SHORT.get(env_id, {})
    examples = Examples(env_id, 3, accept_text_moves=True, **options)
    [episode] = examples.demonstrations(1, as_text=True)
    replies = iter(["I am not sure.", *(it["content"] for it in episode["messages"] if it["role"] == "assistant")][:6])
    conversation, is_same = examples.start(0), []

    class Endpoint(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            is_same.append((request["messages"], request["tools"]) == (conversation.messages, conversation.tools))
            message = {"role": "assistant", "content": next(replies, "")}
            conversation.reply(message)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message}]}).encode())

    with HTTPServer(("127.0.0.1", 0), Endpoint) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            flags = f"-m m -b http://127.0.0.1:{server.server_port} -n 1 --seed 3 --accept-text-moves".split()
            command("eval", env_id, *flags, "-a", json.dumps(options), "-s", tmp_path / "results")
        finally:
            server.shutdown()
    result = json.loads((tmp_path / "results").read_text())
    assert is_same and all(is_same)
    assert (conversation.metrics, conversation.termination_reason) == (result["metrics"], result["termination_reason"])
    assert conversation.metrics["unreadable_replies"] >= 1


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("env_id", ENVS)
def test_demonstrations_earn_what_their_policy_earns(env_id, as_text):
    options = SHORT.get(env_id, {})
    flags = ["-n", "3", "--seed", "2", "-a", json.dumps(options), "--policy", ENVS[env_id]["policies"][-1]]
    examples = Examples(env_id, 2, accept_text_moves=as_text, **options)
    episodes = list(examples.demonstrations(3, as_text=as_text))
    lines = command("demonstrate", env_id, *flags, *["--text-moves"][:as_text]).splitlines()
    assert [json.loads(line) for line in lines] == episodes
    returns = []
    for example, episode in enumerate(episodes):
        conversation = examples.start(example)
        for message in episode["messages"][2::2]:
            conversation.reply(message)
        assert conversation.done and conversation.metrics["unreadable_replies"] == 0
        returns.append(conversation.reward)
    assert sum(returns) / 3 == pytest.approx(json.loads(command("eval", env_id, *flags, "--json"))["mean_return"])


def test_a_demonstration_has_the_shape_that_trl_reads():
    [episode] = Examples("grid_world", size=2).demonstrations(1)
    _, _, call, answer, _ = episode["messages"]
    function = {"name": "move", "arguments": {"action": "DOWN"}}
    assert call == {"role": "assistant", "content": "", "tool_calls": [{"type": "function", "function": function}]}
    assert (answer["role"], answer["name"], episode["tools"][0]["function"]["name"]) == ("tool", "move", "move")


def test_giving_up_costs_every_turn_that_was_left():
    conversation = Examples("grid_world", max_steps=20).start()
    [answer] = conversation.reply("DOWN")
    assert "Moved down" in answer["content"]
    conversation.give_up()
    assert (conversation.reward, conversation.link("")) == (-2.0, "#/grid_world?seed=0&max_steps=20&actions=DOWN")
    with pytest.raises(PlaygroundError, match="is over"):
        conversation.reply("DOWN")
    with pytest.raises(PlaygroundError, match="the example must be"):
        Examples("catch").start(-1)
