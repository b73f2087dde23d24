"""One writer at a time for a tournament's folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from filelock import FileLock, Timeout

from client.errors import Failure
from client.storage.location import data_folder_path
from protocol.text import inert

PATIENCE_SECONDS = 1.0
"""Longer than an open desk takes to write a record."""


class FolderBusy(Failure):
    def __init__(self, path: Path) -> None:
        super().__init__(f"Another command is changing {inert(str(path))}. Let it finish first.")


@contextmanager
def locked(path: Path, seconds: float = PATIENCE_SECONDS, *, purpose: str = "") -> Iterator[None]:
    """The lock lies outside the folder, which is published and holds nothing that is not checked."""
    name = sha256(os.fsencode(path.resolve())).hexdigest()
    lock = FileLock(data_folder_path() / "locks" / f"{name}{purpose}.lock")
    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        raise FolderBusy(path) from None
    try:
        yield
    finally:
        lock.release()
