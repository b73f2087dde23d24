import re
import shlex
import signal
import sys

import pytest

from tests.client.processes import COMMAND, needs_pty, on_terminal

pytestmark = needs_pty
PLAY = ("play", "--seed", 1, "--pace", 0)
LEAVE_FULL_SCREEN, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"
FAULTY = """
import client.frontends.screen.table
from client.main import main
client.frontends.screen.table.score_panel = lambda *arguments: 1 / 0
main()
"""


def assert_restored(player):
    import termios

    modes = termios.tcgetattr(player.slave)[3]
    assert modes & termios.ECHO
    assert modes & termios.ICANON
    assert player.raw.rindex(LEAVE_FULL_SCREEN) > player.raw.rindex(b"\x1b[?1049h")
    assert player.raw.rindex(SHOW_CURSOR) > player.raw.rindex(b"\x1b[?25l")
    assert b"Traceback" not in player.raw
    assert b"saltledger resume" in player.raw


@pytest.mark.parametrize(
    ("way_out", "status"),
    [
        ("quit\r", 0),
        ("\x03", 0),
        ("SIGTERM", 1),
        pytest.param("SIGINT", 1, marks=pytest.mark.long),
        pytest.param("SIGHUP", 1, marks=pytest.mark.long),
    ],
)
def test_the_terminal_is_restored_and_the_match_can_be_resumed(way_out, status):
    with on_terminal(*PLAY) as player:
        player.wait_for("Rivals")
        if way_out.startswith("SIG"):
            player.process.send_signal(getattr(signal, way_out))
        else:
            player.type(way_out)
        assert player.exit_status() == status
        assert_restored(player)


def test_the_terminal_is_restored_after_a_crash():
    with on_terminal(*PLAY, command=(sys.executable, "-c", FAULTY)) as player:
        player.wait_for("Rivals")
        player.type("score\r")
        assert player.exit_status() == 1
        assert_restored(player)
        assert b"ZeroDivisionError" in player.raw


def test_a_dumb_terminal_is_spoken_to_unprompted_and_sent_no_escape():
    with on_terminal("play", "--seed", 3, term="dumb") as player:
        player.wait_for("Play 3 cards")
        player.type("buy\x1b[A\r")
        player.wait_for("You pay 3")
        player.wait_until(lambda: player.text.endswith(">"))
        assert b"\x1b" not in player.raw


@pytest.mark.parametrize("options", ["", "--plain"])
@pytest.mark.parametrize("way", ["Ctrl-Z", "SIGSTOP"])
def test_a_stopped_game_comes_back_whole_with_fg(way, options):
    import psutil

    with on_terminal(command=("bash", "--norc", "-i"), is_controlling=True) as player:
        player.type(f"{shlex.join(COMMAND)} play --seed 3 {options}\r")
        player.wait_for("Play 3 cards")
        [game] = psutil.Process(player.process.pid).children()
        player.type("bu")
        player.wait_until(lambda: re.search("[›>] bu", player.text))
        if way == "Ctrl-Z":
            player.type("\x1a")
        else:
            game.suspend()
        player.wait_for("Stopped")
        player.type("clear; fg\r")
        player.wait_until(lambda: "Stopped" not in player.text and re.search("[›>] bu", player.text))
        player.type("\t")
        player.wait_until(lambda: re.search("[›>] buy", player.text))
        player.type("\r")
        player.wait_for("You pay 3")
        game.kill()
