"""One writer at a time for a tournament's folder, and undoing the work of one that died."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from client.errors import Failure
from client.storage.location import data_folder_path
from p2p.disk.durable import remove, write_durably
from protocol.text import inert

PATIENCE_SECONDS = 1.0
"""Longer than an open desk takes to write a record."""


class FolderBusy(Failure):
    def __init__(self, path: Path) -> None:
        super().__init__(f"Another command is changing {inert(str(path))}. Let it finish first.")


@contextmanager
def locked(path: Path, seconds: float = PATIENCE_SECONDS, *, purpose: str = "") -> Iterator[None]:
    """The lock lies outside the folder, which is published and holds nothing that is not checked."""
    lock = FileLock(_aside(path, f"{purpose}.lock"))
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise FolderBusy(path) from None
    try:
        yield
    finally:
        lock.release()


def note_unlisted(path: Path, names: Iterable[str]) -> None:
    """Before writing files that the index does not list yet. The last name is a record's."""
    write_durably(_aside(path, ".unlisted"), "\n".join(names).encode())


def remove_unlisted(path: Path, index: Path) -> None:
    """If the index never came to list them. Nobody has been shown such a record, so nothing is lost."""
    note = _aside(path, ".unlisted")
    with suppress(OSError, IndexError):
        names = note.read_text("utf-8").split()
        for name in names if not (index.exists() and names[-1].encode() in index.read_bytes()) else ():
            remove(path / name)
    remove(note)


def _aside(path: Path, suffix: str) -> Path:
    return data_folder_path() / "locks" / (sha256(os.fsencode(path.resolve())).hexdigest() + suffix)
