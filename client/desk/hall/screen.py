"""The hall on the full screen."""

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyPressEvent

from client.console.sharing import shared_page
from client.desk.hall.drawing import page_lines, text
from client.desk.hall.scene import Choice, HallScene
from client.frontend import News, Notice
from client.frontends.bridge import Bridge, copy_to_clipboard
from client.frontends.keyboard import take_terminal_back
from client.frontends.screen.focus import scrolled
from client.frontends.screen.keys import Action
from client.frontends.screen.window import SCROLL_ROWS, Look, PointingWindow
from client.panels.theme import button, rule
from client.text.markup import bold, dim, flow, mark, pad, width, wrap, wrap_all
from client.text.things import Thing
from client.text.words import plain_line

KEPT_NEWS = 200
MOST_MATTERS = 3
_NEWS_ROWS = 6
_LOG, _SHARING = "News", "Copy"


class HallScreen(PointingWindow):
    def __init__(self, send: Callable[[str], None], log: deque[str], look: Look) -> None:
        super().__init__(Buffer(multiline=False, on_text_changed=self._edited), look)
        self._send, self._log = send, log
        self._scene = HallScene("", "", "", ())
        self._chosen, self._scroll = "", 0

    def update(self, scene: HallScene, news: Sequence[News]) -> None:
        notices = [item for item in news if isinstance(item, Notice)]
        if len(scene.matters) > len(self._scene.matters) or any(notice.rings for notice in notices):
            self.application.output.bell()
        self._scene = scene
        self._log += [mark("danger", text(n.text)) if n.is_warning else text(n.text) for n in notices]
        self.application.invalidate()

    def draw(self, columns: int, rows: int) -> tuple[list[str], int]:
        scene, cells = self._scene, columns - 2
        bar = mark("bar", pad(f" {mark('brand', text(scene.title))}  {text(scene.terms)}", columns))
        latest = wrap(self._log[-1], cells)[:_NEWS_ROWS] if self._log else []
        copying = [Choice("Copy the code", "copy")] if scene.to_send else []
        choices = (*scene.choices, *copying, Choice("Quit", "quit"))
        foot = [dim("─" * cells), *latest, *flow(map(_button, choices), cells)]
        room = max(0, rows - 3 - len(foot))
        head = ["", *wrap(bold(text(scene.headline)), cells)]
        body, self._scroll = scrolled(self._body(cells), self._scroll, cells, max(0, room - len(head)))
        lines = [bar, *(f" {line}" for line in [*[*head, *body, *[""] * room][:room], *foot])]
        confirm = button("action", "confirm", "Confirm (Enter)", "confirm") if self.buffer.text else ""
        typing = max(0, columns - width(confirm))
        keys = mark("bar", pad(' Click, or use the arrows and Enter. Type "help" for the commands.', columns))
        return [*lines, " " * typing + confirm, keys][-rows:], typing

    def _body(self, cells: int) -> list[str]:
        scene = self._scene
        if self._chosen == _SHARING:
            return [*shared_page(text(scene.to_send), cells), "", dim("Esc goes back.")]
        lines = wrap_all(map(text, scene.notes), cells)
        if scene.matters:
            more = len(scene.matters) - MOST_MATTERS
            lines += ["", rule("To decide", cells, f"and {more} more" if more > 0 else "")]
        for matter in scene.matters[:MOST_MATTERS]:
            lines += [*wrap(text(matter.text), cells), *flow(map(_button, matter.choices), cells)]
        pages = {page.title: page for page in scene.pages}
        shown = self._chosen or next(iter(pages), _LOG)
        tabs = (
            button("tab", name, name, "tab" if name == shown else "chip")
            for name in [*sorted(pages, reverse=True), _LOG]
        )
        lines += ["", " ".join(tabs)]
        return lines + (
            page_lines(pages[shown], cells) if shown in pages else wrap_all(reversed(self._log), cells, 2)
        )

    def _edited(self, buffer: Buffer) -> None:
        if buffer.text:
            self.pointer.hide()

    def pick(self, thing: Thing | None) -> None:
        match thing:
            case Thing("line" | "tab", line):
                self._enter(line)
            case Thing("word", line):
                self.buffer.document = Document(line)
            case Thing("action", "confirm"):
                line = self.buffer.text
                self.buffer.reset()
                self._enter(plain_line(line).strip())
            case Thing("action", way):
                self.scroll(SCROLL_ROWS if way == "page down" else -SCROLL_ROWS)

    def _enter(self, line: str) -> None:
        word = line.capitalize()
        if word == "Quit":
            self.exit()
        elif word == _SHARING and self._scene.to_send:
            copy_to_clipboard(self.application.output, self._scene.to_send)
            self._chosen, self._scroll = word, 0
        elif word in (_LOG, *(page.title for page in self._scene.pages)):
            self._chosen, self._scroll = word, 0
        elif line:
            self._send(line)

    def _cancel(self, event: KeyPressEvent) -> None:
        self.buffer.reset()
        self._chosen = ""

    def rank(self, thing: Thing) -> int:
        return 2 if thing.kind == "word" else thing.kind == "line" and thing.name != "quit"

    def scroll(self, rows: int) -> None:
        self._scroll += rows

    @property
    def is_text_selectable(self) -> bool:
        return self._chosen == _SHARING

    def actions(self) -> dict[Action, Callable[[KeyPressEvent], None]]:
        return {
            "confirm": lambda event: self.pick(
                Thing("action", "confirm") if self.buffer.text else self.pointer.thing
            ),
            "cancel": self._cancel,
        }


def _button(choice: Choice) -> str:
    return button("word" if choice.needs_thought else "line", choice.line, text(choice.label))


class ScreenHall:
    def __init__(self, look: Look) -> None:
        self._look = look
        self._bridge = Bridge[HallScene, str]()
        self._log: deque[str] = deque(maxlen=KEPT_NEWS)

    def show(self, scene: HallScene, news: Sequence[News]) -> None:
        self._bridge.show(scene, news)

    async def run(self, send: Callable[[str], None]) -> None:
        await self._bridge.run(self._interface, send)

    async def _interface(self, send: Callable[[str], None]) -> None:
        screen = HallScreen(send, self._log, self._look)
        self._bridge.on_foreground = partial(take_terminal_back, screen.application)
        begin = partial(self._bridge.deliver_to, screen.update)
        with suppress(EOFError):
            await screen.application.run_async(begin, set_exception_handler=False, handle_sigint=False)
