"""The frames that travel on a link.

A peer skips a frame whose tag it does not know, so a new kind needs no new protocol number as long as
the match can do without it. Release 1.0.0 hangs up instead, and is sent only a `FirstFrame`.
"""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta

from engine.content.loading import MAX_PLAYERS, MIN_PLAYERS
from protocol.address import Address, Addresses
from protocol.encoding import MAX_ARRAY_ITEMS, Hash, Natural, Record, decode
from protocol.errors import Malformed
from protocol.exchange.desk_frames import DeskFrame
from protocol.exchange.invite import SECRET_BYTES
from protocol.history.evidence import Pair
from protocol.history.genesis import ShortText, SignedGenesis, Terms
from protocol.history.messages import FINGERPRINT_BYTES, MAX_BODY_BYTES, Seats, Signed
from protocol.identity import Key, Signature
from protocol.peer.catch_up import Item, Progress
from protocol.peer.chat_log import KEPT_LINES
from protocol.peer.noticeboard import Serial
from protocol.text import MAX_CHAT_CHARACTERS, MAX_NAME_CHARACTERS

MAX_FRAME_BYTES = 256 * 1024
MAX_HANDSHAKE_FRAME_BYTES = 1024

LinkRole = Literal["player", "spectator", "stranger"]
"""A stranger has found a table on the LAN, and has no secret to show."""
Name = Annotated[str, Meta(max_length=MAX_NAME_CHARACTERS)]
Sentence = Annotated[str, Meta(max_length=MAX_CHAT_CHARACTERS)]


class _Frame(Record, frozen=True):
    pass


class Greeting(_Frame, frozen=True, tag="saltledger"):
    """Each side's first frame. Its shape never changes, so that any two releases can name each other."""

    format: int
    release: ShortText


class Challenge(_Frame, frozen=True, tag="challenge"):
    nonce: Hash


class Proof(_Frame, frozen=True, tag="proof"):
    role: LinkRole
    key: Key
    signature: Signature
    mac: Hash


class Welcome(_Frame, frozen=True, tag="welcome"):
    pass


class Rejection(_Frame, frozen=True, tag="rejection"):
    reason: Sentence


class Ping(_Frame, frozen=True, tag="ping"):
    pass


class Goodbye(_Frame, frozen=True, tag="goodbye"):
    pass


class Join(_Frame, frozen=True, tag="join"):
    name: Name
    commitment: Hash
    release: ShortText
    content: Hash
    addresses: Addresses


class Watch(_Frame, frozen=True, tag="watch"):
    pass


class Wait(_Frame, frozen=True, tag="wait"):
    """The host is being asked. The salt opens the challenge's nonce, and goes into the check phrase."""

    salt: Hash


class Admitted(_Frame, frozen=True, tag="admitted"):
    secret: Annotated[bytes, Meta(min_length=SECRET_BYTES, max_length=SECRET_BYTES)]
    addresses: Addresses
    """The host's, which may include a relay."""


class Seated(Record, frozen=True):
    name: Name
    key: Key
    is_bot: bool


class Roster(_Frame, frozen=True, tag="roster"):
    terms: Terms
    size: Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]
    seated: Annotated[tuple[Seated, ...], Meta(max_length=MAX_PLAYERS)]


class LobbyChat(_Frame, frozen=True, tag="lobbychat"):
    name: Name
    text: Sentence


class Proposal(_Frame, frozen=True, tag="proposal"):
    genesis: bytes


class Endorsement(_Frame, frozen=True, tag="endorsement"):
    match_id: Hash
    signature: Signature


class Begin(_Frame, frozen=True, tag="begin"):
    genesis: SignedGenesis
    addresses: Annotated[tuple[Addresses, ...], Meta(max_length=MAX_PLAYERS)]
    """By seat."""


class Gossip(_Frame, frozen=True, tag="gossip"):
    messages: tuple[Signed, ...] = ()
    pairs: Annotated[tuple[Pair, ...], Meta(max_length=1)] = ()


class Astray(_Frame, frozen=True, tag="astray"):
    """Tells a spectator that the players went another way after the last checkpoint."""


class Contents(_Frame, frozen=True, tag="contents"):
    """What the host will play with, so that a guest who lacks it learns so before the table waits for it."""

    rules: ShortText
    content: Hash
    release: ShortText
    to_follow: Natural = 0
    """How many more matches of a series."""


class Rematch(_Frame, frozen=True, tag="rematch"):
    """The sender has a lobby open for those who played that match, or no longer has."""

    after: Hash
    is_open: bool


class InTouch(_Frame, frozen=True, tag="intouch"):
    """The players to whom the sender has links of its own, and of whom it needs no news."""

    seats: Seats


class Heard(_Frame, frozen=True, tag="heard"):
    """The fingerprints of the lines of chat that the sender holds, and the serials of its placards."""

    held: Annotated[bytes, Meta(max_length=MAX_PLAYERS * KEPT_LINES * FINGERPRINT_BYTES)]
    placards: Annotated[tuple[Serial, ...], Meta(max_length=MAX_PLAYERS)] = ()


class Pinned(_Frame, frozen=True, tag="pinned"):
    """One seat's placard."""

    placard: Signed


class Talk(_Frame, frozen=True, tag="talk"):
    """The lines of chat that a neighbour lacks, in order."""

    lines: Annotated[tuple[Signed, ...], Meta(max_length=MAX_PLAYERS * KEPT_LINES)]


class Echo(_Frame, frozen=True, tag="echo"):
    """Sent back at once, to measure a link's delay."""

    number: Natural
    is_reply: bool


class Punch(_Frame, frozen=True, tag="punch"):
    """A step towards a direct link, sent over a relayed one. The address is the sender's, from outside."""

    step: Literal["ask", "answer", "go"]
    address: Address


LobbyFrame = Join | Watch | Wait | Admitted | Roster | LobbyChat | Proposal | Endorsement | Begin | Rejection
FirstFrame = LobbyFrame | Gossip | Progress | Astray | Ping | Goodbye
Frame = FirstFrame | Contents | Rematch | InTouch | Heard | Talk | Pinned | Echo | Punch | DeskFrame
_TAGS = frozenset(kind.__struct_config__.tag for kind in get_args(Frame))


def read_frame(payload: bytes) -> Frame | None:
    """None for a kind that a later release has added. Raises `Malformed`."""
    try:
        frame: Frame = decode(payload, Frame)
    except Malformed:
        match decode(payload, list[Any]):
            case [str(tag), *_] if tag not in _TAGS:
                return None
        raise
    return frame


def as_gossip(items: Iterable[Item]) -> Iterator[Gossip]:
    """The items in order, in as few frames as the limits allow."""
    batch: list[Signed] = []
    size = 0
    for item in items:
        if batch and (isinstance(item, Pair) or len(batch) == MAX_ARRAY_ITEMS or size > MAX_BODY_BYTES // 2):
            yield Gossip(tuple(batch))
            batch, size = [], 0
        if isinstance(item, Pair):
            yield Gossip(pairs=(item,))
        else:
            batch.append(item)
            size += len(item.body)
    if batch:
        yield Gossip(tuple(batch))
