"""Opening a match file that the user names."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from client.errors import BadInput, Failure
from p2p.errors import cause_of
from p2p.storage import read_bounded
from protocol.errors import ProtocolError, TooNew
from protocol.match_file import MAX_FILE_BYTES, MatchFile, read_match_file
from protocol.text import inert


def read_match_bytes(path: Path) -> bytes:
    try:
        return read_bounded(path, MAX_FILE_BYTES)
    except OSError as error:
        raise BadInput(f"Cannot read {inert(str(path))}: {cause_of(error)}.") from error


def read_match(path: Path) -> MatchFile:
    try:
        return read_match_file(read_match_bytes(path))
    except TooNew as error:
        raise BadInput(str(error)) from error
    except ProtocolError as error:
        raise BadInput(f"Cannot open {inert(str(path))}: {error}.") from error


@contextmanager
def checking(path: Path) -> Iterator[None]:
    """Around the replaying of a file's records."""
    try:
        yield
    except ProtocolError as error:
        raise Failure(f"{inert(str(path))} cannot be trusted: {error}.") from error
