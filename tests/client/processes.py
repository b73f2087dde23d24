"""The installed command, run on pipes or on a pseudo-terminal."""

import os
import select
import struct
import subprocess
import sys
import time
from contextlib import contextmanager

import pyte
import pytest

from tests.client.pointers import click_at

COMMAND = (sys.executable, "-m", "client")
PATIENCE_SECONDS = 60
needs_pty = pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a POSIX pseudo-terminal")


def run(*arguments, lines=()):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input="".join(f"{line}\n" for line in lines),
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE_SECONDS,
    )


class Seated:
    """A person at a real terminal."""

    def __init__(self, process, master, slave, columns, rows):
        self.process, self.master, self.slave = process, master, slave
        self.raw = b""
        self.company = []
        self._screen = pyte.Screen(columns, rows)
        self._screen.write_process_input = self.type
        self._stream = pyte.ByteStream(self._screen)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def type(self, keys):
        os.write(self.master, keys.encode())

    def wait_until(self, is_reached):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_reached():
            assert time.monotonic() < deadline, self.text
            self._read()

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def click(self, text):
        """The last place where it stands."""
        self.wait_for(text)
        y, line = [(y, line) for y, line in enumerate(self.text.split("\n")) if text in line][-1]
        self.type(click_at(line.index(text), y))

    def exit_status(self):
        self.wait_until(lambda: self.process.poll() is not None)
        while self._read():
            pass
        return self.process.returncode

    def _read(self):
        for other in self.company:  # A terminal that is not read would block its player.
            other._read_own(0)
        return self._read_own(0.05)

    def _read_own(self, seconds):
        data = os.read(self.master, 65536) if select.select([self.master], [], [], seconds)[0] else b""
        self.raw += data
        self._stream.feed(data)
        return data


@contextmanager
def on_terminal(
    *arguments, command=COMMAND, columns=100, rows=30, term="xterm-256color", is_controlling=False, home=None
):
    import fcntl
    import termios

    master, slave = os.openpty()
    fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))
    environment = os.environ | {"TERM": term} | ({"SALTLEDGER_HOME": str(home)} if home else {})
    take = (lambda: os.login_tty(0)) if is_controlling else None
    process = subprocess.Popen(
        [*command, *map(str, arguments)],
        stdin=slave,
        stdout=slave,
        stderr=slave,
        env=environment,
        preexec_fn=take,
    )
    try:
        yield Seated(process, master, slave, columns, rows)
    finally:
        process.kill()
        process.wait()
        os.close(master)
        os.close(slave)
