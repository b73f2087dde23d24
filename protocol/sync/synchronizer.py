"""All that a peer does in a running match, apart from the sockets, the disk and the clock.

Its driver repeats three steps:

1. Tell it one thing that happened: `receive` a frame, a `tick` of the clock, a link made or lost, or a
   decision given to the replica.
2. Call `step` until that returns False.
3. Call `flush`, and carry out the `Outbox`.

`flush` makes the replica durable before it hands out a single frame, so nothing is sent that a crash could
take back. `p2p.match.node` drives this on real links, and the fault simulator on links that misbehave.
"""

from collections import deque

from msgspec import Struct, field

from protocol.errors import OtherMatch, ProtocolError
from protocol.exchange.frames import Astray, Frame, Gossip, Heard, InTouch, Join, Pinned, Rematch, Talk, Watch
from protocol.files.match_file import pack_tidily
from protocol.history.messages import Chat, Presence, Signed
from protocol.peer.auto_vote import vote_against_the_silent
from protocol.peer.catch_up import Item, Progress
from protocol.peer.noticeboard import Change, Noticeboard
from protocol.peer.replica import Replica, Update
from protocol.sync.adjournment import Adjournment
from protocol.sync.conclusion import Conclusion, may_conclude, prospect
from protocol.sync.neighbours import Letter, Neighbours, Whereabouts
from protocol.sync.plight import Plight, plight_of
from protocol.sync.presence import DIAL_IN_SECONDS
from protocol.sync.timekeeper import Timekeeper, milliseconds

TICK_SECONDS = 0.5
LISTEN_FIRST_SECONDS = DIAL_IN_SECONDS
"""How long a restarted seat waits for peers who do not answer, counted from the last entry that it got."""
SUSPENDED_SECONDS = 5.0
REWIND_SECONDS = 5.0


class Outbox(Struct):
    """What the driver should show, send and do."""

    updates: list[Update] = field(default_factory=list)
    chats: list[Chat] = field(default_factory=list)
    placards: list[Change] = field(default_factory=list)
    chat_file: bytes | None = None
    """Should be stored before the letters are sent, and given back after a restart."""
    letters: list[Letter] = field(default_factory=list)
    offenders: list[bytes] = field(default_factory=list)
    """The keys of neighbours who sent what no honest peer would. Their links should be cut."""
    rewound_file: bytes | None = None
    """Must replace the match file before anything more is appended."""
    tidy_file: bytes | None = None
    """May replace the match file, which is whole without it."""


class Synchronizer:
    """Keeps a replica in step with its neighbours, and decides when to speak, to vote and to go."""

    def __init__(
        self,
        replica: Replica,
        now: float,
        whereabouts: Whereabouts | None = None,
        drop_after: float | None = None,
    ) -> None:
        """An offline match has no `whereabouts`, and needs no ticks."""
        self.replica = replica
        self.board = board = Noticeboard(replica, max(1, whereabouts.first_serial) if whereabouts else 1)
        self.neighbours = self.adjournment = None
        if whereabouts:
            self.neighbours = Neighbours(replica, board, whereabouts, now)
            self.adjournment = Adjournment(replica, board, self.neighbours, is_kept=whereabouts.is_adjourned)
            for seat in replica.seats:
                board.write(seat, spent_ms=whereabouts.spent_ms.get(seat, 0))
        self.time = Timekeeper(replica, board, self.neighbours.presence.peers if self.neighbours else {}, now)
        self.drop_after = drop_after
        """Seconds of silence after which this player votes, unasked, to drop the silent."""
        self.conclusion: Conclusion | None = None
        self.next_tables: set[bytes] = set()
        """The keys of the players who have a lobby open for a rematch."""
        self._listening_since = self._last_tick = self._prospect_since = now
        self._last_rewind = now - REWIND_SECONDS
        self._is_astray = False
        self._prospect: Conclusion | None = None
        self._tidied: tuple[int, int] | None = None
        self._unheard: deque[tuple[bytes, Item | Talk | Pinned]] = deque()
        self._outbox = Outbox()

    def receive(self, key: bytes, frame: Frame, now: float, *, is_busy: bool = False) -> None:
        """`is_busy` says that the link to this neighbour has a backlog."""
        neighbours = self.neighbours
        if not neighbours or not (role := neighbours.role_of(key)):
            return
        match frame:
            case Gossip(messages, pairs) if role == "player":
                items: tuple[Item, ...] = (*messages, *pairs)
                self._unheard += [(key, item) for item in items]
            case Progress():
                neighbours.compare(key, frame, now, is_busy=is_busy)
            case Heard():
                neighbours.compare_asides(key, frame, now)
            case Talk() | Pinned() if role == "player":
                self._unheard.append((key, frame))
            case Rematch(after, is_open) if role == "player" and after == self.replica.match.id:
                (self.next_tables.add if is_open else self.next_tables.discard)(key)
            case InTouch(seats):
                neighbours.note_in_touch(key, seats)
            case Join() | Watch():
                neighbours.show_genesis(key, now)
            # A spectator has no vote to bind it, so it can follow a move that the players then drop.
            case Astray() if role == "player" and not self.replica.seats:
                is_due = now - self._last_rewind >= REWIND_SECONDS
                self._is_astray = is_due and not self.replica.match.is_finished

    def tick(self, now: float) -> None:
        """To be called every `TICK_SECONDS`."""
        assert self.neighbours
        time = self.time
        if now - self._last_tick > SUSPENDED_SECONDS:
            time.patient_since = self._listening_since = now  # It was this machine that was away.
        if self.replica.is_listening_first or time.is_paused:
            time.patient_since = now
        if now - self._listening_since >= LISTEN_FIRST_SECONDS:
            self.replica.stop_listening()
        self._last_tick = now
        self.neighbours.beat(now)
        time.run(now)
        if (voter := self.replica.voter) is not None and self.drop_after is not None:
            self.board.write(voter, patience_ms=milliseconds(self.drop_after))
        is_due = (due := time.vote_due(self.drop_after)) is not None and now >= due
        if is_due and vote_against_the_silent(self.replica, time.long_offline(self.drop_after, now)):
            time.patient_since = now

    def step(self, now: float) -> bool:
        """Do one thing, if there is one. It is slow when the replica `has_dealing_to_do`.

        A message is heard only once all before it have been applied, since it may be for the next position.
        """
        return (
            self.replica.step()
            or self._finish_listening()
            or self._hear_next(now)
            or self.time.move_if_late()
        )

    def flush(self, now: float) -> Outbox:
        output = self.replica.flush()
        outbox, self._outbox = self._outbox, Outbox()
        outbox.updates = output.updates
        if output.updates:
            self.time.waiting_since = self.time.patient_since = self._listening_since = now
        if self.adjournment:
            self.adjournment.update(now)
            self.time.is_paused = self.adjournment.is_agreed or bool(self.adjournment.awaited())
        self.time.run(now)
        outbox.placards, self.board.changes = self.board.changes, []
        self.time.hear(outbox.placards, now)
        if self._is_astray:
            self._is_astray, self._last_rewind = False, now
            outbox.rewound_file = self.replica.rewind()
        outbox.tidy_file = self._tidy_file()
        if self.neighbours and output.items:
            self.neighbours.pass_on(output.items)
        self._conclude(now)
        if self.neighbours:
            talk, outbox.letters = self.neighbours.talk, self.neighbours.take_letters(now)
            if talk.fresh:
                outbox.chats, outbox.chat_file, talk.fresh = talk.fresh, talk.log.pack(), []
        return outbox

    def plight(self, now: float) -> Plight | None:
        if not self.neighbours or self._prospect:
            return None
        plight = plight_of(self.replica, self.neighbours, now - self.time.waiting_since, now)
        awaited = self.adjournment.awaited() if self.adjournment else []
        is_explained = awaited and (plight is None or plight.kind in ("listening", "cut off"))
        return Plight("adjourned", tuple(awaited)) if is_explained else plight

    def _finish_listening(self) -> bool:
        if self.replica.is_listening_first and self.neighbours and not self.neighbours.unheard():
            self.replica.stop_listening()
            return True
        return False

    def _hear_next(self, now: float) -> bool:
        if not self._unheard:
            return False
        assert self.neighbours
        key, item = self._unheard.popleft()
        try:
            body = self.replica.match.peek(item) if isinstance(item, Signed) else None
            if isinstance(item, Talk):
                self.neighbours.talk.hear_repair(key, item, now)
            elif isinstance(item, Pinned):
                self.board.hear(item.placard, key, now)
            elif isinstance(item, Signed) and isinstance(body, Chat | Presence):
                self.neighbours.hear_aside(key, body, item, now)
            else:
                self.replica.hear(item, key, body)
        except OtherMatch:
            pass  # Links outlast a match.
        except ProtocolError:
            self._unheard = deque(entry for entry in self._unheard if entry[0] != key)
            self._outbox.offenders.append(key)
        return True

    def _tidy_file(self) -> bytes | None:
        match = self.replica.match
        contents = (len(match.seeds), len(match.double_signings))
        if not match.is_finished or contents == self._tidied:
            return None
        self._tidied = contents
        return pack_tidily(match, match.page.position)

    def _conclude(self, now: float) -> None:
        ahead, neighbours = prospect(self.replica), self.neighbours
        if not ahead and self.adjournment and self.adjournment.is_agreed:
            ahead = "adjourned"
        if ahead != self._prospect:
            self._prospect, self._prospect_since = ahead, now
            if neighbours:
                neighbours.beat(now, at_once=True)
        if (
            not ahead
            or not neighbours
            or may_conclude(ahead, self.replica, neighbours, self._prospect_since, now)
        ):
            self.conclusion = ahead
