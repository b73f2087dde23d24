import pytest

from client.frontend import Act, Said
from client.frontends.screen.keys import BINDINGS
from client.pointing.inspection import inspect
from client.text.things import Thing
from engine import actions as a
from engine.state import CorsairShip
from tests.client.pointers import Arrows, Mouse, hover_at, wheel_at
from tests.client.tabletop import NAMES, Tabletop, at_sea, in_port, with_hand
from tests.client.terminal import DOWN, ENTER, RIGHT, full_screen

SMALL, WIDE = (79, 24), (119, 30)
LONG = pytest.mark.long


def moves(table):
    return [command.action for command in table.sent if isinstance(command, Act)]


@pytest.mark.parametrize(
    ("hand", "size"),
    [
        (Mouse, SMALL),
        pytest.param(Arrows, WIDE, marks=LONG),
        pytest.param(Mouse, WIDE, marks=LONG),
        pytest.param(Arrows, SMALL, marks=LONG),
    ],
)
def test_a_whole_voyage_needs_no_typing(hand, size):
    table = Tabletop(names=NAMES[:3], seed=3, level="steady")
    with full_screen(table, *size) as terminal:
        player = hand(terminal)
        while not table.state.over:
            before, wanted = len(table.sent), table.bots[0].choose(table.view)
            player.make(table.situation, wanted)
            assert [type(command.action) for command in table.sent[before:]][:1] == [type(wanted)], (
                terminal.text
            )
        assert "Final score" in terminal.text
        player.pick("line", "quit")
        player.confirm()
        assert not terminal.screen.application.is_running
    kinds = {type(action) for action in moves(table)}
    assert kinds >= {a.Play, a.Offer, a.Sail, a.Stow, a.MoveSailor, a.Hire, a.Refit, a.Decline}


def test_a_click_writes_and_previews_and_only_a_second_step_moves():
    table = with_hand("silk", "salt", "salt")
    table.sent.clear()
    with full_screen(table, *SMALL) as terminal:
        mouse, buffer = Mouse(terminal), terminal.screen.buffer
        for label, line in (
            (2, "play 2 "),
            (1, "play 2 1 "),
            (3, "play 2 3 "),
            (2, "play 3 "),
            (1, "play 3 1 "),
        ):
            mouse.pick("card", label)
            assert buffer.text == line
        assert "As Cargo that scores" in terminal.text
        mouse.pick("line", "buy")
        assert (buffer.text, table.sent) == ("buy ", [])
        mouse.pick("line", "buy")
        assert moves(table) == [a.Buy("deck")]


def test_a_trade_is_put_together_in_any_order():
    table = with_hand("silk", "salt", "salt")
    with full_screen(table, *SMALL) as terminal:
        mouse = Mouse(terminal)
        picks = [
            ("want", "wine"),
            ("give", "salt"),
            ("partner", "bo"),
            ("give", "salt"),
            ("want", "d"),
            ("give", "d"),
        ]
        for thing in [("line", "offer"), *picks]:
            mouse.pick(*thing)
        assert terminal.screen.buffer.text == "offer bo 2 salt 1d for wine "
        mouse.pick("give", "salt")
        assert terminal.screen.buffer.text == "offer bo 1d for wine "
        mouse.pick("action", "cancel")
        assert not terminal.screen.buffer.text


def test_a_corsair_is_shot_at_by_clicking_it_to_man_the_gun_and_again_to_fire():
    table = at_sea("Ionian")
    table.state.corsairs = (CorsairShip("Iron Abbess", "Zante"),)
    table.show()
    with full_screen(table, *WIDE) as terminal:
        mouse = Mouse(terminal)
        for _ in range(4):
            mouse.pick("corsair", "Iron Abbess")
    assert moves(table)[-2:] == [a.MoveSailor("Nico", "bow"), a.Fire("bow", "Iron Abbess")]


def test_an_errand_goes_to_the_sailor_who_is_clicked():
    table = in_port()
    recruit = table.situation.legal(a.Hire)[0].recruit
    with full_screen(table, *WIDE) as terminal:
        mouse = Mouse(terminal)
        mouse.pick("ware", recruit)
        mouse.pick("sailor", "Beppe")
        mouse.confirm()
    assert moves(table)[-1] == a.Hire("Beppe", recruit)


@pytest.mark.parametrize("question", ["trade", "sail", "stow", "answer"])
def test_all_that_is_on_the_table_can_be_inspected_and_picking_it_does_no_harm(question):
    table = Tabletop(names=NAMES, seed=2, level="steady")
    table.play_until(lambda situation: situation.state.turn > 15 and situation.question == question)
    table.sent.clear()
    with full_screen(table, 200, 55) as terminal:
        things = {spot.thing for spot in terminal.screen.pointer.frame.spots}
        on_table = {thing for thing in things if thing.kind not in ("tab", "line", "action", "news")}
        assert {thing.kind for thing in on_table} >= {
            "card",
            "place",
            "seat",
            "sailor",
            "post",
            "gun",
            "ware",
            "term",
        }
        for thing in sorted(on_table):
            assert inspect(table.situation, thing), thing
            terminal.screen.pick(thing)
    assert not table.sent


def test_hovering_says_what_a_thing_is_and_writes_nothing():
    with full_screen(at_sea("Ionian"), *SMALL) as terminal:
        spot = Mouse(terminal).find(Thing("place", "Malta"))
        terminal.press(hover_at(spot.left, spot.top))
        assert "Malta: an isle to explore, 2 steps away." in terminal.text
        assert not terminal.screen.buffer.text


def test_the_wheel_scrolls_a_page_and_opens_the_log_over_the_news():
    table = with_hand("silk", "salt")
    table.show([Said("Bo", f"news {number}") for number in range(40)])
    with full_screen(table, *SMALL) as terminal:
        mouse = Mouse(terminal)
        news = mouse.find(Thing("news"))
        terminal.press(wheel_at(news.left, news.top, is_down=False))
        assert "news 25" in terminal.text
        mouse.pick("line", "help")
        assert "resign" not in terminal.text
        terminal.press(wheel_at(5, 5) * 30)
        assert "resign" in terminal.text


@pytest.mark.parametrize("has_mouse", [True, False])
def test_no_mouse_leaves_the_mouse_to_the_terminal(has_mouse):
    with full_screen(with_hand("silk", "salt"), has_mouse=has_mouse) as terminal:
        assert ("\x1b[?1000h" in terminal.written.getvalue()) == has_mouse


def test_the_question_mark_lists_every_binding_on_the_smallest_screen():
    with full_screen(with_hand("silk", "salt"), *SMALL) as terminal:
        terminal.press("?")
        text = terminal.text
        terminal.press(wheel_at(5, 5))
        assert all(binding.help in text + terminal.text for binding in BINDINGS)
        terminal.press("?say why?")
        assert "Mouse and keys" not in terminal.text
        assert terminal.screen.buffer.text == "say why?"


def test_the_arrows_begin_at_a_card_and_edit_a_typed_line():
    with full_screen(with_hand("silk", "salt", load=1), *SMALL) as terminal:
        terminal.press(DOWN)
        terminal.press(RIGHT + ENTER)
        assert terminal.screen.buffer.text == "play 2 "
        terminal.press("\x15say hi\x1b[D ")
        assert terminal.screen.buffer.text == "say h i"
