"""A tournament's desk, and its tables, found on one Wi-Fi and across the internet."""

import pytest

from tests.client.desk.evenings import BOT, last_line
from tests.client.tournament.cups import Cup, give_identity
from tests.processes import same_result

pytestmark = pytest.mark.namespaces
TERMS = ("--rounds", 1, "--rules", "merchant", "--allow-assistance")


def test_players_find_a_desk_on_the_lan_with_no_code(rig, friends, tmp_path):
    home = rig.home()
    desk = friends.start(
        home.machine(), "desk", "tournament", "open", tmp_path / "cup", *TERMS, "--start-at", 2
    )
    field = [friends.start(home.machine(), name, "enter", "--name", name, *BOT) for name in ("Ada", "Bo")]
    assert [last_line(each) for each in field] == [last_line(desk)] * 2
    assert last_line(desk)["status"] == "finished"


def test_homes_behind_random_port_routers_play_from_one_short_code(rig, friends, operators, tmp_path):
    machines = [rig.home(random_ports=True).machine() for _ in range(4)]
    options = (*TERMS, "--start-at", 2, "--internet")
    desk = friends.start(machines.pop(), "desk", "tournament", "open", tmp_path / "cup", *options)
    invite = desk.wait_for("invite")
    onlooker = friends.start(machines.pop(), "Eve", "watch", invite["short_watch"])
    onlooker.wait_for("hall")
    field = [
        friends.start(machines.pop(), n, "enter", invite["short"], "--name", n, *BOT) for n in ("Ada", "Bo")
    ]
    assert [last_line(each) for each in (*field, onlooker)] == [last_line(desk)] * 3
    assert field[0].wait_for("result")["hash"] == field[1].wait_for("result")["hash"]


def test_a_seating_leads_to_its_own_table_and_a_second_host_is_told_to_join(rig, friends, tmp_path):
    cup, home = Cup(tmp_path).found(2, 1, "--allow-assistance"), rig.home()
    [table] = cup.lines("seat")
    first, second = table["names"]
    for name in table["names"]:
        give_identity(tmp_path / name, name)
    friends.host(home.machine(), "Other", 2)
    seating, machine = ("--seating", table["seating"], *BOT), home.machine()
    host = friends.start(home.machine(), first, "host", *seating)
    rival = friends.start(machine, second, "host", *seating)
    rival.wait_for("warning", lambda line: f"{first} hosts this table too" in line["text"])
    rival.kill()
    assert same_result([host, friends.start(machine, second, "join", *seating)])["left"] == []
