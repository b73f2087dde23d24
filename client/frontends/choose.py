"""Choosing the front end."""

import sys
from typing import TYPE_CHECKING

from client.frontend import FrontEnd
from client.system.streams import is_console, is_dumb_terminal, writes_unicode

if TYPE_CHECKING:
    from client.console.console import Console


def is_terminal() -> bool:
    return all(is_console(stream) for stream in (sys.stdin, sys.stdout))


def has_full_screen() -> bool:
    return is_terminal() and not is_dumb_terminal()


def choose_front_end(
    plain: bool,
    ascii_only: bool,
    as_json: bool,
    console: "Console | None" = None,
    *,
    has_mouse: bool = True,
    has_motion: bool = True,
) -> FrontEnd:
    if as_json:
        from client.frontends.json_lines import JsonFrontEnd

        return JsonFrontEnd()
    ascii_only = ascii_only or not writes_unicode()
    if plain or not has_full_screen():
        from client.frontends.plain import PlainFrontEnd

        return PlainFrontEnd(ascii_only, console)
    from client.frontends.full_screen import ScreenFrontEnd

    return ScreenFrontEnd(ascii_only, console, has_mouse=has_mouse, has_motion=has_motion)
