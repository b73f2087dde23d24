"""Shares the work on a deck with a second thread. libsodium lets go of the GIL, so both run at once."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

FEWEST_TO_SHARE = 16
"""With fewer multiplications, waking the thread costs more than it saves."""

_HELPER = ThreadPoolExecutor(1, "dealer")
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_batches(work: Callable[[Iterable[_Item]], _Result], items: Sequence[_Item]) -> list[_Result]:
    """A result from each thread. Each takes the next item when it is free, so both end together."""
    if len(items) < FEWEST_TO_SHARE:
        return [work(items)]
    waiting = deque(items)
    helped = _HELPER.submit(work, _taken_from(waiting))
    own = work(_taken_from(waiting))
    # The helper may be busy for another caller or, in a forked process, gone. Then nobody waits for it.
    return [own] if helped.cancel() else [own, helped.result()]


def for_each(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> tuple[_Result, ...]:
    """In order."""
    batches = in_batches(lambda places: {place: work(items[place]) for place in places}, range(len(items)))
    results = {place: result for batch in batches for place, result in batch.items()}
    return tuple(results[place] for place in range(len(items)))


def _taken_from(waiting: deque[_Item]) -> Iterator[_Item]:
    with suppress(IndexError):
        while True:
            yield waiting.popleft()
