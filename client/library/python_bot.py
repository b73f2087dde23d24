"""Bots named `py:FILE:CLASS`: a class from the user's own file, run in this process."""

import inspect
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from client.bot_names import file_and_class
from client.errors import Failure
from client.library.bots import Bot
from client.library.view import View, legal_action
from engine.actions import Action
from engine.refusals import Refusal
from engine.view import View as EngineView
from protocol.text import inert

QUOTED_CHARACTERS = 300
_OWN_PACKAGES = ("client", "engine", "p2p", "protocol")
_HOME = Path(__file__).resolve().parents[2]
"""Where those packages are."""
_bot_folders: list[Path] = []


class PythonBot:
    """The user's bot, as the engine wants one. Whatever goes wrong in it is a `Failure`."""

    def __init__(self, level: str, seed: int) -> None:
        self._path, kind = _located(level), bot_class(level)
        self._name = f"{kind.__name__} in {self._path}"
        with _blaming(f"The bot {self._name} could not be made:", self._path):
            takes_seed = "seed" in inspect.signature(kind.__init__).parameters
            self._bot: Bot = kind(**({"seed": seed} if takes_seed else {}))

    def choose(self, view: EngineView) -> Action:
        shown = View(view)
        with _blaming(f"The bot {self._name} raised", self._path):
            action = self._bot.choose(shown)
        try:
            return legal_action(shown, action)
        except TypeError as error:
            raise _failure(f"The bot {self._name} gave a bad answer. {error}") from error
        except Refusal as refusal:
            raise _failure(
                f"The bot {self._name}, asked {shown.question!r} in turn {view.state.turn}, "
                f"chose {_short(repr(action))}, which is illegal: {refusal}"
            ) from refusal


def bot_class(level: str) -> type[Bot]:
    """The class that a level names. Its file is run once in a process."""
    path, name = _located(level), file_and_class(level)[1]
    module = _run_file(path)
    kind = vars(module).get(name)
    if not isinstance(kind, type):
        bots = [key for key, each in vars(module).items() if _is_bot(each) and each is not Bot]
        advice = f"Did you mean {' or '.join(bots)}?" if bots else "It has no class with a `choose` method."
        raise _failure(f"{path} has no class called {name}. {advice}")
    if not _is_bot(kind):
        raise _failure(f"The class {name} in {path} needs a method `choose(self, view)`.")
    return kind


def _located(level: str) -> Path:
    return Path(os.path.realpath(file_and_class(level)[0]))


def _is_bot(thing: object) -> bool:
    return isinstance(thing, type) and callable(getattr(thing, "choose", None))


@cache
def _run_file(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(path) else error.strerror  # noqa: PTH112
        raise _failure(f"Cannot read the bot's file {path}: {cause}.") from error
    if b"\0" in source:
        raise _failure(f"The bot's file {path} is not text that Python can read. Save it as UTF-8.")
    _open_folder(path)
    module = ModuleType(f"saltledger_bot_{len(sys.modules)}")
    # Standard output is the game's, and may be JSON lines.
    vars(module).update(__file__=str(path), print=_print_note)
    sys.modules[module.__name__] = module
    with _blaming(f"The bot's file {path} could not be loaded:", path):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _print_note(*values: object, **options: Any) -> None:
    options.setdefault("file", sys.stderr)
    print(*values, **options)


def _open_folder(path: Path) -> None:
    """Let the file import its neighbours, unless it would silently be given others of the same names."""
    folder = path.parent
    for name, module in list(sys.modules.items()):
        source = Path(getattr(module, "__dict__", {}).get("__file__") or "")
        home = source.parent.parent if source.stem == "__init__" else source.parent
        if name in _OWN_PACKAGES and folder != _HOME:
            owner = f"Saltledger's own package `{name}`"
        elif home in _bot_folders and home != folder:
            owner = f"another bot's {source}"
        else:
            continue
        for neighbour in (folder / f"{name}.py", folder / name / "__init__.py"):
            if neighbour != path and os.path.lexists(neighbour):
                raise _failure(f"{neighbour} has the same name as {owner}. Rename it.")
    if folder not in _bot_folders:
        _bot_folders.append(folder)
        sys.path.append(str(folder))  # Last, so that it hides nothing that the game has yet to import.


@contextmanager
def _blaming(opening: str, path: Path) -> Iterator[None]:
    """Around the user's code. It names the last line that ran in the bot's own folder."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if os.environ.get("SALTLEDGER_DEBUG"):
            traceback.print_exception(error)
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).parent == path.parent]
        where = f", at line {own[-1].lineno} of {Path(own[-1].filename).name}" if own else ""
        what = f"{type(error).__name__}: {_short(str(error))}".rstrip(":. ")
        advice = " Set SALTLEDGER_DEBUG=1 to see the traceback." if own else ""
        raise _failure(f"{opening} {what}{where}.{advice}") from error


def _short(text: str) -> str:
    return text if len(text) <= QUOTED_CHARACTERS else f"{text[:QUOTED_CHARACTERS]}..."


def _failure(message: str) -> Failure:
    return Failure(inert(message if message.endswith((".", "?")) else f"{message}."))
