"""What happened, for reactions, narration and JSON. Events are public: they name no hidden face.

An event's tag and field names are its JSON line, so they never change.
"""

from typing import Literal

from msgspec import Struct

from engine.actions import NamedCard
from engine.content.schema import MarkerKind

Zone = Literal["hand", "pirates"]
Resource = Literal["ducati", "clues", "prestige", "orders"]


class Event(Struct, frozen=True, tag_field="event", tag="event", gc=False):
    pass


Log = list[Event]


class TurnBegan(Event, frozen=True, tag="turn_began"):
    seat: int
    number: int


class TurnEnded(Event, frozen=True, tag="turn_ended"):
    seat: int
    number: int


class Gained(Event, frozen=True, tag="gained"):
    """A gain or, if negative, a loss."""

    seat: int
    resource: Resource
    amount: int
    cause: str
    """A rule, in lower case ("icons", "fare"), or the name of a card or marker."""


class Discarded(Event, frozen=True, tag="discarded"):
    seat: int
    handle: int


class Bought(Event, frozen=True, tag="bought"):
    seat: int
    source: Literal["deck", "pirates"]
    price: int


class Drew(Event, frozen=True, tag="drew"):
    seat: int
    handles: tuple[int, ...]
    zone: Zone


class DeckRanShort(Event, frozen=True, tag="deck_ran_short"):
    seat: int
    missing: int
    zone: Zone


class VeniceCameUp(Event, frozen=True, tag="venice_came_up"):
    payouts: tuple[int, ...]


class Offered(Event, frozen=True, tag="offered"):
    seat: int
    to: int | None
    gives: tuple[NamedCard, ...]
    wants: tuple[str, ...]
    ducati: int
    counter: bool


class Declined(Event, frozen=True, tag="declined"):
    seat: int


class Traded(Event, frozen=True, tag="traded"):
    """`seat` made the offer, and paid `ducati` to `partner`."""

    seat: int
    partner: int
    gave: tuple[NamedCard, ...]
    got: tuple[NamedCard, ...]
    ducati: int


class Played(Event, frozen=True, tag="played"):
    seat: int
    cards: tuple[int, ...]


class Sailed(Event, frozen=True, tag="sailed"):
    seat: int
    path: tuple[str, ...]


class MarkerTaken(Event, frozen=True, tag="marker_taken"):
    seat: int
    kind: MarkerKind


class MarkerLapsed(Event, frozen=True, tag="marker_lapsed"):
    seat: int
    kind: MarkerKind


class Jumped(Event, frozen=True, tag="jumped"):
    seat: int
    harbor: str


class Stopped(Event, frozen=True, tag="stopped"):
    seat: int
    harbor: str


class Stowed(Event, frozen=True, tag="stowed"):
    seat: int
    cards: tuple[int, ...]


class Left(Event, frozen=True, tag="left"):
    seat: int


class Moved(Event, frozen=True, tag="moved"):
    seat: int
    sailor: str
    post: str


class Steered(Event, frozen=True, tag="steered"):
    seat: int
    orders: int


class Strained(Event, frozen=True, tag="strained"):
    """Strain taken or, if negative, recovered."""

    seat: int
    sailor: str
    amount: int
    exhausted: bool


class Fired(Event, frozen=True, tag="fired"):
    seat: int
    gun: str
    target: int | str
    dice: tuple[int, ...]
    hits: int


class Plundered(Event, frozen=True, tag="plundered"):
    seat: int
    victim: int
    ducati: int


class Sank(Event, frozen=True, tag="sank"):
    seat: int
    corsair: str


class Raided(Event, frozen=True, tag="raided"):
    seat: int
    corsair: str


class PiratesRepelled(Event, frozen=True, tag="pirates_repelled"):
    seat: int


class CorsairMoved(Event, frozen=True, tag="corsair_moved"):
    corsair: str
    place: str


class CorsairAppeared(Event, frozen=True, tag="corsair_appeared"):
    corsair: str
    place: str


class Explored(Event, frozen=True, tag="explored"):
    seat: int
    isle: str
    expedition: str
    die: int
    bonus: int
    won: bool


class TreasureFound(Event, frozen=True, tag="treasure_found"):
    seat: int
    treasure: str


class TreasureLost(Event, frozen=True, tag="treasure_lost"):
    seat: int
    treasure: str


class Studied(Event, frozen=True, tag="studied"):
    seat: int
    step: int
    clues: int


class Refitted(Event, frozen=True, tag="refitted"):
    seat: int
    upgrade: str
    slot: str
    price: int
    replaced: str | None


class Hired(Event, frozen=True, tag="hired"):
    seat: int
    recruit: str
    price: int


class Sold(Event, frozen=True, tag="sold"):
    seat: int
    treasures: tuple[str, ...]
    ducati: int


class Boarded(Event, frozen=True, tag="boarded"):
    seat: int
    passenger: str
    berth: str


class Delivered(Event, frozen=True, tag="delivered"):
    seat: int
    passenger: str


class StoryBegan(Event, frozen=True, tag="story_began"):
    seat: int
    story: str


class ChapterEnded(Event, frozen=True, tag="chapter_ended"):
    seat: int
    story: str
    chapter: int
    """Counted from 1."""
    last: bool


class Undone(Event, frozen=True, tag="undone"):
    seat: int


class Appointed(Event, frozen=True, tag="appointed"):
    seat: int
    captain: str


class Flooded(Event, frozen=True, tag="flooded"):
    harbor: str
    good: str


class Relieved(Event, frozen=True, tag="relieved"):
    seat: int
    harbor: str


class StormMoved(Event, frozen=True, tag="storm_moved"):
    steps: int
    """Negative if it was held back."""
    token: int


class ActBegan(Event, frozen=True, tag="act_began"):
    act: int
    """Counted from 1."""
