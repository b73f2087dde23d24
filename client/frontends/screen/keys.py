"""Every key of the full screen, as data: what it does, when, and how `?` describes it."""

from typing import Literal, NamedTuple

from client.text.markup import bold, dim, table, typed, wrap

Action = Literal[
    "left",
    "right",
    "up",
    "down",
    "pick",
    "confirm",
    "cancel",
    "complete",
    "recall",
    "next tab",
    "tab",
    "page up",
    "page down",
    "keys",
    "leave",
]
When = Literal["always", "empty", "pointing", "keyed", "typist"]
"""`pointing` is while nothing has been typed on the line, and `keyed` while the arrows are in use.

`typist` is while they are not, and the last line was typed.
"""


class Binding(NamedTuple):
    keys: dict[str, Action]
    """By prompt_toolkit's name for each key."""
    shown: str
    help: str
    when: When = "always"


# Where two apply to one key, the later wins.
BINDINGS = (
    Binding(
        {"left": "left", "right": "right", "up": "up", "down": "down"},
        "Arrows",
        "move the yellow pointer, and say what it rests on",
        "pointing",
    ),
    Binding({" ": "pick"}, "Space", "picks what the pointer rests on", "keyed"),
    Binding({"enter": "confirm"}, "Enter", "confirms what the prompt holds, or else picks"),
    Binding({"escape": "cancel"}, "Esc", "closes a page, clears the prompt, or leaves a lesson or replay"),
    Binding({"tab": "complete"}, "Tab", "completes a word, or steps through the legal ones"),
    Binding({"up": "recall"}, "Up", "after a typed line, brings it back", "typist"),
    Binding({"s-tab": "next tab"}, "Shift-Tab", "shows the next tab"),
    Binding({f"f{number}": "tab" for number in range(1, 8)}, "F1 to F7", "show a tab by its number"),
    Binding({"pageup": "page up", "pagedown": "page down"}, "PgUp, PgDn", "scroll"),
    Binding({"?": "keys"}, "?", "shows this page", "empty"),
    Binding({"c-c": "leave"}, "Ctrl-C", "leaves; a match is saved"),
    Binding({"c-d": "leave"}, "Ctrl-D", "leaves too, if nothing is typed", "empty"),
)
_MOUSE = (
    ("Click", "picks a card, a place, a sailor or a button, and shows what the move would do"),
    ("Confirm", "makes that move; so does a second click on the same place or button"),
    ("Hover", "says what anything is, as a right click does"),
    ("Wheel", "scrolls"),
)


def keys_page(own_keys: dict[str, str], cells: int) -> list[str]:
    """`own_keys` are a console's, which enter a line."""
    rows = [*_MOUSE, *((key.capitalize(), typed(line)) for key, line in own_keys.items())]
    rows += [(binding.shown, binding.help) for binding in BINDINGS]
    note = dim("To select text, hold Shift, or start with --no-mouse.")
    return [
        *table([(bold(keys), does) for keys, does in rows], cells),
        *wrap(f"{note} {typed('help')} has commands and rules.", cells),
    ]
