"""The seam between a desk or a visit and whatever shows it. Typed lines come back."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from client.frontend import News
from client.frontends.json_pipes import Line

MAX_WAITING_LINES = 64


class Choice(Struct, frozen=True):
    label: str
    line: str
    needs_thought: bool = False
    """Then pointing at it only writes the line, for its owner to finish and confirm."""


class Matter(Struct, frozen=True):
    """Something to decide, with what it turns on."""

    text: str
    choices: tuple[Choice, ...]


class Page(Struct, frozen=True):
    title: str
    columns: tuple[str, ...]
    rows: list[tuple[str, ...]]
    figures: tuple[int, ...] = ()
    """The columns that hold numbers."""
    lines: Mapping[int, str] = {}
    """By row: what pointing at it enters."""
    own_row: int | None = None


class HallScene(Struct, frozen=True):
    title: str
    terms: str
    headline: str
    pages: tuple[Page, ...]
    """The one that matters most now comes first."""
    choices: tuple[Choice, ...] = ()
    matters: tuple[Matter, ...] = ()
    notes: tuple[str, ...] = ()
    to_send: str = ""
    """What `copy` puts on the clipboard."""
    facts: Mapping[object, Line] = {}
    """For JSON. Each is printed when it differs from the last under its key."""


class Hall(Protocol):
    """As a `FrontEnd`. It answers `quit`, `copy` and the titles of the pages by itself."""

    def show(self, scene: HallScene, news: Sequence[News]) -> None: ...

    async def run(self, send: Callable[[str], None]) -> None: ...
