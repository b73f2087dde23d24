"""Friends on one Wi-Fi, who never see an invite."""

import pytest

from tests.p2p.networks.friends import (
    UNHURRIED,
    addresses_in,
    admit,
    assert_all_finish,
    failure_of,
    interrupt,
    reach_note,
)
from tests.p2p.networks.rig import Machine, Switch

pytestmark = pytest.mark.namespaces


def test_three_find_each_other_by_name_and_finish(rig, friends):
    home = rig.home()
    without_ipv6 = home.machine()
    without_ipv6.sysctl("ipv6/conf/all/disable_ipv6", 1)
    ann, _ = friends.host(without_ipv6, "Ann", 3)
    assert "only on this Wi-Fi" in reach_note(ann)
    bo, cy = (friends.join(home.machine(), name, "--table", "ann") for name in ("Bo", "Cy"))
    assert admit(ann, bo, "Bo") != admit(ann, cy, "Cy")
    assert_all_finish(ann, bo, cy)


def test_friends_need_no_check_words_the_second_time(rig, friends):
    home = rig.home()
    machines = home.machine(), home.machine()
    for is_first_time in (True, False):
        ann, _ = friends.host(machines[0], "Ann", 2)
        bo = friends.join(machines[1], "Bo", "--table", "ann")
        if is_first_time:
            admit(ann, bo, "Bo")
        assert_all_finish(ann, bo)
    assert not any(line["arrivals"] for line in ann.events("lobby"))


def test_join_lists_only_the_open_tables_of_this_network(rig, friends):
    home = rig.home()
    shared = home.machine()
    friends.host(shared, "Ann", 2)
    friends.host(shared, "安娜", 2, game=("--rules", "voyage"))
    friends.host(rig.home().machine(), "Elsewhere", 2)
    playing, _ = friends.host(home.machine(), "Playing", 2, "--fill", 1, "--pace", 60)
    playing.wait_for("start")

    for searcher in [friends.join(machine, "Bo") for machine in (home.machine(), shared)]:
        assert searcher.wait() == 0
        tables = [(line["host"], line["rules"]) for line in searcher.events("lan_table")]
        assert tables == [("Ann", "merchant"), ("安娜", "voyage")]


def test_an_arrival_who_is_turned_away_is_told_so(rig, friends):
    home = rig.home()
    ann, _ = friends.host(home.machine(), "Ann", 2)
    bo = friends.join(home.machine(), "Bo", "--table", "Ann")
    ann.wait_for("lobby", lambda line: line["arrivals"])
    ann.type("kick Bo")
    assert "sent you away" in failure_of(bo)
    assert not any(line["names"] for line in bo.events("lobby"))


def test_finding_no_table_says_what_to_do(rig, friends):
    alone = friends.join(rig.home().machine(), "Bo")
    unplugged = friends.join(Machine(rig), "Cy")
    assert "Ask the host for a code" in failure_of(alone)
    assert "not on any network" in failure_of(unplugged)


def test_tables_are_found_by_ipv6_alone(rig, friends):
    lan = Switch(rig)
    ann, _ = friends.host(Machine(rig).plug(lan, "fd00::1"), "Ann", 2)
    bo = friends.join(Machine(rig).plug(lan, "fd00::2"), "Bo", "--table", "Ann")
    admit(ann, bo, "Bo")
    assert_all_finish(ann, bo)


def test_a_table_opened_before_the_wifi_is_up_gets_a_new_invite_and_is_found(rig, friends):
    home, laptop = rig.home(), Machine(rig)
    ann, first = friends.host(laptop, "Ann", 2)
    assert "only on this computer" in reach_note(ann)
    home.welcome(laptop)
    assert addresses_in(ann.wait_for("invite", lambda line: line != first)) == [f"{laptop.address}:47474"]
    assert friends.join(home.machine(), "Bo").wait_for("lan_table")["host"] == "Ann"


def start_on_one_wifi(rig, friends):
    home = rig.home()
    machines = home.machine(), home.machine()
    ann, invite = friends.host(machines[0], "Ann", 2, *UNHURRIED)
    return machines, (ann, friends.join(machines[1], "Bo", invite["code"], *UNHURRIED))


def move_to_a_cafe(rig, machines):
    cafe = Switch(rig)
    for number, machine in enumerate(machines, 1):
        machine.move_to(cafe, f"10.7.7.{number}")


def test_resume_finds_its_match_on_another_wifi(rig, friends):
    machines, processes = start_on_one_wifi(rig, friends)
    interrupt(*processes)
    move_to_a_cafe(rig, machines)
    assert_all_finish(friends.resume(machines[0], "Ann"), friends.resume(machines[1], "Bo"))


def test_a_running_match_follows_its_players_to_another_wifi(rig, friends):
    machines, (ann, bo) = start_on_one_wifi(rig, friends)
    ann.wait_for("turn", turn=2)
    move_to_a_cafe(rig, machines)
    assert not ann.events("result")
    assert_all_finish(ann, bo)
