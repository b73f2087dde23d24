"""CSV as spreadsheets save it, and as they must be given it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

SEPARATORS = ",;\t|"
_UNSEEN = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))


class Row(Struct, frozen=True):
    line: int
    cells: tuple[str, ...]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def row_of(line: int, cells: Iterable[str]) -> Row | None:
    """None for a row that is empty, or is only a rule or a fence of Markdown."""
    row = Row(line, tuple(cell.translate(_UNSEEN).strip() for cell in cells))
    return row if any(cell.strip("-:`") for cell in row.cells) else None


def read_rows(text: str, separator: str) -> list[Row]:
    """The rows that hold anything, each with the line on which it starts. Raises `csv.Error`."""
    reader = csv.reader(
        io.StringIO(text.translate(_UNSEEN), newline=None), delimiter=separator, skipinitialspace=True
    )
    rows, line = [], 1
    for cells in reader:
        rows.append(row_of(line, cells))
        line = reader.line_num + 1
    return [row for row in rows if row]


def as_text(text: str) -> str:
    """An apostrophe keeps a spreadsheet from reading a formula or a number.

    One that splits at semicolons would find the start of a cell after each.
    """
    guarded = re.sub(r";(?=[\s\"]*[-=+@])", ";'", text)
    return guarded if text[:1].isalpha() else f"'{guarded}"


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    text = re.sub(r";'(?=[\s\"]*[-=+@])", ";", cell)
    return text if text[1:2].isalpha() else text.removeprefix("'")


def write_rows(rows: Iterable[Sequence[object]]) -> bytes:
    """With a byte order mark, without which Excel would not read UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")
