"""The process in which the commands run users' Python. The other end is src/native/python/child.rs.

Each request and each answer is a line of JSON. Any other output on that pipe is the traceback of a crash or a hang.
"""

import faulthandler
import os
import queue
import shutil
import signal
import sys
import tempfile
import threading
import time
from typing import BinaryIO, NoReturn

from .local import LocalService

# Importing a large package is slow, and no sign of a hang.
LEAST_LOADING_SECONDS = 60
SECONDS_BETWEEN_LOOKS = 0.25


def main(reply_seconds: float) -> NoReturn:
    answers, requests = os.fdopen(os.dup(1), "wb"), queue.SimpleQueue[bytes]()
    # What users print joins the command's messages, and what they read is empty.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    lines, sys.stdin = sys.stdin.detach(), open(os.devnull)  # type: ignore[union-attr]  # noqa: SIM115
    faulthandler.enable(answers)
    folder = tempfile.mkdtemp(prefix="openenv-playground-")
    service = LocalService(os.path.join(folder, "project"))
    watch = Watch(service, answers, reply_seconds)
    threading.Thread(target=read, args=(lines, requests, folder), daemon=True).start()
    threading.Thread(target=watch.run, daemon=True).start()
    while True:
        request = requests.get().decode()
        watch.begin(is_loading=request.startswith('{"do":"load'))
        answers.write(service.answer(request).encode() + b"\n")
        answers.flush()
        watch.is_idle = True


def read(lines: BinaryIO, requests: "queue.SimpleQueue[bytes]", folder: str) -> NoReturn:
    """The input ends when the command does, however it ends. This process and those that it started then end too."""
    for line in lines:
        requests.put(line)
    shutil.rmtree(folder, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


class Watch:
    """Puts off `faulthandler`'s alarm for as long as users' code makes progress. That alarm needs no GIL."""

    def __init__(self, service: LocalService, report: BinaryIO, reply_seconds: float) -> None:
        self.guard, self.report, self.reply_seconds = service.guard, report, reply_seconds
        self.is_idle, self.seconds = True, reply_seconds

    def begin(self, is_loading: bool) -> None:
        self.is_idle = False
        self.guard.beats += 1
        if is_loading or self.seconds != self.reply_seconds:
            self.seconds = max(self.reply_seconds, LEAST_LOADING_SECONDS if is_loading else 0)
            self.put_off()

    def put_off(self) -> None:
        faulthandler.dump_traceback_later(self.seconds + SECONDS_BETWEEN_LOOKS, file=self.report, exit=True)

    def run(self) -> NoReturn:
        seen = -1
        while True:
            if self.is_idle or seen != self.guard.beats:
                seen = self.guard.beats
                self.put_off()
            time.sleep(SECONDS_BETWEEN_LOOKS)
