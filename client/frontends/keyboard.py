"""What reaches the prompt from a keyboard, on the full screen and under `--plain` alike.

Terminals send far more than letters: sequences for keys that we do not know, reports that nobody asked for,
pastes with line breaks, and on Windows emoji in two halves. prompt_toolkit would type most of that as text,
so every batch of keys is sifted first.
"""

import os
import re
import signal
import sys
import time
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.application import get_app_session, run_in_terminal
from prompt_toolkit.input import Input
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys

from client.console.understanding import MAX_LINE_CHARACTERS
from client.text.words import plain_line

_WITH_ALT: dict[str, Keys] = {
    "b": Keys.ControlLeft,
    "f": Keys.ControlRight,
    "d": Keys.ControlDelete,
    Keys.Left: Keys.ControlLeft,
    Keys.Right: Keys.ControlRight,
    Keys.Backspace: Keys.ControlW,
}
_PASSES_AFTER_ESCAPE = (Keys.Escape, Keys.Enter, Keys.ControlC, Keys.BracketedPaste)
# These would quote a control character, start a macro or a search, or select text that cannot be seen.
_UNWANTED = (
    Keys.ControlQ,
    Keys.ControlX,
    Keys.ControlR,
    Keys.ControlS,
    Keys.ControlAt,
    Keys.ControlSquareClose,
)
# ECMA-48: a control sequence, a single shift, or a string up to its terminator.
_SEQUENCE = re.compile(r"\[[0-?]*[ -/]*[@-~]|O[0-9;]*[@-~]|[]P_^X][^\x07\x1b]*(\x07|\x1b\\)")
_IN_BURST = "\r\r"
_NO_KEYS = (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent, Keys.CPRResponse)


def is_in_burst(enter: KeyPressEvent) -> bool:
    """Whether this Enter came at once with an earlier one, before its answer could be seen."""
    return enter.data == _IN_BURST


def without_keys(line: str) -> str:
    """For a terminal that edits each line by itself, and leaves in it whatever a key has sent."""
    return re.sub(rf"\x1b({_SEQUENCE.pattern}|.)?|[\x00-\x08\x0e-\x1f\x7f]", "", line)


class KeySieve:
    def __init__(self) -> None:
        self._half = ""

    def sift(self, presses: list[KeyPress]) -> list[KeyPress]:
        kept = [text for press in _without_sequences(presses) if (text := self._as_text(press))]
        for index in [index for index, press in enumerate(kept) if press.key in (Keys.Enter, Keys.ControlJ)][
            1:
        ]:
            kept[index] = KeyPress(Keys.Enter, _IN_BURST)
        return kept

    def _as_text(self, press: KeyPress) -> KeyPress | None:
        if press.key == Keys.BracketedPaste:
            return KeyPress(press.key, plain_line(_whole(press.data[:MAX_LINE_CHARACTERS]).rstrip("\r\n")))
        if isinstance(press.key, Keys):
            return None if press.key in _UNWANTED else press
        text, self._half = self._half + press.key, ""
        if "\ud800" <= text[-1] <= "\udbff":
            self._half = text[-1]
            return None
        text = _whole(text)
        return KeyPress(text) if text and unicodedata.category(text[0]) != "Cc" else None


def _whole(text: str) -> str:
    """With the halves of each emoji joined, and any lone half left out."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _without_sequences(presses: list[KeyPress]) -> Iterator[KeyPress]:
    """An Escape that is pressed alone comes last in its batch. One that is followed begins something else."""
    at = 0
    while at < len(presses):
        press, following = presses[at], presses[at + 1 : at + 2]
        at += 1
        if press.key != Keys.Escape or not following:
            yield press
        elif found := _SEQUENCE.match("".join((each.data or " ")[0] for each in presses[at:])):
            at += found.end()
        elif following[0].key in _PASSES_AFTER_ESCAPE:
            yield press
        else:
            at += 1
            if meant := _WITH_ALT.get(following[0].key):
                yield KeyPress(meant)


class SiftedInput(Input):
    """The terminal's usual input, through a `KeySieve`."""

    def __init__(self, on_key: Callable[[], None] = lambda: None) -> None:
        self._usual = get_app_session().input
        self._on_key = on_key
        self._sieve = KeySieve()

    def read_keys(self) -> list[KeyPress]:
        return self._sifted(self._usual.read_keys())

    def flush_keys(self) -> list[KeyPress]:
        return self._sifted(self._usual.flush_keys())

    def _sifted(self, presses: list[KeyPress]) -> list[KeyPress]:
        if any(press.key not in _NO_KEYS for press in presses):
            self._on_key()
        return self._sieve.sift(presses)

    def fileno(self) -> int:
        return self._usual.fileno()

    def typeahead_hash(self) -> str:
        return self._usual.typeahead_hash()

    @property
    def closed(self) -> bool:
        return self._usual.closed

    def raw_mode(self) -> AbstractContextManager[None]:
        return self._usual.raw_mode()

    def cooked_mode(self) -> AbstractContextManager[None]:
        return self._usual.cooked_mode()

    def attach(self, input_ready_callback: Callable[[], None]) -> AbstractContextManager[None]:
        return self._usual.attach(input_ready_callback)

    def detach(self) -> AbstractContextManager[None]:
        return self._usual.detach()


def job_control() -> KeyBindings:
    """Ctrl-Z gives the terminal back to the shell, where there is one that can."""
    keys = KeyBindings()

    @keys.add("c-z")
    def suspend(event: KeyPressEvent) -> None:
        if sys.platform != "win32":
            run_in_terminal(_stop_this_job)

    return keys


def _stop_this_job() -> None:
    if sys.platform != "win32":
        os.kill(0, signal.SIGTSTP)
        # Another thread takes the signal, and this one must not take the terminal back first.
        time.sleep(0.1)


def take_terminal_back(application: Application[Any]) -> None:
    """After `fg`. Meanwhile the shell has changed the terminal's modes, and drawn on it."""
    if application.is_running and not application._running_in_terminal:
        application.input.raw_mode().__enter__()  # The application restores the modes that it first found.
        application.renderer.reset()
        application.invalidate()
