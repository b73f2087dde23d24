"""The picture over the home screen."""

import math
from functools import lru_cache

from client.panels.canvas import Canvas
from client.text.markup import mark

SEASCAPE_ROWS = 9
# Two rows of these to a cell. `s` is sail, `m` mast, `h` hull and `f` flag.
_SHIP = (
    "           mff        ",
    "     mf    m          ",
    "     m   sssss        ",
    "   sssss sssssss  m   ",
    "   ssssss sssssss ms  ",
    "   ssssss sssssss mss ",
    "   sssss sssssss  msss",
    "     m     m      m   ",
    " hh  m     m      m hh",
    " hhhhhhhhhhhhhhhhhhhh ",
    "  hhhhhhhhhhhhhhhhhh  ",
    "   hhhhhhhhhhhhhhhh   ",
)
_PAINTS = {"s": "canvas", "m": "land0", "h": "land4", "f": "flag"}
_TITLE, _MOTTO = "S A L T L E D G E R", "Trade, sail, and keep honest books."


@lru_cache(maxsize=2)
def seascape(columns: int, rows: int) -> list[str]:
    waterline = 2 * rows - max(4, rows // 2)
    left = max(0, (columns - len(_SHIP[0]) - len(_MOTTO) - 6) // 2)
    top = waterline + 1 - len(_SHIP)

    def paint_at(x: int, y: int) -> str:
        swell = waterline + round(math.sin(x / 3) * 0.8)
        if y >= swell:
            return "swell" if y - swell < 2 else "shallow"
        is_on_ship = 0 <= y - top < len(_SHIP) and 0 <= x - left < len(_SHIP[0])
        return _PAINTS.get(_SHIP[y - top][x - left], "night") if is_on_ship else "night"

    canvas = Canvas(columns, rows)
    for y in range(rows):
        for x in range(columns):
            upper, lower = paint_at(x, 2 * y), paint_at(x, 2 * y + 1)
            canvas.paint(x, y, f"on-{upper}", None if upper == lower else (f"on-{upper} ink-{lower}", "▄"))
    words = left + len(_SHIP[0]) + 6
    canvas.put(words, top // 2 + 1, mark("brand", _TITLE))
    canvas.put(words, top // 2 + 3, mark("name-sea", _MOTTO))
    return canvas.lines()
