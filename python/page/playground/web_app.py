"""Plays a FastAPI app with routes of its own, by calling it as a web server would. It listens on no port."""

import asyncio
import contextlib
import importlib
import json
import re
import sys
import traceback
from typing import Any
from urllib.parse import unquote

from .guard import Guard
from .project import Project

MAKES_APP = re.compile(r"\bFastAPI\(")
USES_STOCK_APP = re.compile(r"from openenv\S* import [^)=]*?\b(create_(fastapi_)?app|HTTPEnvServer)\b")
TEST_FILE = re.compile(r"(^|/)(tests?/|test_)")
USUAL_FILES = ("server/app.py", "app.py", "main.py", "server.py")


class WebApp:
    """It stands where a `Server` does."""

    is_async = True
    # It has no environment that a policy could be played on directly.
    game = None

    def __init__(self, app: Any, guard: Guard) -> None:
        self.app, self.guard = app, guard
        self.fault: dict[str, Any] | None = None
        self.lifespan = contextlib.AsyncExitStack()

    async def start(self) -> None:
        self.state = await self.lifespan.enter_async_context(self.app.router.lifespan_context(self.app)) or {}

    async def answer(self, _number: int, _text: str) -> str:
        return json.dumps({"type": "error", "data": {"code": "RELAY_ERROR", "message": "its app has no socket"}})

    async def http(self, route: str, headers: list[tuple[str, str]], body: Any) -> dict[str, Any]:
        if route == "openapi.json":
            return {"status": 200, "body": self.app.openapi()}
        path, _, query = route.partition("?")
        sent = b"" if body is None else json.dumps(body).encode()
        own = [("host", "localhost"), ("content-type", "application/json"), ("content-length", str(len(sent)))]
        scope = {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.4"},
            "http_version": "1.1",
            "method": "GET" if body is None else "POST",
            "scheme": "http",
            "path": f"/{unquote(path)}",
            "raw_path": f"/{path}".encode(),
            "root_path": "",
            "query_string": query.encode(),
            "headers": [(name.lower().encode(), value.encode()) for name, value in [*own, *headers]],
            "client": ("127.0.0.1", 0),
            "server": ("localhost", 80),
            "state": dict(self.state),
        }
        incoming, outgoing = asyncio.Queue[Any](), list[Any]()
        incoming.put_nowait({"type": "http.request", "body": sent})

        async def send(message: Any) -> None:
            outgoing.append(message)

        try:
            await self.app(scope, incoming.get, send)
        except Exception as error:
            fault = self.guard.describe(error)
            place = f"{fault['file']}, line {fault['line']}: " if fault["line"] else ""
            return {"status": 500, "body": {"detail": place + fault["message"]}}
        text = b"".join(message.get("body", b"") for message in outgoing).decode(errors="replace")
        given = [(name.decode(), value.decode(errors="replace")) for name, value in outgoing[0]["headers"]]
        try:
            return {"status": outgoing[0]["status"], "headers": given, "body": json.loads(text)}
        except ValueError:
            return {"status": outgoing[0]["status"], "headers": given, "body": text}


async def find(project: Project) -> WebApp | None:
    """None if the project has no such app, or has one of OpenEnv's too."""
    sources = {path: project.files[path] for path in project.sources if not TEST_FILE.search(path)}
    if any("uvicorn" in text for text in sources.values()):
        # A file may start its server when it is run.
        with contextlib.suppress(ImportError):
            vars(importlib.import_module("uvicorn"))["run"] = lambda *arguments, **keywords: None
    if any(USES_STOCK_APP.search(text) for text in sources.values()):
        return None
    if not any("/step" in text for text in sources.values()):
        return None
    candidates = [path for path, text in sources.items() if MAKES_APP.search(text)]
    failures: list[Exception] = []
    for path in sorted(candidates, key=lambda path: ((*USUAL_FILES, path).index(path), path.count("/"))):
        try:
            await project.load(path)
        except Exception as error:
            if not is_from_starting(error):
                failures.append(error)
                continue
        for app in apps_of(sys.modules[project.module_name(path)]):
            found = WebApp(app, project.guard)
            await found.start()
            return found
    if failures:
        raise failures[0]
    return None


def is_from_starting(error: Exception) -> bool:
    """A last line that starts the server may read a port from arguments that it has not been given."""
    return "uvicorn.run(" in (traceback.extract_tb(error.__traceback__)[-1].line or "")


def apps_of(module: Any) -> list[Any]:
    """An app may be made by a function, for `uvicorn --factory`."""
    kind = importlib.import_module("fastapi").FastAPI
    apps = [value for value in vars(module).values() if isinstance(value, kind)]
    if not apps and hasattr(module, "create_app"):
        apps = [module.create_app()]
    return [app for app in apps if any("step" in path.split("/") for path in app.openapi()["paths"])]
