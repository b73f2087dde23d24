"""How a vector is laid out, and the number that each thing of the game has in one."""

from collections.abc import Iterable
from itertools import accumulate, combinations, product
from typing import TypeVar

from engine.content.chart import CLOCKWISE, Place
from engine.content.loading import bundled_content
from engine.content.schema import Card
from engine.shipboard.artillery import GUN_SLOTS
from engine.shipboard.layout import BELOW, NODES, SLOTS

_Name = TypeVar("_Name")


class Layout(dict[str, int]):
    """Where each part of a vector starts, given the parts' sizes in order."""

    def __init__(self, **sizes: int) -> None:
        super().__init__(zip(sizes, accumulate(sizes.values(), initial=0), strict=False))
        self.size = sum(sizes.values())
        self.slices = {name: slice(start, start + sizes[name]) for name, start in self.items()}


def numbered(names: Iterable[_Name]) -> dict[_Name, int]:
    return {name: number for number, name in enumerate(names)}


SEATS = 5
CREW = 4
CORSAIRS = 6
DISPLAY = 4
CAPTAINS = 8
COLUMNS, ROWS = 8, 5
SPOTS = COLUMNS * ROWS

# The first release's cards, which never change.
_CONTENT = bundled_content()
GOODS = numbered(_CONTENT.goods)
TREASURES = numbered(_CONTENT.treasures)
UPGRADES = numbered(_CONTENT.upgrades)
PASSENGERS = numbered(_CONTENT.passengers)
STORIES = numbered(_CONTENT.stories)
REGIONS = numbered(_CONTENT.charts["voyage"].regions)

ICONS = numbered(("ducati", "pirate", "market", "ship"))
MARKERS = numbered(("compass", "fight", "terms", "authority", "deal", "sailing"))
TRAITS = numbered(("hardy", "pilot", "keen", "gunner", "scout", "scholar", "haggler", "steward", "bosun"))
HEADINGS = numbered(CLOCKWISE)
POSTS = numbered((*NODES, BELOW, *SLOTS, "1-2", "2-3", "4-5", "5-6"))
FITTINGS = numbered((*SLOTS, *GUN_SLOTS))
FACES = numbered(product(GOODS, (3, 4, 5, 6), combinations(ICONS, 2)))
"""Every good, Power and pair of icons that a card could show. Cards with one face play alike."""


def face_of(card: Card) -> int:
    return FACES[card.good, card.power, card.icons]


def spot_of(place: Place) -> int:
    """Every map lies on the same grid."""
    return place.y * COLUMNS + place.x
