"""`check` and `eval ADDRESS` on stock servers. The games are in games.py."""

import asyncio
import json
import socket
import ssl
import subprocess
import threading
from contextlib import closing, contextmanager, suppress
from statistics import mean

import pytest
from conftest import native, run
from openenv.core import GenericEnvClient

SOUND = ["walk", "one_session", "hangman", "higher_lower", "needle", "bandit", "corridor", "nim", "validated", "cave"]
# The name of a faulty game starts with the check that must find it.
FAULTY = """seed seed-slips seed-zero reset reset-win isolation isolation-random lifecycle lifecycle-before step_count
reward crash crash-index schema ending reward_loop reward_loop-letter leak leak-late signal
reward_loop-lock crash-meant leak-meant""".split()
WARNINGS = ["ending", "signal", "crash-meant", "leak-meant", "lifecycle", "lifecycle-before", "step_count"]
# The others get less than the usual budget, which keeps the suite short and asks more of the check.
WITH_USUAL_BUDGET = ["bandit", "ending", "reward_loop-letter", "reset-win"]


def check(games, name, *flags):
    budget = [] if name in WITH_USUAL_BUDGET else ["--max-steps", "3000"]
    # A busy machine must not change what is found, so time is no limit here.
    done = run("check", f"{games}/{name}", "--json", "--max-seconds", "3000", *budget, *flags)
    return json.loads(done.stdout), done.returncode


def play(record):
    with GenericEnvClient(base_url=record["env"]).sync() as env:
        env.reset(seed=record["seed"], **record["options"])
        return [env.step(action) for action in record["actions"]]


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_game_has_no_finding(games, name):
    report, status = check(games, name)
    assert (report["findings"], status) == ([], 0)
    assert {skipped["check"] for skipped in report["skipped"]} <= {
        "leak",
        "splits",
        "isolation" * (name == "one_session"),
    }


@pytest.mark.parametrize("name", FAULTY)
def test_a_planted_fault_is_found_and_nothing_else(games, name):
    # The search for exploits takes most of the time, and has tests of its own.
    report, status = check(games, name, "--skip=exploit")
    assert [finding["check"] for finding in report["findings"]] == [name.split("-")[0]]
    [finding] = report["findings"]
    assert (finding["severity"], status) == (("warning", 0) if name in WARNINGS else ("error", 1))
    record = finding["record"]
    assert len(native("replay", given=json.dumps(record).encode())["steps"]) == len(record["actions"])

    # OpenEnv's own client sees the fault in the record, which is as short as it can be.
    if name == "crash":
        assert record["actions"] == [{"guess": ""}]
        with pytest.raises(RuntimeError, match="out of range"):
            play(record)
    if name == "reset-win":
        assert len(record["actions"]) < 12 > len(finding["other_record"]["actions"])
    if name == "reward":
        assert [result.reward for result in play(record)].index(None) == len(record["actions"]) - 1 <= 3
    if name == "reward_loop-letter":
        assert [result.reward for result in play(record)] == [0.1] * 4


def test_findings_are_explained_in_text_and_saved_as_records(games, tmp_path):
    done = run("check", f"{games}/unseeded_alone", "--max-steps", "1000", "--records", tmp_path / "found.jsonl")
    for part in [
        "error seed: ",
        "Why it matters",
        "random.Random(seed)",
        "#/remote?url=",
        "skipped isolation: The server has no room",
    ]:
        assert part in done.stdout
    assert run("replay", tmp_path / "found.jsonl").stdout.count("\n") == 2


@pytest.mark.parametrize(("name", "sessions"), [("walk", 8), ("one_session", 1), ("nim", 8), ("validated", 8)])
def test_eval_gives_the_returns_that_the_python_client_gets(games, tmp_path, name, sessions):
    report = native(
        "eval", f"{games}/{name}~eval", "--policy", "random", "-n", "12", "--json", "--records", tmp_path / "all.jsonl"
    )
    records = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    assert report["mean_return"] == pytest.approx(mean(sum(step.reward for step in play(own)) for own in records))
    assert (report["episodes"], report["sessions"], report["errors"]) == (12, sessions, 0)
    assert report.keys() >= native("eval", "catch", "-n", "12", "--json").keys()


def test_eval_calls_tools_and_tells_what_a_server_cannot_do(games):
    done = run("eval", f"{games}/tools", "-n", "2", "--max-steps", "5", "--json")
    # Its tools pay nothing, not even 0.
    assert json.loads(done.stdout)["errors_by_cause"] == {"no_reward": 2}
    notes = run("eval", f"{games}/unseeded_alone", "-n", "2").stderr
    assert "ignores the seed" in notes and "room for 1 session" in notes


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("stalls", "stopped answering"),
        ("oversized", "limit is 16 MB"),
        ("nested", "limit is 64 levels"),
        ("nowhere", "has no socket at /ws"),
    ],
)
def test_a_failure_is_named_and_never_scored(games, name, cause):
    done = run("eval", f"{games}/{name}", "-n", "1", "--json", "--server-timeout", "1.5" if name == "stalls" else "60")
    assert done.returncode == 1 and cause in done.stderr
    assert json.loads(done.stdout or "{}").get("mean_return") is None


def test_a_full_server_and_a_closed_port_are_named(games):
    with GenericEnvClient(base_url=f"{games}/one_session~full").sync() as holder, socket.socket() as unused:
        holder.reset()
        assert "the server is full" in run("check", f"{games}/one_session~full", "--server-timeout=2").stderr
        unused.bind(("127.0.0.1", 0))
        assert (
            "could not be reached" in run("check", f"127.0.0.1:{unused.getsockname()[1]}", "--server-timeout=1").stderr
        )


def test_tls_works_with_a_trusted_certificate_and_no_other(games, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    request += " -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false"
    subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with tls_in_front_of(int(games.rsplit(":", 1)[1]), context) as port:
        arguments = ["eval", f"wss://127.0.0.1:{port}/walk~tls", "-n", "2", "--json"]
        trusted = run(*arguments, SSL_CERT_FILE=str(certificate))
        assert (json.loads(trusted.stdout)["episodes"], "/schema" in trusted.stderr) == (2, False)
        assert "certificate" in run(*arguments).stderr


@contextmanager
def tls_in_front_of(port, context):
    async def copy(reader, writer):
        with suppress(OSError), closing(writer):
            while chunk := await reader.read(65536):
                writer.write(chunk)

    async def pass_on(reader, writer):
        inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(reader, inner_writer), copy(inner_reader, writer))

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(pass_on, "127.0.0.1", 0, ssl=context))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    yield server.sockets[0].getsockname()[1]
    loop.call_soon_threadsafe(server.close)
