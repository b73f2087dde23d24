"""The tournaments that were entered at a desk: each one's code, and a copy of its signed records."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path

import msgspec
from msgspec import Struct

from client.errors import BadInput
from client.storage.location import data_folder_path
from client.storage.reading import read_file
from client.storage.stored import Stored, read_stored
from p2p.disk.durable import PRIVATE, write_durably
from protocol.tournament.documents import MAX_DOCUMENT_BYTES
from protocol.versions import ENTRY_FORMAT, FIRST_FORMAT

_ENTRY = "entry.json"


class EntryFile(Stored, kw_only=True):
    title: str
    invite: str
    mailboxes: tuple[str, ...] = ()
    is_over: bool = False
    """For this player."""


class OwnEntry(Struct, frozen=True):
    tournament: str

    @property
    def folder(self) -> Path:
        return data_folder_path() / "tournaments" / self.tournament

    def read(self) -> EntryFile:
        return read_stored(self.folder / _ENTRY, EntryFile, ENTRY_FORMAT)

    def write(self, title: str, invite: str, mailboxes: tuple[str, ...], *, is_over: bool) -> None:
        stored = EntryFile(
            format=FIRST_FORMAT, title=title, invite=invite, mailboxes=mailboxes, is_over=is_over
        )
        write_durably(self.folder / _ENTRY, msgspec.json.encode(stored), PRIVATE)

    def record_path(self, number: int, remark: str = "") -> Path:
        return self.folder / f"{number:04}{remark}.json"

    def records(self) -> Iterator[tuple[int, bytes]]:
        """From the charter on, as far as the first gap."""
        for number in takewhile(lambda number: self.record_path(number).exists(), count(1)):
            yield number, read_file(self.record_path(number), MAX_DOCUMENT_BYTES)


def own_entries() -> Iterator[tuple[OwnEntry, EntryFile]]:
    """The latest first. One that cannot be read is passed over: its code brings it back."""
    paths = data_folder_path().glob(f"tournaments/*/{_ENTRY}")
    for path in sorted(paths, key=lambda path: path.stat().st_mtime, reverse=True):
        with suppress(BadInput):
            yield (entry := OwnEntry(path.parent.name)), entry.read()
