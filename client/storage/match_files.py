"""Opening a match file that the user names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client.errors import BadInput, Failure
from client.storage.reading import read_file, too_new
from protocol.errors import ProtocolError, TooNew
from protocol.files.match_file import (
    MAX_FILE_BYTES,
    MAX_RECORD_BYTES,
    MatchFile,
    match_id_in,
    read_match_file,
)
from protocol.text import inert


def read_match_bytes(path: Path) -> bytes:
    return read_file(path, MAX_FILE_BYTES)


def bytes_if_there(path: Path) -> bytes:
    return read_match_bytes(path) if os.path.lexists(path) else b""


def read_match(path: Path) -> MatchFile:
    try:
        return read_match_file(read_match_bytes(path))
    except TooNew as error:
        raise too_new(path, error) from error
    except ProtocolError as error:
        raise BadInput(f"Cannot open {inert(str(path))}: {error}.") from error


def holds_match(path: Path, match_id: bytes) -> bool:
    """A name may since have gone to another match. A file that is too damaged to tell counts as this one."""
    try:
        return match_id_in(read_file(path, MAX_RECORD_BYTES)) == match_id
    except (BadInput, ProtocolError):
        return os.path.lexists(path)


@contextmanager
def checking(path: Path) -> Iterator[None]:
    """Around the replaying of a file's records."""
    try:
        yield
    except TooNew as error:
        raise too_new(path, error) from error
    except ProtocolError as error:
        raise Failure(f"{inert(str(path))} cannot be trusted: {error}.") from error
