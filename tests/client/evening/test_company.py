"""Clocks, nudges, adjourning and friends, between real processes."""

import shutil
import signal
import sys

import pytest

from client.storage.friends import Friends
from tests.client.processes import needs_pty, on_terminal
from tests.processes import json_lines, run, same_result

QUICK = ("--rules", "merchant", "--deck", "seeded")
BOT = ("--autoplay", "steady")


def told(process, words, event="notice"):
    return process.wait_for(event, lambda line: words in line["text"])


@pytest.mark.long
def test_a_player_who_never_answers_is_flagged_and_nobody_is_dropped(players):
    host, invite = players.host("Ada", "--players", 3, "--clock", "0.005+0", "--drop-after", 1, *QUICK, *BOT)
    table = [host, players.join("Bo", invite, *BOT, "--drop-after", 1), players.join("Cy", invite)]
    result, seat = same_result(table), table[2].wait_for("start")["seat"]
    assert result["left"] == []
    assert all(process.events("flag", seat=seat) for process in table)
    assert not host.events("traded", seat=seat) and not host.events("traded", partner=seat)
    (verdict,) = json_lines(run("verify", "--json", host.result()["file"]))
    assert (verdict["status"], seat in verdict["flagged"]) == ("finished", True)


@pytest.mark.parametrize("clock", ["fast", "-1+5", "0+0", "nan+1", "1e9", ""])
def test_a_clock_that_is_none_is_explained(clock):
    done = run("host", "--listen", "127.0.0.1:0", f"--clock={clock}")
    assert (done.returncode, "10+5" in done.stderr) == (2, True)


@pytest.mark.long
def test_a_slow_player_is_shown_a_countdown_before_any_vote(players):
    host, invite = players.host("Ada", "--players", 3, "--drop-after", 6, *QUICK, *BOT)
    players.join("Bo", invite, *BOT, "--drop-after", 6)
    slow = players.join("Cy", invite)
    warning, ballot = told(slow, "a vote to drop you begins"), slow.wait_for("stopped", why="dropped")
    assert slow.lines.index(warning) < slow.lines.index(ballot)
    assert len(host.result()["left"]) == 1


@pytest.mark.long
def test_a_nudge_is_heard_and_all_adjourn_and_resume_together(players):
    host, invite = players.host("Ada", "--players", 2, *QUICK)
    guest = players.join("Bo", invite)
    host.type("nudge bo", "nudge bo", "adjourn")
    told(guest, "Ada nudges you")
    told(host, "between nudges", "warning")
    told(guest, "Ada would like to adjourn")
    guest.type("adjourn")
    for process in (host, guest):
        assert (process.wait(), process.lines[-1]["why"]) == (0, "adjourned")
        assert not process.events("ballots")
    assert same_result([players.start(name, "resume", *BOT) for name in ("Ada", "Bo")])["left"] == []


@pytest.mark.long
def test_after_an_adjournment_nobody_is_voted_on_until_all_are_back(players):
    host, invite = players.host("Ada", "--players", 3, *QUICK)
    table = [host, players.join("Bo", invite), players.join("Cy", invite)]
    for process in table:
        process.type("adjourn")
    assert [process.wait() for process in table] == [0] * 3
    early = [players.start(name, "resume", *BOT, "--drop-after", 0) for name in ("Ada", "Bo")]
    told(early[0], "adjourned")
    assert same_result([*early, players.start("Cy", "resume", *BOT)])["left"] == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
@pytest.mark.long
def test_quitting_is_told_apart_from_a_crash_and_an_identity_moves_with_its_match(players, tmp_path):
    host, invite = players.host("Ada", "--players", 2, *QUICK, *BOT)
    guest = players.join("Bo", invite)
    guest.wait_for("your_move")
    guest.popen.send_signal(signal.SIGTERM)
    told(host, "Bo has quit")
    guest.wait()

    luggage, key = tmp_path / "bo.export", json_lines(run("whoami", "--json", home=guest.home))[0]["key"]
    assert "one computer only" in run("whoami", "--export", luggage, home=guest.home).stderr
    shutil.rmtree(guest.home)
    done = run("whoami", "--import", luggage, "--json", home=tmp_path / "laptop")
    assert (json_lines(done)[0]["key"], "one computer only" in done.stderr) == (key, True)
    assert [friend.name for friend in Friends(tmp_path / "laptop").all] == ["Ada"]
    same_result([host, players.start("laptop", "resume", *BOT)])

    host, invite = players.host("Ada", "--players", 3, *QUICK)
    players.start("laptop", "join", invite["code"], "--name", "Bo")
    host.wait_for("lobby", names=["Ada", "Bo"])
    host.type("kick bo")
    told(host, "Bo left the table")
    assert not host.events("warning")
    players.start("another", "join", invite["code"], "--name", "Bo")
    told(host, "Bo has another key", "warning")


@pytest.mark.long
def test_an_export_overwrites_nothing_and_an_import_loses_nothing(tmp_path):
    luggage, other = tmp_path / "export", tmp_path / "other"
    run("whoami", "--export", luggage)
    assert "exists already" in run("whoami", "--export", luggage).stderr
    run("play", "--json", home=other, text="quit\n")
    before = run("whoami", home=other).stdout
    assert "another identity" in run("whoami", "--import", luggage, home=other).stderr
    luggage.write_bytes(luggage.read_bytes()[:-9])
    done = run("whoami", "--import", luggage, home=other)
    assert (done.returncode, "not a whole file" in done.stderr) == (2, True)
    assert run("whoami", home=other).stdout == before


@needs_pty
@pytest.mark.long
def test_resume_asks_which_match_and_lists_the_one_with_friends_first(players):
    host, invite = players.host("Ada", "--players", 2, *QUICK)
    players.join("Bo", invite).wait_for("start")
    host.type("quit")
    host.wait()
    run("play", "--json", home=host.home, text="quit\n")
    with on_terminal("resume", home=host.home) as player:
        player.wait_for("voyage")
        assert player.text.index("merchant") < player.text.index("voyage")
        player.type("2\r")
        player.wait_for("Map  Cards  Ship")
