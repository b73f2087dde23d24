"""What both prompt_toolkit front ends need: a thread of their own, completion, and printing."""

import asyncio
import shutil
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

import trio
from prompt_toolkit import print_formatted_text
from prompt_toolkit.application import create_app_session, get_app_session
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.output import Output
from prompt_toolkit.output.vt100 import Vt100_Output

from client.console.console import Console
from client.console.reply import Reply
from client.console.sharing import clipboard_sequence
from client.frontend import Command, News, Notice
from client.panels.theme import STYLE, colour_depth, fragments, in_ascii
from client.situation import Situation
from client.system.streams import is_console, is_dumb_terminal, writes_unicode
from client.text.markup import bare, quoted

Send = Callable[[Command], None]
WIDEST_TEXT = 100

_Scene = TypeVar("_Scene")
_Command = TypeVar("_Command")


class Bridge(Generic[_Scene, _Command]):
    """Trio owns the main thread, and prompt_toolkit needs asyncio, so an interface runs in a worker."""

    def __init__(self) -> None:
        self._shown: deque[tuple[_Scene, Sequence[News]]] = deque()
        self._lock = threading.Lock()
        self._task: asyncio.Task[None] | None = None
        self._is_cancelled = False
        self.on_foreground: Callable[[], None] = lambda: None
        """For the interface to set. It is called when the process is let go on after a stop."""
        self._receive: Callable[[_Scene, Sequence[News]], None] | None = None

    def show(self, scene: _Scene, news: Sequence[News]) -> None:
        self._shown.append((scene, tuple(news)))
        with self._lock:
            if self._task:
                self._task.get_loop().call_soon_threadsafe(self._deliver)

    def deliver_to(self, receive: Callable[[_Scene, Sequence[News]], None]) -> None:
        """Called by the interface once it is ready. What was shown before is delivered first."""
        self._receive = receive
        asyncio.get_running_loop().call_soon(self._deliver)

    def _deliver(self) -> None:
        while self._shown and self._receive:
            self._receive(*self._shown.popleft())

    async def run(
        self,
        interface: Callable[[Callable[[_Command], None]], Coroutine[Any, Any, None]],
        send: Callable[[_Command], None],
    ) -> None:
        """A cancellation or a fault ends the interface, and waits until it has restored the terminal."""
        token, self._is_cancelled = trio.lowlevel.current_trio_token(), False
        faults: list[BaseException] = []

        def stop_for_fault(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
            faults.append(context.get("exception") or RuntimeError(context["message"]))
            self._cancel()

        async def host() -> None:
            asyncio.get_running_loop().set_exception_handler(stop_for_fault)
            with self._lock:
                if self._is_cancelled:
                    return
                self._task = asyncio.current_task()
            try:
                with create_app_session(), suppress(asyncio.CancelledError):
                    await interface(lambda command: token.run_sync_soon(send, command))
            finally:
                with self._lock:
                    self._task = self._receive = None

        async def pass_on_cancellation() -> None:
            try:
                await trio.sleep_forever()
            finally:
                self._cancel()

        async with trio.open_nursery() as nursery:
            nursery.start_soon(pass_on_cancellation)
            if hasattr(signal, "SIGCONT") and threading.current_thread() is threading.main_thread():
                nursery.start_soon(self._notice_foreground)
            await trio.to_thread.run_sync(lambda: asyncio.run(host()))
            nursery.cancel_scope.cancel()
        if faults:
            raise faults[0]

    async def _notice_foreground(self) -> None:
        with trio.open_signal_receiver(signal.Signals["SIGCONT"]) as signals:
            async for _ in signals:
                with self._lock:
                    if self._task:
                        self._task.get_loop().call_soon_threadsafe(self.on_foreground)

    def _cancel(self) -> None:
        with self._lock:
            if self._task and not self._is_cancelled:
                self._task.get_loop().call_soon_threadsafe(self._task.cancel)
            self._is_cancelled = True


def _votes_awaited(situation: Situation) -> set[tuple[int, ...]]:
    """Those that wait for the player, or are about them."""
    ballots = situation.match.ballots if situation.match else ()
    return {each.accused for each in ballots if situation.scene.seat in (*each.waiting_for, *each.accused)}


def rings_for(before: Situation, now: Situation, reply: Reply, news: Sequence[News] = ()) -> bool:
    """The bell is for a vote, a call, or a move after a wait. Not for each step of one's own turn."""
    if _votes_awaited(now) - _votes_awaited(before) or any(isinstance(n, Notice) and n.rings for n in news):
        return True
    if not now.question or before.question or reply.commands or not before.has_begun:
        return False
    is_my_turn = now.state.active == now.view.seat
    return (
        not is_my_turn
        or now.question == "answer"
        or (now.question in ("discard", "trade") and not now.state.purchases and not now.state.offers_made)
    )


def _write_escape(output: Output, sequence: str) -> None:
    # A Windows console that takes no escape codes would print it.
    if isinstance(getattr(output, "vt100_output", output), Vt100_Output):
        output.write_raw(sequence)
    output.flush()


def copy_to_clipboard(output: Output, text: str) -> None:
    _write_escape(output, clipboard_sequence(text))


class ConsoleCompleter(Completer):
    def __init__(self, console: Console) -> None:
        self._console = console

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        start, options = self._console.completions(document.text_before_cursor)
        for word, note in options.items():
            yield Completion(word, -len(start), display_meta=bare(note))


class Printer:
    """Styled on a terminal. Elsewhere it is bare text, with commands in backquotes."""

    def __init__(self, ascii_only: bool) -> None:
        self._ascii_only = ascii_only or not writes_unicode()
        self._is_styled = is_console(sys.stdout) and not is_dumb_terminal()
        self._is_at_prompt = False

    @property
    def cells(self) -> int:
        return min(WIDEST_TEXT, shutil.get_terminal_size().columns) if self._is_styled else 80

    def print(self, lines: Iterable[str]) -> None:
        if self._is_styled:
            text = FormattedText(part for line in lines for part in fragments(f"{line}\n", self._ascii_only))
            print_formatted_text(text, end="", style=STYLE, color_depth=colour_depth(), flush=True)
        else:
            plain = "".join(f"{bare(line).rstrip()}\n" for line in lines)
            if plain and self._is_at_prompt:
                plain, self._is_at_prompt = f"\n{plain}", False
            print(in_ascii(plain) if self._ascii_only else plain, end="", flush=True)

    def prompt(self, text: str) -> None:
        """Unless it is showing already. What is printed next starts on a line of its own."""
        if not self._is_at_prompt:
            print(text, end="", flush=True)
        self._is_at_prompt = True

    def prompt_was_answered(self) -> None:
        self._is_at_prompt = False

    def wipe(self) -> None:
        """The screen, and what has scrolled off it."""
        if not self._is_styled:
            self.print([""] * shutil.get_terminal_size().lines)
        else:
            output = get_app_session().output
            output.erase_screen()
            output.cursor_goto(0, 0)
            _write_escape(output, "\x1b[3J")

    def copy(self, text: str) -> None:
        if self._is_styled:
            copy_to_clipboard(get_app_session().output, text)

    def say(self, sentences: Iterable[str]) -> None:
        """Each on one line, however long, for the terminal to wrap and a screen reader to read whole."""
        self.print(sentences if self._is_styled else map(quoted, sentences))
