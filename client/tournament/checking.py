"""Verifying match files on every core: those that are submitted, and those in a folder."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from client.errors import BadInput
from client.storage.entries import OwnEntry
from client.storage.match_files import read_match_bytes
from client.storage.reading import too_new
from client.system.workers import worker_pool
from client.tournament.folder import Fault, Folder, FolderError, read_folder
from client.tournament.organiser import Organiser
from protocol.errors import ProtocolError, TooNew
from protocol.files.verification import Verdict, verify
from protocol.tournament.documents import read_document
from protocol.tournament.records import TournamentError
from protocol.tournament.table import Table

_Result = TypeVar("_Result")


class Checked(Struct, frozen=True):
    path: Path
    sha256: str
    verdict: Verdict


def check_files(paths: Sequence[Path]) -> list[Checked | BadInput]:
    """In the order given. A file that cannot be read does not stop the others."""
    return on_every_core(_check, paths, "Verifying matches")


def on_every_core(work: Callable[[Path], _Result], paths: Sequence[Path], doing: str) -> list[_Result]:
    """In the order given, with a progress bar at a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (doing, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        return list(progress.track(_work_through(work, paths), total=len(paths)))


def verify_folder(path: Path) -> Folder:
    """Raises `FolderError` unless every match also shows what the organiser recorded for it."""
    folder = read_folder(path)
    _compare_with_own_copy(folder)
    verify_matches(folder)
    return folder


def _compare_with_own_copy(folder: Folder) -> None:
    """One who entered at the desk holds the records that it sent them."""
    entry = OwnEntry(folder.tournament.id)
    for listing, (number, data) in zip(folder.listings, entry.records(), strict=False):
        with suppress(ProtocolError):  # A damaged copy proves nothing.
            own = read_document(data)
            if own.organiser == folder.tournament.organiser and own.hash != listing.hash:
                reason = f"the organiser gave you another in its place: {entry.record_path(number)}"
                raise FolderError(folder.path, [Fault(listing.file, reason)])


def verify_matches(folder: Folder) -> None:
    path = folder.path
    submissions, faults = folder.submissions(), []
    for name, checked in zip(submissions, check_files([path / name for name in submissions]), strict=True):
        if isinstance(checked, BadInput):
            raise checked
        try:
            shown, recorded = (
                folder.tournament.submission_of(checked.verdict, checked.sha256),
                submissions[name],
            )
            if shown != replace(recorded, outcome=shown.outcome):
                played_for = folder.tournament.table(shown.round, shown.table, shown.attempt)
                raise TournamentError(f"it was played for {played_for}, and is recorded for another")
            if shown != recorded:
                raise TournamentError("the result that the organiser recorded is not the one that it shows")
        except TournamentError as error:
            faults.append(Fault(name, str(error)))
    if faults:
        raise FolderError(path, faults)


def submit_file(organiser: Organiser, checked: Checked) -> Table:
    """Copy a verified file into the folder. After a `TournamentError` or `BadInput` it is unchanged."""
    submission = organiser.tournament.submission_of(checked.verdict, checked.sha256)
    data = read_match_bytes(checked.path)
    if sha256(data).hexdigest() != checked.sha256:
        raise TournamentError("it changed while it was being verified. Submit it again")
    organiser.record(submission, match_file=data)
    return organiser.tournament.table(submission.round, submission.table, submission.attempt)


def _work_through(work: Callable[[Path], _Result], paths: Sequence[Path]) -> Iterator[_Result]:
    workers = min(len(paths), os.cpu_count() or 1)
    if workers < 2:
        yield from map(work, paths)
        return
    try:
        with worker_pool(workers) as pool:
            yield from pool.map(work, paths)
    except BrokenExecutor as error:
        raise BadInput("Verifying was cut short, perhaps for lack of memory. Try again.") from error


def _check(path: Path) -> Checked | BadInput:
    try:
        data = read_match_bytes(path)
        return Checked(path, sha256(data).hexdigest(), verify(data))
    except BadInput as error:
        return error
    except TooNew as error:
        return too_new(path, error)
