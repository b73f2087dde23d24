"""Putting ready-made lines on prompt_toolkit's screen."""

from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent

from client.panels.theme import classes, in_ascii
from client.text.markup import clip, graphemes, spans


class Lines(Container):
    """Each grapheme gets one cell. A `Window` would measure a flag or a syllable by its code points."""

    def __init__(
        self,
        lines: Callable[[int, int], list[str]],
        on_mouse: Callable[[MouseEvent], object],
        ascii_only: bool,
    ) -> None:
        """`lines` is given the columns and the rows, and returns marked-up text."""
        self._lines = lines
        self._on_mouse = on_mouse
        self._ascii_only = ascii_only

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        columns, rows, top = write_position.width, write_position.height, write_position.ypos
        if columns > 0 and rows > 0:
            for y, line in enumerate(self._lines(columns, rows)[:rows], top):
                screen.data_buffer[y].update(
                    enumerate(_cells(line, columns, self._ascii_only), write_position.xpos)
                )
            screen.height = max(screen.height, top + rows)
            mouse_handlers.set_mouse_handler_for_range(0, columns, top, top + rows, self._on_mouse)

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension()

    def get_children(self) -> list[Container]:
        return []

    def reset(self) -> None:
        """It keeps nothing between two drawings."""


@lru_cache(maxsize=1024)
def _cells(line: str, columns: int, ascii_only: bool) -> list[Char]:
    return [cell for style, text in spans(clip(line, columns)) for cell in _run(style, text, ascii_only)]


@lru_cache(maxsize=8192)
def _run(style: str, text: str, ascii_only: bool) -> list[Char]:
    cells: list[Char] = []
    for grapheme, size in graphemes(in_ascii(text) if ascii_only else text):
        # The cells that a wide one covers are empty.
        cells += [_cell(grapheme, classes(style), size), *[_cell("", "", 0)] * (size - 1)][:size]
    return cells


@lru_cache(maxsize=4096)
def _cell(grapheme: str, style: str, size: int) -> Char:
    cell = Char(grapheme, style)
    cell.char, cell.width = grapheme, size
    return cell
