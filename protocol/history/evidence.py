"""Proof that a seat signed twice."""

from hashlib import sha256

from msgspec import Struct

from protocol.encoding import Record
from protocol.errors import Malformed
from protocol.history.ballots import ballot_of
from protocol.history.genesis import Genesis
from protocol.history.messages import FINGERPRINT_BYTES, Move, Signed, Vote, open_message


class Pair(Record, frozen=True, tag="pair"):
    first: Signed
    second: Signed

    @property
    def fingerprint(self) -> bytes:
        return sha256(b"".join(sorted((self.first.body, self.second.body)))).digest()[:FINGERPRINT_BYTES]


class DoubleSigning(Struct, frozen=True):
    seat: int
    position: int
    offence: str
    pair: Pair


def open_pair(genesis: Genesis, match_id: bytes, pair: Pair) -> DoubleSigning:
    """A pair proves itself, with no need of the ledger."""
    first, second = (open_message(genesis, match_id, signed) for signed in (pair.first, pair.second))
    if first.seat == second.seat and pair.first.body != pair.second.body:
        if isinstance(first, Move) and isinstance(second, Move) and first.position == second.position:
            return DoubleSigning(first.seat, first.position, "signed two moves", pair)
        if isinstance(first, Vote) and isinstance(second, Vote) and _contradict(first, second):
            return DoubleSigning(first.seat, first.position, "gave both answers to a ballot", pair)
    raise Malformed("a pair of messages is offered as evidence, and proves nothing")


def _contradict(first: Vote, second: Vote) -> bool:
    is_same_place = (first.position, first.previous) == (second.position, second.previous)
    return is_same_place and ballot_of(first) == ballot_of(second) and first.yes != second.yes
