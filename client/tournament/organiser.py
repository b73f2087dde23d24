"""Adding to a tournament's folder. Only the index is ever replaced, and it goes last."""

import os
import re
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from client.errors import BadInput, Failure
from client.storage.data_folder import DataFolder, chosen_name
from client.tournament.folder import (
    CHARTER,
    INDEX,
    OWN_NAMES,
    Folder,
    match_name,
    read_locked_folder,
    record_name,
)
from client.tournament.locking import locked, note_unlisted, remove_unlisted
from p2p.disk.durable import write_durably
from protocol.errors import ProtocolError
from protocol.identity import Identity
from protocol.look_alikes import look_alike
from protocol.text import inert, name_key
from protocol.tournament.documents import read_document, write_document
from protocol.tournament.event import Tournament
from protocol.tournament.records import (
    Act,
    Charter,
    Decision,
    Entrant,
    Entry,
    Final,
    Index,
    Listing,
    Ruling,
    Submission,
    TimeControl,
)
from protocol.tournament.table import Table


class Organiser:
    """Whoever holds the tournament's key. Each act becomes a signed record in the folder.

    Its user holds the folder's lock.
    """

    def __init__(self, folder: Folder, identity: Identity) -> None:
        self.folder = folder
        self.tournament = folder.tournament
        self._identity = identity

    def keys_of(self, players: Iterable[str]) -> tuple[str, ...]:
        """Players on the roster, each by name in any letter case, or by key."""
        return tuple(dict.fromkeys(map(self._key_of, players)))

    def _key_of(self, who: str) -> str:
        keys = {name_key(player.name): key for key, player in self.tournament.players.items()}
        wanted = name_key(" ".join(who.split()))
        if wanted in self.tournament.players:
            return wanted
        if wanted not in keys:
            close = [self.tournament.players[keys[name]].name for name in get_close_matches(wanted, keys, 1)]
            raise BadInput(
                f"Nobody on the roster is called {inert(who)}."
                + "".join(f" Did you mean {name}?" for name in close)
            )
        return keys[wanted]

    def entry_of(self, name: str, key: str) -> Entry:
        name = chosen_name(name)
        for player in self.tournament.players.values():
            if look_alike(player.name, name):
                raise BadInput(f"There is a player called {player.name} already. Choose another name.")
        return Entry((Entrant(name, key),))

    def table_at(self, where: str) -> Table:
        if not (numbers := re.fullmatch(r"(\d{1,5})\.(\d{1,5})", where)):
            raise BadInput(f"{where!r} names no table. Write, for instance, 2.3 for table 3 of round 2.")
        return self.tournament.table(*map(int, numbers.groups()))

    def ruling_on(
        self, where: str, decision: Decision, reason: str, file: int | None, against: Iterable[str]
    ) -> Ruling:
        """An only file need not be named."""
        table = self.table_at(where)
        if decision == "accept" and file is None and len(table.submissions) == 1:
            [file] = table.submissions
        return Ruling(*table.place, decision, file, self.keys_of(against), reason)

    def set_terms(self, clock: tuple[int, int] | None, final: int | None) -> None:
        """Record those that are given, and are not so already."""
        if clock and clock != self.tournament.clock:
            self.record(TimeControl(*clock))
        if final and final != self.tournament.final_places:
            self.record(Final(final))

    def record(self, *acts: Act, match_file: bytes = b"") -> Path:
        """Sign and store all of these acts, or none. Returns where the last one is."""
        files, listings = {}, []
        for act in acts:
            number = self.tournament.next_number
            data = write_document(self._identity, self.tournament.head, act)
            self.tournament.apply(read_document(data))
            if isinstance(act, Submission):
                files[match_name(number, act)] = match_file
            files[record_name(number, act)] = data
            listings.append(Listing(record_name(number, act), self.tournament.head))
        self.folder.listings += listings
        _store(self.folder, self._identity, files)
        return self.folder.path / self.folder.listings[-1].file


def create_tournament(path: Path, charter: Charter) -> Tournament:
    home = DataFolder()
    with locked(path):
        if taken := [name for name in OWN_NAMES if os.path.lexists(path / name)]:
            raise BadInput(f"{inert(str(path))} already holds {taken[0]}. Give each tournament a new folder.")
        data = write_document(home.identity, secrets.token_hex(32), charter)
        tournament = Tournament(read_document(data))
        _store(Folder(path, tournament, [Listing(CHARTER, tournament.id)]), home.identity, {CHARTER: data})
    return tournament


def organiser_of(path: Path) -> Organiser:
    """For one who holds the folder's lock."""
    remove_unlisted(path, path / INDEX)
    folder, home = read_locked_folder(path), DataFolder()
    if folder.tournament.organiser != home.identity.key.hex():
        raise Failure(
            f"Only its organiser, whose key is {folder.tournament.organiser[:16]}…, can add to this "
            f"tournament. The identity in {home.folder} is another."
        )
    return Organiser(folder, home.identity)


@contextmanager
def organising(path: Path) -> Iterator[Organiser]:
    with locked(path):
        organiser = organiser_of(path)
        try:
            yield organiser
        except ProtocolError as error:
            raise Failure(
                inert(f"Nothing was recorded: {error}. See `saltledger tournament status`.")
            ) from error


def _store(folder: Folder, identity: Identity, files: dict[str, bytes]) -> None:
    index = write_document(identity, folder.tournament.head, Index(tuple(folder.listings)))
    note_unlisted(folder.path, files)
    try:
        for name, data in (files | {INDEX: index}).items():
            write_durably(folder.path / name, data)
    finally:
        remove_unlisted(folder.path, folder.path / INDEX)
