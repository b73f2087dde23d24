"""The clocks, and how long a silent seat is waited for.

Each machine counts the time of its own seats, and only while it is awake and asking them to decide. So the
network's delay, a shuffle and a closed lid cost nothing. The others take its word, from its placard, and step
in only if it falls silent for longer than it had left.
"""

from collections.abc import Iterable, Mapping

from msgspec import UNSET, Struct, UnsetType

from engine.bots.plain_moves import plain_move
from protocol.history.messages import Grounds
from protocol.peer.noticeboard import Change, Noticeboard
from protocol.peer.replica import Replica
from protocol.sync.presence import Peer

GRACE_SECONDS = 30.0
"""Between a seat's time running out and a vote on it."""
ASLEEP_SECONDS = 2.0
"""A longer gap between two looks at the time was a sleep, and is not counted."""
TELL_SECONDS = 5.0
"""How often a running clock is told to the table."""
LONGEST_MS = 2**32


def milliseconds(seconds: float) -> int:
    return min(LONGEST_MS, round(1000 * seconds))


class Countdown(Struct, frozen=True):
    """Unless these seats move, a vote to drop them begins `at` that time."""

    seats: tuple[int, ...]
    at: float


class Timekeeper:
    def __init__(self, replica: Replica, board: Noticeboard, peers: Mapping[int, Peer], now: float) -> None:
        self.clock = replica.match.genesis.terms.clock
        self.waiting_since = now
        """When the open position was reached."""
        self.patient_since = now
        """The same, unless this machine has been away since, or has voted."""
        self.is_paused = False
        self._replica, self._board, self._peers = replica, board, peers
        self._told_at: dict[int, float] = {}
        self._now = now
        self._running: int | None = None
        self._position = 0
        self._untold = 0.0
        replica.grounds_against = self._grounds_against

    def left(self, seat: int) -> float:
        """By the seat's last word."""
        if not self.clock:
            return 0.0
        allowed = self.clock.base_ms + self.clock.turn_ms * self._replica.match.lockstep.turns_begun[seat]
        return max(0, allowed - self._board[seat].spent_ms) / 1000

    def running_since(self, seat: int) -> float | None:
        """From when `left` has been running down, if it is."""
        match, peer = self._replica.match, self._peer_of(seat)
        is_asked = match.lockstep.kind == "decision" and match.page.silent() == (seat,)
        if not is_asked or self.is_paused or (peer and not peer.is_online):
            return None
        return self._last_word(seat, self.waiting_since)

    def is_within_time(self, seat: int, now: float) -> bool:
        """Whether the seat is online and deciding, with its clock or its grace still running."""
        since = self.running_since(seat) if self.clock else None
        return since is not None and now - since < self.left(seat) + GRACE_SECONDS

    def run(self, now: float) -> None:
        """Charge the time since the last call to the seat that was deciding here."""
        gap, self._now = now - self._now, now
        if not self.clock:
            return
        seat, self._running = self._running, None if self.is_paused else self._replica.deciding_seat()
        position, self._position = self._position, self._replica.match.page.position
        if seat is None:
            return
        self._untold += gap if gap <= ASLEEP_SECONDS else 0
        is_interrupted = (seat, position) != (self._running, self._position) or gap > ASLEEP_SECONDS
        if is_interrupted or self._untold >= min(TELL_SECONDS, self.left(seat)):
            spent = self._board[seat].spent_ms + milliseconds(min(self._untold, self.left(seat)))
            self._board.write(seat, spent_ms=min(LONGEST_MS, spent))
            self._untold = 0.0

    def hear(self, changes: Iterable[Change], now: float) -> None:
        for change in changes:
            if change.now.spent_ms > (change.before.spent_ms if change.before else 0):
                self._told_at[change.seat] = now

    def move_if_late(self) -> bool:
        seat = self._replica.deciding_seat() if self.clock and not self.is_paused else None
        if seat is None or self.left(seat):
            return False
        self._replica.act(seat, plain_move(self._replica.view(seat)), is_late=True)
        return True

    def vote_due(self, patience: float | None) -> float | None:
        """When one with that patience votes on the silent. With clocks, never before their time is up."""
        times = [] if patience is None else [self.patient_since + patience]
        if self.clock:
            times.append(self.patient_since + GRACE_SECONDS)
            for seat in self._replica.match.page.silent():
                times.append(self._last_word(seat, self.patient_since) + self.left(seat) + GRACE_SECONDS)
        return None if self.is_paused else max(times, default=None)

    def long_offline(self, patience: float | None, now: float) -> set[int]:
        """Those who would be voted on by now, had the match been waiting for them."""
        return {
            seat
            for seat, peer in self._peers.items()
            if not peer.is_online
            and now - peer.since >= max(patience or 0, self.left(seat) + GRACE_SECONDS if self.clock else 0)
        }

    def countdown(self, now: float) -> Countdown | None:
        """To the first vote that will be cast unasked, once half the wait or all but the grace is over."""
        page = self._replica.match.page
        accused = page.ballots.whole_players(set(page.silent()))
        if not accused or page.ballots.live() or not page.ballots.leaves_a_majority(accused):
            return None
        patiences = (self._board[voter].patience_ms for voter in page.ballots.voters(accused))
        times = [
            at for ms in patiences if (at := self.vote_due(None if ms is None else ms / 1000)) is not None
        ]
        if not times or min(times) - now > min(GRACE_SECONDS, now - self.patient_since):
            return None
        return Countdown(accused, min(times))

    def _peer_of(self, seat: int) -> Peer | None:
        return self._peers.get(self._replica.match.genesis.seats[seat].runner)

    def _last_word(self, seat: int, since: float) -> float:
        """One who comes back online is given its time afresh, until it says how much it has used."""
        peer = self._peer_of(seat)
        return max(since, self._told_at.get(seat, since), peer.since if peer and peer.is_online else since)

    def _grounds_against(self, accused: tuple[int, ...]) -> Grounds | UnsetType:
        is_online = any(peer.is_online for seat in accused if (peer := self._peer_of(seat)))
        return Grounds(milliseconds(self._now - self.waiting_since), is_online) if self.clock else UNSET
