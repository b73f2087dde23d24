"""Synchronizers on a line with a fixed delay, in simulated time."""

import heapq
from itertools import count

import pytest

from engine.game import choices
from engine.trading.postings import Posting
from protocol.errors import ProtocolError
from protocol.exchange.frames import Pinned
from protocol.history.genesis import Clock
from protocol.history.messages import Signed
from protocol.sync.neighbours import Whereabouts
from protocol.sync.synchronizer import TICK_SECONDS, Synchronizer
from protocol.sync.timekeeper import GRACE_SECONDS
from tests.protocol.tables import Table, short_content

BASE_SECONDS = 20
CLOCK = Clock(1000 * BASE_SECONDS, 0)


class Line:
    def __init__(self, delay=0.15, **terms):
        table = Table(3, clock=CLOCK, content=short_content(), **terms)
        self.keys = [each.identity.key for each in table.credentials]
        self.now, self.delay, self.asleep, self.offenders = 0.0, delay, set(), []
        self._mail, self._order = [], count()
        self.syncs = [
            Synchronizer(peer.replica, 0, Whereabouts({}, tuple, 1)) for peer in table.peers.values()
        ]
        for seat, sync in enumerate(self.syncs):
            for key in {*self.keys} - {self.keys[seat]}:
                sync.neighbours.add(key, "player", 0)

    @property
    def deciding(self):
        return next(
            (seat for seat, sync in enumerate(self.syncs) if sync.replica.deciding_seat() is not None), None
        )

    def wait(self, seconds=10**4, until=lambda: False):
        end = self.now + seconds
        while self.now < end and not until():
            self.now += 0.05
            while self._mail and self._mail[0][0] <= self.now:
                _, _, sender, seat, frame = heapq.heappop(self._mail)
                if seat not in self.asleep:
                    self.syncs[seat].receive(self.keys[sender], frame, self.now)
            for seat in {0, 1, 2} - self.asleep:
                self._work(seat)

    def _work(self, seat):
        sync = self.syncs[seat]
        if self.now % TICK_SECONDS < 0.05:
            sync.tick(self.now)
        while sync.step(self.now):
            pass
        outbox = sync.flush(self.now)
        self.offenders += outbox.offenders
        for letter in outbox.letters:
            for key in letter.to:
                mail = self.now + self.delay, next(self._order), seat, self.keys.index(key), letter.frame
                heapq.heappush(self._mail, mail)

    def to_next_decision(self):
        self.wait(until=lambda: self.deciding is not None)
        return self.deciding

    def seconds_spent(self, seat):
        return [BASE_SECONDS - sync.time.left(seat) for sync in self.syncs]


@pytest.mark.parametrize(
    ("deck", "delay"), [("seeded", 0.15), ("sealed", 1.0)], ids=["delay", "slow shuffle"]
)
def test_only_the_time_spent_deciding_is_charged(deck, delay):
    line, thought = Line(delay, deck=deck), [0, 0, 0]
    for _ in range(8):
        seat = line.to_next_decision()
        line.wait(1)
        thought[seat] += 1
        replica = line.syncs[seat].replica
        replica.act(seat, choices(replica.view(seat))[0])
        line.wait(0.01)
    line.wait(delay + 0.5)
    assert line.now > sum(thought) + 5 * delay
    for seat in range(3):
        assert line.seconds_spent(seat) == pytest.approx([thought[seat]] * 3, abs=0.5)


def test_a_sleep_costs_no_time_and_the_sleeper_plays_on():
    line = Line()
    seat = line.to_next_decision()
    line.wait(2)
    line.asleep.add(seat)
    line.wait(BASE_SECONDS + GRACE_SECONDS - 10)
    line.asleep.clear()
    line.wait(1)
    assert line.seconds_spent(seat) == pytest.approx([2] * 3, abs=0.5)
    assert line.deciding == seat
    assert not any(
        sync.replica.match.lockstep.flagged or sync.replica.match.page.ballots.live() for sync in line.syncs
    )


@pytest.mark.parametrize("is_online", [True, False])
def test_a_seat_that_still_does_not_move_is_warned_and_each_vote_signs_its_grounds(is_online):
    line = Line()
    seat = line.to_next_decision()
    slow, other = line.syncs[seat], line.syncs[seat - 1]
    slow.time.move_if_late = lambda: False
    if is_online:
        line.wait(BASE_SECONDS + 10)
        assert slow.time.countdown(line.now).seats == (seat,)
        assert not slow.replica.match.page.ballots.live()
    else:
        line.asleep.add(seat)
        for sync in {*line.syncs} - {slow}:
            sync.neighbours.remove(line.keys[seat], line.now)
    match = other.replica.match
    line.wait(until=lambda: match.removals)
    votes = [vote.body for vote in match.pages[match.removals[seat].position].entry]
    assert [vote.grounds.was_online for vote in votes] == [is_online] * 2
    assert all(vote.grounds.waited_ms / 1000 >= BASE_SECONDS + GRACE_SECONDS - 1 for vote in votes)


def test_a_forged_or_replayed_posting_is_not_put_up():
    line = Line()
    line.to_next_decision()
    poster, forger, victim = line.syncs
    poster.board.write(0, posting=Posting((), ("any",), 9))
    poster.board.sign(line.now)
    old, _ = poster.board.to_pass_on[-1]
    with pytest.raises(ProtocolError):
        forged = Signed(old.body, forger.replica.seats[1].identity.sign("placard", old.body))
        victim.board.hear(forged, line.keys[1], line.now)
    line.wait(1)
    poster.board.write(0, posting=None)
    line.wait(1)
    for sync in (poster, victim):
        sync.receive(line.keys[1], Pinned(old), line.now)
    line.wait(1)
    assert [sync.board[0].posting for sync in line.syncs] == [None] * 3
