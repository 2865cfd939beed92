"""Uses an exported package as its README says: package.py FOLDER SEED ACTIONS

It is validated, served by the real OpenEnv server, and played by its own typed client. The results are printed.
"""

import dataclasses
import importlib
import json
import re
import subprocess
import sys
from pathlib import Path

from openenv.core.env_client import EnvClient
from pydantic_core import to_jsonable_python

folder, seed, actions = Path(sys.argv[1]), int(sys.argv[2]), json.loads(sys.argv[3])
validate = [sys.executable, "-m", "openenv.cli", "validate", folder]
validation = subprocess.Popen(validate, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
# The Dockerfile starts it from within its folder, and `pip install` makes it a package.
app, home = ("server.app:app", folder) if seed % 2 else (f"{folder.name}.server.app:app", folder.parent)
command = [sys.executable, "-B", "-m", "uvicorn", app, "--port", "0"]

with validation, subprocess.Popen(command, cwd=home, stderr=subprocess.PIPE, text=True) as server:
    try:
        sys.path.insert(0, str(folder.parent))
        package = importlib.import_module(folder.name)
        (client,) = [own for own in vars(package).values() if isinstance(own, type) and issubclass(own, EnvClient)]
        action_type, observation_type, _ = client.__orig_bases__[0].__args__
        log = ""
        while not (found := re.search(r"running on (\S+)", log)):
            log += (line := server.stderr.readline())
            assert line, log
        with client(base_url=found[1]).sync() as env:
            results = [env.reset(seed=seed), *(env.step(action_type(**action)) for action in actions)]
            env.state()
    finally:
        server.terminate()
    verdict = validation.stdout.read()

assert validation.returncode == 0, verdict
assert all(isinstance(result.observation, observation_type) for result in results)
printed = [to_jsonable_python(dataclasses.asdict(result)) for result in results]
for result in printed:
    for fields in (result, result["observation"]):
        fields.pop("metadata", None)
    for name in ("reward", "done"):
        result["observation"].pop(name, None)
print(json.dumps(printed))
