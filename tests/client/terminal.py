"""The real full-screen application, on an emulated terminal that a test can type into and read."""

import asyncio
import io
from contextlib import contextmanager, suppress

import pyte
from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.output.vt100 import Vt100_Output

from client.frontends.full_screen import Screen
from client.frontends.screen.window import Look

ENTER, TAB, SHIFT_TAB, ESCAPE, CLEAR = "\r", "\t", "\x1b[Z", "\x1b", "\x15"
UP, DOWN, RIGHT, LEFT, PAGE_UP, PAGE_DOWN = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D", "\x1b[5~", "\x1b[6~"


class Terminal:
    def __init__(self, keyboard, columns, rows):
        self.size = Size(rows, columns)
        self.written = io.StringIO()
        self.output = Vt100_Output(
            self.written, lambda: self.size, "xterm", ColorDepth.DEPTH_8_BIT, enable_cpr=False
        )
        self.loop = asyncio.new_event_loop()
        self.screen = None
        self._keyboard = keyboard
        self._is_unread = False
        read_keys = keyboard.read_keys

        def note_reading():
            self._is_unread = False
            return read_keys()

        keyboard.read_keys = note_reading  # On Windows a thread passes the keys on, in its own time.

    def press(self, keys):
        """Returns once the keys are handled and the screen is redrawn."""
        self._is_unread = bool(keys)
        self._keyboard.send_text(keys)
        self.settle()

    def is_left_by_escape(self):
        """Presses Esc past the parser, which would wait a while for the rest of a sequence."""
        application = self.screen.application

        def press():
            application.key_processor.feed(KeyPress(Keys.Escape))
            application.key_processor.process_keys()

        self.loop.call_soon(press, context=application.context)
        self.settle()
        return not application.is_running

    def resize(self, columns, rows):
        self.size = Size(rows, columns)
        self.screen.application.invalidate()
        self.settle()

    def settle(self):
        async def run_until_idle():
            application, idle = self.screen.application, 0
            while idle < 6:
                await asyncio.sleep(0)
                is_busy = application.invalidated or self._is_unread
                idle = 0 if is_busy and application.is_running else idle + 1

        self.loop.run_until_complete(run_until_idle())

    def picture(self):
        """Drawn afresh, since emulating every frame of a game would be slow."""
        start = self.written.tell()
        self.screen.application.renderer.clear()
        self.resize(self.size.columns, self.size.rows)
        emulated = pyte.Screen(self.size.columns, self.size.rows)
        pyte.Stream(emulated).feed(self.written.getvalue()[start:])
        return emulated

    @property
    def lines(self):
        cells = self.picture().buffer
        return [
            "".join(cells[y][x].data for x in range(self.size.columns)).rstrip()
            for y in range(self.size.rows)
        ]

    @property
    def text(self):
        return "\n".join(self.lines)


@contextmanager
def full_screen(table, columns=120, rows=36, ascii_only=False, has_mouse=True, has_motion=False):
    """`table` is a `Tabletop`, or anything else with a console."""
    with create_pipe_input() as keyboard:
        terminal = Terminal(keyboard, columns, rows)
        with create_app_session(keyboard, terminal.output):
            terminal.screen = Screen(
                table.console,
                lambda command: terminal.loop.call_soon(table.obey, command),
                Look(ascii_only, has_mouse, has_motion),
            )
            table.front_end = terminal.screen
            running = terminal.loop.create_task(
                terminal.screen.application.run_async(set_exception_handler=False, handle_sigint=False)
            )
            faults = []
            terminal.loop.set_exception_handler(lambda loop, context: faults.append(context))
            terminal.settle()
            try:
                yield terminal
            finally:
                table.front_end = None
                running.cancel()
                with suppress(asyncio.CancelledError):
                    terminal.loop.run_until_complete(running)
                terminal.loop.close()
                assert not faults, faults
