"""Reading typed lines from a pipe or a file."""

import os
import sys
import threading
from contextlib import suppress

MAX_LINE_BYTES = 4096


def read_piped_line() -> str | None:
    """None at the end of input. It blocks, and is safe to leave waiting in a daemon thread."""
    # Byte by byte and unbuffered: a daemon that held the buffer's lock would abort the interpreter.
    data = bytearray()
    byte = b""
    with suppress(OSError):
        while (byte := os.read(0, 1)) not in (b"", b"\n"):
            if len(data) < MAX_LINE_BYTES:
                data += byte
    return data.decode(sys.stdin.encoding, "replace") if data or byte else None


class _Pipe:
    """A read cannot be called off, so a front end that ends during one leaves its line to the next."""

    def __init__(self) -> None:
        self._reading = threading.Lock()
        self._untaken: list[str | None] = []

    def wait_for_line(self) -> None:
        """It blocks, as `read_piped_line` does."""
        with self._reading:
            if not self._untaken:
                self._untaken.append(read_piped_line())

    def take_line(self) -> str | None:
        """The one that was waited for."""
        return self._untaken.pop()


PIPE = _Pipe()
