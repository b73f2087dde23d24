"""Reads the content files, and checks that they agree with each other."""

import re
from functools import cache, lru_cache
from importlib import resources
from typing import Any, get_args

import msgspec
import tomli
from msgspec.structs import replace

from engine.content.catalogue import Content
from engine.content.chart import Chart
from engine.content.schema import HIGHEST_LOAD, CardFiles, ContentError, Difficulty, Effects, MapFile

ContentFiles = tuple[tuple[str, str], ...]
"""Each file's name and text, sorted by name."""

MAX_CONTENT_CHARACTERS = 128 * 1024
MAX_LINE_CHARACTERS = 400  # reading a dotted key takes time and memory in the square of its length
MAX_CARDS = 300
MAX_HOLD = 12  # the Bazaar's menu doubles with each Treasure
MIN_PLAYERS = 2
MAX_PLAYERS = 5


CARD_FILES = (
    "constants.toml", "corsairs.toml", "crew.toml", "denizens.toml", "discovery.toml",
    "expeditions.toml", "goods.toml", "markers.toml", "treasures.toml", "upgrades.toml",
)  # fmt: skip


@cache
def read_bundled(*names: str) -> ContentFiles:
    folder = resources.files("engine.content")
    return tuple((name, folder.joinpath(name).read_text("utf-8")) for name in sorted(names))


def bundled_files() -> ContentFiles:
    """The cards and the first two maps. Release 1.0.0 plays with exactly these, so no file may join them."""
    return read_bundled(*CARD_FILES, "map-merchant.toml", "map-voyage.toml")


def bundled_content() -> Content:
    return load_content(bundled_files())


@lru_cache(maxsize=32)
def load_content(files: ContentFiles) -> Content:
    if sum(len(text) for _, text in files) > MAX_CONTENT_CHARACTERS:
        raise ContentError(f"the content is longer than {MAX_CONTENT_CHARACTERS} characters")
    tables: dict[str, Any] = {}
    maps, charts = {}, {}
    for name, text in files:
        _require(re.fullmatch(r"[a-z0-9_-]{1,40}\.toml", name), f"{name[:40]} is no name for a content file")
        try:
            table = _read_table(text)
            if name.startswith("map-"):
                sea = name.removeprefix("map-").removesuffix(".toml")
                maps[sea] = msgspec.convert(table, MapFile)
                charts[sea] = Chart(maps[sea])
            else:
                for key in table:
                    _require(key not in tables, f"{key} is in another file too")
                tables |= table
        except (ContentError, ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ContentError(f"{name}: {error}") from error
    try:
        cards = msgspec.convert(tables, CardFiles)
        seats = cards.seats | {name: source.seats for name, source in maps.items() if source.seats}
        content = Content(replace(cards, seats=seats), charts)
    except (ValueError, msgspec.ValidationError) as error:
        raise ContentError(str(error)) from error
    _check_cards(content)
    _check_ship(content)
    _check_effects(content)
    _check_storm(content)
    for name, chart in charts.items():
        _check_chart(content, name, chart)
    return content


def _require(condition: object, complaint: str) -> None:
    if not condition:
        raise ContentError(complaint)


def _read_table(text: str) -> dict[str, Any]:
    for number, line in enumerate(text.split("\n"), 1):
        _require(len(line) <= MAX_LINE_CHARACTERS, f"line {number} is over {MAX_LINE_CHARACTERS} characters")
    # Not `tomllib`, which accepts more on a newer Python: a match must get one verdict on all of them.
    return tomli.loads(text)


def _check_cards(content: Content) -> None:
    _require(len(content.cards) <= MAX_CARDS, f"there are more than {MAX_CARDS} Goods cards")
    for card in content.cards:
        _require(card.good in content.goods, f"a card shows the unknown good {card.good}")
        _require(card.icons[0] != card.icons[1], f"a {card.good} card shows one icon twice")
    harbors = {content.cards[number].harbor for number in content.card_numbers(MIN_PLAYERS, extras=False)}
    _require(len(harbors - {None}) >= MAX_PLAYERS, "too few cards name a harbor")


def _check_ship(content: Content) -> None:
    _require(len(content.deckhands) >= content.ship.start_crew * MAX_PLAYERS, "there are too few Deckhands")
    _require(content.improvements.keys().isdisjoint(content.guns), "a gun has an Improvement's name")
    _require(content.passengers.keys().isdisjoint(content.stories), "a Story has a Passenger's name")
    _require(content.ship.start_crew <= content.ship.max_crew, "start_crew is more than max_crew")
    extra_room = sum(card.hold * (card.copies + bool(card.start)) for card in content.improvements.values())
    _require(content.ship.hold + extra_room <= MAX_HOLD, f"a Hold could take more than {MAX_HOLD} Treasures")
    starts = [card.start for card in content.upgrades.values() if card.start]
    _require(len(set(starts)) == len(starts), "two Upgrades start in one slot")
    for card in content.improvements.values():
        _require(not (card.watch and card.effect), f"{card.name} has both a watch and an effect")
        _require("explore" not in card.effect or card.where == ("isle",), f"{card.name} explores off isles")


def _check_effects(content: Content) -> None:
    without_crew = ("strain", "explore")
    for improvement in content.improvements.values():
        _check_amounts(improvement.name, improvement.effect, barred=())
    for expedition in content.expeditions.values():
        for effects in (expedition.prize, expedition.mishap):
            _check_amounts(expedition.name, effects, barred=("explore",))
    for passenger in content.passengers.values():
        _check_amounts(passenger.name, passenger.fare, barred=without_crew)
    for story in content.stories.values():
        for chapter in story.chapters:
            _check_amounts(story.name, chapter.reward, barred=without_crew)
    for captain in content.captains.values():
        _check_amounts(captain.name, captain.power.reward, barred=without_crew)
    for corsair in content.corsairs.values():
        for effects in (corsair.bounty, corsair.raid):
            _check_amounts(corsair.name, effects, barred=without_crew)


def _check_storm(content: Content) -> None:
    if storm := content.storm:
        sizes = [table.players for table in storm.tables]
        _require(sizes == list(range(MIN_PLAYERS, MAX_PLAYERS + 1)), "the Storm needs a table for each size")
        for table in storm.tables:
            _require(table.limits.keys() == set(get_args(Difficulty)), "the Storm lacks a difficulty")
            _require(table.goal <= len(content.discoveries), "the Discovery Track ends before its goal")
        for effects in (storm.relief, storm.load_reward, storm.sighting):
            _check_amounts("the Storm", effects, barred=("strain", "explore"))


def _check_amounts(card: str, effects: Effects, barred: tuple[str, ...]) -> None:
    for effect, amount in effects.items():
        _require(effect not in barred, f"{card} cannot have the effect {effect}")
        _require(amount >= 0 or effect in ("ducati", "strain"), f"{card} cannot take {effect} away")
        _require(amount == 1 or effect != "explore", f"{card} must explore exactly once")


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
