"""What happened, for reactions, narration and JSON. Events are public: they name no hidden face."""

import re
from typing import Literal

from msgspec import Struct

from engine.actions import NamedCard
from engine.content.schema import MarkerKind

Zone = Literal["hand", "pirates"]
Resource = Literal["ducati", "clues", "prestige", "orders"]


def _snake_case(name: str) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", name).lower()


class Event(Struct, frozen=True, tag_field="event", tag=_snake_case, gc=False):
    pass


Log = list[Event]


class TurnBegan(Event, frozen=True):
    seat: int
    number: int


class TurnEnded(Event, frozen=True):
    seat: int
    number: int


class Gained(Event, frozen=True):
    """A gain or, if negative, a loss."""

    seat: int
    resource: Resource
    amount: int
    cause: str
    """A rule, in lower case ("icons", "fare"), or the name of a card or marker."""


class Discarded(Event, frozen=True):
    seat: int
    handle: int


class Bought(Event, frozen=True):
    seat: int
    source: Literal["deck", "pirates"]
    price: int


class Drew(Event, frozen=True):
    seat: int
    handles: tuple[int, ...]
    zone: Zone


class DeckRanShort(Event, frozen=True):
    seat: int
    missing: int
    zone: Zone


class VeniceCameUp(Event, frozen=True):
    payouts: tuple[int, ...]


class Offered(Event, frozen=True):
    seat: int
    to: int | None
    gives: tuple[NamedCard, ...]
    wants: tuple[str, ...]
    ducati: int
    counter: bool


class Declined(Event, frozen=True):
    seat: int


class Traded(Event, frozen=True):
    """`seat` made the offer, and paid `ducati` to `partner`."""

    seat: int
    partner: int
    gave: tuple[NamedCard, ...]
    got: tuple[NamedCard, ...]
    ducati: int


class Played(Event, frozen=True):
    seat: int
    cards: tuple[int, ...]


class Sailed(Event, frozen=True):
    seat: int
    path: tuple[str, ...]


class MarkerTaken(Event, frozen=True):
    seat: int
    kind: MarkerKind


class MarkerLapsed(Event, frozen=True):
    seat: int
    kind: MarkerKind


class Jumped(Event, frozen=True):
    seat: int
    harbor: str


class Stopped(Event, frozen=True):
    seat: int
    harbor: str


class Stowed(Event, frozen=True):
    seat: int
    cards: tuple[int, ...]


class Left(Event, frozen=True):
    seat: int


class Moved(Event, frozen=True):
    seat: int
    sailor: str
    post: str


class Steered(Event, frozen=True):
    seat: int
    orders: int


class Strained(Event, frozen=True):
    """Strain taken or, if negative, recovered."""

    seat: int
    sailor: str
    amount: int
    exhausted: bool


class Fired(Event, frozen=True):
    seat: int
    gun: str
    target: int | str
    dice: tuple[int, ...]
    hits: int


class Plundered(Event, frozen=True):
    seat: int
    victim: int
    ducati: int


class Sank(Event, frozen=True):
    seat: int
    corsair: str


class Raided(Event, frozen=True):
    seat: int
    corsair: str


class PiratesRepelled(Event, frozen=True):
    seat: int


class CorsairMoved(Event, frozen=True):
    corsair: str
    place: str


class CorsairAppeared(Event, frozen=True):
    corsair: str
    place: str


class Explored(Event, frozen=True):
    seat: int
    isle: str
    expedition: str
    die: int
    bonus: int
    won: bool


class TreasureFound(Event, frozen=True):
    seat: int
    treasure: str


class TreasureLost(Event, frozen=True):
    seat: int
    treasure: str


class Studied(Event, frozen=True):
    seat: int
    step: int
    clues: int


class Refitted(Event, frozen=True):
    seat: int
    upgrade: str
    slot: str
    price: int
    replaced: str | None


class Hired(Event, frozen=True):
    seat: int
    recruit: str
    price: int


class Sold(Event, frozen=True):
    seat: int
    treasures: tuple[str, ...]
    ducati: int


class Boarded(Event, frozen=True):
    seat: int
    passenger: str
    berth: str


class Delivered(Event, frozen=True):
    seat: int
    passenger: str


class StoryBegan(Event, frozen=True):
    seat: int
    story: str


class ChapterEnded(Event, frozen=True):
    seat: int
    story: str
    chapter: int
    """Counted from 1."""
    last: bool


class Undone(Event, frozen=True):
    seat: int
