"""Banners and dice, which stand over the table for a moment."""

from client.console.news.sights import Banner, Roll
from client.text.markup import centre, dim, mark, overlay, width, wrap

_WIDEST = 64
_FACES = {
    1: ("     ", "  ●  ", "     "),
    2: ("●    ", "     ", "    ●"),
    3: ("●    ", "  ●  ", "    ●"),
    4: ("●   ●", "     ", "●   ●"),
    5: ("●   ●", "  ●  ", "●   ●"),
    6: ("●   ●", "●   ●", "●   ●"),
}


def _framed(lines: list[str], style: str) -> list[str]:
    inner = max(map(width, lines)) + 6
    rows = [f"┏{'━' * inner}┓", *(f"┃{centre(line, inner)}┃" for line in lines), f"┗{'━' * inner}┛"]
    return [mark(style, row) for row in rows]


def banner_box(banner: Banner, cells: int) -> list[str]:
    text = wrap(banner.text, min(_WIDEST, cells - 8))
    return _framed(["", mark("banner-title", banner.title.upper()), "", *text, ""], "banner")


def dice_box(roll: Roll, cells: int, tumbles: int) -> list[str]:
    """With `tumbles` still to come, the dice show other faces, and the outcome is not told."""
    faces = [(face + tumbles * (2 * index + 1) - 1) % 6 + 1 for index, face in enumerate(roll.faces)]
    dice = [
        [mark("die-hit" if face >= roll.need and not tumbles else "die", f" {row} ") for row in _FACES[face]]
        for face in faces
    ]
    outcome = centre("" if tumbles else mark("banner-title", roll.outcome), width(roll.outcome))
    title = wrap(f"{roll.title} {dim(f'(needs {max(1, roll.need)})')}", min(_WIDEST, cells - 8))
    return _framed([*title, "", *("  ".join(row) for row in zip(*dice, strict=True)), "", outcome], "tray")


def laid_over(lines: list[str], box: list[str], cells: int) -> list[str]:
    """In the middle."""
    top, left = max(0, (len(lines) - len(box)) // 2), max(0, (cells - width(box[0])) // 2)
    return [
        overlay(line, box[y - top], left) if top <= y < top + len(box) else line
        for y, line in enumerate(lines)
    ]
