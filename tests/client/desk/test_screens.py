"""The hall on real terminals."""

import re

import pytest

from tests.client.desk.evenings import BOT, TERMS, enter, open_desk
from tests.client.processes import needs_pty, on_terminal

pytestmark = [pytest.mark.long, needs_pty]


def test_an_organiser_admits_seats_and_rules_by_clicks(players):
    arguments = ("tournament", "open", players.folder / "cup", *TERMS, "--no-show-after", 0)
    with on_terminal(*arguments, columns=79, rows=24) as desk:
        desk.wait_for("saltledger enter")
        desk.wait_for("Quit")
        invite = {"code": re.search(r"salt[a-z2-7]{60,}", desk.text).group()}
        ada, _, gone = (enter(players, name, invite, *BOT, "--pace", 60) for name in ("Ada", "Bo", "<Cy>"))
        desk.wait_until(lambda: all(name in desk.text for name in ("Ada", "Bo", "<Cy>")))
        desk.click("Admit all")
        gone.wait_for("entrant")
        gone.kill()
        desk.wait_for("<Cy> (not at the desk)")
        desk.click("Seat round 1")
        desk.wait_for("Not at the desk: <Cy>.")
        desk.wait_until(lambda: "not at the table" not in desk.text)
        desk.click("No-show: <Cy>")
        desk.click("Confirm")
        desk.wait_for("A table was called off, so Ada and Bo must be")
        desk.click("Seat them again")
        desk.wait_for("turn 1")
        assert sorted(ada.wait_for("start")["names"]) == ["Ada", "Bo"]
        assert not any("Join again" in line["text"] for line in ada.events("notice"))
        desk.click("Quit")
        assert desk.exit_status() == 0 and "<Cy> did not come to round 1" in desk.text


@pytest.mark.parametrize("look", [(), ("--plain",)])
def test_a_player_is_taken_to_the_table_steps_out_and_withdraws(players, look):
    desk, invite = open_desk(players, "--start-at", 2)
    with on_terminal("enter", invite["code"], "--name", "Ada", *look) as ada:
        ada.wait_for("You are in")
        enter(players, "Bo", invite, *BOT)
        desk.wait_for("floor", begun=True)
        ada.wait_for("order of play" if look else "Map  Cards")
        ada.type("quit\r")
        ada.wait_for("Your table waits for you")
        ada.type("dance\r")
        ada.wait_for("is no command here")
        ada.type("withdraw\r")
        assert ada.exit_status() == 0
    assert desk.wait_for("ruling")["kind"] == "withdrawal"


def test_a_player_who_stays_at_the_score_sheet_hears_how_the_tournament_ends(players):
    _, invite = open_desk(players, "--start-at", 2, "--rounds", 1)
    with on_terminal("enter", invite["code"], "--name", "Ada", "--plain") as ada:
        enter(players, "Bo", invite, *BOT)
        ada.wait_for("order of play")
        ada.type("resign\r")
        ada.wait_for("Resign for good?")
        ada.type("yes\r")
        ada.wait_for("You stay in the tournament.")
        ada.wait_for("The tournament is over. Bo wins.")
