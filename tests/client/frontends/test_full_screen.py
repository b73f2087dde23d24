import re
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from client.console.grammar import wording
from client.console.verbs.table import panels
from client.console.verbs.verb import Show
from client.frontend import BallotInfo, LobbyScene, Said
from client.frontends.screen.focus import Focus
from client.frontends.screen.layout import compose
from client.panels.log import log_lines
from client.panels.theme import in_ascii
from client.text.markup import bare, width
from engine.actions import Decline
from engine.outcome import scores
from engine.playout import advance
from engine.requests import Leave
from protocol.text import inert
from tests.client.pictures import screen_picture
from tests.client.tabletop import NAMES, WIDE_NAMES, Tabletop, at_sea, with_hand
from tests.client.terminal import CLEAR, ENTER, PAGE_DOWN, SHIFT_TAB, TAB, UP, full_screen


@pytest.mark.parametrize(
    ("rules", "size"),
    [
        ("voyage", (80, 24)),
        pytest.param("voyage", (120, 36), marks=pytest.mark.long),
        ("merchant", (120, 36)),
    ],
)
def test_a_whole_game_is_typed_into_the_application(rules, size):
    table = Tabletop(rules, NAMES[:2], seed=3, level="steady")
    with full_screen(table, *size) as terminal:
        while not table.state.over:
            position = table.position
            terminal.press(wording(table.situation, table.bots[0].choose(table.view)) + ENTER)
            assert table.position > position, terminal.text
        assert "Final score" in terminal.text
        assert f"with {max(scores(table.state))} Ducati" in terminal.text


def test_typing_survives_other_players_and_any_resize():
    table = with_hand("silk", "salt", "salt")
    with full_screen(table) as terminal:
        terminal.press("offer bo si")
        terminal.screen.update(table.scene(), [Said("Bo", "hurry up")])
        for size in ((20, 5), (1, 1), (500, 150), (119, 29), (80, 24)):
            terminal.resize(*size)
        terminal.press("lk for 1d")
        assert terminal.lines[-2] == "› offer bo silk for 1d"
        assert "to Bo, for 1 Ducat" in terminal.text
        assert "Bo: hurry up" in terminal.text
        terminal.resize(20, 5)
        assert terminal.lines[-2].endswith("for 1d")


def test_a_move_typed_early_leaves_the_line_and_up_brings_it_back():
    table = with_hand("silk", "salt", "salt")
    with full_screen(table) as terminal:
        terminal.screen.update(table.scene(your_move=False, waiting_for=(1,)), ())
        terminal.press("play 1 2" + ENTER)
        assert "It is not your move. Bo is thinking." in terminal.text
        assert not terminal.screen.buffer.text
        terminal.press(UP)
        assert terminal.screen.buffer.text == "play 1 2"


@pytest.mark.parametrize("number_wanted", [0, 9])
def test_enter_declines_only_an_offer_that_cannot_be_accepted(number_wanted):
    table = Tabletop().play_until(lambda situation: situation.question == "answer")
    offer = replace(table.state.offer, wants=("pearls",) * number_wanted, ducati=0)
    table.state, table.sent = replace(table.state, offer=offer), []
    table.show()
    with full_screen(table, 80, 24) as terminal:
        terminal.press(ENTER)
    assert [command.action for command in table.sent] == [Decline()] * bool(number_wanted)


def test_tab_completes_and_cycles_and_up_recalls():
    with full_screen(at_sea("Ionian")) as terminal:
        buffer = terminal.screen.buffer
        terminal.press("mo" + TAB + "n" + TAB + "l" + TAB)
        assert buffer.text == "move nico lookout "
        terminal.press(ENTER + "move " + TAB)
        terminal.press(TAB)
        assert buffer.text == "move nico"
        terminal.press(CLEAR + UP)
        assert buffer.text == "move nico lookout "


def test_a_small_screen_follows_the_command_and_can_be_paged():
    with full_screen(at_sea("Ionian"), 80, 24) as terminal:
        assert "Valencia" in terminal.text
        terminal.press("move ")
        assert "Your ship" in terminal.text
        terminal.press(CLEAR + SHIFT_TAB)
        assert "Played" in terminal.text
        terminal.press("help" + ENTER)
        assert "resign" not in terminal.text
        terminal.press(PAGE_DOWN * 9)
        assert "resign" in terminal.text


def test_the_bell_rings_when_the_turn_comes_and_not_for_each_step():
    table = with_hand("silk", "salt", "salt")
    waiting = {"your_move": False, "waiting_for": (1,)}
    with full_screen(table) as terminal:
        terminal.screen.update(table.scene(**waiting), ())
        terminal.screen.update(table.scene(), ())
        terminal.press("buy" + ENTER)
        terminal.screen.update(table.scene(**waiting), ())
        terminal.screen.update(table.scene(), ())
        assert terminal.written.getvalue().count("\a") == 1


def test_the_shuffle_shows_its_progress():
    table = Tabletop()
    with full_screen(table) as terminal:
        terminal.screen.update(
            table.scene(view=None, your_move=False, activity="shuffling", progress=(2, 5)), ()
        )
        assert re.search("Shuffling the deck.*\n█+░+ 2/5", terminal.text)


def test_a_refusal_in_the_lobby_does_not_outlast_it():
    table = Tabletop()
    with full_screen(table) as terminal:
        terminal.screen.update(LobbyScene("voyage", "sealed", 3, table.people, 1, is_host=False), ())
        terminal.press("start" + ENTER)
        assert "of no use now" in terminal.text
        terminal.screen.update(table.scene(view=None, your_move=False, activity="shuffling"), ())
        assert "of no use now" not in terminal.text


def test_a_refusal_does_not_outlast_the_opening_of_a_vote():
    table = with_hand("silk", "salt")
    waiting = {"your_move": False, "waiting_for": (1,)}
    with full_screen(table) as terminal:
        terminal.screen.update(table.scene(**waiting), ())
        terminal.press("keep bo" + ENTER)
        assert "of no use now" in terminal.text
        terminal.screen.update(table.scene(**waiting, ballots=(BallotInfo((1,), (2,), (0,)),)), ())
        assert "of no use now" not in terminal.text


def test_on_a_small_screen_a_turn_opens_with_what_each_rival_did():
    table = Tabletop(names=NAMES[:4], level="steady")
    while table.state.turn < 8 or table.situation.question != "trade":
        table.type(wording(table.situation, table.bots[0].choose(table.view)))
    news = bare("\n".join(compose(table.console, Focus(), 80, 24)[0])).partition("Since your last turn")[2]
    assert all(re.search(f"^{name} .*play", news, re.MULTILINE) for name in NAMES[1:4])


def test_a_sentence_cut_by_the_top_of_the_log_is_marked():
    table = with_hand("silk", "salt")
    table.show([Said("Bo", "word " * 30)])
    assert bare(log_lines(table.console.chronicle.log, 40, 2)[0]).startswith("…word")


def test_chat_cannot_act_on_the_terminal():
    table = with_hand("silk", "salt")
    with full_screen(table) as terminal:
        terminal.screen.update(table.scene(), [Said("Bo", inert("\x1b]0;x\x07<b>`hi`</b>\u202e"))])
        assert "<b>`hi`</b>" in terminal.text
        assert "\x1b]0;" not in terminal.written.getvalue()


def test_no_color_leaves_no_colour_but_still_lights_the_places_in_reach(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with full_screen(at_sea("Messina", question="sail", steps=1)) as terminal:
        cells = [cell for row in terminal.picture().buffer.values() for cell in row.values()]
    assert {cell.fg for cell in cells} | {cell.bg for cell in cells} == {"default"}
    lit = "".join(cell.data for cell in cells if cell.reverse)
    assert "Ionian" in lit
    assert "Acre" not in lit


def every_view(table, columns, rows):
    for panel in panels(table.situation):
        for seat in (None, 1) if panel == "rivals" else (None,):
            lines, _ = compose(table.console, Focus(chosen=Show(panel, seat)), columns, rows)
            assert len(lines) == rows
            yield from lines


@pytest.mark.parametrize("rules", ["voyage", "merchant"])
def test_no_line_overflows_all_game_with_five_wide_names(rules):
    table = Tabletop(rules, WIDE_NAMES, seed=7)
    while not table.state.over:
        table.play(table.bots[0].choose(table.view))
        if table.position % 6 == 0 or table.state.over:
            for columns, rows in ((80, 24), (120, 36), (200, 60)):
                assert max(map(width, every_view(table, columns, rows))) <= columns


@pytest.mark.parametrize("line", ["s", "sa", "sail ", "move ", "move nico l", "help ", "x" * 200])
def test_no_line_overflows_while_typing(line):
    lines, _ = compose(at_sea("Ionian", question="sail").console, Focus(line), 80, 22)
    assert max(map(width, lines)) <= 80


def test_ascii_has_a_stand_in_for_everything_drawn():
    table = Tabletop(level="steady").play_until(lambda situation: situation.state.turn > 15)
    assert all(in_ascii(bare(line)).isascii() for line in every_view(table, 120, 36))


@pytest.mark.parametrize("columns", [1, 7, 20, 45, 79, 121, 500])
def test_no_size_crashes_a_panel(columns):
    table = at_sea("Ionian", question="sail")
    assert all(list(every_view(table, columns, rows)) for rows in (3, 5, 12, 40))


def test_a_spectator_and_a_player_who_left_see_the_game_go_on():
    table = with_hand("silk", "salt")
    watching = table.scene(seat=None, your_move=False, view=replace(table.view, known={}))
    table.state, _ = advance(table.state, Leave((0,)), table.dealer)
    for scene in (watching, table.scene(your_move=False)):
        table.console.update(scene, ())
        text = bare("\n".join(every_view(table, 120, 36)))
        assert "is thinking" in text
        assert "watching" in text


def test_the_readmes_picture_can_be_made():
    assert len(ElementTree.fromstring(screen_picture()).findall(".//{*}text")) > 1000
