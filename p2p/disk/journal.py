"""The match file on disk, as a running peer holds it."""

import os
import re
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from p2p.disk.durable import (
    PRIVATE,
    cannot_write,
    patiently,
    read_bounded,
    remedy_for,
    remove,
    sync_to_disk,
    write_durably,
)
from p2p.errors import StorageError, cause_of
from protocol.files.match_file import MAX_FILE_BYTES


def check_is_text(path: Path) -> None:
    """A match's path is stored as JSON, which cannot hold the stray bytes that POSIX allows in a name."""
    if re.search("[\ud800-\udfff]", str(path.absolute())):
        raise StorageError(
            f"The path {str(path.absolute())!a} is not valid text. Choose another for the match."
        )


def check_is_free(path: Path) -> None:
    check_is_text(path)
    try:
        is_taken = path.exists() and (not path.is_file() or path.stat().st_size > 0)
    except OSError as error:
        raise cannot_write(path, error) from error
    if is_taken:
        raise StorageError(
            f"{path} already exists. Choose another --save, or go on with `saltledger resume`."
        )


def check_can_create(path: Path) -> None:
    """Fail now, rather than when friends have gathered."""
    check_is_free(path)
    probe = path.with_name(f".{path.name}.probe")
    write_durably(probe, b"\0")
    remove(probe)


def create_journal(path: Path, opening: bytes) -> None:
    check_is_free(path)
    write_durably(path, opening)


def set_aside(path: Path) -> Path:
    """Give a file a free name beside its own, under which nothing will write to it."""
    aside = next(name for number in count(1) if not os.path.lexists(name := Path(f"{path}.aside-{number}")))
    try:
        patiently(lambda: path.rename(aside))
    except OSError as error:
        raise cannot_write(path, error) from error
    return aside


class Spare:
    """A second place for all that a journal is given, from which a lost or damaged one is made again.

    It is never synced, and a failure to write it is no error, so it costs a move next to nothing.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, data: bytes) -> None:
        with (
            suppress(OSError),
            open(self.path, "ab", opener=lambda name, flags: os.open(name, flags, PRIVATE)) as file,
        ):
            if file.tell() + len(data) <= MAX_FILE_BYTES:
                file.write(data)


class Journal:
    """An open match file. `append` returns only once the bytes are on disk. It is locked until closed.

    If another program replaces or removes the file meanwhile, as sync services do, it is written again.
    """

    def __init__(self, path: Path, spare: Spare | None = None) -> None:
        self.path = path
        self._spare = spare
        self._open()

    def cut_to(self, sound_bytes: int) -> None:
        """Remove a write that a crash cut short. Nobody ever saw what it held."""
        try:
            self._file.truncate(sound_bytes)
            del self._contents[sound_bytes:]
            sync_to_disk(self._file.fileno())
        except OSError as error:
            raise cannot_write(self.path, error) from error

    def append(self, data: bytes) -> None:
        self.keep_in_place()
        if len(self._contents) + len(data) > MAX_FILE_BYTES:
            raise StorageError(f"{self.path} has reached the limit of {MAX_FILE_BYTES // 2**20} MiB.")
        try:
            rest = memoryview(data)
            while rest:
                rest = rest[self._file.write(rest) :]
            sync_to_disk(self._file.fileno())
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(len(self._contents))
            raise StorageError(
                f"Cannot write {self.path}: {cause_of(error)}. Nothing was sent that is not saved. "
                f"{remedy_for(error)}, then go on with `saltledger resume`."
            ) from error
        self._contents += data
        if self._spare:
            self._spare.append(data)

    def keep_in_place(self) -> None:
        """What was put in its place is set aside, unless that is only an earlier copy."""
        with suppress(OSError):
            found = self.path.stat()
            if os.path.samestat(found, os.fstat(self._file.fileno())) and found.st_size == len(
                self._contents
            ):
                return
            if not self._contents.startswith(read_bounded(self.path, MAX_FILE_BYTES)):
                self._file.close()
                set_aside(self.path)
        self.rewrite(bytes(self._contents))

    def rewrite(self, data: bytes) -> None:
        self._file.close()
        try:
            write_durably(self.path, data)
        finally:
            self._open()

    def close(self) -> None:
        if not self._file.closed:
            with suppress(StorageError):
                self.keep_in_place()
        self._file.close()

    def _open(self) -> None:
        try:
            self._file = patiently(lambda: self.path.open("a+b", buffering=0))
            self._file.seek(0)
            self._contents = bytearray(self._file.readall())
        except OSError as error:
            raise cannot_write(self.path, error) from error
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise StorageError(
                    f"Another Saltledger is already running {self.path}. Quit it first."
                ) from None
            except OSError:
                pass  # This disk has no locks. The seat's own lock, beside its secrets, still holds.
