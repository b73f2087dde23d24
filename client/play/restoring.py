"""Opening a seat's match from whatever is left of it, and saying what was mended."""

from functools import partial
from pathlib import Path

import trio
from msgspec import Struct

from client.errors import Failure
from client.frontend import Notice
from client.play.own_seat import OwnSeat
from client.storage.match_files import bytes_if_there, checking
from client.text import nouns
from p2p.disk.durable import remove, write_durably
from p2p.disk.journal import Journal, Spare, set_aside
from protocol.files.match_file import salvage
from protocol.history.genesis import SignedGenesis, match_id_of
from protocol.peer.recovery import Recovery, recover
from protocol.peer.replica import Replica


class Restored(Struct, frozen=True):
    replica: Replica
    journal: Journal
    news: list[Notice]


def match_id_within(data: bytes) -> bytes | None:
    """Of bytes that may be damaged anywhere."""
    return next((match_id_of(each.body) for each in salvage(data) if isinstance(each, SignedGenesis)), None)


def has_genesis(seat: OwnSeat) -> bool:
    """Whether the match can be opened with no help from the others."""
    own = bytes_if_there(seat.path) if seat.saved.file else b""
    sources = [own, bytes_if_there(seat.home.spare_path(seat.match_id)), *seat.copies]
    return any(match_id_within(data) == seat.match_id for data in sources)


async def restore(seat: OwnSeat, *, is_networked: bool, listens_first: bool) -> Restored:
    """The caller closes the journal."""
    spare = Spare(seat.home.spare_path(seat.match_id))
    own, spared = bytes_if_there(seat.path), bytes_if_there(spare.path)
    if match_id_within(own) not in (None, seat.match_id):
        own, seat.saved.file = (
            b"",
            str(seat.home.new_match_path(seat.saved.rules)),
        )  # That name is another's now.
    journal: Journal
    work = partial(
        recover,
        seat.match_id,
        own,
        [spared, *seat.copies],
        seat.credentials,
        lambda data: journal.append(data),
        listens_first=listens_first,
    )
    with checking(seat.path):
        found = await trio.to_thread.run_sync(work, abandon_on_cancel=True)
    if found is None:
        raise Failure(f"{seat.path} is too damaged to open, and there is no other copy of its match.")
    if seat.saved.has_revealed_seed and not found.replica.match.is_finished:
        raise Failure(f"That match is over, and {seat.path} is an older copy. It cannot be played again.")
    if not is_networked and found.replica.is_behind_itself:
        # Nobody else can supply what is missing, and nobody else has seen what came after it.
        found.replica.forget_recalled()
        remove(spare.path)
        spared = b""
    elif not found.keeps_own:
        spare.append(own)
    news = _put_in_place(seat.path, own, found)
    journal = Journal(seat.path, spare)
    if found.keeps_own and len(found.contents) < len(own):
        journal.cut_to(len(found.contents))
    if not found.keeps_own or not spared.endswith(found.contents):
        spare.append(found.contents)
    return Restored(found.replica, journal, news)


def _put_in_place(path: Path, own: bytes, found: Recovery) -> list[Notice]:
    turn = found.replica.match.state.turn
    if found.keeps_own:
        gain = nouns.count(found.gained, "more step")
        return (
            [Notice(f"Another copy had {gain} of this match than your file, which now has them.")]
            if found.gained
            else []
        )
    what = f"could not be used, and is kept as {set_aside(path)}" if own else "was missing"
    write_durably(path, found.contents)
    return [Notice(f"Your match file {what}. It is made again, as far as turn {turn}.")]
