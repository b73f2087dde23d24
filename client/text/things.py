"""Things on the screen that a player can point at.

A panel marks the text that shows a thing with `spot`. The mark is a style like any other, so it survives
wrapping and clipping, and whatever is drawn can be found again without any panel knowing where it stands.
"""

from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple, cast
from urllib.parse import quote, unquote

from client.text.markup import mark

Kind = Literal[
    # On the table.
    "card",
    "place",
    "corsair",
    "seat",
    "sailor",
    "post",
    "gun",
    "ware",
    "treasure",
    "marker",
    "term",
    # Pieces of a line: all of it, its next word, or a part of a trade.
    "line",
    "word",
    "give",
    "want",
    "less",
    "partner",
    # The screen's own.
    "tab",
    "action",
    "news",
    "choice",
]
_PREFIX = "@"


class Thing(NamedTuple):
    kind: Kind
    name: str = ""


def spot_style(kind: Kind, name: object = "") -> str:
    return f"{_PREFIX}{kind}:{quote(str(name))}"


def spot(kind: Kind, name: object, text: str) -> str:
    return mark(spot_style(kind, name), text)


def looks_of(style: str) -> list[str]:
    """The names in a style that say how text looks."""
    return [name for name in style.split() if not name.startswith(_PREFIX)]


@lru_cache(maxsize=4096)
def thing_at(style: str, text: str) -> Thing | None:
    """The innermost thing that a span shows. A command that a sentence suggests is one too."""
    for name in reversed(style.split()):
        if name.startswith(_PREFIX):
            kind, _, key = name.removeprefix(_PREFIX).partition(":")
            return Thing(cast(Kind, kind), unquote(key))
        if name == "command" and not text.startswith("saltledger") and not text.endswith("…"):
            return Thing("line", " ".join(takewhile(_is_no_placeholder, text.split())))
    return None


def _is_no_placeholder(word: str) -> bool:
    return not word.startswith("[") and not (word.isupper() and len(word) > 2)
