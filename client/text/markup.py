"""Styled text as plain strings, measured in terminal cells.

A style is marked with control characters. Names and chat are inert, so they can never hold one, and
nothing that a player types can act as markup.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from wcwidth import iter_graphemes, wcswidth

Span = tuple[str, str]
"""Style names, separated by spaces, and the text that they apply to."""

_MARK = re.compile("\x02([^\x1f]*)\x1f|\x03")
_COMMAND = re.compile("\x02command\x1f([^\x03]*)\x03")
# ASCII and what we draw with, each of which fills one cell.
_NARROW = re.compile("[\x00-\x7f\u2500-\u25e5·×…≈☠⚑✓›]*")
# Terminals disagree on the width of an emoji with a selector, a skin tone or a joiner, but not without.
_EMOJI_TRIMMINGS = re.compile(
    "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]|\u200d(?=[\u2190-\u2bff\U0001f000-\U0001faff])"
)


def mark(style: str, text: object) -> str:
    return f"\x02{style}\x1f{text}\x03" if style and text != "" else str(text)


def typed(command: str) -> str:
    """Something that the player could type."""
    return mark("command", command)


def dim(text: object) -> str:
    return mark("dim", text)


def bold(text: object) -> str:
    return mark("bold", text)


def even(text: str) -> str:
    """A player's text, in a form that every terminal draws equally wide."""
    return _EMOJI_TRIMMINGS.sub("", text)


@lru_cache(maxsize=4096)
def spans(marked: str) -> tuple[Span, ...]:
    found = []
    styles: list[str] = []
    for index, piece in enumerate(_MARK.split(marked)):
        if index % 2 == 0:
            if piece:
                found.append((" ".join(styles), piece))
        elif piece is None:
            del styles[-1:]
        else:
            styles.append(piece)
    return tuple(found)


def joined(parts: Iterable[Span]) -> str:
    return "".join(mark(style, text) for style, text in parts)


def bare(marked: str) -> str:
    return _MARK.sub("", marked)


def quoted(marked: str) -> str:
    """With commands in backquotes, for where no style can set them apart."""
    return _COMMAND.sub(r"`\1`", marked)


@lru_cache(maxsize=8192)
def graphemes(text: str) -> tuple[tuple[str, int], ...]:
    """What a reader takes for single characters, each with the cells that it fills."""
    if _NARROW.fullmatch(text):
        return tuple((character, 1) for character in text)
    return tuple((each, max(0, wcswidth(each))) for each in iter_graphemes(text))


@lru_cache(maxsize=8192)
def width(marked: str) -> int:
    text = bare(marked)
    return len(text) if _NARROW.fullmatch(text) else sum(size for _, size in graphemes(text))


def _cut(marked: str, cells: int) -> tuple[str, str]:
    """As much as fits, and the rest."""
    parts = spans(marked)
    for index, (style, text) in enumerate(parts):
        position = 0
        for grapheme, size in graphemes(text):
            cells -= size
            if cells < 0:
                head, tail = (style, text[:position]), (style, text[position:])
                return joined([*parts[:index], head]), joined([tail, *parts[index + 1 :]])
            position += len(grapheme)
    return marked, ""


def clip(marked: str, cells: int) -> str:
    if width(marked) <= cells:
        return marked
    return _cut(marked, cells - 1)[0] + "…" if cells > 0 else ""


def crop(marked: str, cells: int) -> str:
    """As `clip`, where no cell can be spared to show the cut."""
    return _cut(marked, cells)[0]


def pad(marked: str, cells: int) -> str:
    """Exactly so wide."""
    marked = clip(marked, cells)
    return marked + " " * (cells - width(marked))


def centre(marked: str, cells: int) -> str:
    return pad(" " * ((cells - width(marked)) // 2) + marked, cells)


def spread(left: str, right: str, cells: int) -> str:
    """One text at each end of a line. The left gives way."""
    return pad(pad(left, max(0, cells - width(right))) + right, cells)


def stretch(marked: str, left: int, right: int) -> str:
    """The text between two cells."""
    return crop(_cut(marked, left)[1], right - left)


def overlay(under: str, over: str, left: int) -> str:
    """One text laid on another, from that cell on."""
    end = left + width(over)
    covered, rest = _cut(under, end)
    if rest and width(covered) < end:  # A wide character is half covered.
        rest = " " + _cut(rest, 2)[1]
    return pad(crop(under, left), left) + over + rest


def _words(marked: str) -> Iterator[str]:
    word = ""
    for style, text in spans(marked):
        first, *others = [text] if "command" in style else text.split(" ")
        word += mark(style, first)
        for piece in others:
            yield word
            word = mark(style, piece)
    yield word


def wrap(marked: str, cells: int, indent: int = 0) -> list[str]:
    """Lines that fit, all but the first indented. A command stays on one line if it can."""
    if width(marked) <= cells:
        return [marked]
    cells = max(cells, 4)
    margin = " " * min(indent, cells // 2)
    lines: list[str] = []
    line, used = "", -1
    for word in _words(marked):
        size = width(word)
        if used + 1 + size > cells and used > len(margin):
            if not word:
                continue
            lines.append(line)
            line, used = margin + word, len(margin) + size
        else:
            line, used = f"{line} {word}" if used >= 0 else word, used + 1 + size
        while used > cells:
            head, tail = _cut(line, cells)
            lines.append(head)
            line = margin + tail
            used = width(line)
    return [*lines, line]


def wrap_all(lines: Iterable[str], cells: int, indent: int = 0) -> list[str]:
    return [row for line in lines for row in wrap(line, cells, indent)]


def flow(items: Iterable[str], cells: int, gap: str = "  ") -> list[str]:
    """As many whole items on each line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and width(lines[-1]) + width(gap) + width(item) <= cells:
            lines[-1] += gap + item
        else:
            lines += wrap(item, cells, 2)
    return lines


def table(rows: Sequence[Sequence[object]], cells: int, right: Sequence[int] = (), gap: int = 2) -> list[str]:
    """Aligned columns, those in `right` to the right. The last column wraps."""
    texts = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*texts, strict=True)]
    lines = []
    for row in texts:
        padded = [
            " " * (size - width(cell)) + cell if column in right else pad(cell, size)
            for column, (cell, size) in enumerate(zip(row, widths, strict=True))
        ]
        start = "".join(cell + " " * gap for cell in padded[:-1])
        first, *more = wrap(padded[-1].rstrip(), cells - width(start))
        lines += [(start + first).rstrip(), *(" " * width(start) + line for line in more)]
    return lines


def annotated(lines: list[str], notes: Sequence[str], cells: int) -> list[str]:
    """A table's lines, each with its note beside it, if there is room for them all."""
    if width(lines[0]) + 3 + max(map(width, notes)) > cells:
        return lines
    return [f"{line}   {dim(note)}" if note else line for line, note in zip(lines, notes, strict=True)]
