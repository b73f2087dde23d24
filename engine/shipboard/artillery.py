"""Guns, their Nodes and their arcs (S10, V8)."""

from engine.content.catalogue import Content
from engine.content.chart import Chart, Direction, turned
from engine.content.schema import Gun, GunSlot
from engine.state import ShipBoard

GUN_SLOTS: tuple[GunSlot, ...] = ("port", "ends", "starboard")
# Each Artillery Node's slot, and its bearing in quarter turns clockwise from the heading.
ARTILLERY_NODES: dict[str, tuple[GunSlot, int]] = {
    "bow": ("ends", 0),
    "starboard": ("starboard", 1),
    "stern": ("ends", 2),
    "port": ("port", 3),
}


def gun_at(content: Content, board: ShipBoard, node: str) -> Gun | None:
    if node not in ARTILLERY_NODES:
        return None
    name = board.guns[GUN_SLOTS.index(ARTILLERY_NODES[node][0])]
    return content.guns[name] if name else None


def line_of_fire(chart: Chart, start: str, heading: Direction, node: str, reach: int) -> list[str]:
    """The places that a gun covers. The line runs along routes, and all of it must be at sea."""
    bearing = turned(heading, ARTILLERY_NODES[node][1])
    line: list[str] = []
    place = chart.places[start]
    while place.at_sea and len(line) < reach and bearing in place.exits:
        place = chart.places[place.exits[bearing]]
        if place.at_sea:
            line.append(place.name)
    return line
