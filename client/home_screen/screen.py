"""The home screen on the terminal."""

import asyncio
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.key_binding import KeyPressEvent

from client.errors import BadInput
from client.frontends.screen.focus import scrolled
from client.frontends.screen.keys import Action
from client.frontends.screen.window import SCROLL_ROWS, Look, PointingWindow
from client.home_screen.pages import Entry, Page, Setting, Visit, code_command, page_named
from client.home_screen.questions import CodeCompleter
from client.panels.seascape import SEASCAPE_ROWS, seascape
from client.panels.theme import button
from client.storage.data_folder import DataFolder
from client.text.markup import bold, clip, dim, flow, mark, pad, spread, width, wrap
from client.text.things import Thing
from client.text.words import plain_line

_WIDEST = 78
_LABEL_WIDTH = 9
_MOST_IN_A_COLUMN = 12


class HomeScreen(PointingWindow):
    """It ends with a `command` to run, or with none if the player leaves."""

    def __init__(self, folder: DataFolder, visit: Visit, look: Look) -> None:
        super().__init__(
            Buffer(multiline=False, completer=CodeCompleter(), on_text_changed=self._edited), look
        )
        self.command: tuple[str, ...] = ()
        self._folder, self._visit = folder, visit
        self._open("home" if visit.name else "name")

    def run(self) -> None:
        """A signal leaves as Quit does, so that the terminal is restored."""

        def leave_on_signals() -> None:
            if sys.platform != "win32":
                for number in (signal.SIGTERM, signal.SIGHUP):
                    asyncio.get_running_loop().add_signal_handler(number, self.exit)

        with suppress(EOFError):
            self.application.run(leave_on_signals, set_exception_handler=False)

    @property
    def _page(self) -> Page:
        return page_named(self._name, self._visit)

    def _open(self, name: str) -> None:
        self._name, self._scroll = name, 0
        self.buffer.reset()
        self.pointer.hide()
        if not self._page.asks:
            self.wake_pointer()

    def _edited(self, buffer: Buffer) -> None:
        if self._page.asks:
            self.pointer.hide()
        elif buffer.text:
            buffer.reset()

    def draw(self, columns: int, rows: int) -> tuple[list[str], int]:
        page, cells = self._page, min(columns - 2, _WIDEST)
        body = self._body(page, cells)
        foot = self._foot(page, cells)
        room = max(0, rows - 2 - len(foot))
        scenery = min(room - len(body) - 1, max(SEASCAPE_ROWS, rows // 3))
        top = [*seascape(columns, scenery), ""] if scenery >= SEASCAPE_ROWS else []
        rest, self._scroll = scrolled(body[1:], self._scroll, cells, max(0, room - len(top) - 1))
        body = body[:1] + rest
        margin = " " * ((columns - cells) // 2)
        lines = [*top, *(margin + line for line in body), *[""] * room][:room] + [f" {line}" for line in foot]
        confirm = button("action", "confirm", "Confirm (Enter)", "confirm") if page.asks else ""
        typing = max(0, columns - width(confirm)) if page.asks else 0
        keys = "Click, or use the arrows and Enter. " + ("Esc goes back." if page.back else "")
        return [*lines, " " * typing + confirm, mark("bar", pad(f" {keys}", columns))][-rows:], typing

    def _body(self, page: Page, cells: int) -> list[str]:
        back = button("action", "back", "Back", "chip") if page.back else ""
        lines = [spread(mark("title", page.title), back, cells), *(page.text(cells) if page.text else [""])]
        for setting in page.settings:
            lines += [*self._setting(setting, cells), ""]
        size = max((width(entry.label) for entry in page.entries), default=0)
        buttons = [
            button("choice", str(index), pad(entry.label, size)) for index, entry in enumerate(page.entries)
        ]
        if len(buttons) > _MOST_IN_A_COLUMN and not any(entry.note for entry in page.entries):
            return lines + [row for line in flow(buttons, cells) for row in (line, "")]
        return lines + [
            clip(f"{drawn}  {dim(entry.note)}", cells)
            for drawn, entry in zip(buttons, page.entries, strict=True)
        ]

    def _setting(self, setting: Setting, cells: int) -> list[str]:
        if setting.why_moot:
            return [dim(f"{setting.label:{_LABEL_WIDTH + 1}}{setting.why_moot}")]
        chosen = self._visit.chosen[setting.key]
        chips = [
            button(
                "word",
                f"{setting.key} {option}",
                f"{'●' if option == chosen else '○'} {option}",
                "confirm" if option == chosen else "chip",
            )
            for option in setting.options
        ]
        return flow(
            [pad(bold(setting.label), _LABEL_WIDTH - 1), *chips, dim(setting.options[chosen])], cells, " "
        )

    def _foot(self, page: Page, cells: int) -> list[str]:
        trouble = wrap(mark("danger", self._visit.trouble), cells) if self._visit.trouble else []
        suggestion = (
            f" Enter alone takes {bold(self._folder.suggested_name())}." if self._name == "name" else ""
        )
        return trouble + (wrap(bold(page.asks) + suggestion, cells) if page.asks else [])

    def pick(self, thing: Thing | None) -> None:
        match thing:
            case Thing("choice", index):
                self._follow(self._page.entries[int(index)])
            case Thing("word", choice):
                key, option = choice.split()
                self._visit.chosen[key] = option
            case Thing("action", "back"):
                self._open(self._page.back)
            case Thing("action", "confirm"):
                self._answer(plain_line(self.buffer.text).strip())
            case Thing("action", way):
                self.scroll(SCROLL_ROWS if way == "page down" else -SCROLL_ROWS)

    def _follow(self, entry: Entry) -> None:
        self._visit.trouble = ""
        if entry.page:
            self._open(entry.page)
        else:
            self.command = entry.command
            self.exit()

    def _answer(self, line: str) -> None:
        if self._page.verb:
            self._follow(Entry("", command=code_command(self._page.verb, line)))
            return
        try:
            self._folder.remember_name(line or self._folder.suggested_name())
        except BadInput as error:
            self._visit.trouble = error.message
        else:
            self._visit.name = self._folder.name or ""
            self._follow(Entry("", page="home"))

    def rank(self, thing: Thing) -> int:
        if thing.kind != "choice":
            return thing == Thing("action", "page down")
        is_known = bool(self._visit.matches) and self._page.entries[int(thing.name)].page == "learn"
        return 2 if is_known else 3

    def scroll(self, rows: int) -> None:
        self._scroll += rows

    def actions(self) -> dict[Action, Callable[[KeyPressEvent], None]]:
        return {
            "confirm": lambda event: self.pick(
                self.pointer.thing or (Thing("action", "confirm") if self._page.asks else None)
            ),
            "cancel": lambda event: self._open(self._page.back or self._name),
        }
