"""Reading names and keys from a spreadsheet. A charter cannot be corrected, so nothing is guessed unsaid."""

import csv
import re
import unicodedata
from collections import Counter
from pathlib import Path

from charset_normalizer import from_bytes
from msgspec import Struct

from client.errors import BadInput
from client.storage.reading import read_file
from client.tournament.spreadsheets import SEPARATORS, Row, read_rows
from engine.content.loading import MIN_PLAYERS
from protocol.errors import Malformed
from protocol.identity import check_key
from protocol.look_alikes import looks_of
from protocol.text import clean_name, inert, name_key
from protocol.tournament.records import MAX_ENTRANTS, Entrant

MAX_ROSTER_BYTES = 4 * 1024 * 1024
MAX_FAULTS_SHOWN = 20

_KEY = re.compile(r"[0-9a-f]{64}")
_KEY_HEADING = re.compile(r"\b(public|pub|player)?keys?\b")
_NAME_HEADINGS = (
    re.compile(r"^((player|full|display) ?)?names?$"),
    re.compile(r"^(players?|nickname|captain|entrant|participant)$"),
    re.compile(r"names?\b"),
)
"""The surest first."""
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32")
WESTERN = "cp1252"
_NAME_THE_ENCODING = "Save it as CSV UTF-8, or give --encoding, such as cp1250, cp1251, mac-roman or gbk"
_HEAD_THE_COLUMNS = "Head one column `name` and another `key`"


class RosterFile(Struct, frozen=True):
    entrants: list[Entrant]
    notes: list[str]
    """What was assumed, for the organiser to check."""


class _Layout(Struct, frozen=True):
    name_column: int
    key_column: int
    rows: list[Row]
    passed_over: list[Row]
    """Rows that were taken for a title or for headings, though no known heading proves it."""


class _Unreadable(Exception):
    pass


def read_roster(
    path: Path, encoding: str | None = None, *, name_column: str | None = None, key_column: str | None = None
) -> RosterFile:
    try:
        return _roster_from(read_file(path, MAX_ROSTER_BYTES), encoding, (name_column, key_column))
    except (_Unreadable, csv.Error) as error:
        raise BadInput(f"The roster {inert(str(path))} cannot be used: {error}.") from error


def _roster_from(data: bytes, encoding: str | None, chosen: tuple[str | None, str | None]) -> RosterFile:
    if len(data) > MAX_ROSTER_BYTES:
        raise _Unreadable(f"it is larger than the limit of {MAX_ROSTER_BYTES // 2**20} MiB")
    if data.startswith(_WORKBOOK_MARKS):
        raise _Unreadable("it is a workbook. Save it as CSV")
    text, read_as = (_decode(data, encoding), None) if encoding else recognise(data)
    rows = max((read_rows(text, separator) for separator in SEPARATORS), key=_fitness)
    layout = _lay_out(_headed_as(rows, *chosen))
    notes = [f"Line {row.line} has no key, and was taken for a heading." for row in layout.passed_over]
    if read_as == WESTERN:
        notes += _confirm_western(layout)
    entrants = _entrants(layout)
    if not MIN_PLAYERS <= len(entrants) <= MAX_ENTRANTS:
        raise _Unreadable(f"a tournament takes {MIN_PLAYERS} to {MAX_ENTRANTS} players, not {len(entrants)}")
    return RosterFile(entrants, notes)


def recognise(data: bytes) -> tuple[str, str]:
    """The text, and its encoding. Among more code pages than one, a few names are too little to go by."""
    readings = from_bytes(data, cp_isolation=[*_UNICODE, WESTERN], threshold=4.0)
    # The library judges by how like prose a reading is, which a list of names and keys never is.
    found = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if found is None:
        raise _Unreadable(f"it is in an encoding that it does not state. {_NAME_THE_ENCODING}")
    return str(found), found.encoding


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise _Unreadable(f"there is no encoding called {encoding!r}") from None
    except UnicodeError:
        raise _Unreadable(f"it is not all in {encoding}. Save it again as CSV UTF-8") from None


def _confirm_western(layout: _Layout) -> list[str]:
    """A charter keeps its names for good, so gibberish is refused. Western names have only the odd accent."""
    accented = [row for row in layout.rows if not row.cell(layout.name_column).isascii()]
    names = [row.cell(layout.name_column) for row in accented]
    for row, name in zip(accented, names, strict=True):
        has_symbols = any(not (c.isascii() or c.isalpha() or c in "’“”–\xa0") for c in name)
        if has_symbols or re.search(r"[^ -~]{3}", name) or not re.search("[A-Za-z]", name):
            raise _Unreadable(
                f"the name on line {row.line} is in an encoding that is not stated. {_NAME_THE_ENCODING}"
            )
    advice = "If that is wrong, start again with --encoding."
    return [f"The roster was read as Windows-1252, which gives {', '.join(names)}. {advice}"] if names else []


def _bare_key(cell: str) -> str:
    """Without what a spreadsheet or a mail program adds: capitals, spaces and marks that mean "text"."""
    return "".join(unicodedata.normalize("NFKC", cell).lower().split()).strip("='\"`").removeprefix("0x")


def _key_columns(rows: list[Row]) -> Counter[int]:
    return Counter(
        column for row in rows for column, cell in enumerate(row.cells) if _KEY.fullmatch(_bare_key(cell))
    )


def _fitness(rows: list[Row]) -> tuple[int, int]:
    """The right separator sets the keys apart, or failing that splits the most rows."""
    return _key_columns(rows).total(), sum(len(row.cells) > 1 for row in rows)


def _headings(row: Row) -> list[str]:
    return [" ".join(re.findall(r"[^\W_]+", name_key(cell))) for cell in row.cells]


def _headed_as(rows: list[Row], name_column: str | None, key_column: str | None) -> list[Row]:
    for wanted, heading in ((name_column, "name"), (key_column, "key")):
        if wanted:
            at = next((at for at, row in enumerate(rows) if wanted in row.cells), None)
            if at is None:
                raise _Unreadable(f"no column is headed {wanted!r}")
            cells = (heading if c == wanted else "" if heading in c.lower() else c for c in rows[at].cells)
            rows = [*rows[:at], Row(rows[at].line, tuple(cells)), *rows[at + 1 :]]
    return rows


def _lay_out(rows: list[Row]) -> _Layout:
    keys_by_column = _key_columns(rows)
    first_key = next((at for at, row in enumerate(rows) if _key_columns([row])), len(rows))
    for at, row in enumerate(rows[:first_key]):
        if columns := _headed_columns(row, keys_by_column):
            below = [other for other in rows[at + 1 :] if _headings(other) != _headings(row)]
            return _Layout(*columns, below, [])
    if not keys_by_column:
        raise _Unreadable("it holds no keys. Each player finds theirs with `saltledger whoami`")
    [(key_column, _)] = keys_by_column.most_common(1)
    # A title or a heading in another language is told from a player with a bad key by having no digit there.
    start = next(
        at
        for at, row in enumerate(rows)
        if at == first_key or (len(row.cells) > 1 and re.search(r"\d", row.cell(key_column)))
    )
    filled = {column for row in rows[start:] for column, cell in enumerate(row.cells) if cell} - {key_column}
    if len(filled) != 1:
        raise _Unreadable(f"it does not show which column holds the names. {_HEAD_THE_COLUMNS}")
    return _Layout(filled.pop(), key_column, rows[start:], rows[:start])


def _headed_columns(row: Row, keys_by_column: Counter[int]) -> tuple[int, int] | None:
    headings = _headings(row)
    for_keys = [column for column, heading in enumerate(headings) if _KEY_HEADING.search(heading)]
    for pattern in _NAME_HEADINGS:
        for_names = [c for c, heading in enumerate(headings) if pattern.search(heading) and c not in for_keys]
        if for_keys and for_names:
            holding_keys = [column for column in for_keys if keys_by_column[column]] or for_keys[:1]
            if len(for_names) > 1 or len(holding_keys) > 1:
                raise _Unreadable(f"line {row.line} has two headings for one thing. {_HEAD_THE_COLUMNS}")
            return for_names[0], holding_keys[0]
    return None


def _entrants(layout: _Layout) -> list[Entrant]:
    entrants, faults = [], []
    key_lines: dict[str, int] = {}
    name_lines: dict[tuple[int, str], int] = {}
    for row in layout.rows:
        try:
            key = _checked_key(row.cell(layout.key_column))
            name = clean_name(row.cell(layout.name_column))
            if (line := key_lines.setdefault(key, row.line)) != row.line:
                raise Malformed(f"the key {key[:16]}… is already on line {line}")
            if (line := min(name_lines.setdefault(look, row.line) for look in looks_of(name))) != row.line:
                raise Malformed(f"that name, or one that looks like it, is already on line {line}")
            entrants.append(Entrant(name, key))
        except Malformed as fault:
            who = inert(row.cell(layout.name_column))[:40]
            faults.append(f"line {row.line}{f' ({who})' if who else ''}: {fault}")
    if faults:
        more = [f"and {len(faults) - MAX_FAULTS_SHOWN} more"] if len(faults) > MAX_FAULTS_SHOWN else []
        raise _Unreadable("\n  ".join(["correct these lines.", *faults[:MAX_FAULTS_SHOWN], *more]))
    return entrants


def _checked_key(cell: str) -> str:
    key = _bare_key(cell)
    if not key:
        raise Malformed("the key is missing")
    if not _KEY.fullmatch(key):
        raise Malformed(f"{cell[:70]!r} is not a key, which is 64 of the characters 0-9 and a-f")
    try:
        check_key(bytes.fromhex(key))
    except Malformed:
        raise Malformed(f"nobody can have the key {key[:16]}…, so it was probably mistyped") from None
    return key
