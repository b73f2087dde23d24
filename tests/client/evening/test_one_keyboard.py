import re

import pytest

from tests.client.processes import needs_pty, on_terminal
from tests.processes import json_lines, run

PLAY = (
    "play",
    "--humans",
    2,
    "--players",
    2,
    "--rules",
    "merchant",
    "--seed",
    1,
    "--name",
    "Ada",
    "--pace",
    0,
)
SECRETS = re.compile(r"Your hand|draw 1 timber|Hint|› play")


@needs_pty
def test_the_next_player_sees_no_card_line_or_log_of_the_last():
    with on_terminal(*PLAY, "--no-motion") as player:
        player.wait_for("Who is player 2")
        player.type("Bo\r")
        player.wait_for("Pass the keyboard")
        first = re.search(r"keyboard to (\w+)", player.text)[1]
        assert not SECRETS.search(player.text)
        player.type("\r")
        player.click("Show my cards")
        player.wait_for("Your hand")
        player.type("buy\r")
        player.wait_for("You pay")
        player.type("offer 1d for silk\r")
        player.wait_for("Pass the keyboard")
        assert f"keyboard to {first}" not in player.text
        player.type("show log\r")
        player.wait_for(f"{first} pays")
        assert not SECRETS.search(player.text)
        player.type("ready\r")
        player.wait_for(f"{first} offers you")
        player.type("show log\r")
        player.wait_for(f"{first} pays")
        assert "draw 1 timber" not in player.text
        player.type("\x10\x10\x10")
        player.wait_for("› show log")
        player.type("\x15decline\r")
        player.wait_for(f"keyboard to {first}")


@needs_pty
def test_plain_wipes_the_screen_and_its_scrollback_at_the_curtain():
    with on_terminal(*PLAY, "--plain") as player:
        player.wait_for("Who is player 2")
        player.type("Bo\r")
        player.wait_for("Pass the keyboard")
        player.type("ready\r")
        player.wait_for("Your hand")
        seen = len(player.raw)
        player.type("offer 1d for silk\r")
        player.wait_until(lambda: "Your hand" not in player.text and "Pass the keyboard" in player.text)
        assert b"\x1b[3J" in player.raw[seen:]


@pytest.mark.long
def test_a_shared_match_is_resumed_with_all_its_people_and_verifies():
    run(*PLAY, "--json", text="quit\n")
    result = json_lines(run("resume", "--json", "--autoplay", "steady"))[-1]
    (verdict,) = json_lines(run("verify", "--json", result["file"]))
    assert (verdict["status"], verdict["names"]) == ("finished", ["Ada", "Player 2"])
    assert run("play", "--humans", 3, "--players", 2).returncode == 2
