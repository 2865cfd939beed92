"""Uses an exported package as its README says: package.py FOLDER SEED ACTIONS

The real OpenEnv server serves it. It is validated, the README's example is run, and its own typed client plays the
actions. The results are printed.
"""

import contextlib
import dataclasses
import importlib
import json
import multiprocessing
import os
import re
import socket
import sys
from pathlib import Path

import uvicorn
from openenv.core.env_client import EnvClient
from openenv.validation.runner import run_validation
from openenv.validation.types import ProviderCapability
from pydantic_core import to_jsonable_python

RUNTIME_CHECKS = {f"runtime.{name}" for name in ("reward_well_formed", "observation_schema", "state_contract")}

folder, seed, actions = Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3])


def serve():
    # The Dockerfile starts it from within its folder, and `pip install` makes it a package.
    app, home = ("server.app:app", folder) if seed % 2 else (f"{folder.name}.server.app:app", folder.parent)
    os.chdir(home)
    uvicorn.run(app, app_dir=str(home), fd=listener.fileno(), log_level="warning")


# Importing OpenEnv takes many seconds, so the server is forked from this process, before the package is imported.
with socket.create_server(("127.0.0.1", 0)) as listener:
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    multiprocessing.get_context("fork").Process(target=serve, daemon=True).start()


class WithoutDocker:
    """Gives `openenv validate` that server in the place of a container."""

    name, base_url = "without-docker", address
    capabilities, supported_network_modes = {ProviderCapability.IMAGE_BUILD}, {"public"}

    def build(self, root, execution):
        assert (root / execution.dockerfile).is_file()
        return "sha256:" + "0" * 64

    def start(self, spec):
        return self

    def inspect(self):
        return {}

    def stop(self):
        pass


checks = run_validation(folder, provider=WithoutDocker()).results
assert RUNTIME_CHECKS <= {check.check_id for check in checks if check.status == "pass"}, checks
assert all(check.status in ("pass", "skip") for check in checks), checks

sys.path.insert(0, str(folder.parent))
(example,) = re.findall(r"```python\n(.*?)```", (folder / "README.md").read_text(), re.DOTALL)
assert re.search(r"^ +result = env.step", example, re.MULTILINE), example
with contextlib.redirect_stdout(sys.stderr):
    exec(example.replace("http://localhost:8000", address), {})

package = importlib.import_module(folder.name)
(client,) = [own for own in vars(package).values() if isinstance(own, type) and issubclass(own, EnvClient)]
action_type, observation_type, _ = client.__orig_bases__[0].__args__
with client(base_url=address).sync() as env:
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
