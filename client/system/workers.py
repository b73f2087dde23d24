"""Processes for work that should use every core."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import active_children, get_context, parent_process
from typing import Any, TypeVar

from client.errors import Failure

MAX_WORKERS = 61
"""The most that a process pool takes on Windows."""

MOST_HELPERS = 8
"""For a few seconds of work, more would cost more to start than they save."""

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def _ignore_interrupts() -> Any:
    """Returns the handler that there was."""
    return signal.signal(signal.SIGINT, signal.SIG_IGN)


def _begin_work() -> None:
    _ignore_interrupts()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed has no chance to end its workers."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


class _DeafPool(ProcessPoolExecutor):
    def submit(self, work: Callable[..., _Result], /, *args: Any, **kwargs: Any) -> Future[_Result]:
        # Workers start in here. On POSIX they inherit this, long before their initializer has run.
        handler = _ignore_interrupts()
        try:
            return super().submit(work, *args, **kwargs)
        finally:
            signal.signal(signal.SIGINT, handler)


@contextmanager
def worker_pool(size: int, *, is_abandoned: bool = False) -> Iterator[ProcessPoolExecutor]:
    """Its workers leave Ctrl-C to this process, and work that is not yet begun is dropped on leaving.

    If it `is_abandoned`, so is work that has begun.
    """
    others = set(active_children())
    # Spawned, since a fork would copy a progress bar's thread mid-stroke.
    pool = _DeafPool(min(size, MAX_WORKERS), get_context("spawn"), initializer=_begin_work)
    try:
        yield pool
    finally:
        for worker in set(active_children()) - others if is_abandoned else ():
            worker.kill()
        pool.shutdown(cancel_futures=True)


async def work_through(
    work: Callable[[_Task], _Result], tasks: Sequence[_Task], take: Callable[[int, _Result], None]
) -> None:
    """On every core, about in order. `take` gets each index and result. Cancelling stops it at once."""
    import trio

    cores, waiting = min(len(tasks), os.cpu_count() or 1, MOST_HELPERS), iter(enumerate(tasks))

    async def feed(pool: ProcessPoolExecutor) -> None:
        for index, task in waiting:
            try:
                result = await trio.to_thread.run_sync(pool.submit(work, task).result, abandon_on_cancel=True)
            except BrokenExecutor as error:
                raise Failure("A worker process was ended from outside. Try again.") from error
            take(index, result)

    with worker_pool(max(1, cores), is_abandoned=True) as pool:
        async with trio.open_nursery() as nursery:
            for _ in range(cores + 1):  # One more, so that no worker waits for its next task.
                nursery.start_soon(feed, pool)
