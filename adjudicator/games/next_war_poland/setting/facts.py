"""Changes to the facts that are mappings."""

from collections.abc import Mapping
from typing import TypeVar

from adjudicator.engine.state import Fact, State

Key = TypeVar("Key")
Value = TypeVar("Value")


def forget(state: State, fact: Fact[Mapping[Key, Value]], key: object) -> None:
    state[fact] = {each: value for each, value in state[fact].items() if each != key}


def count_up(state: State, fact: Fact[Mapping[Key, int]], key: Key, by: int = 1) -> None:
    state[fact] = {**state[fact], key: state[fact].get(key, 0) + by}
