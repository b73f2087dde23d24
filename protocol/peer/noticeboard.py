"""What each seat wants the table to know just now: its posting, its clock, and its wishes.

A seat has one `Placard`. It is signed and stays off the ledger, and a later one replaces it whole. So any
number of them can be lost or repeated, and nothing on one binds anybody.
"""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.bots.haggling import Excuse
from engine.trading.postings import Posting
from protocol.encoding import Hash, Natural, Record, decode, encode
from protocol.errors import Malformed, OtherMatch
from protocol.history.messages import Seats, Signed
from protocol.identity import check_signature
from protocol.peer.replica import Replica
from protocol.rate_limit import TokenBucket

SIGNING_RATE = (8, 4.0)
HEARING_RATE = (24, 6.0)
"""For each seat: a burst, and then a second. What is held back goes with a later placard."""

Serial = Annotated[int, Meta(ge=0, le=2**62)]


class Answer(Record, frozen=True):
    """A bot's, to a posting. Unless it has an excuse, its own posting is its price."""

    poster: Natural
    posting: Posting
    excuse: Excuse | None = None


class Placard(Record, frozen=True, forbid_unknown_fields=False):
    posting: Posting | None = None
    answer: Answer | None = None
    spent_ms: Natural = 0
    """Of its clock."""
    patience_ms: Natural | None = None
    """The silence after which it votes, unasked, to drop a seat."""
    nudges: Natural = 0
    nudged: Seats = ()
    adjourns: bool = False
    plays_again: bool = False


class _Sheet(Record, frozen=True):
    match_id: Hash
    seat: Natural
    serial: Serial
    placard: Placard


class Change(Struct, frozen=True):
    seat: int
    before: Placard | None
    """None if this is the first that we have of that seat."""
    now: Placard


class Noticeboard:
    """The latest placard of each seat. News gathers in `changes`, and what to flood in `to_pass_on`."""

    def __init__(self, replica: Replica, first_serial: int = 1) -> None:
        seats = range(len(replica.match.genesis.seats))
        self.placards = {seat: Placard() for seat in replica.seats}
        self.changes: list[Change] = []
        self.to_pass_on: list[tuple[Signed, object]] = []
        self._replica = replica
        self._serials = [first_serial - 1 if seat in replica.seats else 0 for seat in seats]
        self._signed: dict[int, Signed] = {}
        self._unsigned = set(replica.seats)
        self._buckets = [TokenBucket(*(SIGNING_RATE if s in replica.seats else HEARING_RATE)) for s in seats]

    def __getitem__(self, seat: int) -> Placard:
        return self.placards.get(seat) or Placard()

    @property
    def serials(self) -> tuple[int, ...]:
        return tuple(self._serials)

    def write(self, seat: int, **fields: Any) -> None:
        """On the placard of a seat that is played here."""
        if (placard := replace(self.placards[seat], **fields)) != self.placards[seat]:
            self._put_up(seat, placard)
            self._unsigned.add(seat)

    def sign(self, now: float) -> None:
        for seat in sorted(self._unsigned):
            if self._buckets[seat].allows(now):
                self._unsigned.remove(seat)
                self._serials[seat] += 1
                body = encode(_Sheet(self._replica.match.id, seat, self._serials[seat], self.placards[seat]))
                self._signed[seat] = Signed(body, self._replica.seats[seat].identity.sign("placard", body))
                self.to_pass_on.append((self._signed[seat], None))

    def newer_than(self, serials: Sequence[int]) -> Iterator[Signed]:
        for seat, theirs in enumerate(serials):
            if seat in self._signed and self._serials[seat] > theirs:
                yield self._signed[seat]

    def hear(self, signed: Signed, source: bytes, now: float) -> None:
        """Raises a `ProtocolError` if it is unsound."""
        match = self._replica.match
        sheet: _Sheet = decode(signed.body, _Sheet)
        seat, is_own = sheet.seat, sheet.seat in self._replica.seats
        if sheet.match_id != match.id:
            raise OtherMatch("a placard belongs to another match")
        if seat >= len(self._serials):
            raise Malformed("a placard comes from no seat of this match")
        if sheet.serial <= self._serials[seat] or (not is_own and self._buckets[seat].wait_for(1, now)):
            return
        check_signature(match.genesis.seats[seat].key, "placard", signed.body, signed.signature)
        self._serials[seat] = sheet.serial
        if is_own:  # From before a backup was restored. Only the time that it spent still holds.
            self.write(seat, spent_ms=max(sheet.placard.spent_ms, self[seat].spent_ms))
            self._unsigned.add(seat)
        else:
            self._buckets[seat].spend(1)
            self._signed[seat] = signed
            self.to_pass_on.append((signed, source))
            self._put_up(seat, sheet.placard)

    def _put_up(self, seat: int, placard: Placard) -> None:
        self.changes.append(Change(seat, self.placards.get(seat), placard))
        self.placards[seat] = placard
