"""Several matches in a row, between real processes."""

import re
import sys
from contextlib import ExitStack

import pytest

from protocol.files.verification import verify
from tests.client.processes import needs_pty, on_terminal
from tests.processes import json_lines, run, same_result

QUICK = ("--rules", "merchant", "--deck", "seeded")
BOT = ("--autoplay", "steady")
SCREEN = ("--pace", 0, "--no-motion")


@pytest.mark.long
def test_a_series_is_played_over_the_same_links_with_fresh_secrets_and_a_tally(players, tmp_path):
    host, invite = players.host("Ada", "--players", 3, "--fill", 1, "--series", 2, *QUICK, *BOT)
    guest = players.join("Bo", invite, *BOT, "--save", tmp_path / "night.salt")
    last = same_result([host, guest])
    first, second = guest.events("result")
    assert (first["match"], second["match"], first["hash"] != second["hash"]) == (1, 2, True)
    assert second["file"].endswith("night-2.salt")
    assert sum(last["wins"].values()) == len(first["winners"]) + len(second["winners"])
    assert len(host.events("invite", code=invite["code"])) == len(host.events("invite"))

    files = [(tmp_path / name).read_bytes() for name in ("night.salt", "night-2.salt")]
    one, two = map(verify, files)
    assert (one.status, two.status) == ("finished", "finished")
    assert sorted(one.genesis.names) == sorted(two.genesis.names)
    assert not {seat.commitment for seat in one.genesis.seats} & {
        seat.commitment for seat in two.genesis.seats
    }


@pytest.mark.long
@pytest.mark.parametrize("victim", [0, 2], ids=["host", "guest"])
def test_a_crash_between_matches_stops_nobody(players, victim):
    """The victim dies as it would go to the next lobby."""
    dying = "import os, client.main, client.play.company.evening as e\n"
    dying += "e.Evening.turn_page = lambda evening: os._exit(9)\nclient.main.main()"
    how = [{"command": (sys.executable, "-c", dying)} if seat == victim else {} for seat in range(3)]
    host, invite = players.host("Ada", "--players", 3, "--series", 2, *QUICK, *BOT, **how[0])
    table = [host, players.join("Bo", invite, *BOT, **how[1]), players.join("Cy", invite, *BOT, **how[2])]
    assert table.pop(victim).wait() == 9
    result = same_result(table)
    assert (result["match"], len(result["scores"])) == (2, 2)


@pytest.fixture
def three_screens(tmp_path):
    """At the score sheet of their first match."""
    with ExitStack() as stack:

        def sit(name, *arguments):
            arguments += ("--name", name, *SCREEN)
            return stack.enter_context(on_terminal(*arguments, home=tmp_path / name, columns=200))

        host = sit("Ada", "host", "--players", 3, "--listen", "127.0.0.1:0", *QUICK)
        host.wait_for("saltledger join")
        code = re.search(r"saltledger join (\S+)", host.text)[1]
        screens = [host, sit("Bo", "join", code), sit("Cy", "join", code)]
        for screen in screens:
            screen.company = screens
        host.wait_for("The table is full")
        host.type("start\r")
        play_out(screens)
        yield screens


def play_out(screens):
    for screen in screens:
        screen.wait_until(lambda screen=screen: "turn 1 " in screen.text and "Final" not in screen.text)
    for screen in screens:
        screen.type("away\r")
    for screen in screens:
        screen.wait_for("Play again")


@needs_pty
@pytest.mark.long
def test_three_screens_play_again_with_one_click_or_line_each(three_screens, tmp_path):
    ada, bo, cy = three_screens
    bo.click("Play again")
    bo.wait_for("Waiting for Ada to open the next table")
    ada.wait_for("Bo would like another game")
    ada.click("Play again")
    ada.wait_for("Waiting for Cy to play again")
    cy.type("again\r")
    play_out(three_screens)
    for screen in three_screens:
        screen.wait_for("Match 2. Wins tonight:")
    assert [line["status"] for line in json_lines(run("matches", "--json", home=tmp_path / "Cy"))] == [
        "finished"
    ] * 2


@needs_pty
@pytest.mark.long
def test_a_review_closes_when_the_next_match_begins(three_screens):
    ada, bo, cy = three_screens
    bo.click("Play again")
    bo.wait_for("Waiting for Ada to open the next table")
    assert "Review (Enter)" not in bo.text
    bo.click("Review")
    bo.wait_for("Review for Bo")
    for screen in (ada, cy):
        screen.click("Play again")
    bo.wait_until(lambda: "Review for Bo" not in bo.text and "game over" not in bo.text and "deck" in bo.text)


@needs_pty
@pytest.mark.long
def test_the_rules_can_change_and_a_guest_who_declines_stops_nobody(three_screens):
    ada, bo, cy = three_screens
    ada.click("Play voyage rules")
    bo.click("Play again")
    ada.wait_for("Waiting for Cy to play again")
    cy.type("quit\r")
    for screen in (ada, bo):
        screen.wait_for("Map  Cards  Ship  Port")
        assert "○ Cy" not in screen.text
    assert cy.exit_status() == 0


@needs_pty
@pytest.mark.long
def test_one_click_starts_another_game_against_bots():
    with on_terminal("play", "--rules", "merchant", "--seed", 1, *SCREEN) as player:
        player.wait_for("Rivals")
        player.type("away\r")
        player.click("Play again")
        player.wait_until(lambda: "Final score" not in player.text)
        player.wait_for("The order of play")
    assert sorted(line["status"] for line in json_lines(run("matches", "--json"))) == [
        "finished",
        "unfinished",
    ]
