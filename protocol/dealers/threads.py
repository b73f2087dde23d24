"""Shares the work on a deck among a few threads. libsodium lets go of the GIL, so they run side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

THREADS = 4
SMALLEST_BATCH = 8
"""Fewer multiplications than this take less time than starting a thread saves."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_batches(work: Callable[[Sequence[_Item]], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The result for each of a few runs of the items, in order."""
    count = min(THREADS, len(items) // SMALLEST_BATCH)
    if count < 2:
        return [work(items)]
    batches = [
        items[len(items) * index // count : len(items) * (index + 1) // count] for index in range(count)
    ]
    # A pool that outlived the call would hang in a forked process.
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(work, batches))


def for_each(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> tuple[_Result, ...]:
    batches = in_batches(lambda batch: list(map(work, batch)), items)
    return tuple(result for batch in batches for result in batch)
