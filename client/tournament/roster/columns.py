"""Finding a sheet's headings, its column of keys and its column of names."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from client.tournament.roster.entries import (
    NO_KEYS,
    Entry,
    Reading,
    RosterError,
    bare_key,
    is_email,
    key_in,
    shortened,
)
from client.tournament.spreadsheets import SEPARATORS, Row, from_text, read_rows
from protocol.text import inert, name_key

MAX_LINES = 100_000
MAX_TITLE_ROWS = 100

_KEY_HEADING = re.compile(r"\b(public|pub|player)?keys?\b")
_SURE_NAME_HEADINGS = (
    re.compile(r"^((player|full|display) ?)?names?$"),
    re.compile(r"^(players?|nickname|captain|entrant|participant)$"),
)
_FIRST_NAME = re.compile(r"\b(first|given|fore) ?names?$")
_LAST_NAME = re.compile(r"\b(last|family|sur) ?names?$")
_LIKELY_NAME_HEADINGS = (re.compile(r"\byour (full )?name\b"), re.compile(r"names?\b|\bwe call you$"))
_NO_PLAYER = (
    "(club|team|guild|clan|group|school|college|company|organi[sz]ation|society|city|town|country|"
    "parent|guardian|partner|friend|contact|ship|event|tournament|file|host|computer)s?"
)
_NAME_OF_ANOTHER = re.compile(
    rf"^(your )?{_NO_PLAYER}$|\b{_NO_PLAYER}( s)? ?names?\b|\bnames? of (\w+ ){{0,2}}{_NO_PLAYER}\b"
)
_OWN_EXPORT_HEADINGS = {"opposition", "deviation", "withdrawn"}


class Choice(Struct, frozen=True):
    """The columns that the organiser named, each by its heading or its number."""

    name: str | None = None
    key: str | None = None


def sheet_in(text: str, choice: Choice) -> list[Row] | None:
    """The rows, by the separator that fits best. None if the keys stand in running text, as in a chat."""
    if sum(bool(line.strip(f" {SEPARATORS}")) for line in text.splitlines()) > MAX_LINES:
        raise RosterError(f"it has more than the limit of {MAX_LINES:,} lines")
    rows = max((read_rows(text, separator) for separator in SEPARATORS), key=_fitness)
    set_apart, is_headed, _ = _fitness(rows)
    with_keys = sum(any(map(key_in, row.cells)) for row in rows)
    return rows if choice != Choice() or is_headed or 2 * set_apart > with_keys else None


def keys_by_column(rows: Iterable[Row]) -> Counter[int]:
    return Counter(column for row in rows for column, cell in enumerate(row.cells) if key_in(cell))


def entries_in_sheet(rows: list[Row], choice: Choice) -> Reading:
    sheet = _Sheet(rows, choice)
    key_column = sheet.key_column()
    name_columns = sheet.name_columns(key_column)
    is_own_export = not _OWN_EXPORT_HEADINGS.isdisjoint(sheet.headings)
    entries = []
    for row in sheet.body:
        name = " ".join(filter(None, map(row.cell, name_columns)))
        entries.append(Entry(row.line, from_text(name) if is_own_export else name, row.cell(key_column)))
    return Reading(entries, sheet.notes)


class _Sheet:
    """Rows, parted into the headings and the players below them."""

    def __init__(self, rows: list[Row], choice: Choice) -> None:
        self._choice, self._keys = choice, keys_by_column(rows)
        self.notes: list[str] = []
        if (at := _heading_row(rows, self._keys, choice)) is not None:
            self._top, below = rows[at], rows[at + 1 :]
        elif self._keys:
            # Headings in another language are told from a player with a bad key by having no digit there.
            [(column, _)] = self._keys.most_common(1)
            at = next(
                at
                for at, row in enumerate(rows)
                if keys_by_column([row]) or (len(row.cells) > 1 and re.search(r"\d", row.cell(column)))
            )
            self._top, below = rows[at - 1] if at else Row(0, ()), rows[at:]
            self.notes += shortened(
                [f"Line {row.line} has no key, and was taken for a heading." for row in rows[:at]]
            )
        else:
            raise RosterError(NO_KEYS)
        self.headings = _headings(self._top)
        self.body = [row for row in below if not self.headings or _headings(row) != self.headings]
        if not self.body:
            raise RosterError("it has headings, and no players under them")
        self._filled: dict[int, list[str]] = {}
        for row in self.body:
            for column, cell in enumerate(row.cells):
                if cell:
                    self._filled.setdefault(column, []).append(cell)

    def key_column(self) -> int:
        if self._choice.key is not None:
            return self._chosen(self._choice.key, "--key-column")
        headed = self._headed(_KEY_HEADING, range(len(self.headings)))
        found = [column for column in headed if self._keys[column]] or list(self._keys) or headed[:1]
        if not found:
            raise RosterError(NO_KEYS)
        if len(found) > 1:
            raise self._doubt("more than one column holds keys", "--key-column")
        return found[0]

    def name_columns(self, key_column: int) -> list[int]:
        """One, or those of the first and the last name."""
        if self._choice.name is not None:
            return [self._chosen(self._choice.name, "--name-column")]
        others = sorted(self._filled.keys() - {key_column})
        unfit = set(self._headed(_NAME_OF_ANOTHER, others))
        fit = [column for column in others if column not in unfit and not self._holds_emails(column)]
        if len(others) == len(fit) == 1:
            return fit
        fit = [column for column in fit if not self._headed(_KEY_HEADING, [column])]
        if found := self._best_headed(_SURE_NAME_HEADINGS, fit):
            return found
        first, last = self._headed(_FIRST_NAME, fit), self._headed(_LAST_NAME, fit)
        is_split = len(first) == len(last) == 1
        if found := first + last if is_split else self._best_headed(_LIKELY_NAME_HEADINGS, fit):
            taken = " and ".join(f"`{self._top.cell(column)}`" for column in found)
            self.notes.append(f"The names are those under {taken}. --name-column chooses another column.")
            return found
        raise self._doubt("it does not show which column holds the names", "--name-column")

    def _holds_emails(self, column: int) -> bool:
        cells = self._filled[column]
        return 2 * sum(map(is_email, cells)) > len(cells)

    def _headed(self, pattern: re.Pattern[str], columns: Iterable[int]) -> list[int]:
        return [c for c in columns if c < len(self.headings) and pattern.search(self.headings[c])]

    def _best_headed(self, patterns: Iterable[re.Pattern[str]], columns: list[int]) -> list[int]:
        found = next(filter(None, (self._headed(pattern, columns) for pattern in patterns)), [])
        if len(found) > 1:
            raise self._doubt("more than one column may hold the names", "--name-column")
        return found

    def _chosen(self, wanted: str, option: str) -> int:
        found = _columns_called(wanted, self.headings)
        if not found and re.fullmatch(r"[0-9]{1,5}", wanted) and int(wanted) - 1 in self._filled:
            return int(wanted) - 1
        if len(found) != 1:
            raise self._doubt(f"{'more than one' if found else 'no'} column is headed {wanted!r}", option)
        return found[0]

    def _doubt(self, cause: str, option: str) -> RosterError:
        listed = [
            inert(f"{column + 1}. {self._top.cell(column)[:80] or '(no heading)'}, such as {cells[0][:30]!r}")
            for column, cells in sorted(self._filled.items())
        ]
        advice = f"Choose one with {option}, by its heading or its number"
        return RosterError("\n  ".join([f"{cause}. Its columns are:", *shortened(listed)]) + f"\n{advice}")


def _words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name_key(cell)))


def _headings(row: Row) -> list[str]:
    """Without the empty cells at the end, of which a spreadsheet saves any number."""
    headings = list(map(_words, row.cells))
    while headings and not headings[-1]:
        headings.pop()
    return headings


def _columns_called(wanted: str, headings: list[str]) -> list[int]:
    words = _words(wanted)
    return [column for column, heading in enumerate(headings) if heading and heading == words]


def _heading_row(rows: list[Row], keys: Counter[int], choice: Choice) -> int | None:
    """The first row, above all keys, that has a known heading over the keys and another for the names."""
    for at, row in enumerate(rows[: MAX_TITLE_ROWS + 1]):
        if keys_by_column([row]):
            break
        headings = _headings(row)
        for_keys = {c for c, heading in enumerate(headings) if _KEY_HEADING.search(heading)}
        for_names = {
            c
            for c, heading in enumerate(headings)
            if any(pattern.search(heading) for pattern in (*_SURE_NAME_HEADINGS, *_LIKELY_NAME_HEADINGS))
        }
        for_keys |= set(_columns_called(choice.key or "", headings))
        for_names |= set(_columns_called(choice.name or "", headings))
        if for_names - for_keys and any(keys[column] or not keys for column in for_keys):
            return at
    return None


def _fitness(rows: list[Row]) -> tuple[int, bool, int]:
    """The right separator sets the keys apart. Failing that it finds headings, or splits the most rows."""
    split = [row for row in rows if sum(map(bool, row.cells)) > 1]
    set_apart = sum(any(map(bare_key, row.cells)) for row in split)
    return set_apart, _heading_row(rows, keys_by_column(rows), Choice()) is not None, len(split)
