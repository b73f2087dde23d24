"""The frames between a tournament's desk and those who visit it.

A `Slip` and a `Reply` each say all that their sender has to say, and replace the one before. So either end
can die and return, and neither needs to store anything but the signed records.
"""

from typing import Annotated

from msgspec import Meta

from engine.content.loading import MAX_PLAYERS
from protocol.encoding import MAX_ARRAY_ITEMS, Hash, Natural, Record
from protocol.history.messages import Seats
from protocol.identity import Signature
from protocol.text import MAX_CHAT_CHARACTERS, MAX_NAME_CHARACTERS

PIECE_BYTES = 32 * 1024
MAX_GLIMPSES = MAX_ARRAY_ITEMS

Place = tuple[Natural, Natural, Natural]
"""A round, a table and an attempt."""
InviteCode = Annotated[str, Meta(max_length=4096)]


class Glimpse(Record, frozen=True):
    """How a table stands, by the word of someone who sits there."""

    place: Place
    has_begun: bool
    absent: Seats
    """Those who have not sat down or, once the match has begun, are offline."""
    turn: Natural = 0
    waiting_for: Seats = ()
    seconds_left: Annotated[tuple[Natural, ...], Meta(max_length=MAX_PLAYERS)] = ()


class Sitting(Record, frozen=True):
    glimpse: Glimpse
    invite: InviteCode
    """By which the table's other players can come to the sender's lobby or match."""


class Holding(Record, frozen=True):
    """A match file that the records do not show."""

    place: Place
    sha256: Hash
    files_seen: Natural
    """How many of that table's submissions the sender has compared it with."""


class Slip(Record, frozen=True, tag="slip"):
    """From a visitor. One with no name only looks on."""

    name: Annotated[str, Meta(max_length=MAX_NAME_CHARACTERS)] = ""
    has_lost_key: bool = False
    """Whether the sender says that the player of that name is themselves, with a new key."""
    is_leaving: bool = False
    pledge: tuple[Hash, Signature] | None = None
    share: Hash | None = None
    sitting: Sitting | None = None
    holding: Holding | None = None
    watches: Place | None = None


class Call(Record, frozen=True):
    place: Place
    invite: InviteCode
    """Empty for the player who is to open the table."""


class Reply(Record, frozen=True, tag="reply"):
    records: Natural
    """How many the desk has. It sends them all, from the charter on, in pieces."""
    call: Call | None = None
    view: Call | None = None
    """With a spectator's invite to the table that was asked for."""
    note: Annotated[str, Meta(max_length=MAX_CHAT_CHARACTERS)] = ""


class Board(Record, frozen=True, tag="board"):
    glimpses: Annotated[tuple[Glimpse, ...], Meta(max_length=MAX_GLIMPSES)]


class Piece(Record, frozen=True, tag="piece"):
    """From the desk, of the next record. To it, of the file that it has asked for."""

    data: Annotated[bytes, Meta(max_length=PIECE_BYTES)]
    is_last: bool


class Fetch(Record, frozen=True, tag="fetch"):
    sha256: Hash
    offset: Natural


DeskFrame = Slip | Reply | Board | Piece | Fetch


def piece_of(data: bytes, offset: int) -> Piece:
    return Piece(data[offset : offset + PIECE_BYTES], offset + PIECE_BYTES >= len(data))
