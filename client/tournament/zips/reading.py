"""Reading a zip from a stranger, which may lie about its sizes."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from msgspec import Struct

ZIP_MARK = b"PK\x03\x04"
MAX_LIST_BYTES = 16 * 2**20
"""For the zip's list of its files."""

_CHUNK_BYTES = 2**20
_HAS_PASSWORD = 0x1
_DAMAGED = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


class ZipError(Exception):
    """Its text is a clause that begins with "it"."""


class ZipLimits(Struct, frozen=True):
    files: int
    unpacked_bytes: int


class _ShortReads:
    """`ZipFile` takes its whole list in one read and builds it at once, before it can be counted."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > MAX_LIST_BYTES:
            raise ZipError(f"its list of files is over the limit of {MAX_LIST_BYTES // 2**20} MiB")
        return self._file.read(size)


@contextmanager
def opened_zip(file: IO[bytes], limits: ZipLimits) -> Iterator[ZipFile]:
    """Raises `ZipError`, before anything is unpacked, unless the sizes that it states are within limits."""
    try:
        packed = ZipFile(cast(IO[bytes], _ShortReads(file)))
    except _DAMAGED as error:
        raise ZipError("it is not a zip, or only the start of one") from error
    with packed:
        members = packed.infolist()
        if len(members) > limits.files:
            raise ZipError(f"it holds more than the limit of {limits.files:,} files")
        if sum(member.file_size for member in members) > limits.unpacked_bytes:
            raise ZipError(f"it unpacks to more than its limit of {limits.unpacked_bytes // 2**20:,} MiB")
        if any(member.flag_bits & _HAS_PASSWORD for member in members):
            raise ZipError("it needs a password")
        # Python inflates the other methods with no bound.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise ZipError("it is compressed by another method than the usual Deflate")
        yield packed


def unpacked(packed: ZipFile, member: ZipInfo) -> Iterator[bytes]:
    """In chunks, and never more in all than the size that the zip states."""
    try:
        with packed.open(member) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
    except _DAMAGED as error:
        raise ZipError(f"it is damaged, at {member.filename[:80]!r}") from error
