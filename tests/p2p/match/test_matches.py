"""Whole matches between real processes, and the ordinary mistakes on the way to them."""

import shutil
import socket
import sys

import pytest

from protocol.versions import RELEASE
from tests.processes import ROOT, json_lines, run, same_result

QUICK = ("--rules", "merchant", "--deck", "seeded")
BOT = ("--autoplay", "steady")
MACHINES = {
    "Ada": {"PYTHONHASHSEED": "1", "LC_ALL": "C", "TZ": "UTC", "PYTHONCOERCECLOCALE": "0"},
    "李小龍": {"PYTHONHASHSEED": "2", "LC_ALL": "C.UTF-8", "TZ": "Asia/Kathmandu"},
    "مريم": {"PYTHONHASHSEED": "3", "LC_ALL": "tr_TR.UTF-8", "TZ": "America/St_Johns"},
    "Zoë": {"PYTHONHASHSEED": "4", "LC_ALL": "POSIX", "TZ": "Pacific/Kiritimati"},
    "🐙": {
        "PYTHONHASHSEED": "random",
        "LC_ALL": "C.UTF-8",
        "TZ": "Europe/Rome",
        "PYTHONIOENCODING": "latin-1",
    },
}


def refusal(process):
    """The one line with which a process gave up."""
    assert process.wait() == 1
    (line,) = process.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    "options", [QUICK, pytest.param((), marks=pytest.mark.long)], ids=["merchant", "defaults"]
)
def test_five_unlike_processes_agree_at_every_turn_and_each_file_verifies(players, options):
    first, *guests = MACHINES
    host, invite = players.host(first, "--players", 5, *options, *BOT, env=MACHINES[first])
    table = [host] + [players.join(name, invite, *BOT, env=MACHINES[name]) for name in guests]
    result = same_result(table)
    assert list(host.turn_hashes) == list(range(1, len(host.turn_hashes) + 1))
    assert all(process.turn_hashes == host.turn_hashes for process in table)
    assert result["hash"] == host.turn_hashes[len(host.turn_hashes)]
    assert host.events("traded")

    done = run("verify", "--json", *(process.result()["file"] for process in table))
    assert (done.returncode, len(json_lines(done))) == (0, 5)
    for verdict in json_lines(done):
        assert (verdict["status"], verdict["deck"]) == ("finished", "seeded" if options else "sealed")
        assert all(verdict[field] == result[field] for field in ("hash", "scores", "winners", "left"))
        assert (sorted(verdict["names"]), verdict["audited"]) == (sorted(MACHINES), True)


DEAF = "import client.main, p2p.links.endpoint as e; e.Endpoint.addresses = (); client.main.main()"


@pytest.mark.long
def test_guests_who_cannot_reach_each_other_play_and_chat_through_the_host(players):
    """A listener on loopback gives out its address, so the guests are made to give out none."""
    host, invite = players.host("Ada", "--players", 4, "--fill", 1, *QUICK, *BOT)
    deaf = {"command": (sys.executable, "-c", DEAF)}
    bo, cy = players.join("Bo", invite, **deaf), players.join("Cy", invite, *BOT, **deaf)
    bo.wait_for("your_move")
    bo.type("say fair winds \x1b[2J", "away")
    assert cy.wait_for("chat", name="Bo")["text"] == "fair winds \ufffd[2J"
    assert len(same_result([host, bo, cy])["scores"]) == 4
    assert any("forwarded" in line["paths"] for line in cy.events("links"))


@pytest.mark.long
def test_a_taken_name_and_a_full_table_get_one_sentence_and_leave_the_table_alone(players):
    host, invite = players.host("Ada", "--players", 2, *QUICK)
    assert "name ADA is taken" in refusal(players.start("namesake", "join", invite["code"], "--name", "ADA"))
    players.join("Bo", invite).wait_for("start")
    assert "table is full" in refusal(players.join("Cy", invite))
    assert host.wait_for("start")["names"] == ["Ada", "Bo"]
    assert "seeded" in " ".join(host.wait_for("lobby")["notes"])


def test_the_lobby_tells_who_comes_and_goes(players):
    host, invite = players.host("Ada", "--players", 3, *QUICK)
    guest = players.join("Bo", invite)
    host.wait_for("notice", text="Bo sat down.")
    guest.kill()
    host.wait_for("notice", text="Bo left the table.")
    assert len(host.events("notice")) == 2


def test_a_cut_invite_and_an_absent_host_get_one_sentence(players):
    host, invite = players.host("Ada", "--players", 2)
    host.kill()
    assert "nobody is listening" in refusal(players.join("Bo", invite))
    done = run("join", invite["code"][:-5])
    assert (done.returncode, done.stderr) == (
        2,
        "Error: That invite is cut short or mistyped. Copy all of it again.\n",
    )


def test_a_port_in_use_gets_one_sentence(players):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert f"{address}: that port is in use" in refusal(players.start("Ada", "host", "--listen", address))


def changed_copy(players, file, old, new):
    """A folder from which this code runs with one change."""
    other = players.folder / "other"
    for package in ("client", "engine", "p2p", "protocol"):
        shutil.copytree(ROOT / package, other / package, ignore=shutil.ignore_patterns("__pycache__"))
    text = (other / file).read_text("utf-8")
    assert old in text
    (other / file).write_text(text.replace(old, new), "utf-8")
    return other


@pytest.mark.long
def test_a_guest_whose_release_differs_only_in_its_number_plays(players):
    other = changed_copy(players, "protocol/versions.py", RELEASE, "9.9.9")
    assert "9.9.9" in run("--version", cwd=other).stdout
    host, invite = players.host("Ada", "--players", 2, *QUICK, *BOT)
    assert same_result([host, players.join("Bo", invite, *BOT, cwd=other)])["left"] == []


@pytest.mark.long
def test_a_guest_with_other_content_is_told_and_the_table_stays_open(players):
    other = changed_copy(players, "engine/content/constants.toml", "start_ducati = 11", "start_ducati = 12")
    host, invite = players.host("Ada", "--players", 2, *QUICK, *BOT)
    sentence = refusal(players.join("Bo", invite, cwd=other))
    assert f"The host has Saltledger {RELEASE}, and your {RELEASE} has other cards" in sentence
    assert same_result([host, players.join("Cy", invite, *BOT)])["left"] == []


@pytest.mark.long
def test_a_host_can_send_a_guest_away_and_start_with_a_bot(players):
    host, invite = players.host("Ada", "--players", 3, *QUICK, *BOT)
    guest = players.join("Bo", invite)
    guest.wait_for("lobby")
    guest.type("say hello")
    host.wait_for("chat", name="Bo", text="hello")
    host.type("kick bo")
    assert "sent you away" in refusal(guest)
    assert "sent you away" in refusal(players.join("Bo", invite))
    host.type("add bot", "start")
    assert len(host.result()["scores"]) == 2
