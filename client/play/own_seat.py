"""This machine's seat in one match, as the data folder keeps it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from client.errors import BadInput, Failure
from client.storage.data_folder import DataFolder
from client.storage.friends import Friend, Friends
from client.storage.saved_match import Help, SavedMatch, fixture_name, standings_in
from engine.outcome import winners
from p2p.disk.durable import remove
from p2p.disk.journal import check_is_free, create_journal
from p2p.errors import StorageError
from p2p.match.node import Node
from protocol.encoding import digest
from protocol.files.match_file import pack_opening
from protocol.history.genesis import Genesis, SignedGenesis, match_id_of, read_genesis
from protocol.peer.seat import Credentials, bot_credentials, person_credentials


def path_for_new_match(home: DataFolder, genesis: SignedGenesis, save: Path | None) -> Path:
    terms = read_genesis(genesis.body).terms
    place = f"-round-{terms.fixture.round}-table-{terms.fixture.table}" if terms.fixture else ""
    return save.absolute() if save else home.new_match_path(terms.rules + place)


def store_new_match(home: DataFolder, genesis: SignedGenesis, saved: SavedMatch, save: Path | None) -> None:
    """Put a new match on disk, ready for `run_match`. The secrets go first: a file alone is useless."""
    agreed, path = read_genesis(genesis.body), path_for_new_match(home, genesis, save)
    check_is_free(path)
    saved.file, saved.rules, saved.names = str(path), agreed.terms.rules, agreed.names
    saved.fixture = fixture_name(agreed.terms.fixture) if agreed.terms.fixture else ""
    saved.is_unstarted = True
    home.keep_secrets(match_id_of(genesis.body), saved)
    create_journal(path, pack_opening(genesis))


class OwnSeat:
    """The person's seat, with their bots' and companions'. Whoever plays it holds its seat lock."""

    def __init__(
        self, home: DataFolder, match_id: bytes, saved: SavedMatch, copies: Sequence[bytes] = ()
    ) -> None:
        """`copies` are other files of the match, such as one that a friend has sent."""
        self.saved = saved
        self.home = home
        self.match_id = match_id
        self.copies = copies

    @property
    def path(self) -> Path:
        return Path(self.saved.file)

    def credentials(self, genesis: Genesis) -> list[Credentials]:
        """The person's come first."""
        identity, secret = self.home.identity, self.saved.match_secret
        seat = genesis.seat_of(identity.key)
        if seat is not None:
            person = person_credentials(genesis.names[seat], identity, secret)
            if genesis.is_committed(seat, person.seed):
                others = (*self.saved.companions, *self.saved.bots)
                return [person, *(bot_credentials(name, secret) for name in others)]
        raise Failure(f"The identity in {self.home.folder} is not the one that played this match.")

    def bot_seed(self, genesis: Genesis) -> int:
        """Unless the deck's seed is public, the bots' must not be, or their moves would show their hands."""
        private = int.from_bytes(digest("bots", self.saved.match_secret)[:7], "big")
        return private if genesis.terms.seed is None else genesis.terms.seed

    def keep_up_to_date(self, node: Node) -> None:
        saved, before = self.saved, replace(self.saved)
        match, conclusion = node.replica.match, node.sync.conclusion
        if node.network and node.sync.neighbours:
            saved.addresses = node.sync.neighbours.presence.addresses()
            saved.network = node.network.endpoint.config
            saved.is_adjourned = node.sync.time.is_paused
        if node.sync.time.clock:
            saved.spent_ms = {seat: node.sync.board[seat].spent_ms for seat in node.replica.seats}
        saved.is_resigning = next(iter(node.replica.seats.values())).is_resigning
        saved.has_revealed_seed |= node.replica.voter in match.seeds
        if conclusion and conclusion != "adjourned" and conclusion != saved.progress:
            saved.progress = conclusion
            saved.winners = tuple(winners(match.state)) if conclusion == "finished" else ()
            saved.standings = standings_in(match) if conclusion != "halted" else ()
        if saved != before:
            self.keep()

    def note_help(self, kind: Help) -> None:
        if self.saved.help not in (kind, "bot"):
            self.saved.help = kind
            self.keep()

    def remember_friends(self, genesis: Genesis) -> None:
        """A failure is no reason not to play."""
        people = [entry for seat, entry in enumerate(genesis.seats) if entry.runner == seat]
        with suppress(StorageError, BadInput):
            others = (Friend(each.key, each.name) for each in people if each.key != self.home.identity.key)
            Friends(self.home.folder).remember(others)

    def drop_spare_if_over(self) -> None:
        if self.saved.progress != "unfinished":
            remove(self.home.spare_path(self.match_id))

    def keep(self) -> None:
        """A failure is no error. What safety needs was stored before the genesis was signed."""
        with suppress(StorageError):
            self.home.keep_secrets(self.match_id, self.saved)
