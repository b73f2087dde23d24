"""Whole tournaments at a desk, with real processes and sealed matches."""

import json
import shutil

import pytest

from tests.client.desk.evenings import BOT, by_hand, enter, last_line, open_desk
from tests.client.tournament.cups import give_identity
from tests.client.tournament.golden import FOLDER, STANDINGS, exact_standings
from tests.processes import json_lines, run
from tests.protocol.tournament.events import NAMES, identity_of

pytestmark = pytest.mark.long


def test_fourteen_players_get_through_two_rounds_and_a_final_whatever_happens(players):
    options = ("--rounds", 2, "--final", 4, "--start-at", 13, "--clock", "0.05+0", "--no-show-after", 5)
    desk, invite = open_desk(players, *options)
    absent, slow, late, *punctual = NAMES
    gone = enter(players, absent, invite, *BOT)
    gone.wait_for("entrant")
    gone.kill()
    field = {name: enter(players, name, invite, *BOT, "--pace", 0.02) for name in punctual}
    field[slow] = enter(players, slow, invite)
    desk.wait_for("table", round=1)
    field[late] = enter(players, late, invite, *BOT)
    desk.wait_for("entrant", name=late)

    tables = [desk.wait_for("table", round=2, table=number) for number in (1, 2, 3, 4)]
    for table in tables:
        field[table["names"][0]].wait_for("table", round=2)
    crashed = next(name for name in tables[0]["names"] if name != slow)
    field[crashed].wait_for("turn", lambda _: len(field[crashed].events("start")) == 2 - (crashed == late))
    desk.kill()
    field[crashed].kill()
    earlier_results = field[crashed].events("result")
    field[crashed] = players.start(crashed, "enter", *BOT)
    field[crashed].wait_for("result")  # With the desk still away.
    desk, again = open_desk(players, *options)
    assert again == invite

    ends = [last_line(each) for each in (desk, *field.values())]
    verified = by_hand(players, "verify", "--json")
    assert all(end == verified[-1] for end in ends)
    assert (verified[-1]["status"], verified[-1]["players"]) == ("finished", 14)
    rulings = [line for line in verified if line["event"] == "ruling"]
    assert sorted(line["kind"] for line in rulings) == ["entry", "no-show", "withdrawal"]
    standings = {line["name"]: line for line in verified if line["event"] == "standing"}
    assert {name: line["played"] for name, line in standings.items()} == dict.fromkeys(NAMES, 2) | {
        absent: 0,
        late: 1,
    }
    assert [bool(line["final"]) for line in standings.values()] == [True] * 4 + [False] * 10

    played = [t for t in by_hand(players, "status", "--json")[:-1] if t["status"] != "dissolved"]
    assert all(len(table["files"]) == 1 for table in played)
    assert all(t["names"].index(slow) in t["flagged"] for t in played if slow in t["names"])
    for name, process in field.items():
        results = earlier_results * (name == crashed) + process.events("result")
        assert [line["scores"] for line in results] == [t["scores"] for t in played if name in t["names"]], (
            name
        )


def test_a_player_with_only_a_seating_file_sits_with_those_at_the_desk(players):
    roster = players.folder / "roster.csv"
    roster.write_text("".join(f"{name},{identity_of(name).key.hex()}\n" for name in ("Ada", "Bo")))
    for name in ("Ada", "Bo"):
        give_identity(players.folder / name, name)
    desk, invite = open_desk(players, "--roster", roster, "--rounds", 1)
    ada, cy = enter(players, "Ada", invite, *BOT), enter(players, "Cy", invite, *BOT)
    desk.wait_for("matter", choices=["admit all", "refuse Cy"])
    desk.type("admit all")
    cy.wait_for("entrant")
    by_hand(players, "seat")
    table = desk.wait_for("floor", lambda line: line["invite"])
    watcher = players.start("watcher", "watch", invite["watch"], "--table", 1)
    onlooker = players.start("onlooker", "watch", invite["watch"])
    watcher.wait_for("lobby")
    [seating] = (players.folder / "cup").glob("records/*seating*")
    bo = players.start("Bo", "join", table["invite"], "--seating", seating, *BOT)
    result = bo.result()
    assert "round-1-table-1" in result["file"]
    assert watcher.result()["hash"] == ada.wait_for("result")["hash"] == result["hash"]
    assert last_line(ada) == last_line(cy) == last_line(onlooker)
    assert "is not needed" in by_hand(players, "submit", result["file"])
    desk.type("quit")
    assert last_line(desk) == last_line(ada) == by_hand(players, "verify", "--json")[-1]


def test_a_folder_of_the_first_release_is_carried_on_at_a_desk(players):
    """It is cut back to before its second round, which its own organiser's key can do."""
    from client.tournament.folder import read_folder
    from protocol.tournament.documents import write_document
    from protocol.tournament.records import Index

    cup = shutil.copytree(FOLDER, players.folder / "cup")
    give_identity(players.folder / "organiser", "the organiser")
    assert exact_standings(by_hand(players, "verify", "--json")) == json.loads(STANDINGS.read_text())
    listings = read_folder(cup).listings
    kept = listings[: next(at for at, each in enumerate(listings) if "seating-round-2" in each.file)]
    for path in cup.glob("*/*round-2*"):
        path.unlink()
    (cup / "index.json").write_bytes(
        write_document(identity_of("the organiser"), kept[-1].hash, Index(tuple(kept)))
    )
    names = [
        line["name"] for line in by_hand(players, "standings", "--json") if line.get("withdrawn") is False
    ]
    desk, invite = open_desk(players, "--start-at", 2)
    for name in names:
        give_identity(players.folder / name, name)
    field = [enter(players, name, invite, *BOT) for name in names]
    assert all(last_line(each) == last_line(desk) for each in field)
    assert json_lines(run("tournament", "verify", cup, "--json"))[-1]["status"] == "finished"
