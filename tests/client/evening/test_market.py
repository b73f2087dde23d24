"""Postings: at the prompt, and between real processes."""

import pytest
from msgspec.structs import replace

from client.frontend import Act, Post
from client.text.markup import bare
from engine.actions import Offer
from engine.trading.postings import Posting
from tests.client.pointers import click_at
from tests.client.tabletop import with_hand
from tests.client.terminal import full_screen


def at_market(*postings):
    table = with_hand("silk", "silk", "salt", top="salt")
    scene = table.scene
    table.scene = lambda: scene(postings=postings)
    table.show()
    return table


@pytest.mark.parametrize(
    ("line", "posting"),
    [
        ("post silk for any", Posting(("silk",), ("any",))),
        ("post any for 2 salt 1d", Posting(("any",), ("salt", "salt"), -1)),
        ("post 2d for salt", Posting((), ("salt",), 2)),
        ("withdraw", None),
    ],
)
def test_a_line_posts_what_it_says(line, posting):
    assert at_market((0, Posting(("salt",), ()))).console.enter(line).commands == [Post(posting)]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("post 3 silk for salt", "only 2 silk"),
        ("post 1d for 2d", "needs a card"),
        ("post 90d for salt", "You have only"),
        ("post silk for 7 salt", "at most 6"),
        ("post silk", "post grain for any"),
        ("take carla", "no posting"),
        ("take bo", "do not hold"),
    ],
)
def test_what_cannot_be_posted_or_taken_is_explained(line, why):
    reply = at_market((1, Posting(("salt",), ("silk",) * 3))).console.enter(line)
    assert (reply.commands, why in reply.messages[0].text) == ([], True)


@pytest.mark.parametrize(("line", "given"), [("take bo", "silk"), ("take", "silk"), ("take bo salt", "salt")])
def test_taking_makes_the_offer_and_for_any_gives_what_is_least_missed(line, given):
    (act,) = at_market((1, Posting(("grain",), ("any",), 1))).console.enter(line).commands
    assert act.action == Offer(1, ((act.action.gives[0][0], given),), ("grain",), -1)


def test_a_card_that_is_posted_by_its_number_reads_back_with_no_number():
    table = at_market()
    good = table.situation.view.card(table.situation.hand[1]).good
    assert f"give one {good} for any card to" in bare(table.console.preview("post 1 for any").lines[0])


def click_on(terminal, text):
    y, line = next((y, line) for y, line in enumerate(terminal.lines) if text in line)
    terminal.press(click_at(line.index(text), y))


def test_a_posting_that_is_met_out_of_turn_says_why_it_is_not_taken():
    table = with_hand("silk", "salt")
    table.console.update(table.scene(your_move=False, postings=((1, Posting(("wine",), ("silk",))),)), [])
    assert "on one's own turn" in table.console.preview("post silk for wine").lines[0]
    assert "on one's own turn" not in table.console.preview("post salt for wine").lines[0]


def test_one_click_takes_a_posting_unless_its_terms_have_just_changed(monkeypatch):
    monkeypatch.setattr("client.frontends.full_screen._SETTLING_SECONDS", 10**6)
    table = at_market((1, Posting(("grain",), ("silk",))))
    with full_screen(table, 79, 24) as terminal:
        table.obey = lambda *commands: table.sent.extend(commands)
        terminal.screen.update(table.scene(), [])
        honest, table.sent = table.scene(), []
        terminal.screen.update(replace(honest, postings=((1, Posting(("grain",), ("silk",), -9)),)), [])
        click_on(terminal, "Bo gives")
        assert (table.sent, terminal.screen.buffer.text) == ([], "take bo ")
    table = at_market((1, Posting(("grain",), ("silk",))))
    with full_screen(table, 79, 24) as terminal:
        click_on(terminal, "Bo gives one grain for one silk")
        assert isinstance(table.sent[0], Act) and table.sent[0].action.wants == ("grain",)


def test_three_haggle_at_once_and_one_trade_results_on_every_peer(players):
    host, invite = players.host("Ada", "--players", 3, "--rules", "merchant", "--seed", 1)
    table = [host, players.join("Bo", invite), players.join("Cy", invite)]
    seats = {process.wait_for("start")["seat"]: process for process in table}
    names, active = host.wait_for("start")["names"], host.wait_for("turn_began")["seat"]
    for seat, process in seats.items():
        process.type(f"post {seat + 1}d for any")
    for process in table:
        for seat in seats:
            process.wait_for("posting", seat=seat, terms={"gives": [], "wants": ["any"], "ducati": seat + 1})
    taken, passed_over = seats.keys() - {active}
    seats[passed_over].type("withdraw")
    seats[active].wait_for("posting", seat=passed_over, terms=None)
    seats[active].type(f"take {names[taken]}")
    trades = [process.wait_for("traded") for process in table]
    assert trades == trades[:1] * 3
    assert {trades[0]["seat"], trades[0]["partner"]} == {active, taken}
    assert not seats[taken].events("your_move")

    # The same terms again: one posting has been used, and the other withdrawn.
    seats[active].wait_for("posting", seat=taken, terms=None)
    seats[active].type(f"take {names[taken]}", f"offer {names[passed_over]} card 4 for {passed_over + 1}d")
    seats[active].wait_for("refused")
    seats[passed_over].wait_for("your_move")
    assert all(len(process.events("traded")) == 1 for process in table)


def test_a_bot_answers_a_posting_with_a_price_or_a_reason(players):
    player = players.start("Ada", "play", "--players", 2, "--rules", "merchant", "--seed", 1)
    player.wait_for("your_move")
    player.type("post nothing for 6 silk")
    player.wait_for("notice", lambda line: "passes on your posting" in line["text"])
    player.type("post 9d for any")
    price = player.wait_for("posting", seat=1)["terms"]
    assert (len(price["gives"]), price["ducati"]) == (1, -9)
