"""`--plain`: scrolling text, for screen readers and pipes."""

import asyncio
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyPressEvent
from prompt_toolkit.shortcuts import CompleteStyle

from client.console.company import clocks, is_counting
from client.console.console import Console
from client.console.understanding import MAX_LINE_CHARACTERS
from client.frontend import Command, News, Scene
from client.frontends.bridge import Bridge, ConsoleCompleter, Printer, Send
from client.frontends.keyboard import SiftedInput, is_in_burst, job_control, take_terminal_back, without_keys
from client.frontends.piped_input import PIPE
from client.frontends.transcript import Transcript, farewell
from client.panels.theme import STYLE, colour_depth, fragments
from client.system.streams import is_console, is_dumb_terminal
from client.text.markup import dim, flow, wrap_all
from client.text.words import plain_line


class PlainFrontEnd:
    """`--plain`: the game as scrolling text, with a prompt on a terminal and line by line from a pipe."""

    def __init__(self, ascii_only: bool, console: Console | None = None) -> None:
        self._ascii_only = ascii_only
        self._console = console or Console()
        self._bridge = Bridge[Scene, Command]()

    def show(self, scene: Scene, news: Sequence[News]) -> None:
        self._bridge.show(scene, news)

    async def run(self, send: Send) -> None:
        await self._bridge.run(self._interface, send)

    async def _interface(self, send: Send) -> None:
        printer = Printer(self._ascii_only)
        is_attended = is_console(sys.stdin) and is_console(sys.stdout)
        transcript = Transcript(self._console, send, printer, is_attended=is_attended)
        self._bridge.deliver_to(transcript.update)
        if not is_attended:
            await _follow_pipe(transcript, printer)
        elif is_dumb_terminal():
            await _converse_by_lines(transcript, printer)
        else:
            await self._converse(transcript, printer)
        # The end can come at any moment, even between two prompts, so it is told here and nowhere else.
        if transcript.is_over:
            transcript.flush()
            printer.print([] if transcript.has_told_result else farewell(self._console, printer.cells))

    async def _converse(self, transcript: Transcript, printer: Printer) -> None:
        console = self._console

        def toolbar() -> StyleAndTextTuples:
            line = session.default_buffer.text
            idle = [] if console.situation.question else [dim(console.headline())]
            lines = wrap_all(console.preview(line).lines if line.strip() else idle, printer.cells)
            lines += flow(clocks(console.situation), printer.cells) if is_counting(console.situation) else []
            return fragments("\n".join(lines), self._ascii_only)

        keys = job_control()
        keys.add("escape", eager=True)(lambda event: None)  # Or it would make the next letter an Alt key.
        was_in_burst = False

        @keys.add("enter")
        def accept(event: KeyPressEvent) -> None:
            nonlocal was_in_burst
            was_in_burst = is_in_burst(event)
            event.current_buffer.validate_and_handle()

        session: PromptSession[str] = PromptSession(
            "> ",
            completer=ConsoleCompleter(console),
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            bottom_toolbar=toolbar,
            style=STYLE,
            color_depth=colour_depth(),
            interrupt_exception=EOFError,
            key_bindings=keys,
            input=SiftedInput(),
        )
        self._bridge.on_foreground = partial(take_terminal_back, session.app)

        async def print_news() -> None:
            while not transcript.is_over:
                await transcript.changed.wait()
                async with in_terminal():
                    transcript.flush()
                if (match := console.situation.match) and match.curtain is not None:
                    session.default_buffer.history = InMemoryHistory()
                    session.default_buffer.reset(session.default_buffer.document)
                if console.ahead.returned and not session.default_buffer.text:
                    session.default_buffer.insert_text(console.ahead.returned.popleft())
                if transcript.take_bell():
                    session.output.bell()
            if not session.app.is_done:
                session.app.erase_when_done = True
                session.app.exit(exception=EOFError)

        async def count_down() -> None:
            while not transcript.is_over:
                await asyncio.sleep(1)
                if is_counting(console.situation):
                    session.app.invalidate()

        def begin() -> None:
            session.app.create_background_task(count_down())
            session.app.create_background_task(print_news())

        with suppress(EOFError):
            while not transcript.is_over:
                line = await session.prompt_async(
                    pre_run=begin, set_exception_handler=False, handle_sigint=False
                )
                transcript.enter(line or console.default_line, is_in_burst=was_in_burst)
                transcript.flush()


async def next_line() -> str | None:
    """None at the end of input. The thread is a daemon, so that a silent pipe cannot hold up the exit."""
    loop = asyncio.get_running_loop()
    arrived = asyncio.Event()

    def read() -> None:
        PIPE.wait_for_line()
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(arrived.set)

    threading.Thread(target=read, daemon=True).start()
    await arrived.wait()
    return PIPE.take_line()


async def _converse_by_lines(transcript: Transcript, printer: Printer) -> None:
    """For a terminal that cannot move its cursor, and so edits each line by itself."""
    reading = _start_reading(transcript)
    while not transcript.is_over:
        await transcript.changed.wait()
        if reading.done():
            if (line := reading.result()) is None:
                return
            printer.prompt_was_answered()
            transcript.enter(without_keys(line) or transcript.console.default_line)
            reading = reading if transcript.is_over else _start_reading(transcript)
        transcript.flush()
        if not transcript.is_over:
            printer.prompt("> ")


def _start_reading(transcript: Transcript) -> asyncio.Task[str | None]:
    reading = asyncio.create_task(next_line())
    reading.add_done_callback(lambda _: transcript.changed.set())
    return reading


def _needs_input(console: Console) -> bool:
    """Whether nothing more would come of staying once the input has ended."""
    situation = console.situation
    if lobby := situation.lobby:
        return lobby.is_host and not lobby.starts_when_full and console.is_settled
    match = situation.match
    is_my_seat = situation.is_playing and match is not None and match.is_networked and not match.away
    return console.is_settled and (console.is_asking or is_my_seat)


async def _follow_pipe(transcript: Transcript, printer: Printer) -> None:
    console = transcript.console
    reading = _start_reading(transcript)
    while not transcript.is_over:
        await transcript.changed.wait()
        transcript.flush()
        if transcript.is_over or not reading.done():
            continue
        if (line := reading.result()) is None:
            if console.last_line():
                transcript.enter(console.last_line())
            elif _needs_input(console):
                return
        elif not line.strip() or console.can_take(line):
            if line.strip():
                printer.print([f"> {plain_line(line[:MAX_LINE_CHARACTERS]).rstrip()}"])
                transcript.enter(line)
                transcript.flush()
            if not transcript.is_over:  # Or the next line would be lost to whatever follows.
                reading = _start_reading(transcript)
