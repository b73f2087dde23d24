"""Showing invites and codes, and putting them on the clipboard."""

import base64

from client.text.markup import dim, wrap


def shared_page(text: str, cells: int) -> list[str]:
    note = "It is on your clipboard, if this terminal allows that. If not, select it with the mouse."
    return ["", *wrap(text, cells), "", *wrap(dim(note), cells)]


def clipboard_sequence(text: str) -> str:
    """OSC 52, which asks the terminal to copy. It works over SSH, and a terminal without it shows nothing."""
    return f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\x07"
