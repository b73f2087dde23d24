"""Nothing contacts an outside host unless the user asked for it. The kernel keeps the list."""

import sys

import pytest

from tests.p2p.networks.friends import AUTOPLAY, UNHURRIED, admit, assert_all_finish, failure_of, interrupt
from tests.p2p.networks.gateway import SSDP_GROUP
from tests.processes import ROOT

pytestmark = pytest.mark.namespaces

MULTICAST_DNS = {"224.0.0.251", "ff02::fb"}
_ANNOUNCE = """
import sys, trio
from p2p.lan import Beacon, Lan
from protocol.address import Address
async def announce():
    await Lan("::").announce(Beacon("00" * 16, "Ann", "merchant"), [Address(sys.argv[1], 47474)])
    print("ready", flush=True)
    await trio.sleep_forever()
trio.run(announce)
"""


def contacts_of(machine):
    """Less itself, and what any system says to its own link in order to join groups and find neighbours."""
    housekeeping = ("127.", "::1", "224.0.0.22", "ff02::16", "ff02::2", "ff02::1:ff", "fe80:")
    return {each for each in machine.contacted if not each.startswith(housekeeping)} - {machine.address}


def watched_machine(home):
    machine = home.machine()
    machine.keep_logbook()
    return machine


def test_a_lan_match_contacts_only_its_players(rig, friends):
    home = rig.home()
    here, there = watched_machine(home), watched_machine(home)
    ann, invite = friends.host(here, "Ann", 2, *UNHURRIED)
    bo = friends.join(there, "Bo", "--table", "Ann", *UNHURRIED)
    watcher = friends.start(there, "Eve", "watch", invite["watch"])
    watcher.wait_for("lobby")
    admit(ann, bo, "Bo")
    interrupt(bo)
    assert_all_finish(ann, friends.resume(there, "Bo"), watcher)
    assert contacts_of(here) == {there.address, *MULTICAST_DNS}
    assert contacts_of(there) == {here.address, *MULTICAST_DNS}


def test_offline_and_loopback_play_contact_nobody(rig, friends):
    machine = watched_machine(rig.home())
    alone = friends.start(machine, "Solo", "play", "--rules", "merchant", *AUTOPLAY)
    ann, invite = friends.host(machine, "Ann", 2, "--listen", "127.0.0.1:0")
    assert_all_finish(ann, friends.join(machine, "Bo", invite["code"]))
    assert friends.start(machine, "Solo", "verify", alone.result()["file"]).wait() == 0
    assert contacts_of(machine) == set()


def test_the_options_contact_what_they_name_and_no_more(rig, friends):
    pytest.importorskip("miniupnpc")
    machine, server = watched_machine(rig.home()), rig.server()
    advertised = f"{rig.server().address}:5000"
    friends.host(
        machine, "Ann", 2, "--relay", f"{server.address}:4001", "--open-port", "--advertise", advertised
    )
    assert contacts_of(machine) - MULTICAST_DNS == {server.address, SSDP_GROUP}


def test_an_announcement_cannot_send_a_guest_off_the_network(rig, friends):
    home = rig.home()
    announcer = home.machine().start(sys.executable, "-c", _ANNOUNCE, rig.server().address, cwd=ROOT)
    assert announcer.stdout.readline() == "ready\n"
    machine = watched_machine(home)
    assert "no table of Ann's" in failure_of(friends.join(machine, "Bo", "--table", "Ann"))
    assert contacts_of(machine) == MULTICAST_DNS
