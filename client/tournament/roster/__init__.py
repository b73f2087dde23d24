"""Reading names and keys from a sheet, a workbook or a saved chat.

A charter cannot be corrected, so what is assumed is said, and what is in doubt is asked.

    workbook, decoding    a file as rows, or as text
    columns, chat         which words are a player's name and key
    entries               checking them
"""

import csv
from pathlib import Path

from msgspec import Struct

from client.errors import BadInput
from client.storage.reading import read_file
from client.tournament.roster.chat import entries_in_chat
from client.tournament.roster.columns import Choice, entries_in_sheet, sheet_in
from client.tournament.roster.decoding import WESTERN, decode, recognise
from client.tournament.roster.entries import MAX_FAULTS_SHOWN, RosterError, check_entries, shortened
from client.tournament.zips.reading import ZIP_MARK
from protocol.text import inert
from protocol.tournament.records import Entrant

__all__ = ["MAX_FAULTS_SHOWN", "MAX_ROSTER_BYTES", "RosterFile", "read_roster"]

MAX_ROSTER_BYTES = 4 * 1024 * 1024

_OLD_WORKBOOK_MARK = b"\xd0\xcf\x11\xe0"
_IF_WRONG = "If that is wrong, start again with --encoding."


class RosterFile(Struct, frozen=True):
    entrants: list[Entrant]
    notes: list[str]
    """What was assumed, for the organiser to check."""


def read_roster(
    path: Path, encoding: str | None = None, *, name_column: str | None = None, key_column: str | None = None
) -> RosterFile:
    """A column is given by its heading or its number. Raises `BadInput`."""
    choice, read_as = Choice(name_column, key_column), None
    try:
        data = _bytes_of(path)
        if data.startswith(ZIP_MARK):
            from client.tournament.roster.workbook import entries_in_workbook  # Slow to import.

            reading = entries_in_workbook(data, choice)
        else:
            text, read_as = (decode(data, encoding), None) if encoding else recognise(data)
            rows = sheet_in(text, choice)
            reading = entries_in_chat(text) if rows is None else entries_in_sheet(rows, choice)
        entrants, repeats = check_entries(reading.entries)
    except (RosterError, csv.Error) as error:
        advice = "" if read_as in (None, "ascii", "utf_8") else f"\nIt was read as {read_as}. {_IF_WRONG}"
        raise BadInput(f"The roster {inert(str(path))} cannot be used: {error}.{advice}") from error
    notes = reading.notes + repeats
    if read_as == WESTERN and (accented := [each.name for each in entrants if not each.name.isascii()]):
        notes.append(
            f"The roster was read as Windows-1252, which gives {', '.join(shortened(accented))}. {_IF_WRONG}"
        )
    return RosterFile(entrants, list(map(inert, notes)))


def _bytes_of(path: Path) -> bytes:
    data = read_file(path, MAX_ROSTER_BYTES)
    if len(data) > MAX_ROSTER_BYTES:
        raise RosterError(f"it is larger than the limit of {MAX_ROSTER_BYTES // 2**20} MiB")
    if data.startswith(_OLD_WORKBOOK_MARK):
        raise RosterError("it is an old workbook, or one with a password. Save it as CSV or xlsx")
    return data
