"""What the mouse or the arrow keys rest on, among the things that were last drawn."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from client.text.markup import spans, width
from client.text.things import Thing, thing_at

Way = Literal["left", "right", "up", "down"]
_COLUMNS_A_ROW = 3
"""A step of one row counts as so many columns, in finding what is nearest."""
_MOST_ROWS_SHIFTED = 3


class Spot(Struct):
    """The rectangle in which a thing was drawn. `right` and `bottom` are just outside it."""

    thing: Thing
    left: int
    right: int
    top: int
    bottom: int

    def gap_to(self, other: "Spot") -> tuple[int, int]:
        """The columns and the rows between them."""
        across = max(0, other.left - self.right + 1, self.left - other.right + 1)
        return across, max(0, other.top - self.bottom + 1, self.top - other.bottom + 1)


@lru_cache(maxsize=1024)
def _runs(line: str) -> list[tuple[Thing, int, int]]:
    """Each thing on a line, from where to where. The spaces in wrapped text do not part it."""
    runs: list[tuple[Thing, int, int]] = []
    x = 0
    for style, text in spans(line):
        start, x = x, x + width(text)
        if thing := thing_at(style, text):
            if runs and runs[-1][0] == thing and start - runs[-1][2] <= 1:
                start = runs.pop()[1]
            runs.append((thing, start, x))
    return runs


class Frame:
    """One drawing of the whole screen."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def spot_at(self, x: int, y: int) -> Spot | None:
        runs = _runs(self._lines[y]) if 0 <= y < len(self._lines) else []
        thing = next((thing for thing, left, right in runs if left <= x < right), None)
        return self.nearest(Spot(thing, x, x + 1, y, y + 1)) if thing else None

    def nearest(self, old: Spot) -> Spot | None:
        """Where the same thing is now."""
        return min(
            (spot for spot in self.spots if spot.thing == old.thing),
            key=lambda s: sum(old.gap_to(s)),
            default=None,
        )

    @cached_property
    def spots(self) -> list[Spot]:
        """In reading order."""
        found: list[Spot] = []
        latest: dict[Thing, Spot] = {}
        for y, line in enumerate(self._lines):
            for thing, left, right in _runs(line):
                above = latest.get(thing)
                if above and above.bottom >= y and left < above.right and above.left < right:
                    above.bottom = y + 1
                else:
                    latest[thing] = Spot(thing, left, right, y, y + 1)
                    found.append(latest[thing])
        return found

    def beside(self, start: Spot, way: Way) -> Spot:
        """Left and Right go round in reading order, so that they reach everything."""
        stops = [spot for spot in self.spots if spot.thing.kind != "news" or spot is start]
        if way in ("left", "right"):
            return stops[(stops.index(start) + (1 if way == "right" else -1)) % len(stops)]
        ahead = [
            spot
            for spot in stops
            if (spot.top >= start.bottom if way == "down" else spot.bottom <= start.top)
        ]

        def distance(spot: Spot) -> tuple[int, int]:
            across, down = start.gap_to(spot)
            return across + _COLUMNS_A_ROW * down, abs(spot.left + spot.right - start.left - start.right)

        return min(ahead, key=distance, default=start)


class Pointer:
    """It is hidden until the mouse moves or an arrow is pressed, and again once the player types."""

    def __init__(self) -> None:
        self.frame = Frame([])
        self.spot: Spot | None = None
        self._onward: Way | None = None
        self.is_keyed = False
        """Whether the arrows put it where it is, so that Space and Enter are meant for it."""

    @property
    def thing(self) -> Thing | None:
        return self.spot.thing if self.spot else None

    def hide(self) -> None:
        self.spot, self.is_keyed = None, False

    def hover(self, x: int, y: int) -> None:
        self.spot, self.is_keyed = self.frame.spot_at(x, y), False

    def step(self, way: Way, rank: Callable[[Thing], int]) -> None:
        if self.spot:
            self.spot, self.is_keyed = self.frame.beside(self.spot, way), True
            self._onward = "down" if way in ("down", "right") else "up"
        else:
            self.wake(rank)

    def wake(self, rank: Callable[[Thing], int]) -> None:
        """At the first of the things that rank highest."""
        self.spot = max(self.frame.spots, key=lambda spot: rank(spot.thing), default=None)
        self.is_keyed = self.spot is not None

    def follow(self, frame: Frame) -> None:
        """What a thing is told to be can cover that thing. Then an arrow's step goes on, past it."""
        old, onward, self.frame, self._onward = self.spot, self._onward, frame, None
        self.spot = frame.nearest(old) if old else None
        is_covered = old and (not self.spot or old.gap_to(self.spot)[1] > _MOST_ROWS_SHIFTED)
        if old and onward and is_covered and (beyond := frame.beside(old, onward)) is not old:
            self.spot = beyond
