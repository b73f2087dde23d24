"""What an organiser signs. Field names are those of the stored JSON, and are frozen with its format.

A field that format 2 added is `UNSET` by default, and is then left out.
"""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from engine.content.loading import MAX_PLAYERS, MIN_PLAYERS
from protocol.errors import ProtocolError
from protocol.history.genesis import MOST_CLOCK_MS, ShortText
from protocol.versions import FIRST_FORMAT

MAX_ENTRANTS = 4096
MAX_ROUNDS = 30
MAX_RECORDS = 50_000
MAX_TITLE_CHARACTERS = 60
MAX_REASON_CHARACTERS = 500

Hex = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}\Z")]
"""A key or a hash."""
Ordinal = Annotated[int, Meta(ge=1, le=MAX_RECORDS)]
Points = Annotated[int, Meta(ge=0, le=1000)]
Ducati = Annotated[int, Meta(ge=-(2**31), le=2**31)]
Seat = Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]
Title = Annotated[str, Meta(min_length=1, max_length=MAX_TITLE_CHARACTERS)]
Reason = Annotated[str, Meta(max_length=MAX_REASON_CHARACTERS)]
Milliseconds = Annotated[int, Meta(ge=0, le=MOST_CLOCK_MS)]
HexSignature = Annotated[str, Meta(pattern=r"^[0-9a-f]{128}\Z")]
TieBreak = Literal["opposition", "wins", "margin"]
Decision = Literal["accept", "replay", "void"]


class TournamentError(ProtocolError):
    """A record or a match does not fit the tournament as it stands."""


class AlreadyRecorded(TournamentError):
    """A match file adds nothing to those that its table has."""

    def __init__(self, reason: str, place: tuple[int, int, int]) -> None:
        super().__init__(reason)
        self.place = place


class Fields(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Entrant(Fields, frozen=True):
    name: str
    key: Hex


class Charter(Fields, frozen=True, tag_field="kind", tag="charter"):
    title: Title
    rounds: Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
    rules: ShortText
    content: Hex
    deck: Literal["sealed"]
    allows_assistance: bool
    points: tuple[tuple[Points, ...], ...]
    """What each place earns, at a table of 2, 3, 4 and 5."""
    bye_points: Points
    tie_breaks: tuple[TieBreak, ...]
    roster: Annotated[tuple[Entrant, ...], Meta(max_length=MAX_ENTRANTS)]
    """Those who are known from the start. An `Entry` adds others."""
    leavers: Literal["score nothing"] | UnsetType = UNSET


class SeatedTable(Fields, frozen=True):
    table: Ordinal
    attempt: Ordinal
    players: Annotated[tuple[Entrant, ...], Meta(min_length=MIN_PLAYERS, max_length=MAX_PLAYERS)]
    """In seat order. The first starts."""


class Seating(Fields, frozen=True, tag_field="kind", tag="seating"):
    """It repeats the charter's terms, so that a player needs no other file."""

    tournament: Hex
    title: Title
    rules: ShortText
    content: Hex
    allows_assistance: bool
    round: Ordinal
    tables: tuple[SeatedTable, ...]
    bye: Entrant | None
    clock: tuple[Milliseconds, Milliseconds] | UnsetType = UNSET


class Outcome(Fields, frozen=True):
    """What a match file shows. Only a finished match has scores and places."""

    status: Literal["finished", "claimed", "halted"]
    match: Hex
    head: Hex
    scores: tuple[Ducati, ...]
    places: tuple[Ordinal, ...]
    left: tuple[Seat, ...]
    dropped: tuple[Seat, ...]
    cheats: tuple[Seat, ...]
    payments: tuple[tuple[Seat, Seat, Ducati], ...]
    flagged: tuple[Seat, ...] | UnsetType = UNSET


class Submission(Fields, frozen=True, tag_field="kind", tag="submission"):
    round: Ordinal
    table: Ordinal
    attempt: Ordinal
    sha256: Hex
    outcome: Outcome


class Ruling(Fields, frozen=True, tag_field="kind", tag="ruling"):
    round: Ordinal
    table: Ordinal
    attempt: Ordinal
    decision: Decision
    submission: Ordinal | None
    """The number of the record that is accepted."""
    against: tuple[Hex, ...]
    """Whom an accepted claim is upheld against."""
    reason: Reason


class NoShow(Fields, frozen=True, tag_field="kind", tag="no-show"):
    round: Ordinal
    key: Hex
    reason: Reason


class Withdrawal(Fields, frozen=True, tag_field="kind", tag="withdrawal"):
    key: Hex
    reason: Reason


class Return(Fields, frozen=True, tag_field="kind", tag="return"):
    """It undoes a withdrawal, from the next round on."""

    key: Hex
    reason: Reason


class Entry(Fields, frozen=True, tag_field="kind", tag="entry"):
    """They play from the next round on."""

    players: Annotated[tuple[Entrant, ...], Meta(min_length=1, max_length=MAX_ENTRANTS)]


class NewKey(Fields, frozen=True, tag_field="kind", tag="new-key"):
    """A player keeps their name and results under another key."""

    old: Hex
    new: Hex
    reason: Reason


class TimeControl(Fields, frozen=True, tag_field="kind", tag="time-control"):
    """For every later seating."""

    base_ms: Milliseconds
    turn_ms: Milliseconds


class Final(Fields, frozen=True, tag_field="kind", tag="final"):
    """After the last round, so many leaders play one match for the top places."""

    places: Annotated[int, Meta(ge=MIN_PLAYERS, le=MAX_PLAYERS)]


class Pledge(Fields, frozen=True):
    """A player's promise of a share of the draw, which it does not give away."""

    key: Hex
    commitment: Hex
    signature: HexSignature


class Closing(Fields, frozen=True, tag_field="kind", tag="closing"):
    """It fixes who plays the first round. Only then do the players show their shares."""

    pledges: Annotated[tuple[Pledge, ...], Meta(max_length=MAX_ENTRANTS)]


class Draw(Fields, frozen=True, tag_field="kind", tag="draw"):
    shares: Annotated[tuple[Hex | None, ...], Meta(max_length=MAX_ENTRANTS)]
    """One for each pledge, or None if it did not come."""


class Listing(Fields, frozen=True):
    file: Annotated[str, Meta(pattern=r"^(charter|records/[0-9a-z-]{1,80})\.json\Z")]
    hash: Hex


class Index(Fields, frozen=True, tag_field="kind", tag="index"):
    """The charter and every record since. A chain alone would not show that its end was cut off."""

    files: Annotated[tuple[Listing, ...], Meta(min_length=1, max_length=MAX_RECORDS)]


_Later = Return | Entry | NewKey | TimeControl | Final | Closing | Draw
Act = Seating | Submission | Ruling | NoShow | Withdrawal | _Later
TournamentRecord = Charter | Act | Index


def format_for(record: TournamentRecord) -> int:
    """The lowest that can hold it. So a player with release 1.0.0 can read any seating that has no clock."""
    match record:
        case Charter():
            is_later = record.leavers is not UNSET or len(record.roster) < MIN_PLAYERS
        case Seating():
            is_later = record.clock is not UNSET
        case Submission():
            is_later = record.outcome.flagged is not UNSET
        case _:
            is_later = isinstance(record, _Later)
    return FIRST_FORMAT + is_later
