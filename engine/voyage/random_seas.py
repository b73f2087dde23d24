"""Seas that the dealer draws (M2). Every peer works out the same chart from the same dice."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from engine.content.chart import Chart
from engine.content.schema import HIGHEST_LOAD, MapFile, PlaceEntry
from engine.events import Log
from engine.requests import Roll
from engine.seed_stream import SeedStream
from engine.state import State
from engine.steps import Request, Steps

SEAS = 2**30
COLUMNS, ROWS = 8, 5
MOST_TRIES = 200

Spot = tuple[int, int]
_GRID: tuple[Spot, ...] = tuple((x, y) for y, x in product(range(ROWS), range(COLUMNS)))


class DrawSea(Request, frozen=True):
    def request(self, state: State) -> Roll:
        return Roll((SEAS,))

    def answered(self, state: State, values: tuple[int, ...], log: Log) -> Steps:
        state.sea = values[0] + 1
        state.chart = random_sea(state.chart, state.sea)
        return ()


@lru_cache(maxsize=16)
def random_sea(model: Chart, number: int) -> Chart:
    """The model's places, laid out afresh. A model that cannot be is kept as it is."""
    stream, waters = SeedStream.numbered(number, "sea"), len(model.places) - len(model.harbors)
    for _ in range(MOST_TRIES if waters and len(model.places) <= len(_GRID) else 0):
        water = _flood(stream, waters)
        shore = [spot for spot in stream.shuffled(_GRID) if spot not in water]
        shore.sort(key=lambda spot: not any(each in water for each in _beside(spot)))
        chart = Chart(_named(model, stream, water, shore[: len(model.harbors)]))
        if _is_fair(chart):
            return chart
    return model


def _beside(spot: Spot) -> Iterator[Spot]:
    x, y = spot
    return (each for each in ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)) if each in _GRID)


def _flood(stream: SeedStream, size: int) -> list[Spot]:
    """One body of water, grown from the middle. It tends to spread in arms, which make long coasts."""
    water = [(COLUMNS // 2 - stream.below(2), ROWS // 2)]
    while len(water) < size:
        edge = [spot for spot in _GRID if spot not in water and any(each in water for each in _beside(spot))]
        tips = [spot for spot in edge if sum(each in water for each in _beside(spot)) == 1]
        pool = tips if tips and stream.below(4) else edge
        water.append(pool[stream.below(len(pool))])
    return water


def _named(model: Chart, stream: SeedStream, water: list[Spot], shore: list[Spot]) -> MapFile:
    """Harbors keep their order from west to east, so that each region stays together."""
    at_sea = [place for place in model.places.values() if place.at_sea]
    by_region = sorted(model.harbors, key=lambda harbor: model.regions.index(harbor.region or ""))
    places = dict(zip(water, stream.shuffled(at_sea), strict=True)) | dict(
        zip(sorted(shore), by_region, strict=True)
    )
    entries = [
        PlaceEntry(
            place.name,
            x,
            y,
            place.kind,
            tuple(places[each].name for each in ((x + 1, y), (x, y + 1)) if each in places),
            place.region,
        )
        for x, y in _GRID
        if (place := places.get((x, y)))
    ]
    return MapFile(tuple(entries), model.regions)


def _is_fair(chart: Chart) -> bool:
    """No start is far from the water or from an isle, and no ship can be stuck."""
    names = list(chart.places)
    to_water = chart.distances([name for name in names if chart.places[name].at_sea])
    to_isle = chart.distances([name for name in names if chart.places[name].kind == "isle"])
    return all(
        to_water.get(name, 3) <= 2 and to_isle.get(name, 4) <= 3 and chart.paths(name, HIGHEST_LOAD)
        for name in names
    )
