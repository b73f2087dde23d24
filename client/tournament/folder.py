"""Reading a tournament's folder, and naming each file in it that is missing, changed or out of place."""

import filecmp
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from client.errors import BadInput, Failure
from client.storage.reading import read_file, too_new
from client.tournament.locking import FolderBusy, locked
from protocol.errors import Forged, Malformed, ProtocolError, TooNew
from protocol.files.match_file import MAX_FILE_BYTES
from protocol.text import inert
from protocol.tournament.documents import MAX_DOCUMENT_BYTES, Document, read_document
from protocol.tournament.event import Tournament
from protocol.tournament.records import Act, Index, Listing, NoShow, Ruling, Seating, Submission
from protocol.tournament.table import Table

CHARTER = "charter.json"
INDEX = "index.json"
RECORDS = "records"
MATCHES = "matches"
OWN_NAMES = (CHARTER, INDEX, RECORDS, MATCHES)

_OWN_SUFFIXES = (".json", ".salt")
_LITTER = re.compile(r"~.*|desktop\.ini|(eh)?thumbs\.db|icon[\r\uf00d_]?|@eadir|__macosx|.*[:\uf03a].*", re.I)
"""What file managers and sync services scatter. A colon marks a Windows stream that became a file."""


class Fault(Struct, frozen=True):
    file: str
    reason: str

    def __str__(self) -> str:
        return inert(f"{self.file}: {self.reason}.")


class FolderError(Failure):
    def __init__(self, path: Path, faults: list[Fault]) -> None:
        super().__init__("\n  ".join([f"{inert(str(path))} cannot be trusted.", *map(str, faults)]))
        self.faults = faults


class Folder(Struct):
    """All its records are sound, and its match files are those that were submitted."""

    path: Path
    tournament: Tournament
    listings: list[Listing]

    def submissions(self) -> dict[str, Submission]:
        """By the name of the match file."""
        acts = self.tournament.acts.items()
        return {match_name(number, act): act for number, act in acts if isinstance(act, Submission)}


def record_name(number: int, act: Act) -> str:
    match act:
        case Seating():
            subject = f"seating-round-{act.round}"
        case Submission():
            subject = f"submission-round-{act.round}-table-{act.table}"
        case Ruling():
            subject = f"ruling-round-{act.round}-table-{act.table}"
        case NoShow():
            subject = f"no-show-round-{act.round}"
        case _:
            subject = str(act.__struct_config__.tag)
    return f"{RECORDS}/{number:04}-{subject}.json"


def seating_name(tournament: Tournament, table: Table) -> str:
    """Of the record that seats this table."""
    return next(record_name(n, act) for n, act in tournament.acts.items() if act is table.seating)


def match_name(number: int, submission: Submission) -> str:
    return f"{MATCHES}/{number:04}-round-{submission.round}-table-{submission.table}.salt"


def read_signed(path: Path) -> Document:
    """Raises a `ProtocolError` that says what is wrong with the file, or `BadInput` if it is too new."""
    try:
        return read_document(_read(path, MAX_DOCUMENT_BYTES))
    except Forged:
        raise Forged("it was changed after the organiser signed it") from None
    except TooNew as error:
        raise too_new(path, error) from error


def read_folder(path: Path) -> Folder:
    """Everything is checked but the play inside the match files. Raises `FolderError`."""
    try:
        return read_locked_folder(path)
    except FolderError:
        # An open desk may have been between writing a record and listing it.
        with suppress(FolderBusy, OSError), locked(path):
            return read_locked_folder(path)
        raise


def read_locked_folder(path: Path) -> Folder:
    """As `read_folder`, for one who knows that nobody is writing."""
    if not any((path / name).exists() for name in OWN_NAMES):
        raise BadInput(f"{inert(str(path))} holds no tournament. `saltledger tournament new` starts one.")
    listings, documents = _read_listed(path)
    name = CHARTER
    try:
        tournament = Tournament(documents[0])
        for listing, document in zip(listings[1:], documents[1:], strict=True):
            name, number = listing.file, tournament.next_number
            tournament.apply(document)
            if name != record_name(number, tournament.acts[number]):
                raise Malformed(f"it is listed in {INDEX} under the wrong name")
    except ProtocolError as error:
        raise FolderError(path, [Fault(name, str(error))]) from error
    folder = Folder(path, tournament, listings)
    _check_match_files(folder)
    return folder


def check_is_outside(path: Path, export: Path) -> None:
    """No export may take the place of a tournament's own files, or lie among them."""
    if any(export.resolve().is_relative_to(path.resolve() / name) for name in OWN_NAMES):
        raise BadInput(f"{inert(str(export))} is kept for the tournament's record. Write somewhere else.")


def other_files(path: Path, known: set[str], inside: str = "") -> list[str]:
    """What lies in the folder besides the known files, but for what file managers and sync services leave."""
    entries = (entry for entry in (path / inside).glob("*") if not _is_litter(entry))
    names = {entry.relative_to(path).as_posix() for entry in entries} - known
    return sorted(name for name in names if not _is_spare_copy(path, name, known))


def unchecked_files(folder: Folder) -> list[str]:
    """Files that are no part of the tournament, and could not pass for one."""
    known = {*OWN_NAMES, *folder.submissions(), *(listing.file for listing in folder.listings)}
    return [name for inside in ("", RECORDS, MATCHES) for name in other_files(folder.path, known, inside)]


def _is_litter(entry: Path) -> bool:
    return entry.name.startswith(".") or (
        not _is_own_kind(entry.name) and bool(_LITTER.fullmatch(entry.name))
    )


def _is_own_kind(name: str) -> bool:
    return name.lower().endswith(_OWN_SUFFIXES)


def _is_spare_copy(path: Path, name: str, known: set[str]) -> bool:
    """A sync service's `NAME (conflicted copy).json` says nothing new while its bytes are those of NAME."""
    stem, dot, suffix = name.rpartition(".")
    originals = known.intersection(stem[:end] + dot + suffix for end in range(len(stem)))
    try:
        return any(filecmp.cmp(path / name, path / original, shallow=False) for original in originals)
    except OSError:
        return False


def _read(path: Path, limit: int) -> bytes:
    if not path.is_file():
        raise Malformed("it is not a file" if path.exists() else "it is missing")
    return read_file(path, limit)


def _read_listed(path: Path) -> tuple[list[Listing], list[Document]]:
    try:
        index = read_signed(path / INDEX)
        if not isinstance(index.record, Index):
            raise Malformed("it is not a tournament's index")
        if (index.record.files[0].file, index.record.files[-1].hash) != (CHARTER, index.previous):
            raise Malformed("it does not run from the charter to the last record")
    except ProtocolError as error:
        raise FolderError(path, [Fault(INDEX, str(error))]) from error
    listings, documents, faults = list(index.record.files), [], []
    for listing in listings:
        try:
            documents.append(document := read_signed(path / listing.file))
            if (document.hash, document.organiser) != (listing.hash, index.organiser):
                raise Malformed(f"it is not the file that {INDEX} lists under this name")
        except ProtocolError as error:
            faults.append(Fault(listing.file, str(error)))
    _refuse(path, faults + _strays(path, RECORDS, {listing.file for listing in listings}))
    return listings, documents


def _check_match_files(folder: Folder) -> None:
    submissions, faults = folder.submissions(), []
    for name, submission in submissions.items():
        try:
            if sha256(_read(folder.path / name, MAX_FILE_BYTES)).hexdigest() != submission.sha256:
                raise Malformed("it is not the file that was submitted")
        except ProtocolError as error:
            faults.append(Fault(name, str(error)))
    _refuse(folder.path, faults + _strays(folder.path, MATCHES, set(submissions)))


def _strays(path: Path, inside: str, known: set[str]) -> list[Fault]:
    reason = f"{INDEX} does not account for it. Move it out of the folder, unless {INDEX} is an old copy"
    return [Fault(name, reason) for name in other_files(path, known, inside) if _is_own_kind(name)]


def _refuse(path: Path, faults: list[Fault]) -> None:
    if faults:
        raise FolderError(path, faults)
