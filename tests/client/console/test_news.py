"""What the short news tells first, when there is no room for all of it."""

from client.console.console import Console
from client.frontend import Happened, Notice, Said
from client.panels.log import news_lines
from client.text.markup import bare
from engine import events as e
from tests.client.tabletop import Tabletop


def news(console, rows):
    return bare(" ".join(news_lines(console.chronicle.log, 79, rows, console.chronicle.seen)))


def happenings(table, *events):
    return [Happened(event, table.view) for event in events]


def test_the_storm_comes_before_a_bots_table_talk():
    table = Tabletop("tempest")
    table.console.chronicle.catch_up(table.state)
    storm = happenings(table, e.StormMoved(4, 6), e.Flooded("Pera", "timber"), e.Sailed(1, ("Corfu",)))
    table.show([*storm, Said("Bo", "What goes on top?")])
    assert news(table.console, 2) == "The Storm advances 4, to 6. Pera floods, and needs timber."


def test_the_greeting_comes_before_the_lobbys_notices():
    table, console = Tabletop(), Console()
    table.state = table.state.copy()
    table.state.turn = 1
    console.update(
        table.scene(), [Notice("Bo sat down."), *happenings(table, e.TurnBegan(table.state.active, 1))]
    )
    assert news(console, 1).startswith("The order of play")


def test_the_history_of_a_resumed_match_buries_no_notice():
    table, console = Tabletop().play_until(lambda situation: situation.state.turn > 3), Console()
    history = happenings(table, *[e.Sailed(turn % 3, ("Corfu",)) for turn in range(100)])
    console.update(table.scene(), [Notice("Your match file was missing."), *history])
    assert news(console, 1) == "Your match file was missing."


def test_one_who_is_away_is_told_of_the_last_round_alone():
    table = Tabletop()
    for events in ([e.Sailed(1, ("Corfu",))], [e.TurnBegan(0, 4)], [e.Sailed(1, ("Naxos",))]):
        table.console.update(table.scene(away=True, your_move=False), happenings(table, *events))
    assert news(table.console, 10) == "Bo sails to Naxos."
