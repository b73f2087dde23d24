"""Delay, loss and partitions."""

import sys
import time

import pytest

from tests.p2p.networks.friends import UNHURRIED, assert_all_finish

pytestmark = pytest.mark.namespaces

DELAY_MILLISECONDS = 150
PARTITION_SECONDS = 30
_TIME_A_REFUSAL = """
import socket, sys, time
start = time.monotonic()
socket.socket().connect_ex((sys.argv[1], 9))
print((time.monotonic() - start) * 1000)
"""


def test_a_match_finishes_with_delay_and_loss(rig, friends):
    near, far = rig.server(), rig.server()
    rig.internet.delay(far, DELAY_MILLISECONDS)
    round_trips = [float(near.run(sys.executable, "-c", _TIME_A_REFUSAL, far.address)) for _ in range(2)]
    assert min(round_trips) >= 2 * DELAY_MILLISECONDS
    for machine in (near, far):
        machine.lose_packets(percent=2)
    ann, invite = friends.host(near, "Ann", 2, game=("--rules", "merchant", "--deck", "sealed"))
    assert_all_finish(ann, friends.join(far, "Bo", invite["code"]))
    assert near.packets_lost + far.packets_lost > 0


def test_a_match_finishes_after_a_partition(rig, friends):
    ann, invite = friends.host(rig.server(), "Ann", 3, *UNHURRIED)
    island = rig.home().machine()
    bo = friends.join(rig.server(), "Bo", invite["code"])
    cy = friends.join(island, "Cy", invite["code"])
    seat = cy.wait_for("start")["seat"]
    cy.wait_for("turn", turn=2)

    island.cut_off()
    time.sleep(PARTITION_SECONDS)
    assert ann.events("links")[-1]["offline"] == bo.events("links")[-1]["offline"] == [seat]
    assert len(cy.events("links")[-1]["offline"]) == 2
    assert not ann.events("result")
    island.reconnect()

    assert_all_finish(ann, bo, cy)
    assert ann.turn_hashes == bo.turn_hashes == cy.turn_hashes
