"""What the player has put on the line, and has chosen to look at."""

from msgspec import Struct

from client.console.book.rulebook import HelpPage
from client.console.news.narration import LogEntry
from client.console.verbs.verb import Panel, Show
from client.frontends.screen.motion import Moment
from client.panels.theme import button
from client.text.markup import spread
from client.text.things import Thing


class Focus(Struct):
    line: str = ""
    cycling: str | None = None
    """While Tab steps through completions, the line as it was typed."""
    chosen: Show | None = None
    page: HelpPage | None = None
    page_title: str = ""
    scroll: int = 0
    reply: LogEntry | None = None
    picked: Thing | None = None
    """What was last pointed at to write the line. None, once the player types."""
    held: Panel | None = None
    """The panel that it was in, which must not give way to another under the mouse."""
    inspected: Thing | None = None
    moment: Moment = Moment()


def scrolled(lines: list[str], scroll: int, cells: int, rows: int) -> tuple[list[str], int]:
    """The part that is in view, and how far it could in fact be scrolled."""
    hidden = len(lines) - rows
    if hidden <= 0 or rows < 2:
        return lines[:rows], 0
    scroll = max(0, min(scroll, hidden + 1))
    more = [button("action", "page up", "▲ up", "chip")] if scroll > 0 else []
    more += [button("action", "page down", "▼ more", "chip")] if scroll <= hidden else []
    return [*lines[scroll : scroll + rows - 1], spread("", " ".join(more), cells)], scroll
