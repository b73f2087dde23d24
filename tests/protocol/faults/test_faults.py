import pytest

from protocol.errors import Malformed
from protocol.history import messages
from protocol.history.ballots import BallotBox
from protocol.history.messages import sign
from protocol.history.page import Page
from protocol.peer import recovery
from protocol.peer.chat_log import ChatLog
from protocol.peer.replica import Replica
from protocol.sync import synchronizer, timekeeper
from protocol.sync.neighbours import Neighbours
from protocol.sync.synchronizer import Synchronizer
from protocol.sync.table_talk import TableTalk
from protocol.sync.timekeeper import Timekeeper
from tests.protocol.faults.campaign import campaign, simulating
from tests.protocol.faults.world import World


def test_matches_survive_their_faults():
    tally = campaign(range(12))
    assert tally["ended: finished"] >= 6
    assert tally["matches in which a seat dropped"]


def test_a_seed_repeats_its_match():
    def disks():
        with simulating():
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
    for fault in ("old file", "bit flipped", "clock jump", "a guest lost in the lobby"):
        assert tally[fault]
    assert tally["matches in which a seat was flagged"] and tally["a rematch ended: finished"]


@pytest.mark.long
def test_sealed_matches_survive_their_faults():
    assert campaign(range(12), "sealed")["ended: finished"] >= 6


def send_without_writing(replica, body):
    signed = sign(replica.seats[body.seat].identity, body)
    replica.match.admit(body, signed, is_authentic=True)
    return signed


def ignoring_the_voter(entry_for):
    return lambda page, voter: entry_for(page, None)


def accusing_no_more(box, voter, seats):
    return box.whole_players(seats)


def allowing_any_new_yes(box, voter, accused):
    return all(ballot.accused != accused or voter not in box.votes[ballot] for ballot in box.live())


# For each rule: the symptom of its loss, and the methods whose replacement takes it out.
BROKEN_RULES = {
    "write before sending": ("signed twice", Replica, {"_record": send_without_writing}),
    "an open yes binds": ("forked|lost a move", Page, {"entry_for": ignoring_the_voter(Page.entry_for)}),
    "a second yes must be wider": (
        "forked|stalled|for ever",
        BallotBox,
        {"widened": accusing_no_more, "allows_yes": allowing_any_new_yes},
    ),
    "say no unasked": ("stalled|left waiting", Replica, {"_refuse_a_ballot": lambda replica: False}),
    "a majority must remain": ("forked", BallotBox, {"leaves_a_majority": lambda box, accused: True}),
    "other copies are heard": ("lost a move|signed twice", Replica, {"recall": lambda replica, items: None}),
    "listen until a peer can dial in": (
        "signed twice|halted|as a cheat",
        synchronizer,
        {"LISTEN_FIRST_SECONDS": 5},
    ),
    "a copy can end a bound seat's wait": ("left waiting", recovery, {"_is_over_for": lambda replica: False}),
    "a plight is told": ("left waiting", Synchronizer, {"plight": lambda sync, now: None}),
    "chat is repaired": ("never got a line", TableTalk, {"compare": lambda talk, theirs: None}),
    "chat waits for what it overtook": ("out of order", ChatLog, {"follows": lambda log, body: True}),
    "presence outranks an earlier run's": ("not heard", Neighbours, {"_outrank": lambda *given: None}),
    "a sleep costs no time": ("was charged", timekeeper, {"ASLEEP_SECONDS": 10**6}),
    "late moves are made": (
        "for being slow|stalled|waiting",
        Timekeeper,
        {"move_if_late": lambda keeper: False},
    ),
    "the last match's messages are passed over": ("unsound", messages, {"OtherMatch": Malformed}),
}


@pytest.mark.long
@pytest.mark.parametrize("rule", BROKEN_RULES)
def test_the_checker_notices_when_a_rule_is_taken_out(rule, monkeypatch):
    symptom, owner, replacements = BROKEN_RULES[rule]
    for name, broken in replacements.items():
        monkeypatch.setattr(owner, name, broken)
    with pytest.raises(AssertionError, match=symptom) as caught:
        campaign(range(2000))
    assert "python -m tests.protocol.faults" in caught.value.__notes__[0]
