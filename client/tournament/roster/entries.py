"""A name and a key as somebody wrote them, and the checks that make them an entrant."""

import re
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from engine.content.loading import MIN_PLAYERS
from protocol.errors import Malformed
from protocol.identity import check_key
from protocol.look_alikes import looks_of
from protocol.text import clean_name, inert, name_key
from protocol.tournament.records import MAX_ENTRANTS, Entrant

MAX_FAULTS_SHOWN = 20
NO_KEYS = "it holds no keys. Each player finds theirs with `saltledger whoami`"

_KEY_LENGTH = 64
_KEY = re.compile(r"\b(?:0x)?([0-9a-f]{64})\b")
_EMAIL = re.compile(r"[^\s@]@[\w-]{1,63}(\.[\w-]{1,63}){0,8}\.[^\W\d_]{2}")
_BRACKETED_EMAIL = re.compile(r"[<(][^\s<>()@]+@[^\s<>()@]+[>)]$")


class RosterError(Exception):
    """Its text completes the sentence "The roster cannot be used: "."""


class Entry(Struct, frozen=True):
    line: int
    name: str
    key: str
    doubt: str = ""
    """Why the reader could not tell the name, if it could not."""


class Reading(Struct, frozen=True):
    entries: list[Entry]
    notes: list[str]


def bare_key(cell: str) -> str | None:
    """The key, if the cell holds only that and what a spreadsheet or a mail program adds to it."""
    if len(cell) < _KEY_LENGTH:
        return None
    found = _KEY.fullmatch("".join(_folded(cell).split()).strip("='\"`"))
    return found[1] if found else None


def key_in(cell: str) -> str | None:
    """The cell's one key, even among other words, such as all that `whoami` prints."""
    if len(cell) < _KEY_LENGTH:
        return None
    keys = set(_KEY.findall(_folded(cell)))
    return keys.pop() if len(keys) == 1 else bare_key(cell)


def is_email(cell: str) -> bool:
    """`Ada <ada@example.org>` is not: it holds a name."""
    return bool(_EMAIL.search(_folded(_without_address(cell))))


def check_entries(entries: Sequence[Entry]) -> tuple[list[Entrant], list[str]]:
    """The players, and a note for each who answered twice. Every bad line is named at once."""
    players: dict[str, tuple[int, Entrant]] = {}
    name_lines: dict[tuple[int, str], int] = {}
    faults, notes = [], []
    for entry in entries:
        try:
            key, name = checked_key(entry.key), _checked_name(entry)
            if key in players:
                line, earlier = players[key]
                if name_key(earlier.name) != name_key(name):
                    raise Malformed(f"the key {key[:16]}… is already on line {line}")
                notes.append(f"Line {entry.line} repeats line {line}, so {earlier.name} is entered once.")
                continue
            if lines := [name_lines[look] for look in looks_of(name) if look in name_lines]:
                raise Malformed(f"that name, or one that looks like it, is already on line {min(lines)}")
            name_lines |= dict.fromkeys(looks_of(name), entry.line)
            players[key] = entry.line, Entrant(name, key)
        except Malformed as fault:
            who = inert(entry.name[:40])
            faults.append(f"line {entry.line}{f' ({who})' if who else ''}: {fault}")
    if faults:
        raise RosterError("\n  ".join(["correct these lines.", *shortened(faults)]))
    if not MIN_PLAYERS <= len(players) <= MAX_ENTRANTS:
        raise RosterError(f"a tournament takes {MIN_PLAYERS} to {MAX_ENTRANTS} players, not {len(players)}")
    return [entrant for _, entrant in players.values()], shortened(notes)


def shortened(lines: list[str]) -> list[str]:
    more = len(lines) - MAX_FAULTS_SHOWN
    return [*lines[:MAX_FAULTS_SHOWN], f"and {more} more"] if more > 0 else lines


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).lower()


def _without_address(cell: str) -> str:
    found = _BRACKETED_EMAIL.search(cell)
    name = cell[: found.start()].strip(' "') if found and _EMAIL.search(found[0]) else ""
    return name or cell


def _checked_name(entry: Entry) -> str:
    if entry.doubt:
        raise Malformed(entry.doubt)
    if is_email(entry.name):
        raise Malformed("that is an e-mail address, and names are published")
    return clean_name(_without_address(entry.name))


def checked_key(cell: str) -> str:
    if not cell:
        raise Malformed("the key is missing")
    if (key := key_in(cell)) is None:
        raise Malformed(
            f"{cell[:70]!r}, of {len(cell)} characters, is not a key, which is {_KEY_LENGTH} of 0-9 and a-f"
        )
    try:
        check_key(bytes.fromhex(key))
    except Malformed:
        raise Malformed(f"nobody can have the key {key[:16]}…, so it was probably mistyped") from None
    return key
