"""A map: its places, the routes between them, and the ways that a ship can sail."""

from functools import cached_property
from itertools import pairwise
from typing import Literal

from msgspec import Struct

from engine.content.schema import ContentError, MapFile, PlaceKind

Direction = Literal["north", "east", "south", "west"]
CLOCKWISE: tuple[Direction, ...] = ("north", "east", "south", "west")
Path = tuple[str, ...]
"""The places that a ship enters, in order. Its starting place is not among them."""


def turned(heading: Direction, quarter_turns: int) -> Direction:
    return CLOCKWISE[(CLOCKWISE.index(heading) + quarter_turns) % 4]


class Place(Struct, frozen=True, dict=True):
    name: str
    index: int
    x: int
    y: int
    kind: PlaceKind
    region: str | None
    exits: dict[Direction, str]
    """The neighbours that a route joins, clockwise from north."""

    @cached_property
    def at_sea(self) -> bool:
        return self.kind != "harbor"


class Chart:
    """A map, indexed for play: its places, the routes between them, and the courses that a ship can sail."""

    def __init__(self, source: MapFile) -> None:
        exits = _exits(source)
        self.regions = source.regions
        self.places = {
            entry.name: Place(
                entry.name, index, entry.x, entry.y, entry.kind, entry.region, exits[entry.name]
            )
            for index, entry in enumerate(source.places)
        }
        self.harbors = tuple(place for place in self.places.values() if not place.at_sea)

    def direction(self, start: str, end: str) -> Direction | None:
        """The way from one place to the next, if a route joins them."""
        for direction, neighbour in self.places[start].exits.items():
            if neighbour == end:
                return direction
        return None

    def heading_after(self, start: str, path: Path) -> Direction | None:
        """The way of a path's last step. An empty path has none."""
        return self.direction((start, *path)[-2], path[-1]) if path else None

    def paths(self, start: str, steps: int) -> list[Path]:
        """Every way to sail exactly so many steps with no route used twice (T10)."""
        walks: list[Path] = [(start,)]
        for _ in range(steps):
            walks = [
                (*walk, neighbour)
                for walk in walks
                for neighbour in self.places[walk[-1]].exits.values()
                if not _has_used(walk, neighbour)
            ]
        return [walk[1:] for walk in walks]

    def distances(self, starts: list[str], *, at_sea_only: bool = False) -> dict[str, int]:
        """How many routes each reachable place lies from the nearest of `starts`."""
        distance = dict.fromkeys(starts, 0)
        frontier = list(distance)
        for name in frontier:
            for neighbour in self.places[name].exits.values():
                if neighbour not in distance and (not at_sea_only or self.places[neighbour].at_sea):
                    distance[neighbour] = distance[name] + 1
                    frontier.append(neighbour)
        return distance


def repeats_route(walk: Path) -> bool:
    revisits = len(set(walk)) < len(walk)
    return revisits and any(_has_used(walk[:step], walk[step]) for step in range(2, len(walk)))


def _has_used(walk: Path, onward: str) -> bool:
    """Whether the walk has already taken, either way, the route from its end to this place."""
    return onward in walk and any({walk[-1], onward} == {*route} for route in pairwise(walk))


def _exits(source: MapFile) -> dict[str, dict[Direction, str]]:
    spots = {entry.name: (entry.x, entry.y) for entry in source.places}
    if len(set(spots.values())) != len(source.places):
        raise ContentError("two places share a name or a spot on the map")
    found: dict[str, dict[Direction, str]] = {name: {} for name in spots}
    for entry in source.places:
        for name in entry.routes:
            if spots.get(name) == (entry.x + 1, entry.y):
                found[entry.name]["east"], found[name]["west"] = name, entry.name
            elif spots.get(name) == (entry.x, entry.y + 1):
                found[entry.name]["south"], found[name]["north"] = name, entry.name
            else:
                raise ContentError(f"{name} is not the neighbour east or south of {entry.name}")
    return {name: {way: ways[way] for way in CLOCKWISE if way in ways} for name, ways in found.items()}
