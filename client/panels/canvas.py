"""A grid of cells to draw on."""

from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from client.text.markup import Span, graphemes, mark, spans


class Canvas:
    """Text takes the style of the ground that it is put on, under its own."""

    def __init__(self, columns: int, rows: int, style: str = "") -> None:
        self._grounds = [[style] * columns for _ in range(rows)]
        self._cells: list[list[Span]] = [[(style, " ")] * columns for _ in range(rows)]

    def copy(self) -> "Canvas":
        copied = Canvas(0, 0)
        copied._grounds, copied._cells = [row[:] for row in self._grounds], [row[:] for row in self._cells]
        return copied

    def paint(self, x: int, y: int, ground: str, look: Span | None = None) -> None:
        """`look` is what the cell shows until text is put there."""
        if self._has(x, y):
            self._grounds[y][x], self._cells[y][x] = ground, look or (ground, " ")

    def ground(self, x: int, y: int) -> str:
        return self._grounds[y][x] if self._has(x, y) else ""

    def tag(self, left: int, top: int, columns: int, rows: int, style: str) -> None:
        """Adds a style to all that is in a rectangle, and to what is put there later."""
        for y in range(top, top + rows):
            for x in range(left, left + columns):
                if self._has(x, y):
                    own, text = self._cells[y][x]
                    self.paint(x, y, f"{self._grounds[y][x]} {style}", (f"{own} {style}", text))

    def put(self, x: int, y: int, marked: str) -> None:
        """A wide character fills its other cells with nothing. What falls outside is dropped."""
        for own, text in spans(marked):
            for grapheme, size in graphemes(text):
                if self._has(x, y) and self._has(x + size - 1, y):
                    style = f"{self._grounds[y][x]} {own}".strip()
                    self._cells[y][x : x + size] = [(style, grapheme), *[(style, "")] * (size - 1)][:size]
                x += size

    def _has(self, x: int, y: int) -> bool:
        return 0 <= y < len(self._cells) and 0 <= x < len(self._cells[y])

    def lines(self) -> list[str]:
        return [_line(tuple(row)) for row in self._cells]


@lru_cache(maxsize=512)
def _line(row: tuple[Span, ...]) -> str:
    return "".join(
        mark(style, "".join(text for _, text in run)) for style, run in groupby(row, itemgetter(0))
    )
