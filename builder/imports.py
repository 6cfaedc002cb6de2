"""Loading a library without the slow parts of it that a build has no use for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


@contextmanager
def put_off(module: str, function: str = "") -> Iterator[None]:
    """Meanwhile, importing the module gives a stand-in, which loads it once a name in it is wanted.

    The `function` can be imported from it, and loads it only if it is called.
    """
    if module in sys.modules:
        yield
        return

    def withdraw() -> None:
        if sys.modules.get(module) is stand_in:
            del sys.modules[module]

    def look_up(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        withdraw()
        return getattr(import_module(module), name)

    sys.modules[module] = stand_in = ModuleType(module)
    vars(stand_in)["__getattr__"] = look_up
    if function:
        setattr(stand_in, function, lambda *given, **keywords: look_up(function)(*given, **keywords))
    try:
        yield
    finally:
        withdraw()
