"""Reads the content files, and checks that they agree with each other."""

import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import resources
from typing import Any

import msgspec

from engine.content.catalogue import Content
from engine.content.chart import Chart
from engine.content.schema import HIGHEST_LOAD, CardFiles, ContentError, Effects, MapFile

ContentFiles = tuple[tuple[str, str], ...]
"""Each file's name and text, sorted by name."""

MAX_CONTENT_CHARACTERS = 128 * 1024
MIN_PLAYERS = 2
MAX_PLAYERS = 5


@cache
def bundled_files() -> ContentFiles:
    entries = resources.files("engine.content").iterdir()
    return tuple(sorted((e.name, e.read_text("utf-8")) for e in entries if e.name.endswith(".toml")))


def bundled_content() -> Content:
    return load_content(bundled_files())


@lru_cache(maxsize=8)
def load_content(files: ContentFiles) -> Content:
    if sum(len(text) for _, text in files) > MAX_CONTENT_CHARACTERS:
        raise ContentError(f"the content is longer than {MAX_CONTENT_CHARACTERS} characters")
    tables: dict[str, Any] = {}
    charts = {}
    for name, text in files:
        try:
            table = tomllib.loads(text)
            if name.startswith("map-"):
                charts[name.removeprefix("map-").removesuffix(".toml")] = Chart(
                    msgspec.convert(table, MapFile)
                )
            else:
                tables |= table
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ContentError(f"{name}: {error}") from error
    try:
        content = Content(msgspec.convert(tables, CardFiles), charts)
    except msgspec.ValidationError as error:
        raise ContentError(str(error)) from error
    _check_cards(content)
    _check_ship(content)
    for name, chart in charts.items():
        _check_chart(content, name, chart)
    return content


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise ContentError(complaint)


def _check_cards(content: Content) -> None:
    for card in content.cards:
        _require(card.good in content.goods, f"a card shows the unknown good {card.good}")
        _require(card.icons[0] != card.icons[1], f"a {card.good} card shows one icon twice")
    harbors = {content.cards[number].harbor for number in content.card_numbers(MIN_PLAYERS, extras=False)}
    _require(len(harbors - {None}) >= MAX_PLAYERS, "too few cards name a harbor")


def _check_ship(content: Content) -> None:
    _require(len(content.deckhands) >= content.ship.start_crew * MAX_PLAYERS, "there are too few Deckhands")
    _require(content.improvements.keys().isdisjoint(content.guns), "a gun has an Improvement's name")
    _require(content.passengers.keys().isdisjoint(content.stories), "a Story has a Passenger's name")
    without_crew: Iterable[Effects] = (
        *(passenger.fare for passenger in content.passengers.values()),
        *(chapter.reward for story in content.stories.values() for chapter in story.chapters),
        *(effects for corsair in content.corsairs.values() for effects in (corsair.bounty, corsair.raid)),
    )
    for effects in without_crew:
        _require(effects.keys().isdisjoint(("strain", "explore")), "only a crew member can strain or explore")
    for expedition in content.expeditions.values():
        _require("explore" not in expedition.prize | expedition.mishap, "an Expedition cannot explore again")


def _check_chart(content: Content, name: str, chart: Chart) -> None:
    harbors = {harbor.name for harbor in chart.harbors}
    named = {card.harbor for card in content.cards if card.harbor}
    if chart.regions:
        named |= {passenger.harbor for passenger in content.passengers.values()}
        regions = {harbor.region for harbor in chart.harbors}
        regions |= {treasure.region for treasure in content.treasures.values()}
        regions |= {
            c.region for story in content.stories.values() for c in story.chapters if c.goal == "stop"
        }
        _require(regions <= set(chart.regions), f"a harbor or card names no region of the {name} map")
    _require(named <= harbors, f"the {name} map lacks {', '.join(sorted(named - harbors))}")
    _require(sum(m.copies for m in content.markers.values()) >= len(harbors), "there are too few markers")
    for place in chart.places:
        _require(chart.paths(place, HIGHEST_LOAD), f"a ship could be stuck at {place}")
    for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        bonus = content.seat_bonus.get((name, players), ())
        _require(len(bonus) == players, f"the {name} seat table lacks {players} players")
