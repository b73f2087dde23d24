"""The chart in play: routes and places on the terrain, with the markers, ships and corsairs on them."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from client.console.news.sights import Passage, Vessel
from client.console.previews import Marks
from client.console.verbs.sea import destinations, orders_to_steer
from client.panels.canvas import Canvas
from client.panels.chart.scale import Scale, scale_for
from client.panels.chart.terrain import ground_of, terrain
from client.situation import Situation
from client.text import nouns
from client.text.markup import centre, clip, crop, dim, even, flow, mark, width
from client.text.things import spot, spot_style
from engine.actions import Jump
from engine.content.chart import Chart, Place
from engine.voyage.corsairs import raiders_at

ARROWS = {"north": "▲", "east": "►", "south": "▼", "west": "◄"}


class Underway(Struct, frozen=True):
    """A vessel that the screen has yet to bring to where the game has it."""

    passage: Passage
    steps: float
    """How far along it is."""


class Traffic(Struct, frozen=True):
    wakes: tuple[Passage, ...] = ()
    underway: tuple[Underway, ...] = ()


_CALM = Traffic()


@lru_cache(maxsize=16)
def sea_map(
    situation: Situation,
    cells: int,
    marks: Marks,
    rows: int = 0,
    traffic: Traffic = _CALM,
    *,
    as_text: bool = False,
) -> list[str]:
    """As large as fits in `rows`. `as_text` leaves out the coasts, which would be noise in a transcript."""
    chart = situation.state.chart
    scale = scale_for(chart, cells, rows)
    canvas = _empty_chart(chart, scale, as_text=as_text).copy()
    for vessel, places in _wakes(traffic):
        _trace(canvas, chart, scale, places, f"wake{vessel}" if isinstance(vessel, int) else "peril")
    if marks.path and situation.question == "sail":
        _trace(canvas, chart, scale, (situation.me.place, *marks.path), "plotted")
    costs = _costs(situation)
    moving = {each.passage.vessel for each in traffic.underway}
    for place in chart.places.values():
        light = (
            "course"
            if place.name in marks.path
            else {None: "", 0: "lit"}.get(costs.get(place.name), "further")
        )
        notes = list(_notes(situation, place, marks))
        vessels = _vessels(situation, _berthed(situation, place, moving), scale.label_columns + 1)
        _label(canvas, scale, place, light, [vessels, *notes] if vessels else notes)
    for each in traffic.underway:
        _sail(canvas, situation, scale, each)
    return canvas.lines()


@lru_cache(maxsize=8)
def _empty_chart(chart: Chart, scale: Scale, *, as_text: bool) -> Canvas:
    canvas = Canvas(scale.columns, scale.rows, "on-deep") if as_text else terrain(chart, scale).copy()
    for place in chart.places.values():
        for other in (chart.places[name] for name in place.exits.values() if name > place.name):
            for x, y in _afloat(chart, scale, place.name, other.name):
                canvas.paint(x, y, "on-deep", ("on-deep route", "─" if place.y == other.y else "│"))
    for place in chart.places.values():
        left, top = scale.corner(place)
        for y in range(top, top + scale.label_rows) if not place.at_sea else ():
            for x in range(left, left + scale.label_columns):
                canvas.paint(x, y, f"on-{ground_of(chart, place)} quay-{ground_of(chart, place)}")
        canvas.tag(left, top, scale.label_columns, scale.label_rows, spot_style("place", place.name))
    return canvas


@lru_cache(maxsize=512)
def _afloat(chart: Chart, scale: Scale, start: str, end: str) -> list[tuple[int, int]]:
    """The cells of a route, but for those on the harbor or the isle at either end of it."""
    ends, ground = (chart.places[start], chart.places[end]), terrain(chart, scale).ground
    quays = [scale.corner(place) for place in ends if not place.at_sea]
    return [
        (x, y)
        for x, y in scale.route(*ends)
        if ground(x, y) != "on-isle"
        and not any(y == top and left <= x < left + scale.label_columns for left, top in quays)
    ]


def _wakes(traffic: Traffic) -> Iterator[tuple[Vessel, tuple[str, ...]]]:
    """A vessel that is under way has left only a part of its wake."""
    sailed = {each.passage.vessel: each.passage.places[: int(each.steps) + 1] for each in traffic.underway}
    return iter(({wake.vessel: wake.places for wake in traffic.wakes} | sailed).items())


def _trace(canvas: Canvas, chart: Chart, scale: Scale, names: tuple[str, ...], style: str) -> None:
    for start, end in pairwise(chart.places[name] for name in names):
        if chart.direction(start.name, end.name):
            for x, y in _afloat(chart, scale, start.name, end.name):
                canvas.put(x, y, mark(style, "━" if start.y == end.y else "┃"))


def _costs(situation: Situation) -> dict[str, int]:
    """The Orders that it takes to get to each place in reach."""
    costs = {name: orders_to_steer(situation, way.path) for name, way in destinations(situation).items()}
    return costs | {jump.harbor: 0 for jump in situation.legal(Jump)}


def _label(canvas: Canvas, scale: Scale, place: Place, light: str, notes: list[str]) -> None:
    (left, top), room = scale.corner(place), scale.label_columns
    name = centre(place.name, room) if light or not place.at_sea else clip(place.name, room)
    ground = {"sea": "on-deep", "isle": "on-isle", "harbor": ""}[place.kind]
    for y, text in enumerate(
        [mark(f"name-{place.kind} {light}".strip(), name), *notes][: scale.label_rows], top
    ):
        text = clip(text, room + 1)
        canvas.put(left + max(-1, (room - width(text)) // 2), y, mark(ground, text))


def _notes(situation: Situation, place: Place, marks: Marks) -> Iterator[str]:
    """What to write under a name, the most pressing first."""
    state, board = situation.state, situation.me.board
    if place.name in marks.arcs:
        yield mark("pennant", "in aim")
    if state.storm and (good := dict(state.storm.floods).get(place.name)):
        yield mark("corsair", f"≈{good}")
    if any(situation.content.passengers[name].harbor == place.name for name, _ in board.passengers):
        yield mark("pennant", "⚑ Fare")
    if place.at_sea and raiders_at(state, place.name):
        yield mark("peril" if place.kind == "sea" else "isle-peril", "raids")
    if marker := state.marker_at(place.name):
        yield mark("tag", nouns.MARKER_TAGS[marker])
    if place.kind == "isle":
        yield mark("isle", "isle ✓" if place.name in board.explored else "isle")
    yield mark("wave", "≈≈≈") if place.kind == "sea" else mark("region", place.region or "")


def _berthed(situation: Situation, place: Place, moving: set[Vessel]) -> list[Vessel]:
    state = situation.state
    here: list[Vessel] = [ship.name for ship in state.corsairs if ship.place == place.name]
    here += [
        seat for seat, player in enumerate(state.players) if player.place == place.name and not player.left
    ]
    return [vessel for vessel in here if vessel not in moving]


def _vessels(situation: Situation, vessels: list[Vessel], room: int) -> str:
    return "".join(_token(situation, vessel, max(1, room // len(vessels))) for vessel in vessels)


def _token(situation: Situation, vessel: Vessel, room: int, heading: str | None = None) -> str:
    """A glyph, and as much of the name as there is room for."""
    if isinstance(vessel, str):
        name = vessel if len(vessel) < room else nouns.short_name(vessel)
        return spot("corsair", vessel, mark("corsair", f"☠{name}"[:room]))
    state = situation.state
    arrow = ARROWS[heading or state.players[vessel].heading] if state.rules.has_ship_board else "►"
    name = "You" if vessel == situation.scene.seat else even(situation.scene.people[vessel].name)
    return spot("seat", vessel, mark(f"flag{vessel}", crop(arrow + name, room)))


def _sail(canvas: Canvas, situation: Situation, scale: Scale, underway: Underway) -> None:
    chart, names = situation.state.chart, underway.passage.places
    leg = min(int(underway.steps), len(names) - 2)
    part = underway.steps - leg
    (x, y), (next_x, next_y) = (scale.middle(chart.places[name]) for name in names[leg : leg + 2])
    token = _token(
        situation, underway.passage.vessel, scale.label_columns, chart.direction(*names[leg : leg + 2])
    )
    canvas.put(
        round(x + part * (next_x - x)) - width(token) // 2 + 1, round(y + part * (next_y - y)) + 1, token
    )


def corsair_list(situation: Situation, cells: int) -> list[str]:
    """Each with the hits that would sink it, and its bounty."""
    items = []
    for ship in situation.state.corsairs:
        card = situation.content.corsairs[ship.name]
        terms = f"{nouns.count(card.hull - ship.hits, 'hit')} for {nouns.effects_text(card.bounty)}"
        items.append(spot("corsair", ship.name, f"{mark('danger', f'☠ {ship.name}')} {dim(terms)}"))
    return flow(items, cells)


def marker_key(situation: Situation, cells: int) -> list[str]:
    """What each marker on the chart gives, for a transcript, in which nothing can be pointed at."""
    content = situation.content
    return flow(
        (
            f"{mark('marker', f'{tag}:')} {dim(nouns.marker_text(content, kind))}"
            for kind, tag in nouns.MARKER_TAGS.items()
        ),
        cells,
    )
