"""`eval`, `check` and the relay on servers without a socket. The servers are in plain_servers.py."""

import json
import os
import socket
import subprocess
import sys
import threading
import urllib.request
from contextlib import suppress
from pathlib import Path
from urllib.error import HTTPError

import pytest
from conftest import COMMAND, run, serving

EXAMPLE = ["-a", '{"example_step": {"action": {"said": 1}}}']


@pytest.fixture(scope="module")
def plain():
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("plain_servers.py")], stdout=subprocess.PIPE, text=True
    ) as process:
        yield process.stdout.readline().strip()
        process.kill()


@pytest.fixture
def right(tmp_path):
    (tmp_path / "right.py").write_text("def policy(obs):\n    return obs.number\n")
    return tmp_path / "right.py"


@pytest.mark.parametrize(
    ("name", "has_sessions"),
    [
        ("one_for_all", False),
        ("false_sessions", False),
        ("in_body", True),
        ("in_header", True),
        ("named_by_caller", False),
        ("untyped", False),
        ("with_example", False),
        ("with_complaints", False),
    ],
)
def test_every_task_is_scored_and_episodes_do_not_mix(plain, right, name, has_sessions):
    done = run(
        "eval",
        f"{plain}/{name}",
        "--policy",
        right,
        "--policy",
        "random",
        "-n",
        "8",
        "--json",
        *EXAMPLE * (name == "untyped"),
    )
    report = json.loads(done.stdout)
    [own] = [own for own in report["policies"] if own["policy"] == str(right)]
    assert [(task["name"], task["episodes"], task["mean_return"]) for task in own["tasks"]] == [
        ("easy", 4, 2),
        ("hard", 4, 6),
    ]
    assert (own["mean_return"], report["sessions"] > 1, done.returncode) == (4, has_sessions, 0)
    assert own["metrics"].get("reward.style") == (4 if name == "in_body" else None)


def test_check_has_a_row_for_each_task(plain):
    report = json.loads(run("check", f"{plain}/in_body", "--max-steps", "600", "--json").stdout)
    easy, hard = report["tasks"]
    assert (easy["name"], hard["name"]) == ("easy", "hard") and 0 < easy["max_return"] <= 2 < hard["max_return"]
    assert (report["findings"], report["lost"]) == ([], None)


def test_a_task_is_picked_and_a_return_is_asserted(plain, right):
    arguments = ["eval", f"{plain}/one_for_all/docs#/default", "--policy", right, "-n", "3"]
    assert run(*arguments, "--task", "hard", "--min-return", "6", "--max-return", "6").returncode == 0
    low = run(*arguments, "-a", '{"task_id": "easy"}', "--min-return", "2.5")
    assert (low.returncode, "is 2, which is below --min-return 2.5" in low.stderr, "mean return" in low.stdout) == (
        1,
        True,
        True,
    )
    assert "above --max-return -1" in run(*arguments, "--max-return", "-1").stderr
    assert "the tasks are easy, hard" in run(*arguments, "--task", "medium").stderr
    assert "takes no" in run(*arguments, "-a", '{"size": 3}').stderr


def test_a_shape_that_cannot_be_learned_says_what_was_tried(plain):
    for part in ["/ws", "/openapi.json", "/schema", "example_step"]:
        assert part in run("eval", f"{plain}/untyped").stderr


def test_the_relay_passes_on_the_routes_of_play_and_no_others(plain):
    with serving("--remote", f"{plain}/in_header", "--remote", f"{plain}/one_for_all") as url:
        assert json.loads(run("eval", f"{url}/remote/0", "-n", "4", "--json").stdout)["episodes"] == 4
        for route in ["1/secrets", "1/state/..%2Fsecrets", "2/openapi.json"]:
            with pytest.raises(HTTPError, match="404") as refusal:
                urllib.request.urlopen(f"{url}/remote/{route}")
            assert "relay" in refusal.value.read().decode()


def test_a_server_that_is_starting_is_waited_for_and_its_games_are_offered():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    with subprocess.Popen([COMMAND, "eval", port], stderr=subprocess.PIPE, text=True) as waiting:
        assert "does not answer yet" in waiting.stderr.readline()
        with subprocess.Popen([COMMAND, "serve", "--port", port], stderr=subprocess.DEVNULL) as server:
            said = waiting.stderr.read()
            server.terminate()
    assert "grid_world" in said and f"as in http://localhost:{port}/envs/" in said


def test_a_proxy_carries_both_the_socket_and_the_routes(plain, games):
    """The proxy sends a made-up host's ports to this machine."""
    asked = []

    def copy(source, sink):
        with suppress(OSError):
            while chunk := source.recv(65536):
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)

    def tunnel(client):
        head = b""
        while not head.endswith(b"\r\n\r\n"):
            head += client.recv(1)
        asked.append(head.decode())
        with client, socket.create_connection(("127.0.0.1", int(head.split()[1].split(b":")[1]))) as server:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=copy, args=(server, client), daemon=True).start()
            copy(client, server)

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=tunnel, args=(proxy.accept()[0],), daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        threading.Thread(target=accept, daemon=True).start()
        others = {name: "" for name in os.environ if name.lower().endswith("_proxy")}
        variables = others | {"HTTP_PROXY": f"http://me:secret@127.0.0.1:{proxy.getsockname()[1]}", "HF_TOKEN": "hf_1"}
        for target in [f"{plain}/in_body", f"{games}/walk~proxy"]:
            done = run("eval", target.replace("127.0.0.1", "game.invalid"), "-n", "2", "--json", **variables)
            assert json.loads(done.stdout)["episodes"] == 2
    assert asked and all("bWU6c2VjcmV0" in head and "hf_1" not in head for head in asked)
