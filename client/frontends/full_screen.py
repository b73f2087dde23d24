"""The full-screen front end."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import get_args

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent

from client.console.company import is_counting
from client.console.console import Console
from client.console.previews import Marks
from client.console.questions import CLOCK_SECONDS, is_clock_shown
from client.console.reply import Reply
from client.console.verbs.market import line_to_answer
from client.console.verbs.verb import Panel, Show
from client.frontend import Command, MatchScene, News, Notice, Scene
from client.frontends.bridge import Bridge, ConsoleCompleter, Printer, copy_to_clipboard, rings_for
from client.frontends.keyboard import is_in_burst, take_terminal_back
from client.frontends.screen.focus import Focus
from client.frontends.screen.keys import Action, When, keys_page
from client.frontends.screen.layout import compose, current_panel
from client.frontends.screen.motion import FRAME_SECONDS, Motion
from client.frontends.screen.window import SCROLL_ROWS, Look, PointingWindow
from client.frontends.transcript import farewell
from client.pointing.writing import likelihood, line_for
from client.situation import Situation
from client.system.streams import may_draw_lines_wide
from client.text.things import Thing

_KEYS = "Mouse and keys"
_SETTLING_SECONDS = 1.5
"""For so long after a posting has changed, a click may have been meant for its old terms."""
TORN_LINES = "If the lines of this screen look torn, your terminal draws them wide: play with --ascii."


def _standing(situation: Situation) -> object:
    """A reply that was given before any of this changed may now be untrue."""
    ballots = situation.match.ballots if situation.match else None
    turn = situation.state.turn if situation.has_begun else 0
    return turn, ballots, [person.link == "offline" for person in situation.scene.people]


class Screen(PointingWindow):
    """A console on the full screen. It lives on the interface's thread."""

    def __init__(self, console: Console, send: Callable[[Command], None], look: Look) -> None:
        self._console = console
        self._send = send
        console.is_stepping_out = False
        self._has_motion = look.has_motion
        self._focus = Focus()
        self._motion = Motion()
        self._has_skipped = False
        self._is_sharing = False
        self._is_typist = False
        self._terms_changed_at = -math.inf
        self._redraw: asyncio.TimerHandle | None = None
        super().__init__(
            Buffer(multiline=False, completer=ConsoleCompleter(console), on_text_changed=self._edited), look
        )

    def update(self, scene: Scene, news: Sequence[News]) -> None:
        """Never touches what is being typed, unless the keyboard has changed hands."""
        console = self._console
        before, memory = console.situation, console.memory
        reply = console.update(scene, news)
        if rings_for(before, console.situation, reply, news):
            self.application.output.bell()
        if console.memory is not memory:
            self._start_afresh()
        if any(console.situation.postings.get(seat) != posting for seat, posting in before.postings.items()):
            self._terms_changed_at = time.monotonic()
        self._obey(reply, before)

    def _start_afresh(self) -> None:
        self._focus = Focus()
        self._motion.skip()
        self.point_afresh()
        if isinstance(scene := self._console.situation.scene, MatchScene) and scene.is_shared:
            self.buffer.history = InMemoryHistory()
            self.buffer.reset()

    def draw(self, columns: int, rows: int) -> tuple[list[str], int]:
        focus, cycle = self._focus, self.buffer.complete_state
        focus.line, focus.cycling = self.buffer.text, cycle.original_document.text if cycle else None
        focus.inspected, focus.moment = self.pointer.thing, self._motion.moment(time.monotonic())
        self._redraw_in_time()
        return compose(self._console, focus, columns, rows)

    def _redraw_in_time(self) -> None:
        """A screen on which nothing moves or counts is left alone."""
        if self._redraw:
            self._redraw.cancel()
        situation = self._console.situation
        if self._motion.is_playing or is_counting(situation) or is_clock_shown(situation):
            seconds = (
                FRAME_SECONDS if self._motion.is_playing else 1 if is_counting(situation) else CLOCK_SECONDS
            )
            self._redraw = asyncio.get_running_loop().call_later(seconds, self.application.invalidate)

    def _obey(self, reply: Reply, before: Situation) -> None:
        focus = self._focus
        self._notice_change(before)
        for command in reply.commands:
            self._send(command)
        for told in reply.messages:
            if told.tone in ("refusal", "hint", "warning", "notice") and not told.routine:
                focus.reply = told
        if reply.page or reply.show:
            focus.page, focus.page_title, focus.scroll = reply.page, reply.page_title, 0
            focus.chosen, self._is_sharing = reply.show or focus.chosen, bool(reply.clipboard)
        if reply.clipboard:
            copy_to_clipboard(self.application.output, reply.clipboard)
        if self._has_motion:
            self._motion.add(reply.sights, time.monotonic())
        if self._console.ahead.returned:
            # Not at once, since more of the burst may be about to be typed on the line.
            asyncio.get_running_loop().call_soon(self._offer_returned_line)
        if reply.quit:
            self.exit()
        self.application.invalidate()

    def _offer_returned_line(self) -> None:
        if self._console.ahead.returned and not self.buffer.text:
            said = self._focus.reply
            self.buffer.insert_text(self._console.ahead.returned.popleft())
            self._focus.reply = said
            self.application.invalidate()

    def _notice_change(self, before: Situation) -> None:
        """What was said, picked or looked at for one question does not outlast it."""
        now, focus = self._console.situation, self._focus
        if _standing(before) != _standing(now):
            focus.reply = None
        if now.question != before.question or now.has_ended != before.has_ended:
            focus.reply = None
            if focus.picked and before.question:
                self._write("", None)
            if now.question or now.has_ended:
                self.point_afresh()
                if not self.buffer.text and not focus.page:
                    focus.chosen, focus.scroll = None, 0

    def _enter(self, line: str, *, is_in_burst: bool = False) -> None:
        before, focus = self._console.situation, self._focus
        reply = self._console.enter(line, is_in_burst=is_in_burst)
        focus.reply, focus.page, focus.scroll = focus.reply if is_in_burst else None, None, 0
        if reply.commands or self._console.situation is not before or focus.chosen == Show("score"):
            focus.chosen = None
            self.point_afresh()
        self._obey(reply, before)

    def _write(self, line: str, picked: Thing | None) -> None:
        self.buffer.on_text_changed -= self._edited
        self.buffer.document = Document(f"{line} " if line else "")
        self.buffer.on_text_changed += self._edited
        self._focus.picked, self._focus.reply = picked if line else None, None

    def _edited(self, buffer: Buffer) -> None:
        self._focus.picked = None
        if buffer.text:
            self.pointer.hide()
            self._focus.reply = None
            verb = self._console.verb_of(buffer.text)
            if verb and verb.questions and len(buffer.text.split()) == 1:
                self._focus.page = None

    def on_key(self) -> None:
        self._has_skipped = self._motion.is_playing
        self._motion.skip()
        self.application.invalidate()

    def pick(self, thing: Thing | None) -> None:
        self._motion.skip()
        if thing is None:
            return
        if thing.kind == "tab":
            self._look_at(thing.name)
        elif thing.kind == "action":
            self._buttons[thing.name]()
        elif (line := line_for(self._console, self.buffer.text, thing)) is not None:
            self._propose(line, thing)
        elif thing.kind == "seat" and int(thing.name) in self._console.situation.others().values():
            self._enter(f"show @{int(thing.name) + 1}")

    def _propose(self, line: str, thing: Thing) -> None:
        """The first pick writes a line, and the same pick again enters it."""
        console, focus = self._console, self._focus
        verb, is_whole = console.verb_of(line), not console.preview(line).is_complaint
        is_in_doubt = line.startswith("take") and self._deserves_a_look(line)
        if is_whole and verb and verb.is_harmless and thing.kind == "line" and not is_in_doubt:
            self._enter(line)
        elif is_whole and thing == focus.picked and line == self.buffer.text.strip():
            self._confirm()
        else:
            if thing.kind == "line":
                focus.page, focus.chosen, focus.held = None, None, None
            elif thing.kind != "word" and console.panels:
                focus.held = current_panel(console, focus, console.preview(focus.line).marks)
            self._write(line, thing)
            # The arrows go on to the words that would finish the line. Cards and trades are picked in place.
            if (
                not is_whole
                and thing.kind not in ("card", "give", "want", "less", "partner")
                and console.completions(f"{line} ")[1]
            ):
                self.point_afresh()

    def _deserves_a_look(self, taking: str) -> bool:
        """Whether the posting asks for a gift, or any has just changed."""
        situation = self._console.situation
        gifts = [seat for seat, terms in situation.postings.items() if not terms.gives and terms.ducati <= 0]
        is_gift = taking in (line_to_answer(situation, seat) for seat in gifts)
        return is_gift or time.monotonic() - self._terms_changed_at < _SETTLING_SECONDS

    def _confirm(self, *, is_in_burst: bool = False) -> None:
        line, is_typed = self.buffer.text, self._focus.picked is None
        self._is_typist = is_typed and bool(line.strip())
        self.buffer.reset(append_to_history=is_typed)
        self._focus.picked = None
        self._enter(line or self._console.default_line, is_in_burst=is_in_burst)

    def _on_enter(self, event: KeyPressEvent) -> None:
        """Enter picks too, wherever there is nothing to confirm."""
        line, thing = self.buffer.text, self.pointer.thing
        if not line and self._has_skipped:
            return
        is_button = thing is not None and thing.kind == "action"
        if self.pointer.is_keyed and (not line or is_button or self._console.preview(line).is_complaint):
            self.pick(thing)
        else:
            self._confirm(is_in_burst=is_in_burst(event))

    def _on_escape(self, event: KeyPressEvent) -> None:
        focus = self._focus
        is_clear = not (focus.page or focus.chosen or self.buffer.text or self._has_skipped)
        if is_clear and self._console.way_out:
            self._enter(self._console.way_out)
        else:
            self._cancel()

    def _cancel(self) -> None:
        focus = self._focus
        if not focus.page:
            self._write("", None)
            self._console.ahead.returned.clear()
        focus.chosen, focus.page, focus.reply, focus.scroll = None, None, None, 0

    def _complete(self, event: KeyPressEvent) -> None:
        start, options = self._console.completions(self.buffer.document.text_before_cursor)
        if self.buffer.complete_state:
            self.buffer.complete_next()
        elif len(options) == 1:
            self.buffer.delete_before_cursor(len(start))
            self.buffer.insert_text(f"{next(iter(options))} ")
        else:
            self.buffer.start_completion(select_first=True)

    def _show_keys(self) -> None:
        focus = self._focus
        is_shown = focus.page is not None and focus.page_title == _KEYS
        focus.page = None if is_shown else partial(keys_page, self._console.keys)
        focus.page_title, focus.scroll, self._is_sharing = _KEYS, 0, False

    def _look_at(self, name: str) -> None:
        for panel in self._console.panels:
            if panel == name:
                self._focus.chosen, self._focus.page, self._focus.scroll = Show(panel), None, 0

    def _next_tab(self, event: KeyPressEvent) -> None:
        if names := self._console.panels:
            self._focus.line = self.buffer.text
            now = names.index(current_panel(self._console, self._focus, Marks()))
            self._look_at(names[(now + 1) % len(names)])

    def scroll(self, rows: int) -> None:
        if self.pointer.thing == Thing("news") and rows < 0:
            self._look_at("log")
        else:
            self._focus.scroll += rows

    def rank(self, thing: Thing) -> int:
        return likelihood(self._console, self.buffer.text, thing)

    @property
    def is_text_selectable(self) -> bool:
        return self._is_sharing and self._focus.page is not None

    def is_now(self, when: When) -> bool:
        if when == "typist":
            return self._is_typist and not self.pointer.is_keyed and not self._focus.picked
        return super().is_now(when) or (when == "pointing" and self._focus.picked is not None)

    @property
    def _buttons(self) -> dict[str, Callable[[], None]]:
        return {
            "confirm": self._confirm,
            "cancel": self._cancel,
            "keys": self._show_keys,
            "page up": partial(self.scroll, -SCROLL_ROWS),
            "page down": partial(self.scroll, SCROLL_ROWS),
        }

    def actions(self) -> dict[Action, Callable[[KeyPressEvent], None]]:
        return {
            "confirm": self._on_enter,
            "cancel": self._on_escape,
            "complete": self._complete,
            "recall": lambda event: self.buffer.history_backward(),
            "next tab": self._next_tab,
            "tab": lambda event: self._look_at(get_args(Panel)[int(event.key_sequence[0].key[1:]) - 1]),
            "keys": lambda event: self._show_keys(),
        }

    def add_keys(self, keys: KeyBindings) -> None:
        for key, line in self._console.keys.items():
            keys.add(key, filter=Condition(partial(self.is_now, "empty")))(partial(self._press, line))

    def _press(self, line: str, event: KeyPressEvent) -> None:
        self._enter(line)


class ScreenFrontEnd:
    """Runs a `Screen` on its own thread, and passes scenes and commands across."""

    def __init__(
        self,
        ascii_only: bool,
        console: Console | None = None,
        *,
        has_mouse: bool = True,
        has_motion: bool = True,
    ) -> None:
        self._look = Look(ascii_only, has_mouse, has_motion)
        self._console = console or Console()
        self._bridge = Bridge[Scene, Command]()
        self._advice = [Notice(TORN_LINES)] if may_draw_lines_wide() and not ascii_only else []

    def show(self, scene: Scene, news: Sequence[News]) -> None:
        self._bridge.show(scene, [*news, *self._advice])
        self._advice = []

    async def run(self, send: Callable[[Command], None]) -> None:
        await self._bridge.run(self._interface, send)

    async def _interface(self, send: Callable[[Command], None]) -> None:
        screen = Screen(self._console, send, self._look)

        self._bridge.on_foreground = partial(take_terminal_back, screen.application)
        begin = partial(self._bridge.deliver_to, screen.update)
        with suppress(EOFError):
            await screen.application.run_async(begin, set_exception_handler=False, handle_sigint=False)
            # The screen is gone with the application, so what matters is left on the terminal.
            printer = Printer(self._look.ascii_only)
            printer.print(farewell(self._console, printer.cells))
