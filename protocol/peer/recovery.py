"""The one way back into a match, whatever has become of its file.

A seat's own file is replayed if it is sound. Then every message that can be found in any other copy, however
damaged, is heard as if a peer had sent it. So the longest sound history wins by the usual rules, a vote that
was cast still binds, and the seat finds what it signed before it signs anything. The peers supply the rest.

A seat can follow no history that passes by its own vote, or a move that it made unheard, and the last
checkpoint can be closed in two ways. But if a sound copy shows that the match is over for this seat, it has
nothing more to sign, and takes that copy as it is.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from protocol.errors import ProtocolError, TooNew
from protocol.files.match_file import EntryRecord, Note, pack_opening, salvage, scan_match_file
from protocol.history.evidence import Pair
from protocol.history.genesis import Genesis, SignedGenesis, match_id_of
from protocol.history.match import Match
from protocol.peer.catch_up import Item
from protocol.peer.replica import Replica
from protocol.peer.seat import Credentials

_Maker = Callable[[SignedGenesis], Replica]


class Recovery(Struct, frozen=True):
    """Before the replica is flushed, its file must be made to hold `contents`."""

    replica: Replica
    contents: bytes
    keeps_own: bool
    """Whether `contents` is the seat's own file, but for a torn write. If not, set that aside."""
    gained: int
    """How many more entries there are than that file gave."""


def recover(
    match_id: bytes,
    own: bytes,
    copies: Sequence[bytes],
    credentials: Callable[[Genesis], Sequence[Credentials]],
    write: Callable[[bytes], None],
    *,
    listens_first: bool,
) -> Recovery | None:
    """None if no copy holds even the genesis. Raises `TooNew`."""

    def replica_of(genesis: SignedGenesis) -> Replica:
        match = Match(genesis)
        return Replica(match, credentials(match.genesis), write, listens_first)

    found = _replayed(match_id, own, replica_of)
    sources = [data for data in copies if not found[1].startswith(data)] if found else [own, *copies]
    replica, contents = found or _begun_afresh(_geneses(match_id, sources), replica_of)
    if replica is None:
        return None
    start = replica.match.page.position
    replica.recall(item for data in sources for item in _items(data))
    replica.catch_up_with_recalled()
    if _may_be_astray(replica):
        for other in filter(None, (_replayed(match_id, data, replica_of) for data in sources)):
            if _is_over_for(other[0]):
                return Recovery(*other, keeps_own=False, gained=other[0].match.page.position - start)
    return Recovery(replica, contents, found is not None, replica.match.page.position - start)


def _may_be_astray(replica: Replica) -> bool:
    """Whether its history may be one that the others have left, and that no message can lead out of."""
    match = replica.match
    is_held = match.page.ballots.binding(replica.voter) or match.state.over or replica.is_voted_out
    return bool(is_held) and not _is_over_for(replica)


def _is_over_for(replica: Replica) -> bool:
    """By the ledger itself, and not by votes alone."""
    match = replica.match
    return match.is_finished or (replica.is_voted_out and not match.removals.keys().isdisjoint(replica.seats))


def _replayed(match_id: bytes, data: bytes, replica_of: _Maker) -> tuple[Replica, bytes] | None:
    """With the sound bytes, if this is a sound file of that match."""
    try:
        file = scan_match_file(data)
        if match_id_of(file.genesis.body) == match_id:
            replica = replica_of(file.genesis)
            replica.restore(file.records)
            return replica, data[: file.sound_bytes]
    except TooNew:
        raise
    except ProtocolError:
        pass
    return None


def _begun_afresh(geneses: Iterator[SignedGenesis], replica_of: _Maker) -> tuple[Replica | None, bytes]:
    for genesis in geneses:
        with suppress(ProtocolError):
            replica = replica_of(genesis)
            replica.restore(())
            return replica, pack_opening(genesis)
    return None, b""


def _geneses(match_id: bytes, sources: Sequence[bytes]) -> Iterator[SignedGenesis]:
    for data in sources:
        found = (record for record in salvage(data) if isinstance(record, SignedGenesis))
        if genesis := next((each for each in found if match_id_of(each.body) == match_id), None):
            yield genesis


def _items(data: bytes) -> Iterator[Item]:
    for record in salvage(data):
        match record:
            case EntryRecord(messages):
                yield from messages
            case Note(message):
                yield message
            case Pair():
                yield record
