"""Working something out only once."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Value = TypeVar("Value")
_UNKNOWN = object()


class Remembering:
    """Copies share a memo, so a subclass that changes takes a new one instead of emptying it."""

    __slots__ = ("_memo",)
    _memo: dict[Hashable, Any]

    def remember(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        memo = self._memo
        found: Value = memo.get(key, _UNKNOWN)
        if found is _UNKNOWN:
            found = memo[key] = work_out()
        return found

    def recall(self, key: Hashable) -> Any:
        """What `remember` has for a key, if anything."""
        return self._memo.get(key)

    def forget(self) -> None:
        self._memo = {}
