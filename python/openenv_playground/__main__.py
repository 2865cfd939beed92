"""The `openenv-playground` command."""

import os
import signal
import sys

from . import _native


def main(arguments: list[str] | None = None) -> None:
    # Python's own handler would only take note of Ctrl-C, and act on it once the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.setdefault("PLAYGROUND_PYTHON", sys.executable)
    sys.exit(_native.run_command(["openenv-playground", *(sys.argv[1:] if arguments is None else arguments)]))


if __name__ == "__main__":
    main()
