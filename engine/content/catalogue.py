"""The content of a game, indexed for look-up."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar, get_args

from engine.content.chart import Chart
from engine.content.schema import CardFiles, ContentError, MarkerKind


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Entry = TypeVar("_Entry", bound=_Named)


def _by_name(entries: Iterable[_Entry]) -> dict[str, _Entry]:
    index: dict[str, _Entry] = {}
    for entry in entries:
        if index.setdefault(entry.name, entry) is not entry:
            raise ContentError(f"two entries are named {entry.name}")
    return index


class Content:
    """Never changed after loading, and shared by every state of a game.

    A Goods card is known by its *number*, its index in `cards`. Everything else is known by name.
    """

    def __init__(self, files: CardFiles, charts: dict[str, Chart]) -> None:
        self.trading = files.trading
        self.ship = files.ship
        self.charts = charts
        self.seat_bonus = {
            (rules, bonus.players): bonus.ducati for rules, table in files.seats.items() for bonus in table
        }
        self.goods = _by_name(files.goods)
        self.cards = files.cards + files.extra_4 + files.extra_5
        self._basic_cards = len(files.cards)
        self._cards_with_extras = {4: len(files.cards + files.extra_4), 5: len(self.cards)}
        if sorted(marker.kind for marker in files.markers) != sorted(get_args(MarkerKind)):
            raise ContentError("each kind of marker must be listed once")
        self.markers = {marker.kind: marker for marker in files.markers}
        self.deckhands = _by_name(files.deckhands)
        self.recruits = _by_name(files.recruits)
        self.sailors = _by_name(files.deckhands + files.recruits)
        self.improvements = _by_name(files.improvements)
        self.guns = _by_name(files.guns)
        self.upgrades = self.improvements | self.guns
        self.treasures = _by_name(files.treasures)
        self.passengers = _by_name(files.passengers)
        self.stories = _by_name(files.stories)
        self.captains = _by_name(files.captains)
        self.storm = files.storm
        self.corsair_pile = tuple(corsair.name for corsair in files.corsairs)
        flagships = tuple(table.flagship for table in files.storm.tables) if files.storm else ()
        self.corsairs = _by_name(files.corsairs + flagships)
        self.expeditions = _by_name(files.expeditions)
        self.discoveries = files.steps

    def card_numbers(self, players: int, *, extras: bool) -> tuple[int, ...]:
        """The Goods cards that a table of this size plays with (T1, V2)."""
        count = self._cards_with_extras.get(players, self._basic_cards) if extras else self._basic_cards
        return _card_numbers(self, count, players)


@lru_cache(maxsize=64)
def _card_numbers(content: Content, count: int, players: int) -> tuple[int, ...]:
    cards, goods = content.cards, content.goods
    return tuple(number for number in range(count) if goods[cards[number].good].min_players <= players)
