"""`eval` and `check` on servers that are large, slow or dead. The games are in misleading_games.py."""

import json
import signal
import subprocess
import sys
import time

import pytest
from conftest import COMMAND

# A program's peak memory starts at that of its parent, so the parent must be small.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def start(*arguments):
    return subprocess.Popen([COMMAND, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(("command", "flags"), [("eval", "-n 32 --max-steps 10"), ("check", "--max-steps 320")])
def test_large_observations_take_little_memory(games, tmp_path, command, flags):
    records = tmp_path / "records.jsonl"
    arguments = [COMMAND, command, f"{games}/frames~{command}", *flags.split(), "--records", records]
    kilobytes = subprocess.check_output([sys.executable, "-S", "-c", PEAK_MEMORY, *arguments])
    assert int(kilobytes) < 200_000 and records.exists()
    if command == "eval":
        assert [len(json.loads(line)["results"]) for line in records.read_text().splitlines()] == [11] * 32


def test_eval_writes_records_as_they_end_and_reports_them_after_ctrl_c(games, tmp_path):
    records = tmp_path / "records.jsonl"
    with start("eval", f"{games}/hangs~eval", "--sessions=1", "--json", "--records", records) as process:
        while not records.exists() or records.read_text().count("\n") < 5:
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        report, message = process.communicate()
    assert (process.returncode, json.loads(report)["episodes"]) == (130, 5)
    assert "Interrupted, with 5 of 100 episodes finished" in message


def test_check_does_not_outwait_its_limit(games):
    # The server takes 600 s to answer.
    with start("check", f"{games}/hangs~limit", "--max-seconds=6", "--json") as process:
        report = json.loads(process.communicate(timeout=50)[0])
    assert "stopped answering" in report["lost"]


def test_check_reports_what_it_has_found_after_ctrl_c(games, tmp_path):
    mark = tmp_path / "hanging"
    with start(
        "check", f"{games}/hangs~stop", "--max-seconds=500", "--json", "-a", json.dumps({"mark": str(mark)})
    ) as process:
        while not mark.exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        report = json.loads(process.communicate()[0])
    assert process.returncode == 130 and report["steps"] > 0
