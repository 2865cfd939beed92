"""Uses an exported package as its README says: package.py FOLDER SEED ACTIONS

It is validated, served by the real OpenEnv server, and played by its own typed client. The results are printed.
"""

import contextlib
import dataclasses
import importlib
import json
import multiprocessing
import os
import socket
import sys
from pathlib import Path

import uvicorn
from openenv.cli.__main__ import app as cli
from openenv.core.env_client import EnvClient
from pydantic_core import to_jsonable_python

folder, seed, actions = Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3])
with contextlib.redirect_stdout(sys.stderr):
    assert not cli(["validate", str(folder)], standalone_mode=False)


def serve():
    # The Dockerfile starts it from within its folder, and `pip install` makes it a package.
    app, home = ("server.app:app", folder) if seed % 2 else (f"{folder.name}.server.app:app", folder.parent)
    os.chdir(home)
    uvicorn.run(app, app_dir=str(home), fd=listener.fileno(), log_level="warning")


# Importing OpenEnv takes many seconds, so the server is forked from this process, before the package is imported.
with socket.create_server(("127.0.0.1", 0)) as listener:
    port, server = listener.getsockname()[1], multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    server.start()

sys.path.insert(0, str(folder.parent))
package = importlib.import_module(folder.name)
(client,) = [own for own in vars(package).values() if isinstance(own, type) and issubclass(own, EnvClient)]
action_type, observation_type, _ = client.__orig_bases__[0].__args__
with client(base_url=f"http://127.0.0.1:{port}", connect_timeout_s=90).sync() as env:
    results = [env.reset(seed=seed), *(env.step(action_type(**action)) for action in actions)]
    env.state()

assert all(isinstance(result.observation, observation_type) for result in results)
printed = [to_jsonable_python(dataclasses.asdict(result)) for result in results]
for result in printed:
    result.pop("metadata", None)
    result["observation"].setdefault("metadata", {})
    for name in ("reward", "done"):
        result["observation"].pop(name, None)
print(json.dumps(printed))
