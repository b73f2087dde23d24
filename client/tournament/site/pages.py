"""The pages of a tournament's site. Their file names are made of numbers, and never of anybody's text."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from client.tournament import report
from client.tournament.folder import match_name
from client.tournament.site.chart import chart_of
from client.tournament.site.story import Story
from client.tournament.zips.archive import ARCHIVE
from protocol.text import inert
from protocol.tournament.event import Tournament
from protocol.tournament.records import NoShow, Seating
from protocol.tournament.table import Table

HOME = "index.html"
PAGE_NAME = re.compile(r"(index|(round|player|match)(-[0-9]+)+)\.html")


class _Site:
    """What the templates ask about a tournament."""

    def __init__(self, tournament: Tournament, stories: Mapping[Table, Story], *, has_links: bool) -> None:
        self.tournament, self.stories, self.has_links = tournament, stories, has_links
        self.standings = tournament.standings()
        self.standings_section = report.standings_section(tournament)
        self.titles = {n: report.round_title(tournament, n) for n in range(1, tournament.round + 1)}
        self.tables: dict[int, list[Table]] = {number: [] for number in self.titles}
        self.tables_of: dict[str, dict[int, Table]] = {
            player.name: {} for player in tournament.players.values()
        }
        for _, table in sorted(tournament.tables.items()):
            if table.status != "dissolved":
                self.tables[table.round].append(table)
                for name in table.names:
                    self.tables_of[name][table.round] = table
        self.player_pages = {name: f"player-{n}.html" for n, name in enumerate(self.tables_of, 1)}
        self.absences: dict[int, dict[str, str]] = {number: {} for number in self.titles}
        """By round and name: why somebody had no table."""
        for act in tournament.acts.values():
            if isinstance(act, Seating) and act.bye:
                self.absences[act.round][act.bye.name] = "had a bye"
            elif isinstance(act, NoShow):
                self.absences[act.round][tournament.name_of(act.key)] = "did not come"

    def round_page(self, number: int) -> str:
        return f"round-{number}.html"

    def match_page(self, table: Table) -> str:
        return f"match-{table.round}-{table.number}.html"

    def title_of(self, table: Table) -> str:
        is_alone = len(self.tables[table.round]) == 1
        return self.titles[table.round] + ("" if is_alone else f", table {table.number}")

    def result_of(self, table: Table) -> dict[str, str | list[str]]:
        """By the columns of the report, so that the site says what the terminal says."""
        section = report.tables_section(self.tournament, "", [table])
        return dict(zip(section.columns, section.rows[0], strict=True))

    def seats_by_place(self, table: Table) -> list[int]:
        return list(map(table.names.index, self.result_of(table)["Player"]))

    def sentence(self, text: str) -> Markup:
        """`bdi` keeps each right-to-left name from reordering the words around it."""
        parts = self._right_to_left.split(text)
        return Markup().join(
            Markup("<bdi>{}</bdi>").format(inert(part)) if at % 2 else inert(part)
            for at, part in enumerate(parts)
        )

    @cached_property
    def _right_to_left(self) -> re.Pattern[str]:
        names = (n for n in self.player_pages if {"R", "AL", "AN"} & set(map(unicodedata.bidirectional, n)))
        return re.compile(f"({'|'.join(map(re.escape, sorted(names, key=len, reverse=True))) or '(?!)'})")


def standings_page(tournament: Tournament) -> bytes:
    """The front page by itself, with every round on it and no links."""
    return _render(_templates(_Site(tournament, {}, has_links=False)), "index")


def site_pages(tournament: Tournament, stories: Mapping[Table, Story]) -> Iterator[tuple[str, bytes]]:
    """Each page, with its file name."""
    site = _Site(tournament, stories, has_links=True)
    templates = _templates(site)
    yield HOME, _render(templates, "index")
    for standing, row in zip(site.standings, site.standings_section.rows, strict=True):
        figures = dict(zip(site.standings_section.columns, row, strict=True))
        page = _render(templates, "player", player=standing.player, figures=figures)
        yield site.player_pages[standing.player.name], page
    for number, tables in site.tables.items():
        yield site.round_page(number), _render(templates, "round", round=number)
        for table in tables:
            story = stories.get(table)
            page = _render(templates, "match", table=table, story=story, chart=story and chart_of(story))
            yield site.match_page(table), page


def _templates(site: _Site) -> Environment:
    templates = Environment(
        loader=PackageLoader("client.tournament.site"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {"inert": inert, "sentence": site.sentence, "chart": chart_of}
    templates.globals |= {
        "site": site,
        "tournament": site.tournament,
        "report": report,
        "match_name": match_name,
        "HOME": HOME,
        "ARCHIVE": ARCHIVE,
    }
    return templates


def _render(templates: Environment, name: str, **values: object) -> bytes:
    return templates.get_template(f"{name}.html").render(values).encode()
