"""The adapters for trainers are tested without torch, so stand-ins take the place of what they import."""

import importlib
import sys
from types import ModuleType

import pytest


@pytest.fixture
def import_beside(monkeypatch):
    """Imports one of the package's modules anew, beside stand-in modules with the members given."""

    def load(name, stand_ins):
        for stand_in, members in stand_ins.items():
            module = ModuleType(stand_in)
            vars(module).update(members)
            monkeypatch.setitem(sys.modules, stand_in, module)
        importlib.import_module(name)
        return sys.modules.pop(name)

    return load
