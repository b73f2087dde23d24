"""The players in an xlsx workbook."""

import io
import warnings
from contextlib import closing
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from client.tournament.roster.columns import Choice, entries_in_sheet, keys_by_column
from client.tournament.roster.entries import NO_KEYS, Reading, RosterError
from client.tournament.spreadsheets import Row, row_of
from client.tournament.zips.reading import ZipError, ZipLimits, opened_zip, unpacked

LIMITS = ZipLimits(files=1000, unpacked_bytes=16 * 2**20)
MAX_CELLS = 2_000_000
"""Empty rows and cells before the last count too, since the library makes each of them."""


def entries_in_workbook(data: bytes, choice: Choice) -> Reading:
    """From the sheet that holds keys. Of several, it is the one that was open when the file was saved."""
    sheets = {title: rows for title, rows in _read_sheets(data).items() if keys_by_column(rows)}
    if not sheets:
        raise RosterError(NO_KEYS)
    title, *others = sheets
    reading = entries_in_sheet(sheets[title], choice)
    if others:
        reading.notes.append(
            f"The players are those on the sheet `{title}`, and not `{'` or `'.join(others)}`. "
            "To choose another, save the workbook with that sheet open."
        )
    return reading


def _read_sheets(data: bytes) -> dict[str, list[Row]]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles and extensions, which hold no names.
            with closing(load_workbook(_within_limits(data), read_only=True, data_only=True)) as book:
                shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                return _rows_of(sorted(shown, key=lambda sheet: sheet is not book.active))
    except RosterError:
        raise
    except ZipError as error:
        raise RosterError(f"{error}. Save it as CSV") from error
    except Exception as error:  # The library lets through whatever a strange file makes it raise.
        raise RosterError("it is no xlsx workbook that can be read. Save it as CSV") from error


def _within_limits(data: bytes) -> io.BytesIO:
    """The same zip with nothing compressed, so that the library cannot be made to inflate it."""
    plain = io.BytesIO()
    with opened_zip(io.BytesIO(data), LIMITS) as packed, ZipFile(plain, "w") as copy:
        for member in packed.infolist():
            copy.writestr(member.filename, b"".join(unpacked(packed, member)))
    return plain


def _rows_of(sheets: list[Any]) -> dict[str, list[Row]]:
    found: dict[str, list[Row]] = {}
    cells = characters = 0
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a size that is too small.
        rows = found[sheet.title] = []
        for line, values in enumerate(sheet.values, 1):
            texts = ["" if value is None else str(value) for value in values]
            cells, characters = cells + (len(texts) or 1), characters + sum(map(len, texts))
            if cells > MAX_CELLS or characters > LIMITS.unpacked_bytes:
                raise RosterError("it has more cells or text than a roster may. Save its sheet as CSV")
            rows += [row] if (row := row_of(line, texts)) else []
    return found
