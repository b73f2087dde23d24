"""Coasts and isles, worked out from a map's places and routes alone.

Each place, each gap between two places and each square between four is given a height: the sea and the
routes are low, harbors and whatever no route crosses are high. The heights between those are blended,
roughened by a fixed noise, and drawn at two points to a cell, as half blocks.
"""

import math
import zlib
from collections.abc import Callable
from functools import cache, lru_cache

from client.panels.canvas import Canvas
from client.panels.chart.scale import Scale
from client.panels.theme import LANDS
from engine.content.chart import Chart, Place

_SHALLOWS = -0.3
_ROUGHNESS = 0.4
_ISLE_REACH = (0.36, 0.34)
"""From an isle's middle to its shore, across and down, where 1 is as far as the next place."""
_BY_ROUTES_AROUND = (1.0, 0.9, 0.25, -0.5, -1.0)
_WATERS = ("deep", "shallow")


def ground_of(chart: Chart, place: Place) -> str:
    if place.at_sea:
        return "isle" if place.kind == "isle" else "deep"
    return f"land{chart.regions.index(place.region) % LANDS if place.region in chart.regions else 0}"


@lru_cache(maxsize=8)
def terrain(chart: Chart, scale: Scale) -> Canvas:
    """Copy it before drawing on it."""
    land = _Land(chart)
    canvas = Canvas(scale.columns, scale.rows)
    for y in range(scale.rows):
        for x in range(scale.columns):
            across = (x + 0.5 - scale.left - scale.label_columns / 2) / scale.pitch
            upper, lower = (
                land.ground_at(across, (y + half - scale.top - scale.label_rows / 2) / scale.drop)
                for half in (0.25, 0.75)
            )
            # The land is always the ink, so that a screen with no colours still shows its outline.
            back, ink, block = (upper, lower, "▄") if upper in _WATERS else (lower, upper, "▀")
            is_plain = ink == back or ink in _WATERS
            canvas.paint(x, y, f"on-{back}", None if is_plain else (f"on-{back} ink-{ink}", block))
    return canvas


class _Land:
    """Points are measured in places: (1, 0) is the middle of the second place in the top row."""

    def __init__(self, chart: Chart) -> None:
        self._chart = chart
        self._places = {(place.x, place.y): place for place in chart.places.values()}
        self._height = cache(self._height_of)

    def ground_at(self, x: float, y: float) -> str:
        noise = _blend(_noise, x * 3.3, y * 2.7)
        height = _blend(self._height, 2 * x, 2 * y) + _ROUGHNESS * noise
        near = self._places.get((round(x), round(y)))
        if near and near.kind == "isle":
            reach = math.hypot((x - near.x) / _ISLE_REACH[0], (y - near.y) / _ISLE_REACH[1]) + noise / 6
            if reach < 1.3:
                return "isle" if reach < 1 else "shallow"
        if height <= 0:
            return "shallow" if height > _SHALLOWS else "deep"
        harbor = min(self._chart.harbors, key=lambda each: math.hypot(each.x - x + noise / 4, each.y - y))
        return ground_of(self._chart, harbor)

    def _height_of(self, column: int, row: int) -> float:
        """On a grid twice as fine as the places: even and even is a place, odd and odd a square."""
        x, y = column // 2, row // 2
        if column % 2 and row % 2:
            sides = [(x, y, "east"), (x, y, "south"), (x, y + 1, "east"), (x + 1, y, "south")]
            return _BY_ROUTES_AROUND[sum(self._has_route(*side) for side in sides)]
        if column % 2 or row % 2:
            return -0.75 if self._has_route(x, y, "east" if column % 2 else "south") else 0.8
        place = self._places.get((x, y))
        return -1.0 if place and place.at_sea else 1.6

    def _has_route(self, x: int, y: int, direction: str) -> bool:
        return (place := self._places.get((x, y))) is not None and direction in place.exits


@lru_cache(maxsize=4096)
def _noise(column: int, row: int) -> float:
    return zlib.crc32(f"{column * 7919} {row * 104729}".encode()) % 2001 / 1000 - 1


def _blend(value_at: Callable[[int, int], float], x: float, y: float) -> float:
    column, row = math.floor(x), math.floor(y)
    across, down = x - column, y - row
    upper, lower = (
        value_at(column, r) * (1 - across) + value_at(column + 1, r) * across for r in (row, row + 1)
    )
    return upper * (1 - down) + lower * down
