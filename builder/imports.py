"""Loading a library without the slow parts of it that a build has no use for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import Any


@contextmanager
def put_off(module: str, function: str) -> Iterator[None]:
    """Meanwhile, `from module import function` gives a function that loads the module only if it is called."""
    if module in sys.modules:
        yield
        return

    def call(*arguments: Any, **keywords: Any) -> Any:
        return getattr(import_module(module), function)(*arguments, **keywords)

    sys.modules[module] = stand_in = ModuleType(module)
    setattr(stand_in, function, call)
    try:
        yield
    finally:
        del sys.modules[module]
