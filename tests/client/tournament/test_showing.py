import csv
from html.parser import HTMLParser
from itertools import product

import pytest

from client.tournament.ratings import rate_players
from client.tournament.report import net_payments
from tests.protocol.tournament.events import Event, finished

NAMES = ["=1+1", "@SUM(A1)", "a;=2+2", "007", "<script>x()</script>", "[red]Bo[/] :ship:", "李明", "שרה"]
REASON = "<img src=x> [/bold] \x1b[2J"


@pytest.fixture
def odd(cup):
    cup.found(NAMES, 1, "--title", "</title><b>Cup").run("seat")
    cup.finish_tables()
    cup.run("rule", "1.1", "accept", "--reason", REASON)
    return cup


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), set(), set()
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= dict(attrs).keys()

    def handle_data(self, data):
        self.texts.add(data)


def test_names_stay_text_on_the_terminal_and_in_json(odd):
    for verb in ("standings", "status"):
        shown = odd.run(verb).stdout
        assert all(name in shown for name in NAMES)
    assert "<img src=x> [/bold] \ufffd[2J" in odd.run("standings").stdout
    assert {line["name"] for line in odd.lines("standings", event="standing")} == set(NAMES)


def test_names_stay_text_in_a_spreadsheet(odd):
    odd.run("standings", "--csv", path := odd.scratch / "standings.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    guarded = {"'=1+1", "'@SUM(A1)", "a;'=2+2", "'007", "'<script>x()</script>", "'[red]Bo[/] :ship:"}
    assert {row["name"] for row in rows} == guarded | {"李明", "שרה"}
    assert [int(row["points"]) for row in rows] == [24, 24, 0, 0, 0, 0, 0, 0]


def test_names_stay_text_on_a_page_that_loads_nothing(odd):
    odd.run("standings", "--html", path := odd.scratch / "standings.html")
    page = Page(path.read_text("utf-8"))
    assert page.texts >= {*NAMES, "</title><b>Cup", "Round 1, table 1: file 3 is accepted."}
    assert not page.tags & {"script", "img", "b", "link"} and not page.attributes & {"src", "href"}


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_ratings_keep_the_finishing_order_under_every_pattern_of_ties(size):
    for gaps in product((0, 1), repeat=size - 1):
        scores = [sum(gaps[seat:]) for seat in range(size)]
        event = Event(size)
        event.seat()
        event.submit(event.table(), finished(*scores))
        ratings = rate_players(event.tournament)
        assert finished(*(ratings[key].mean for key in event.table().keys)).places == finished(*scores).places


def test_ducati_are_netted_over_the_matches_that_count():
    event = Event(2)
    ada, bo = event.tournament.players
    for payer, payee, ducati in ((ada, bo, 9), (bo, ada, 2), (ada, bo, 50)):
        event.seat()
        seat_of = event.table().keys.index
        event.submit(event.table(), finished(50, 40, payments=((seat_of(payer), seat_of(payee), ducati),)))
    event.rule(event.table(), "void")
    assert net_payments(event.tournament) == [(ada, bo, 7)]
