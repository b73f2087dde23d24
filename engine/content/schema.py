"""The shape of the content files.

A match file carries its own content, so every number and list here is bounded.
"""

import re
from functools import cached_property
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

Icon = Literal["ducati", "pirate", "market", "ship"]
MarkerKind = Literal["compass", "fight", "terms", "authority", "deal", "sailing"]
PlaceKind = Literal["harbor", "sea", "isle"]
GunSlot = Literal["port", "ends", "starboard"]
Trait = Literal["hardy", "pilot", "keen", "gunner", "scout", "scholar", "haggler", "steward", "bosun"]
Goal = Literal["load", "sail", "stop", "deliver", "explore", "sink", "study", "refit", "sell"]
Difficulty = Literal["calm", "rough", "dire"]
# In the order in which they resolve (V17).
Effect = Literal[
    "ducati", "clues", "prestige", "orders", "cards", "pirates", "treasures", "strain", "explore"
]
EFFECT_ORDER: tuple[Effect, ...] = get_args(Effect)

POWER_PLUS_LOAD = 7
LOWEST_POWER = 3
HIGHEST_LOAD = POWER_PLUS_LOAD - LOWEST_POWER

Name = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z' -]{0,29}\Z")]
Flavour = Annotated[str, Meta(pattern=r"^[ -~]{0,120}\Z")]
Amount = Annotated[int, Meta(ge=0, le=100)]
Few = Annotated[int, Meta(ge=0, le=12)]
Some = Annotated[int, Meta(ge=1, le=12)]
Scale = Annotated[tuple[Amount, ...], Meta(min_length=1, max_length=12)]
Effects = dict[Effect, Annotated[int, Meta(ge=-20, le=20)]]


def on_scale(scale: tuple[int, ...], count: int) -> int:
    """What `count` things are worth. Nothing is worth 0, and a scale repeats its last entry."""
    if count <= 0:
        return 0
    return scale[count - 1] if count < len(scale) else scale[-1]


class ContentEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of a content file."""


class TradingNumbers(ContentEntry, frozen=True):
    start_ducati: Amount
    start_hand: Few
    max_offers: Amount
    max_purchases: Some
    card_price: Amount
    card_price_in_debt: Amount
    icon_values: Scale
    ranking: Scale
    pirate_card_cost: Amount
    terms_prices: Scale


class ShipNumbers(ContentEntry, frozen=True):
    start_crew: Some
    max_crew: Some
    slots: Literal[6]
    hold: Few
    deck_per_player: Annotated[int, Meta(ge=1, le=200)]
    order_tokens: Few
    order_refresh: Few
    max_steps: Annotated[int, Meta(ge=HIGHEST_LOAD, le=6)]
    lookout_clues: Few
    max_strain: Some
    strain_cost: Amount
    hit_on: Some
    max_plunder: Amount
    corsairs: Few
    upgrades_on_display: Few
    crew_on_display: Few
    denizens_on_display: Few
    max_stories: Few
    max_net_payment: Amount


class SeatBonus(ContentEntry, frozen=True):
    players: Some
    ducati: tuple[Amount, ...]


class Good(ContentEntry, frozen=True):
    name: Name
    runs: Scale
    min_players: Some = 2


class Card(ContentEntry, frozen=True, dict=True):
    good: Name
    power: Annotated[int, Meta(ge=LOWEST_POWER, le=6)]
    icons: tuple[Icon, Icon]
    harbor: Name | None = None

    @cached_property
    def load(self) -> int:
        return POWER_PLUS_LOAD - self.power


class Marker(ContentEntry, frozen=True):
    kind: MarkerKind
    name: Name
    copies: Amount


class PlaceEntry(ContentEntry, frozen=True):
    name: Name
    x: Few
    y: Few
    kind: PlaceKind
    routes: tuple[Name, ...]
    region: Name | None = None


class Sailor(ContentEntry, frozen=True):
    name: Name
    traits: tuple[Trait, ...]
    price: Amount = 0


class Improvement(ContentEntry, frozen=True):
    name: Name
    price: Amount
    copies: Few
    start: Annotated[int, Meta(ge=1, le=6)] | None = None
    effect: Effects = {}
    watch: Trait | None = None
    where: tuple[PlaceKind, ...] = ()
    joins: bool = False
    berth: bool = False
    hold: Annotated[int, Meta(ge=0, le=2)] = 0


class Gun(ContentEntry, frozen=True):
    name: Name
    price: Amount
    copies: Few
    fits: Annotated[tuple[GunSlot, ...], Meta(min_length=1, max_length=3)]
    dice: Some
    range: Some
    start: GunSlot | None = None


class Treasure(ContentEntry, frozen=True):
    name: Name
    price: Amount
    high: Amount
    region: Name
    copies: Few


class Passenger(ContentEntry, frozen=True):
    name: Name
    harbor: Name
    fare: Effects


class Chapter(ContentEntry, frozen=True):
    goal: Goal
    reward: Effects
    region: Name | None = None
    count: Few = 0


class Story(ContentEntry, frozen=True):
    name: Name
    text: Flavour
    chapters: Annotated[tuple[Chapter, ...], Meta(min_length=1, max_length=12)]


class Corsair(ContentEntry, frozen=True):
    name: Name
    hull: Some
    bounty: Effects
    raid: Effects


class Expedition(ContentEntry, frozen=True):
    name: Name
    clues: Few
    need: Some
    prize: Effects
    mishap: Effects
    text: Flavour


class Discovery(ContentEntry, frozen=True):
    name: Name
    clues: Few
    score: Amount


class Captain(ContentEntry, frozen=True):
    name: Name
    power: Chapter
    """Its reward comes each time that its goal is met."""


class Peril(ContentEntry, frozen=True):
    """The numbers of a tempest, for one size of table."""

    players: Some
    goal: Amount
    limits: dict[Difficulty, Amount]
    floods: Few
    flagship: Corsair


class Act(ContentEntry, frozen=True):
    name: Name
    text: Flavour
    round: Some
    pace: Few
    corsairs: Few


class StormNumbers(ContentEntry, frozen=True):
    acts: Annotated[tuple[Act, ...], Meta(min_length=1, max_length=12)]
    tables: tuple[Peril, ...]
    relief: Effects
    full_load: Some
    load_reward: Effects
    sighting: Effects
    marker_calm: Few
    victory: Amount


class MapFile(ContentEntry, frozen=True):
    places: tuple[PlaceEntry, ...]
    regions: tuple[Name, ...] = ()
    seats: tuple[SeatBonus, ...] = ()


class CardFiles(ContentEntry, frozen=True):
    """Every file but the maps, read as one."""

    trading: TradingNumbers
    ship: ShipNumbers
    seats: dict[str, tuple[SeatBonus, ...]]
    goods: tuple[Good, ...]
    cards: tuple[Card, ...]
    extra_4: tuple[Card, ...]
    extra_5: tuple[Card, ...]
    markers: tuple[Marker, ...]
    deckhands: tuple[Sailor, ...]
    recruits: tuple[Sailor, ...]
    improvements: tuple[Improvement, ...]
    guns: tuple[Gun, ...]
    treasures: tuple[Treasure, ...]
    passengers: tuple[Passenger, ...]
    stories: tuple[Story, ...]
    corsairs: tuple[Corsair, ...]
    expeditions: tuple[Expedition, ...]
    steps: tuple[Discovery, ...]
    captains: Annotated[tuple[Captain, ...], Meta(max_length=12)] = ()
    storm: StormNumbers | None = None


class ContentError(Exception):
    """The content files are malformed, or contradict each other."""

    def __init__(self, complaint: str) -> None:
        # A complaint may quote a stranger's file, and ends up on a terminal.
        super().__init__(re.sub("[^ -~]", "?", complaint[:300]))
