"""`--plain`: scrolling text, for screen readers and pipes."""

import asyncio
import os
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.shortcuts import CompleteStyle

from client.frontend import News, Scene
from client.language.console import MAX_LINE_CHARACTERS, Console, Reply
from client.language.markup import bold, dim, mark, wrap_all
from client.language.narration import Message, append_merged
from client.language.previews import Marks
from client.language.questions import deck_text
from client.language.situation import Situation
from client.language.verb import Show
from client.output.terminal import Bridge, ConsoleCompleter, Printer, Send, rings_for
from client.screen.hand import hand_panel
from client.screen.lobby import seating
from client.screen.log import styled
from client.screen.port import port_panel
from client.screen.rivals import captains, rivals_panel
from client.screen.score_sheet import score_panel
from client.screen.sea_map import corsair_list, legend, sea_map
from client.screen.ship import ship_panel
from client.screen.theme import STYLE, colour_depth, fragments
from protocol.text import inert

RECALLED_MESSAGES = 40


def farewell(console: Console, cells: int) -> list[str]:
    """The score sheet, if there is a result, and where the match went."""
    situation = console.situation
    ending = situation.match.ending if situation.match else None
    if ending is None:
        return []
    has_result = ending.kind == "finished" and situation.has_begun
    lines = score_panel(situation, cells, console.history) if has_result else []
    lines.append(bold(console.headline()))
    return lines + [f"The match is saved in {inert(ending.file)}"] * bool(ending.file)


def panel_lines(console: Console, shown: Show, cells: int) -> list[str]:
    situation = console.situation
    match shown.panel:
        case "map":
            return [
                *sea_map(situation, cells, Marks()),
                *corsair_list(situation, cells),
                *legend(situation, cells),
            ]
        case "cards":
            return hand_panel(situation, cells, Marks(), as_text=True)
        case "ship":
            return ship_panel(situation, cells, as_text=True)
        case "port":
            return port_panel(situation, cells)
        case "rivals":
            return rivals_panel(situation, cells, shown.seat)
        case "log":
            return [styled(told) for told in console.log[-RECALLED_MESSAGES:]]
        case "score":
            return score_panel(situation, cells, console.history)


def _setting(console: Console, asked_before: tuple[int, str | None] | None, cells: int) -> list[str]:
    """What the question turns on. The large drawings come once for each step of a turn."""
    situation = console.situation
    state, question = situation.state, situation.question
    is_new_turn = asked_before is None or asked_before[0] != state.turn
    is_new_step = asked_before != (state.turn, question)
    has_ship = state.rules.has_ship_board

    def panel(shown: Show, is_wanted: bool) -> list[str]:
        return panel_lines(console, shown, cells) if is_wanted else []

    opens_turn = is_new_turn and question != "answer"
    return [
        *([dim(deck_text(state).capitalize()), *captains(situation, cells)] if opens_turn else []),
        *panel(Show("map"), opens_turn or (is_new_step and question in ("sail", "compass"))),
        *panel(Show("ship"), has_ship and (opens_turn or (is_new_step and question == "stow"))),
        *panel(Show("port"), has_ship and is_new_step and question == "stow" and state.in_port),
        *panel(
            Show("cards"), question in ("discard", "trade", "answer") or (is_new_step and question == "stow")
        ),
    ]


class _Transcript:
    """Turns a console's replies into lines. It lives on the interface's thread."""

    def __init__(self, console: Console, send: Send, printer: Printer) -> None:
        self.console = console
        self.is_over = False
        self.changed = asyncio.Event()
        self._send = send
        self._printer = printer
        self._told: list[Message] = []
        self._looks: deque[Reply] = deque()
        self._asked: tuple[int, str | None] | None = None
        self._last_prompt: object = None
        self._rings = False

    def update(self, scene: Scene, news: Sequence[News]) -> None:
        before = self.console.situation
        reply = self.console.update(scene, news)
        self._rings |= rings_for(before, self.console.situation, reply)
        self._take(reply)

    def enter(self, line: str) -> None:
        self._take(self.console.enter(line))

    def _take(self, reply: Reply) -> None:
        for command in reply.commands:
            self._send(command)
        for told in reply.messages:
            append_merged(self._told, told)
        self._looks.append(reply)
        self.is_over |= reply.quit or self.console.situation.has_ended
        self.changed.set()

    def flush(self) -> None:
        """Print all that is new: what happened, what was asked for, and the question."""
        self.changed.clear()
        console, printer, cells = self.console, self._printer, self._printer.cells
        told, self._told = self._told, []
        printer.say(f"\n{bold(each.marked)}" if each.tone == "turn" else styled(each) for each in told)
        while self._looks:
            reply = self._looks.popleft()
            printer.print(reply.page(cells) if reply.page else [])
            printer.print(panel_lines(console, reply.show, cells) if reply.show else [])
        if self.is_over:
            printer.print(farewell(console, cells))
        elif console.is_settled:
            self._ask(console.situation, cells)

    def _ask(self, situation: Situation, cells: int) -> None:
        console, printer, match = self.console, self._printer, situation.match
        lines = [mark("gold", console.lesson())] * bool(console.lesson()) + [bold(console.headline())]
        lines += [f"  {choice}" for choice in console.choices()]
        if situation.lobby:
            prompt: object = (situation.lobby.people, situation.lobby.arrivals)
        elif match and situation.question:
            prompt = (match.position, *lines)
        elif match:
            # Of waits, only the unusual are worth a line.
            absent = [seat for seat in match.waiting_for if match.people[seat].link == "offline"]
            prompt = (absent, match.ballots, match.away, match.activity == "shuffling", console.is_confirming)
            if not any(prompt):
                self._last_prompt = prompt
        if prompt == self._last_prompt:
            return
        if situation.lobby:
            printer.print(seating(situation, situation.lobby, cells))
            printer.say(situation.lobby.notes if self._last_prompt is None else ())
        elif situation.question and not console.is_confirming:
            printer.print(_setting(console, self._asked, cells))
            self._asked = (situation.state.turn, situation.question)
        self._last_prompt = prompt
        printer.say(lines)

    def take_bell(self) -> bool:
        rings, self._rings = self._rings, False
        return rings


class PlainFrontEnd:
    def __init__(self, ascii_only: bool, console: Console | None = None) -> None:
        self._ascii_only = ascii_only
        self._console = console or Console()
        self._bridge = Bridge()

    def show(self, scene: Scene, news: Sequence[News]) -> None:
        self._bridge.show(scene, news)

    async def run(self, send: Send) -> None:
        await self._bridge.run(self._interface, send)

    async def _interface(self, send: Send) -> None:
        printer = Printer(self._ascii_only)
        transcript = _Transcript(self._console, send, printer)
        is_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
        self._bridge.deliver_to(transcript.update)
        await (self._converse if is_terminal else _follow_pipe)(transcript, printer)

    async def _converse(self, transcript: _Transcript, printer: Printer) -> None:
        console = self._console

        def toolbar() -> StyleAndTextTuples:
            line = session.default_buffer.text
            idle = [] if console.situation.question else [dim(console.headline())]
            lines = wrap_all(console.preview(line).lines if line.strip() else idle, printer.cells)
            return fragments("\n".join(lines), self._ascii_only)

        session: PromptSession[str] = PromptSession(
            "> ",
            completer=ConsoleCompleter(console),
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            bottom_toolbar=toolbar,
            style=STYLE,
            color_depth=colour_depth(),
            interrupt_exception=EOFError,
        )

        async def print_news() -> None:
            while not transcript.is_over:
                await transcript.changed.wait()
                async with in_terminal():
                    transcript.flush()
                if transcript.take_bell():
                    session.output.bell()
            session.app.erase_when_done = True
            session.app.exit(exception=EOFError)

        def begin() -> None:
            session.app.create_background_task(print_news())

        with suppress(EOFError):
            while not transcript.is_over:
                line = await session.prompt_async(
                    pre_run=begin, set_exception_handler=False, handle_sigint=False
                )
                transcript.enter(line)
                transcript.flush()


async def _read_line() -> str | None:
    """None at the end of input. The thread is a daemon, so that a silent pipe cannot hold up the exit."""
    loop = asyncio.get_running_loop()
    arrived: asyncio.Future[str | None] = loop.create_future()

    def read() -> None:
        # Byte by byte and unbuffered: a daemon that held the buffer's lock would abort the interpreter.
        data = bytearray()
        byte = b""
        with suppress(OSError):
            while (byte := os.read(0, 1)) not in (b"", b"\n"):
                if len(data) <= 4 * MAX_LINE_CHARACTERS:
                    data += byte
        line = data.decode("utf-8", "replace") if data or byte else None
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(lambda: None if arrived.done() else arrived.set_result(line))

    threading.Thread(target=read, daemon=True).start()
    return await arrived


def _needs_input(console: Console) -> bool:
    """Whether nothing more would come of staying once the input has ended."""
    situation = console.situation
    if situation.lobby:
        return situation.lobby.is_host and console.is_settled
    match = situation.match
    is_my_seat = situation.is_playing and match is not None and match.is_networked and not match.away
    return console.is_settled and (console.is_asking or is_my_seat)


async def _follow_pipe(transcript: _Transcript, printer: Printer) -> None:
    console = transcript.console
    reading = asyncio.create_task(_read_line())
    reading.add_done_callback(lambda _: transcript.changed.set())
    while not transcript.is_over:
        await transcript.changed.wait()
        transcript.flush()
        if transcript.is_over or not reading.done():
            continue
        if (line := reading.result()) is None:
            if _needs_input(console):
                return
        elif not line.strip() or console.can_take(line):
            if line.strip():
                printer.print([f"> {inert(line[:MAX_LINE_CHARACTERS])}"])
                transcript.enter(line)
                transcript.flush()
            reading = asyncio.create_task(_read_line())
            reading.add_done_callback(lambda _: transcript.changed.set())
