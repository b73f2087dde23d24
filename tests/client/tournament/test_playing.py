"""Hosting and joining with a seating, in real processes."""

import shutil
from pathlib import Path

import pytest

from client.errors import BadInput
from client.tournament.seating_file import own_reservation
from tests.client.tournament.cups import Cup, give_identity
from tests.processes import json_lines, run, same_result
from tests.protocol.tournament.events import NAMES

LOOPBACK = ("--listen", "127.0.0.1:0")


def start_table(players, line, *options):
    """The last seat hosts, and the others come in reverse order, each with only a copy of the seating."""
    processes = []
    for name in reversed(line["names"]):
        home = give_identity(players.folder / name, name)
        arguments = ("--seating", shutil.copy(line["seating"], home), *LOOPBACK, *options)
        where = ("join", processes[0].wait_for("invite")["code"]) if processes else ("host",)
        processes.append(players.start(name, *where, *arguments))
    return processes


def test_a_seating_gives_each_player_their_own_table(cup, private_home, monkeypatch):
    path = Path(cup.found(7, 1).lines("seat")[0]["seating"])
    give_identity(private_home, cup.table(2).names[1])
    assert own_reservation(path) == cup.table(2).reservation
    with pytest.raises(BadInput, match="not a seating"):
        own_reservation(cup.path / "charter.json")
    monkeypatch.setattr("client.tournament.seating_file.playable_contents", lambda rules: {})
    with pytest.raises(BadInput, match="Install the organiser's release"):
        own_reservation(path)
    give_identity(private_home, "a stranger")
    with pytest.raises(BadInput, match="no seat for your key"):
        own_reservation(path)
    path.write_text(path.read_text().replace('"allows_assistance": false', '"allows_assistance": true'))
    with pytest.raises(BadInput, match="changed after the organiser signed"):
        own_reservation(path)


@pytest.mark.parametrize("option", [("--fill", 1), ("--seed", 1), ("--autoplay", "steady")])
def test_a_host_cannot_change_the_terms(cup, private_home, option):
    [line] = cup.found(3, 1).lines("seat")
    give_identity(private_home, "Ada")
    done = run("host", "--seating", line["seating"], *LOOPBACK, *option)
    assert done.returncode == 2 and option[0] in done.stderr


@pytest.mark.long
def test_only_the_seatings_keys_sit_and_they_get_no_help(cup, players):
    first, second = cup.found(6, 1).lines("seat")
    for name in NAMES:
        give_identity(players.folder / name, name)
    host, invite = players.host(first["names"][2], "--seating", first["seating"])

    def refusal(name, *options):
        guest = players.join(name, invite, *LOOPBACK, *options)
        assert guest.wait() != 0
        return guest.stderr

    assert "only the keys in its seating" in refusal("Nell")
    assert "only the keys in its seating" in refusal(second["names"][0], "--seating", second["seating"])
    assert "--seating" in refusal(first["names"][0])
    assert "--autoplay" in refusal(first["names"][0], "--seating", first["seating"], "--autoplay", "steady")
    host.type("add bot")
    assert f"Waiting for {first['names'][0]} and {first['names'][1]}" in host.wait_for("refused")["text"]

    guests = [
        players.join(name, invite, *LOOPBACK, "--seating", first["seating"]) for name in first["names"][:2]
    ]
    assert host.wait_for("start")["names"] == first["names"]
    guests[0].wait_for("your_move")
    guests[0].type("hint")
    guests[0].wait_for("warning", lambda line: "no hints" in line["text"])
    assert not guests[0].events("hint")


@pytest.mark.long
def test_a_guest_does_not_sit_at_an_earlier_attempt(cup, players):
    [old] = cup.found(2, 1).lines("seat")
    cup.run("rule", "1.1", "replay", "--reason", "Postponed.")
    [new] = cup.lines("seat")
    for name in new["names"]:
        give_identity(players.folder / name, name)
    _, invite = players.host("Ada", "--seating", old["seating"])
    guest = players.join("Bo", invite, *LOOPBACK, "--seating", new["seating"])
    assert guest.wait() == 1 and "not the tournament table in your seating" in guest.stderr


@pytest.mark.long
def test_fourteen_players_hold_three_rounds_with_a_no_show_and_a_dispute(tmp_path, players):
    cup = Cup(tmp_path).found(14, 3, "--allow-assistance")

    tables = cup.lines("seat")
    cup.run("no-show", absent := tables[0]["names"][0])
    tables[:1] = cup.lines("seat")
    scores, files = [], []
    for line in tables:
        processes = start_table(players, line, "--autoplay", "steady")
        scores.append(same_result(processes)["scores"])
        assert processes[0].wait_for("start")["names"] == line["names"]
        files.append([process.result()["file"] for process in processes])
    assert [line["scores"] for line in cup.lines("submit", *(copies[0] for copies in files))] == scores
    assert "already submitted" in cup.run("submit", files[0][1]).stdout

    cup.run("seat")
    cup.submit(cup.match(1, salt=1).drop(3).play())
    cup.submit(cup.match(1, salt=2).play())
    for number in (2, 3, 4):
        cup.submit(cup.match(number).play())
    assert "no result yet for round 2, table 1" in cup.run("seat", status=1).stderr
    cup.run(
        "rule", "2.1", "accept", "--file", max(cup.table(1).submissions), "--reason", "All four played on."
    )

    cup.run("withdraw", leaver := cup.table(4).names[0])
    assert [len(line["keys"]) for line in cup.lines("seat")] == [4, 3, 3, 3]
    for number in (1, 2, 3, 4):
        cup.submit(cup.match(number).play())

    published = shutil.copytree(cup.path, tmp_path / "published")
    stranger = run("tournament", "verify", published, "--json", home=tmp_path / "stranger")
    assert stranger.returncode == 0 and json_lines(stranger) == cup.lines("standings")
    standings = cup.lines("standings", event="standing")
    assert sum(line["points"] for line in standings) == 12 * (13 + 14 + 13)
    assert [line["played"] for line in standings] == [
        3 - (line["name"] == absent) - (line["name"] == leaver) for line in standings
    ]
    assert [line["kind"] for line in cup.lines("standings", event="ruling")] == [
        "no-show",
        "ruling",
        "withdrawal",
    ]
