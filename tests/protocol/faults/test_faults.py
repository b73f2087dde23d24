import pytest

from protocol.ballots import BallotBox
from protocol.ledger import Page
from protocol.messages import sign
from protocol.replica import Replica
from tests.protocol.faults.campaign import campaign
from tests.protocol.faults.checker import Violation
from tests.protocol.faults.world import World


def test_matches_survive_their_faults():
    tally = campaign(range(12))
    assert tally["ended: finished"] >= 6
    assert tally["matches in which a seat dropped"]


def test_a_seed_repeats_its_match():
    def disks():
        world = World(3)
        world.play()
        return [machine.disk for machine in world.machines.values()]

    assert disks() == disks()


@pytest.mark.long
@pytest.mark.parametrize("first", range(100, 500, 100))
def test_hundreds_of_matches_survive_their_faults(first):
    tally = campaign(range(first, first + 100))
    assert tally["ended: finished"] >= 60
    for fault in ("crash: torn write", "crash: before a write", "crash: after a write", "partition", "death"):
        assert tally[fault]


@pytest.mark.long
def test_sealed_matches_survive_their_faults():
    assert campaign(range(12), "sealed")["ended: finished"] >= 6


def send_without_writing(replica, body):
    signed = sign(replica.seats[body.seat].identity, body)
    replica.match.admit(body, signed, is_authentic=True)
    return signed


def ignoring_the_voter(entry_for):
    return lambda page, voter: entry_for(page, None)


BROKEN_RULES = {
    "write before sending": (Replica, "_record", send_without_writing, "signed twice"),
    "an open yes binds": (Page, "entry_for", ignoring_the_voter(Page.entry_for), "forked"),
    "a second yes must be wider": (
        BallotBox,
        "allows_yes",
        lambda box, voter, accused: all(
            b.accused != accused or voter not in box.votes[b] for b in box.live()
        ),
        "forked|stalled",
    ),
    "say no unasked": (Replica, "_refuse_a_ballot", lambda replica: False, "stalled"),
    "a majority must remain": (BallotBox, "leaves_a_majority", lambda box, accused: True, "forked"),
}


@pytest.mark.long
@pytest.mark.parametrize("rule", BROKEN_RULES)
def test_the_checker_notices_when_a_rule_is_taken_out(rule, monkeypatch):
    owner, name, broken, symptom = BROKEN_RULES[rule]
    monkeypatch.setattr(owner, name, broken)
    with pytest.raises(Violation, match=symptom) as caught:
        campaign(range(400))
    assert "python -m tests.protocol.faults" in caught.value.__notes__[0]
