"""The content that worked examples rest on, so that rebalancing the game never changes them.

Only what no rebalancing may change, such as the price of a card or Cabins, comes from the bundled content.
"""

from itertools import combinations, product
from typing import get_args

from msgspec.structs import replace

from engine.content import schema
from engine.content.catalogue import Content
from engine.content.chart import Chart
from engine.content.loading import bundled_content
from engine.content.schema import (
    Card,
    Chapter,
    Corsair,
    Discovery,
    Expedition,
    Good,
    Gun,
    Improvement,
    Passenger,
    Sailor,
    Story,
    Treasure,
)

# Routes join all neighbours. ~ is open sea and * an isle, except in `merchant`, where all are harbors.
# Ash, Fir, Kew and Quin lie in the West, and Elm, Jet and Oak in the East.
MAP = """
     Ash   ~Bay   *Cay   ~Deep    Elm
     Fir   ~Gulf  ~High  ~Ice     Jet
     Kew   ~Loch  ~Mere  *Nook    Oak
    ~Pool   Quin  ~Reef  ~Sound  ~Tide
"""
GOODS = (Good("salt", (0, 3, 7, 12)), Good("silk", (1, 5, 10)), Good("grain", (0, 2, 5), min_players=3))
ICONS = get_args(schema.Icon)
CARDS = (
    *(Card(good.name, *face) for good in GOODS for face in product(range(3, 7), combinations(ICONS, 2))),
    *(Card("salt", 6, ICONS[:2], harbor) for harbor in ("Ash", "Ash", "Elm", "Fir", "Jet", "Kew")),
)
BUNDLED = bundled_content()


def card(description=""):
    """The number of a card such as "silk 4 pirate ship". Unless said, it is salt 6 ducati market."""
    words = description.split()
    good = next((word for word in words if word in ("silk", "grain")), "salt")
    power = next((int(word) for word in words if word.isdigit()), 6)
    icons = tuple(icon for icon in ICONS if icon in words) or ("ducati", "market")
    return CARDS.index(Card(good, power, icons))


def _chart(*, harbors_only):
    rows = [line.split() for line in MAP.strip().splitlines()]
    spots = {(x, y): word for y, row in enumerate(rows) for x, word in enumerate(row)}
    places = []
    for (x, y), word in spots.items():
        kind = "harbor" if harbors_only else {"~": "sea", "*": "isle"}.get(word[0], "harbor")
        routes = tuple(spots[spot].lstrip("~*") for spot in ((x + 1, y), (x, y + 1)) if spot in spots)
        region = ("West" if x < 2 else "East") if kind == "harbor" else None
        places.append(schema.PlaceEntry(word.lstrip("~*"), x, y, kind, routes, region))
    return Chart(schema.MapFile(tuple(places), ("West", "East")))


def _story(goal, **terms):
    return Story(goal, "", (Chapter(goal, {"ducati": 5}, **terms),))


CHARTS = {"merchant": _chart(harbors_only=True), "voyage": _chart(harbors_only=False)}
FILES = schema.CardFiles(
    trading=replace(
        BUNDLED.trading, start_ducati=11, start_hand=4, max_offers=30, ranking=(6, 3, 1), pirate_card_cost=1
    ),
    ship=replace(
        BUNDLED.ship,
        deck_per_player=28,
        order_tokens=6,
        order_refresh=3,
        max_steps=4,
        lookout_clues=1,
        max_strain=3,
        strain_cost=2,
        hit_on=4,
        max_plunder=3,
        corsairs=3,
        upgrades_on_display=4,
        crew_on_display=3,
        denizens_on_display=4,
        max_stories=2,
        max_net_payment=5,
    ),
    seats={name: tuple(schema.SeatBonus(n, (0, 1, 4, 5, 6)[:n]) for n in range(2, 6)) for name in CHARTS},
    goods=GOODS,
    cards=CARDS,
    extra_4=CARDS[:4],
    extra_5=CARDS[:2],
    markers=tuple(replace(marker, copies=4) for marker in BUNDLED.markers.values()),
    deckhands=tuple(
        Sailor(name, ()) for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo")
    ),
    # Each Trait has a recruit of the same name.
    recruits=(
        *(Sailor(trait, (trait,), price=4) for trait in get_args(schema.Trait)),
        Sailor("Mate", ("bosun", "steward"), price=4),
    ),
    improvements=(
        replace(BUNDLED.improvements["Cabins"], price=2, copies=3, start=1),
        replace(BUNDLED.improvements["Dinghy"], price=0, copies=0, start=4),
        Improvement("Longboat", 3, 1, effect={"clues": 1, "explore": 1}, where=("isle",)),
        Improvement("Nets", 3, 2, effect={"ducati": 2}, where=("sea", "isle"), joins=True),
        Improvement("Wardroom", 2, 1, watch="bosun"),
        Improvement("Strongroom", 1, 1, hold=2),
    ),
    guns=(
        Gun("Swivel", 0, 0, ("ends",), dice=2, range=1, start="ends"),
        Gun("Culverin", 3, 2, ("port", "starboard"), dice=4, range=2),
    ),
    treasures=(
        Treasure("Beads", price=2, high=5, region="West", copies=2),
        Treasure("Coral", price=2, high=5, region="East", copies=2),
        Treasure("Crown", price=4, high=7, region="East", copies=2),
    ),
    passengers=(
        Passenger("Monk", "Jet", {"ducati": 7}),
        Passenger("Nun", "Jet", {"clues": 1}),
        Passenger("Poet", "Ash", {"ducati": 6}),
    ),
    # Each goal has a Story of the same name, whose one chapter pays 5 Ducati.
    stories=(
        _story("load", count=2),
        _story("sail", count=3),
        _story("stop", region="East"),
        *map(_story, ("deliver", "explore", "sink", "study", "refit", "sell")),
        Story("Saga", "", (Chapter("study", {"ducati": 1}), Chapter("study", {"ducati": 20}))),
    ),
    corsairs=tuple(
        Corsair(name, hull=3, bounty={"ducati": 7}, raid={"pirates": 2})
        for name in ("Moray", "Jackal", "Wasp", "Shark")
    ),
    expeditions=(Expedition("Cave", clues=2, need=4, prize={"ducati": 3}, mishap={"strain": 1}, text=""),),
    steps=(Discovery("Winds", clues=2, score=3), Discovery("Tides", clues=3, score=10)),
)
CONTENT = Content(FILES, CHARTS)


def with_room(**effect):
    """The content, with one more Improvement: a "Room" whose space has this effect."""
    room = Improvement("Room", 0, 0, effect=effect)
    return Content(replace(FILES, improvements=(*FILES.improvements, room)), CHARTS)


def with_numbers(**numbers):
    return Content(replace(FILES, ship=replace(FILES.ship, **numbers)), CHARTS)
