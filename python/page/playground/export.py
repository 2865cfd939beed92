"""Wraps a project in the layout of `openenv init`. What the project has already is kept as it is."""

import ast
import json
import math
import re
import sys
from importlib import resources
from pathlib import PurePosixPath
from string import Template
from typing import Any

from . import cells, portable, slicing, stubs
from .adapter import Game, Session, fields_of, settled
from .finding import CHOICE
from .guard import Refused, Stopped
from .oldest_python import oldest_python
from .project import Project
from .sample import SEED, Sample, sample_of
from .server import Server

OPENENV_REQUIREMENT = "openenv>=0.10.0"
MOST_SESSIONS = 32
SAMPLE_SECONDS = 3
EXPORT_SECONDS = 10
ADAPTER_FILES = ("adapter.py", "adapter_results.py")
GYMNASIUM_FILES = ("adapter_gymnasium.py", "adapter_picture.py", "adapter_spaces.py")
PYTHON_TYPES = {"integer": "int", "number": "float", "boolean": "bool", "string": "str", "array": "list[typing.Any]"}
# Each file of the package, and its template.
TEMPLATES = {
    "README.md": "README.md",
    "__init__.py": "init.py",
    "client.py": "client.py",
    "openenv.yaml": "openenv.yaml",
    "pyproject.toml": "pyproject.toml",
    "server/Dockerfile": "Dockerfile",
    "server/app.py": "app.py",
    "server/requirements.txt": "requirements.txt",
}


async def package_of(project: Project, server: Server) -> dict[str, str]:
    game = server.game
    project.guard.allow(SAMPLE_SECONDS, "to find an example")
    try:
        sample = await sample_of(game, [*server.actions], sources_of(project.files))
    except Stopped:
        sample = None
    project.guard.allow(EXPORT_SECONDS, "to export")
    session = Session(game)
    await settled(session.reset({"seed": 0}))
    state_type = type(await settled(session.own_state()))
    types = {"action": game.action_type, "observation": game.observation_type, "state": state_type}
    # The client gives any other observation or state as a dictionary.
    models = {part: own for part, own in types.items() if fields_of(own) is not None and project.path_of(own)}
    files, words = dict(project.files), words_of(project, game, session, models)
    words |= words_of_sample(sample, words["action"])
    has_own_app = "server/app.py" in files and bool(stubs.created_apps)

    choosing = (path for path in project.sources if re.search(rf"^{CHOICE}\b", files[path], re.MULTILINE))
    home = project.path_of(game.factory) or project.path_of(type(session.environment)) or next(choosing, None)
    if not home:
        raise Refused("the environment is not defined in these files, so there is nothing to export")
    action_type = "" if game.has_spaces else written_type(game.action_type)
    # A file that looks for its data beside itself must stay where it is.
    if len(project.sources) == 1 and "__file__" not in files[home]:
        del files[home]
        words["module"] = f"server.{project.name}_environment"
        model_names = [*(own.__name__ for own in models.values()), *re.findall(r"\w+", action_type)]
        files |= split(project, home, words["factory"], model_names)
    else:
        words["module"] = module_of(home)
        elsewhere = [own for own in types.values() if project.path_of(own) not in (None, "models.py")]
        imports = [f"from .{module_of(project.path_of(own) or '')} import {own.__name__}\n" for own in elsewhere]
        if not has_own_app or "models.py" not in files:
            files["models.py"] = files.get("models.py", "") + "".join(imports)
    if game.has_spaces and not has_own_app:
        files["models.py"] += template("space_action.py", words | {"fields": written_fields(game)})
    elif "action" not in models and not has_own_app:
        files["models.py"] += template("lone_action.py", words | {"type": action_type})
    files |= {path: portable.standing_alone(path, text) for path, text in files.items() if path.endswith(".py")}
    words["oldest_python"] = oldest_python(sources_of(files))
    if any("from stable_sets import" in source for source in sources_of(files)):
        files[portable.SETS_FILE] = own_file(portable.SETS_FILE)

    if has_own_app:
        # Its own client and `__init__.py` go by names that are not known here.
        files.setdefault("__init__.py", "")
    else:
        adapter = ADAPTER_FILES + GYMNASIUM_FILES if game.has_spaces else ADAPTER_FILES
        files |= {f"server/{name}": own_file(name) for name in adapter}
        files["server/app.py"] = template("app.py", words)
    files.setdefault("server/__init__.py", "")
    for path, name in TEMPLATES.items():
        if path not in files and not (path == "server/Dockerfile" and "Dockerfile" in files):
            files[path] = template(name, words)
    if not re.search(r"^validation:", files["openenv.yaml"], re.MULTILINE):
        files["openenv.yaml"] = files["openenv.yaml"].rstrip() + "\n" + template("validation.yaml", words)
        files.setdefault("validation/runtime.json", template("runtime.json", words))
    return files


def words_of(project: Project, game: Game, session: Session, models: dict[str, Any]) -> dict[str, str]:
    """What fills the templates."""
    stem = re.sub(r"Env(ironment)?$|-v\d+$|\W", "", type(session.environment).__name__)
    names = {"action": f"{stem}Move", "observation": "dict", "state": "dict"}
    names |= {part: own.__name__ for part, own in models.items()}
    exported = [name for name in names.values() if name != "dict"]
    uses_numpy = any("numpy" in project.files[path] for path in project.sources)
    requirements = [OPENENV_REQUIREMENT, "numpy"] if uses_numpy else [OPENENV_REQUIREMENT]
    factory = getattr(game.factory, "__name__", "")
    factory = factory if factory.isidentifier() else CHOICE
    own_action = f"models.{names['action']}" if "action" in models else "models.ActionValue"
    own_observation = f"models.{names['observation']}" if "observation" in models else "None"
    imports = "from .adapter import Game, seed_for_loading, served"
    made = f"Game(environment.{factory}, {own_action}, {own_observation})"
    if game.has_spaces:
        imports = "from .adapter import seed_for_loading, served\nfrom .adapter_gymnasium import GymnasiumGame"
        made = f"GymnasiumGame(environment.{factory})"
    if any("gymnasium" in project.files[path] for path in project.sources) and "gymnasium" in sys.modules:
        # Another version may play another episode for a seed, or know other ids.
        requirements.append(f"gymnasium=={sys.modules['gymnasium'].__version__}")
        uses_numpy = True
    return names | {
        "name": project.name,
        "factory": factory,
        "adapter_imports": imports,
        "game": made,
        "client": f"{stem}Client",
        "sessions": str(MOST_SESSIONS if session.allows_others else 1),
        "models": ", ".join(exported),
        "all": ", ".join(f'"{name}"' for name in [*exported, f"{stem}Client"]),
        "requirements": "\n".join(requirements),
        "dependencies": ", ".join(f'"{requirement}"' for requirement in requirements),
        "uses_numpy": str(uses_numpy),
        "page_python": f"3.{sys.version_info.minor}",
        "dockerfile": "Dockerfile" if "Dockerfile" in project.files else "server/Dockerfile",
    }


def words_of_sample(sample: Sample | None, action_type: str) -> dict[str, str]:
    action, paid = (sample.action, sample.rewards) if sample else ({}, [])
    rewards = [0.0, 1.0, *(float(own) for own in paid if isinstance(own, int | float) and math.isfinite(own))]
    step = f"result = env.step({action_type}({', '.join(f'{name}={value!r}' for name, value in action.items())}))"
    return {
        "seed": str(SEED),
        "step": step if sample else f"# Fill in an action, here and in validation/runtime.json: {step}",
        "probe_action": json.dumps(action),
        "reward_range": str([min(rewards), max(rewards)]),
    }


def sources_of(files: dict[str, str]) -> list[str]:
    return [text for path, text in files.items() if path.endswith(".py")]


def own_file(path: str) -> str:
    return resources.files(__package__).joinpath(path).read_text("utf-8")


def template(name: str, words: dict[str, str]) -> str:
    return Template(own_file(f"templates/{name}.template")).substitute(words)


def module_of(path: str) -> str:
    return ".".join(PurePosixPath(path).with_suffix("").parts)


def written_type(annotation: Any) -> str:
    if isinstance(annotation, type) and not hasattr(annotation, "__origin__"):
        return annotation.__name__
    return re.sub(r"\b(?!typing\.)(\w+\.)+(?=\w)", "", repr(annotation))


def written_fields(game: Game) -> str:
    schemas = game.action_model.model_json_schema()["properties"]
    types = {name: PYTHON_TYPES.get(own.get("type"), "dict[str, typing.Any]") for name, own in schemas.items()}
    return "\n".join(f"    {name}: {own}" for name, own in types.items() if name != "metadata")


def split(project: Project, path: str, factory: str, model_names: list[str]) -> dict[str, str]:
    """Moves a lone file's models to models.py. Of a notebook, only what the environment needs is kept."""
    source, statements = project.files[path], project.outcomes[path].statements
    for_models = slicing.needed(statements, model_names)
    moved = [statement for statement in for_models if not slicing.is_import(statement)]
    kept = slicing.needed(statements, [factory]) if cells.has_cells(source) else statements
    kept = [statement for statement in kept if statement not in moved]
    used = {name for statement in kept for name in slicing.read_by(statement)} | {factory, "*"}
    kept = [own for own in kept if own not in for_models or slicing.is_future(own) or slicing.bound_by(own) & used]
    names = ", ".join(sorted({name for statement in moved for name in slicing.bound_by(statement)} & used))

    is_head = [slicing.is_import(own) or (place == 0 and isinstance(own, ast.Expr)) for place, own in enumerate(kept)]
    head = [*is_head, False].index(False)
    import_models = template("import_models.py", {"names": names}) if names else ""
    parts = [slicing.source_of(kept[:head], source), import_models, "\n" + slicing.source_of(kept[head:], source)]
    environment = "\n".join(part for part in parts if part)
    return {"models.py": slicing.source_of(for_models, source), f"server/{project.name}_environment.py": environment}
