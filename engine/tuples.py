"""Edits to tuples, which is what the state is made of."""

from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def replaced(items: tuple[_Item, ...], index: int, item: _Item) -> tuple[_Item, ...]:
    edited = list(items)
    edited[index] = item
    return tuple(edited)


def without(items: tuple[_Item, ...], removed: Iterable[_Item]) -> tuple[_Item, ...]:
    """Take out one copy of each removed item. Raises ValueError if one is missing."""
    rest = list(items)
    for item in removed:
        rest.remove(item)
    return tuple(rest)
