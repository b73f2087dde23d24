"""Everything that a seat signs once a match has begun."""

from hashlib import sha256
from typing import Annotated, Generic, TypeVar

from msgspec import UNSET, Meta, Struct, UnsetType

from engine.content.loading import MAX_PLAYERS
from protocol.address import Addresses
from protocol.encoding import Hash, Natural, Record, decode, encode
from protocol.errors import Malformed, OtherMatch
from protocol.history.genesis import Genesis
from protocol.identity import Identity, Signature, check_signature
from protocol.text import MAX_CHAT_CHARACTERS

MAX_BODY_BYTES = 124 * 1024
FINGERPRINT_BYTES = 8

Seats = Annotated[tuple[Natural, ...], Meta(max_length=MAX_PLAYERS)]


class Signed(Record, frozen=True):
    """The bytes as they were received, which are what is kept and forwarded."""

    body: Annotated[bytes, Meta(max_length=MAX_BODY_BYTES)]
    signature: Signature

    @property
    def fingerprint(self) -> bytes:
        return sha256(self.body).digest()[:FINGERPRINT_BYTES]


class _Body(Record, frozen=True):
    match_id: Hash
    seat: Natural


class Move(_Body, frozen=True, tag="move"):
    """A seat's one message at a position."""

    position: Natural
    previous: Hash
    state_hash: Hash
    kind: Annotated[str, Meta(max_length=16)]
    """One of "action", "undo", "dealer", "checkpoint" and "resign". Any other forfeits.

    With clocks there is also "late": an action that the seat's client took because its time was up.
    """
    payload: bytes


class Grounds(Record, frozen=True):
    """What a voter saw. It is the voter's word, and proves nothing."""

    waited_ms: Natural
    was_online: bool
    """Whether any of the accused was."""


class Vote(_Body, frozen=True, tag="vote"):
    position: Natural
    previous: Hash
    accused: Seats
    attempt: Natural
    yes: bool
    grounds: Grounds | UnsetType = UNSET
    """Only in a match with clocks."""


class Testimony(_Body, frozen=True, tag="testimony"):
    """A seat's facts at a position where state hashes differ."""

    position: Natural
    previous: Hash
    facts: Annotated[bytes, Meta(max_length=16 * 1024)]


class Claim(_Body, frozen=True, tag="claim"):
    """The signer waited here for seats that stayed silent."""

    position: Natural
    previous: Hash
    silent: Seats


class Seed(_Body, frozen=True, tag="seed"):
    seed: Hash


class Chat(_Body, frozen=True, tag="chat"):
    serial: int
    text: Annotated[str, Meta(max_length=MAX_CHAT_CHARACTERS)]
    is_suggestion: bool


class Presence(_Body, frozen=True, tag="presence"):
    serial: int
    position: Natural
    addresses: Addresses


Body = Move | Vote | Testimony | Claim | Seed | Chat | Presence
_Kind = TypeVar("_Kind", bound=Body, covariant=True)


class Message(Struct, Generic[_Kind], frozen=True):
    """A body whose signature has been checked."""

    body: _Kind
    signed: Signed


def sign(identity: Identity, body: Body) -> Signed:
    packed = encode(body)
    return Signed(packed, identity.sign("message", packed))


def open_message(genesis: Genesis, match_id: bytes, signed: Signed) -> Body:
    body = peek(genesis, match_id, signed)
    authenticate(genesis, body, signed)
    return body


def peek(genesis: Genesis, match_id: bytes, signed: Signed) -> Body:
    """Decode without the cost of the signature, to see whether the message is wanted at all."""
    body: Body = decode(signed.body, Body)
    if body.match_id != match_id:
        raise OtherMatch("a message belongs to another match")
    if body.seat >= len(genesis.seats):
        raise Malformed("a message comes from no seat of this match")
    if isinstance(body, Vote) and body.grounds and not genesis.terms.clock:
        raise Malformed("a vote states grounds, in a match without clocks")
    return body


def authenticate(genesis: Genesis, body: Body, signed: Signed) -> None:
    check_signature(genesis.seats[body.seat].key, "message", signed.body, signed.signature)
