"""Many spectators."""

import signal

import pytest

from tests.p2p.networks.friends import UNHURRIED
from tests.processes import same_result

pytestmark = pytest.mark.namespaces

SEEDED_GAME = ("--rules", "merchant", "--seed", 7)
SMALL_BUFFERS = "4096 4096 4096"


def unsent_bytes(machine, peer):
    """What the kernel holds for a peer who is not taking it."""
    return sum(int(line.split()[2]) for line in machine.run("ss", "-Htn", "dst", peer.address).splitlines())


def test_twenty_spectators_of_whom_one_never_reads_change_nothing(rig, friends):
    here, there, gallery, corner = (rig.server() for _ in range(4))
    ann, invite = friends.host(here, "Ann", 2, game=SEEDED_GAME)
    unwatched = same_result([ann, friends.join(there, "Bo", invite["code"])])
    unwatched_turns = ann.turn_hashes

    # Or else the kernel would take the whole match on the deaf spectator's behalf.
    here.sysctl("ipv4/tcp_wmem", SMALL_BUFFERS)
    corner.sysctl("ipv4/tcp_rmem", SMALL_BUFFERS)
    ann, invite = friends.host(here, "Ann", 2, *UNHURRIED, game=SEEDED_GAME)
    deaf = corner.start_module("tests.p2p.networks.deaf_spectator", invite["watch"])
    watchers = [friends.start(gallery, f"Early{n}", "watch", invite["watch"]) for n in range(16)]
    assert deaf.stdout.readline() == "ready\n"
    for watcher in watchers:
        watcher.wait_for("lobby")
    bo = friends.join(there, "Bo", invite["code"], *UNHURRIED)
    bo.wait_for("turn", turn=3)
    assert unsent_bytes(here, corner) > 0

    # The match is held still for the latecomers, however slowly they start.
    bo.popen.send_signal(signal.SIGSTOP)
    watchers += [friends.start(gallery, f"Late{n}", "watch", invite["watch"]) for n in range(3)]
    for watcher in watchers:
        watcher.wait_for("turn", turn=3)
    bo.popen.send_signal(signal.SIGCONT)

    assert same_result([ann, bo, *watchers]) == unwatched
    assert all(each.turn_hashes == unwatched_turns for each in (ann, bo, *watchers))
