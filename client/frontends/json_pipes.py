"""Standard output and input under `--json`. Neither may hold up the other players."""

import json
import os
import sys
import threading
from collections import deque

import trio

from client.errors import Failure
from client.frontends.piped_input import PIPE

MAX_UNREAD_LINES = 100_000

Line = dict[str, object]


class JsonWriter:
    def __init__(self) -> None:
        self._unwritten: deque[str] = deque()
        self._printing = threading.Lock()

    @property
    def has_unwritten(self) -> bool:
        return bool(self._unwritten)

    def put(self, *lines: Line) -> None:
        self._unwritten += [json.dumps(line) + "\n" for line in lines]
        if len(self._unwritten) > MAX_UNREAD_LINES:
            raise Failure(f"Nothing has read the last {MAX_UNREAD_LINES} lines of standard output.")

    async def write(self) -> None:
        await trio.to_thread.run_sync(self._print, abandon_on_cancel=True)

    async def write_the_rest(self) -> None:
        """Even while being cancelled."""
        with trio.move_on_after(1, shield=True):
            await self.write()

    def _print(self) -> None:
        # The descriptor is written directly: a thread left waiting must not hold the lock of `sys.stdout`.
        with self._printing:
            data = "".join(self._unwritten.popleft() for _ in range(len(self._unwritten))).encode()
            while data:
                data = data[os.write(sys.stdout.fileno(), data) :]


async def next_piped_line() -> str | None:
    """None at the end of input."""
    await trio.to_thread.run_sync(PIPE.wait_for_line, abandon_on_cancel=True)
    return PIPE.take_line()
