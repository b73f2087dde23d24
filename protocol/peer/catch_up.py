"""How a peer learns what it has missed: it says where it stands, and is sent the difference."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta, Struct

from protocol.encoding import Hash, Natural, Record
from protocol.history.evidence import Pair
from protocol.history.match import Match
from protocol.history.messages import FINGERPRINT_BYTES, Signed

MAX_BATCH_BYTES = 2 * 1024 * 1024
MAX_FINGERPRINTS = 2048

Item = Signed | Pair
"""What peers pass on to each other."""


class Progress(Record, frozen=True, tag="standing"):
    position: Natural
    head: Hash
    """The hash of the entry before `position`."""
    settled: Natural
    """The position after the last complete checkpoint."""
    held: Annotated[bytes, Meta(max_length=MAX_FINGERPRINTS * FINGERPRINT_BYTES)]
    """The fingerprints of what is held and is not yet, or never will be, part of an entry."""


class Difference(Struct, frozen=True):
    items: list[Item]
    is_partial: bool = False
    is_astray: bool = False
    """The peer followed a branch that a complete checkpoint has since ruled out."""


def progress_of(match: Match) -> Progress:
    held = [item.fingerprint for item in _loose_items(match)][-MAX_FINGERPRINTS:]
    return Progress(match.page.position, match.page.previous, match.last_checkpoint + 1, b"".join(held))


def difference(match: Match, theirs: Progress) -> Difference:
    pages = match.pages
    is_on_our_chain = theirs.position < len(pages) and pages[theirs.position].previous == theirs.head
    is_astray = not is_on_our_chain and match.last_checkpoint >= theirs.settled
    may_be_ahead = theirs.position >= len(pages) and not is_astray
    # A peer on another branch needs ours from the last common checkpoint, to find where they part.
    start = theirs.position if is_on_our_chain or may_be_ahead else max(0, theirs.settled - 1)

    held = fingerprints_in(theirs.held)
    # If a yes binds the peer where it stands, it needs the no that ended that ballot before anything else.
    votes = pages[start].votes() if is_on_our_chain else ()
    items: list[Item] = [vote for vote in votes if vote.fingerprint not in held]
    size = 0
    for page in pages[start:-1]:
        if size > MAX_BATCH_BYTES:
            return Difference(items, is_partial=True, is_astray=is_astray)
        # With its old votes, or a seat that has lost its own could answer one of those ballots otherwise.
        closed = [*(message.signed for message in page.entry), *page.votes()]
        items += closed
        size += sum(len(signed.body) for signed in closed)

    loose = _loose_items(match, with_open_page=not may_be_ahead)
    return Difference(items + [item for item in loose if item.fingerprint not in held], is_astray=is_astray)


def has_caught_up(match: Match, theirs: Progress) -> bool:
    """Whether we hold all that a peer who stands there could send."""
    ours = progress_of(match)
    if ours.position != theirs.position:
        return ours.position > theirs.position
    return fingerprints_in(theirs.held) <= fingerprints_in(ours.held)


def holds_evidence(match: Match, theirs: Progress | None) -> bool:
    """Whether a peer who stands there has a pair that we have, and so knows of the halt."""
    pairs = {found.pair.fingerprint for found in match.double_signings.values()}
    return theirs is not None and not pairs.isdisjoint(fingerprints_in(theirs.held))


def fingerprints_in(held: bytes) -> set[bytes]:
    return {held[at : at + FINGERPRINT_BYTES] for at in range(0, len(held), FINGERPRINT_BYTES)}


def _loose_items(match: Match, *, with_open_page: bool = True) -> Iterator[Item]:
    if with_open_page:
        yield from (message.signed for message in match.page.moves.values())
    yield from (message.signed for message in match.testimonies.values())
    for page in match.contested:
        yield from page.votes()
    yield from (found.pair for found in match.double_signings.values())
    yield from (message.signed for message in match.seeds.values())
