"""Shares the work on a deck with a second thread. libsodium lets go of the GIL, so both run at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

FEWEST_TO_SHARE = 16
"""With fewer multiplications, waking the thread costs more than it saves."""

_HELPER = ThreadPoolExecutor(1, "dealer")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_batches(work: Callable[[Sequence[_Item]], _Result], items: Sequence[_Item]) -> list[_Result]:
    """The result for each half of the items, in order, or for all of them if they are few."""
    if len(items) < FEWEST_TO_SHARE:
        return [work(items)]
    first, second = items[: len(items) // 2], items[len(items) // 2 :]
    helped = _HELPER.submit(work, second)
    # The helper may be busy for another caller or, in a forked process, gone. Then nobody waits for it.
    return [work(first), work(second) if helped.cancel() else helped.result()]


def for_each(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> tuple[_Result, ...]:
    batches = in_batches(lambda batch: list(map(work, batch)), items)
    return tuple(result for batch in batches for result in batch)
