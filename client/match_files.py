"""Opening a match file that the user names."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client.errors import BadInput, Failure
from p2p.errors import cause_of
from p2p.storage import read_bounded
from protocol.errors import ProtocolError, TooNew
from protocol.match_file import MAX_FILE_BYTES, MAX_RECORD_BYTES, MatchFile, match_id_in, read_match_file
from protocol.text import inert


def read_match_bytes(path: Path) -> bytes:
    try:
        return read_bounded(path, MAX_FILE_BYTES)
    except OSError as error:
        raise BadInput(f"Cannot read {inert(str(path))}: {cause_of(error)}.") from error


def too_new(path: Path, error: TooNew) -> BadInput:
    return BadInput(f"Cannot open {inert(str(path))}. {error}")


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
        return match_id_in(read_bounded(path, MAX_RECORD_BYTES)) == match_id
    except (OSError, ProtocolError):
        return os.path.lexists(path)


@contextmanager
def checking(path: Path) -> Iterator[None]:
    """Around the replaying of a file's records."""
    try:
        yield
    except ProtocolError as error:
        raise Failure(f"{inert(str(path))} cannot be trusted: {error}.") from error
