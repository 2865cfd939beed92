"""Starts the playground's server, for `uv run server` and for the image."""

import sys

from openenv_playground.__main__ import main as command


def main() -> None:
    command(["serve", *sys.argv[1:]])


if __name__ == "__main__":
    main()
