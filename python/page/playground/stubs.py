"""Stands in for the parts of OpenEnv that need a web server or a network, so that users' imports of them work."""

import importlib.abc
import importlib.machinery
import importlib.util
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

NO_NETWORK = "code in the page has no network, so it cannot connect to a server"
SERVER_MODULES = tuple(f"openenv.core.env_server.{name}" for name in ("http_server", "route_config", "web_interface"))
CLIENT_MODULES = tuple(f"openenv.core.{name}_client" for name in ("env", "generic", "sync", "mcp"))

# The arguments of each call of `create_app`: the environment, and the classes of its actions, observations and resets.
created_apps: list[tuple[Any, Any, Any, Any]] = []
# The functions that answer GET on the latest of those apps, by their paths.
routes: dict[str, Any] = {}


class App:
    """It takes whatever routes and middleware are added to it."""

    def get(self, path: str, **keywords: Any) -> Callable[[Any], Any]:
        return lambda handler: routes.setdefault(path, handler)

    def __getattr__(self, name: str) -> "App":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *arguments: Any, **keywords: Any) -> "App":
        return self


class Client:
    def __class_getitem__(cls, types: Any) -> type:
        return cls

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        raise ConnectionError(NO_NETWORK)


def create_app(env: Any, action_cls: Any = None, observation_cls: Any = None, *more: Any, **keywords: Any) -> App:
    routes.clear()
    created_apps.append((env, action_cls, observation_cls, keywords.get("reset_observation_cls")))
    return App()


class Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def __init__(self, modules: tuple[str, ...]) -> None:
        self.modules = modules

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        return importlib.util.spec_from_loader(name, self) if name in self.modules else None

    def exec_module(self, module: ModuleType) -> None:
        clients = ("EnvClient", "GenericEnvClient", "SyncEnvClient", "MCPToolClient", "MCPClientBase")
        vars(module).update(dict.fromkeys(clients, Client), GenericAction=dict)
        vars(module).update(create_app=create_app, create_fastapi_app=create_app, create_web_interface_app=create_app)
        vars(module).update(WebInterfaceManager=App(), load_environment_metadata=App())
        vars(module).update(HTTPEnvServer=create_app, GetEndpointConfig=App())


def install(modules: tuple[str, ...] = SERVER_MODULES + CLIENT_MODULES) -> None:
    if not any(isinstance(finder, Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, Finder(modules))
