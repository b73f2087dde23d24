"""A tournament's folder while a desk is open. The commands that pass files can still add to it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from client.errors import Failure
from client.storage.reading import read_file
from client.tournament.folder import INDEX
from client.tournament.locking import locked
from client.tournament.organiser import Organiser, organiser_of
from protocol.text import inert
from protocol.tournament.documents import MAX_DOCUMENT_BYTES
from protocol.tournament.event import Tournament


class KeptFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        with locked(path):
            self._organiser, self._stamp = organiser_of(path), self._index_stamp()

    @property
    def tournament(self) -> Tournament:
        return self._organiser.tournament

    def document(self, number: int) -> bytes:
        return read_file(self.path / self._organiser.folder.listings[number - 1].file, MAX_DOCUMENT_BYTES)

    def refresh(self) -> None:
        """Take in what other commands have added. Raises `FolderBusy`."""
        if self._stamp != self._index_stamp():
            with self.signing():
                pass

    @contextmanager
    def signing(self) -> Iterator[Organiser]:
        """Raises `FolderBusy`, and does not wait."""
        with locked(self.path, 0):
            if self._stamp != self._index_stamp():
                self._read_again()
            listed = self._organiser.folder.listings.copy()
            try:
                yield self._organiser
            except BaseException:
                if self.tournament.head != listed[-1].hash:  # It holds what may not be on disk.
                    self._organiser.folder.listings = listed
                    self._read_again()
                raise
            self._stamp = self._index_stamp()

    def _read_again(self) -> None:
        known = self._organiser.folder.listings
        organiser = organiser_of(self.path)
        if organiser.folder.listings[: len(known)] != known:
            raise Failure(
                f"{inert(str(self.path))} has lost records that the players hold. Put back the newest copy: "
                "to sign others in their place would be telling two stories."
            )
        self._organiser, self._stamp = organiser, self._index_stamp()

    def _index_stamp(self) -> object:
        with suppress(OSError):
            facts = (self.path / INDEX).stat()
            return facts.st_size, facts.st_mtime_ns
        return None
