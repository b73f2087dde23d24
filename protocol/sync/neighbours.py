"""What a peer says to those it is linked to: new messages, what they have missed, and who is online.

New messages are flooded: each is sent once to every neighbour but the one that it came from. Nothing is
acknowledged or sent again on a timer. Instead every heartbeat tells a neighbour our `Progress`, and it
answers with the difference. So any frame can be lost, repeated or late, and memory stays bounded.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct, field

from protocol.address import Address
from protocol.exchange.frames import Astray, Begin, Frame, Heard, InTouch, LinkRole, Pinned, as_gossip
from protocol.history.messages import Chat, Presence, Signed, authenticate
from protocol.peer.catch_up import Item, Progress, difference, has_caught_up, holds_evidence, progress_of
from protocol.peer.chat import ChatLimiter
from protocol.peer.noticeboard import Noticeboard
from protocol.peer.replica import Replica
from protocol.rate_limit import TokenBucket
from protocol.sync.presence import HEARTBEAT_SECONDS, PresenceTable
from protocol.sync.table_talk import TableTalk

CATCH_UP_RATE = (10, 2.0)
"""How often one link may have a difference worked out and sent: a burst, and then a second."""
STUCK_SECONDS = 3 * HEARTBEAT_SECONDS
GREETING_SECONDS = 0.5
"""How soon after a new link the next heartbeat comes."""


class Letter(Struct, frozen=True):
    """A frame to send, and the keys of the neighbours who should get it."""

    frame: Frame
    to: Sequence[bytes]


class Whereabouts(Struct, frozen=True):
    """What a networked match starts from."""

    addresses: Mapping[int, tuple[Address, ...]]
    """Where each seat was last known to be."""
    own_addresses: Callable[[], tuple[Address, ...]]
    first_serial: int
    """For this run's presence: more than any that an earlier run signed."""
    stored_chat: bytes = b""
    spent_ms: Mapping[int, int] = {}
    """What each of our own seats has used of its clock."""
    is_adjourned: bool = False


class _Neighbour(Struct):
    role: LinkRole
    advanced_at: float
    can_repair_chat: bool
    progress: Progress | None = None
    """The last that it sent."""
    in_touch: tuple[int, ...] = ()
    told_position: int = -1
    told_in_touch: tuple[int, ...] = ()
    allowance: TokenBucket = field(default_factory=lambda: TokenBucket(*CATCH_UP_RATE))

    @property
    def position(self) -> int:
        return self.progress.position if self.progress else 0


class Neighbours:
    """The peers that are linked to this one, by key. What to send them gathers until `take_letters`."""

    def __init__(self, replica: Replica, board: Noticeboard, whereabouts: Whereabouts, now: float) -> None:
        self._replica = replica
        self._board = board
        self._genesis = replica.match.genesis
        others = sorted({entry.runner for entry in self._genesis.seats} - {replica.voter})
        self.presence = PresenceTable({seat: whereabouts.addresses.get(seat, ()) for seat in others}, now)
        self._own_addresses = whereabouts.own_addresses
        self._limiter = ChatLimiter(replica.match, whereabouts.first_serial)
        self._linked: dict[bytes, _Neighbour] = {}
        self.talk = TableTalk(replica, whereabouts.stored_chat)
        self._next_heartbeat = now
        self._letters: list[Letter] = []

    def take_letters(self, now: float) -> list[Letter]:
        self._board.sign(now)
        for placard, source in self._board.to_pass_on:
            self._send([Pinned(placard)], [key for key in self._fed() if key != source])
        self._board.to_pass_on = []
        self.talk.speak()
        if self.talk.to_pass_on:
            self.pass_on(self.talk.to_pass_on)
            self.talk.to_pass_on = []
        letters, self._letters = self._letters, []
        return letters

    def objection(self, key: bytes, role: LinkRole) -> str | None:
        """Why this key may not link to us in that role."""
        is_player = self._genesis.seat_of(key) in self.presence.peers
        if role == "spectator":
            return "A player's key cannot be used to watch." if is_player else None
        if role == "player" and is_player:
            return None
        return "The table is full, and its match has begun. Ask a player for an invite to watch."

    def add(self, key: bytes, role: LinkRole, now: float, *, can_repair_chat: bool = True) -> None:
        self._linked[key] = _Neighbour(role, now, can_repair_chat)
        self._mark(key, now, is_linked=True)
        # One who has restored a backup learns from its own last presence where its numbers had got to.
        if (seat := self._genesis.seat_of(key)) in self.presence.peers and self._replica.seats:
            self._send(as_gossip(filter(None, [self.presence.peers[seat].presence])), [key])
        self.talk.forget(key)
        self._remind(key, now)
        self._tell_progress(key)
        self._next_heartbeat = min(self._next_heartbeat, now + GREETING_SECONDS)

    def remove(self, key: bytes, now: float, *, has_quit: bool = False) -> None:
        if self._linked.pop(key, None):
            self._mark(key, now, is_linked=False, has_quit=has_quit)
            self.talk.forget(key)

    def role_of(self, key: bytes) -> LinkRole | None:
        return self._linked[key].role if key in self._linked else None

    def note_in_touch(self, key: bytes, seats: tuple[int, ...]) -> None:
        self._linked[key].in_touch = seats

    def is_playing(self, runner: int) -> bool:
        return runner in self._replica.match.page.ballots.voters(())

    def playing_peers(self) -> list[int]:
        return [seat for seat in self.presence.peers if self.is_playing(seat)]

    def unheard(self) -> list[int]:
        """The players who may hold messages that we lack.

        That a dial failed says nothing, since the other may be able to dial us. One who is heard only through
        others has given them all that it has.
        """
        match, found = self._replica.match, []
        for seat in self.playing_peers():
            peer, neighbour = self.presence.peers[seat], self._linked.get(self._genesis.seats[seat].key)
            if neighbour:
                is_heard = neighbour.progress is not None and has_caught_up(match, neighbour.progress)
            else:
                is_heard = peer.is_online and peer.position <= match.page.position
            if not is_heard:
                found.append(seat)
        return found

    def untold(self) -> list[int]:
        """The players who are not known to have all that we have, if the match has ended or halted."""
        match, peers = self._replica.match, self.presence.peers
        if match.is_halted:
            return [seat for seat in self.playing_peers() if not holds_evidence(match, peers[seat].progress)]
        return [seat for seat in self.playing_peers() if peers[seat].position < match.page.position]

    def spectators_are_catching_up(self, now: float) -> bool:
        """Whether any is behind, and yet getting on."""
        position = self._replica.match.page.position
        return any(
            other.role == "spectator"
            and other.position < position
            and now - other.advanced_at < STUCK_SECONDS
            for other in self._linked.values()
        )

    def show_genesis(self, key: bytes, now: float) -> None:
        """For a spectator, or a player who has lost its file."""
        if self._linked[key].allowance.allows(now):
            known = self.presence.addresses() | {self._replica.voter: self._own_addresses()}
            addresses = tuple(known.get(seat, ()) for seat in range(len(self._genesis.seats)))
            self._send([Begin(self._replica.match.signed_genesis, addresses)], [key])
            self._tell_progress(key)

    def compare(self, key: bytes, theirs: Progress, now: float, *, is_busy: bool) -> None:
        """Send a neighbour what it lacks, unless its link `is_busy` with the last batch."""
        neighbour, match = self._linked[key], self._replica.match
        if theirs.position > neighbour.position:
            neighbour.advanced_at = now
        neighbour.progress = theirs
        if (seat := self._genesis.seat_of(key)) in self.presence.peers:
            self.presence.peers[seat].progress = theirs
        if key in self._fed() and not is_busy and neighbour.allowance.allows(now):
            missing = difference(match, theirs)
            if missing.is_astray and neighbour.role == "spectator":
                self._send([Astray()], [key])
            self._send(as_gossip(missing.items), [key])
            if missing.is_partial:
                self._tell_progress(key)
        if theirs.position > match.page.position != neighbour.told_position:
            self._tell_progress(key)

    def pass_on(self, items: Sequence[tuple[Item, object]]) -> None:
        """Send each item to every neighbour but its source."""
        fed, sources = self._fed(), {source for _, source in items}
        self._send(as_gossip(item for item, _ in items), [key for key in fed if key not in sources])
        for key in fed if len(sources) > 1 else ():
            if key in sources:
                self._send(as_gossip(item for item, source in items if source != key), [key])

    def compare_asides(self, key: bytes, theirs: Heard, now: float) -> None:
        """Send a neighbour the chat and the placards that it lacks."""
        if key in self._fed() and self._linked[key].allowance.allows(now):
            self._send(filter(None, [self.talk.compare(theirs)]), [key])
            self._send(map(Pinned, self._board.newer_than(theirs.placards)), [key])

    def hear_aside(self, key: bytes, body: Chat | Presence, signed: Signed, now: float) -> None:
        """Take in a message that is no part of the ledger, unless it is old or over its limit."""
        if isinstance(body, Chat):
            can_repair = key in self._linked and self._linked[key].can_repair_chat
            self.talk.hear_flooded(key, body, signed, now, can_repair=can_repair)
        elif body.seat in self._replica.seats:
            self._outrank(body, signed)
        elif self._limiter.admit(body, signed, now):
            self.presence.hear(body, signed, now)
            # Presence waits for the next heartbeat, unless peers are waiting for it in order to leave.
            if self._replica.match.is_finished:
                self.pass_on([(signed, key)])

    def _outrank(self, own: Presence, signed: Signed) -> None:
        if own.serial >= self._limiter.serial:
            authenticate(self._genesis, own, signed)
            self._limiter.serial = own.serial + 1

    def beat(self, now: float, *, at_once: bool = False) -> None:
        """The heartbeat: tell each neighbour where we stand, and of the players whom it cannot hear."""
        self.presence.update(now)
        if now < self._next_heartbeat and not at_once:
            return
        self._next_heartbeat = now + HEARTBEAT_SECONDS
        presences, fed = self.presence.presences() | self._own_presence(now), self._fed()
        in_touch = tuple(seat for seat, peer in self.presence.peers.items() if peer.is_linked)
        for key, neighbour in self._linked.items():
            if key in fed:
                needless = {*neighbour.in_touch, self._genesis.seat_of(key)} - {self._replica.voter}
                self._send(as_gossip(p for seat, p in presences.items() if seat not in needless), [key])
            if neighbour.told_in_touch != in_touch:
                neighbour.told_in_touch = in_touch
                self._send([InTouch(in_touch)], [key])
            self._remind(key, now)
            self._tell_progress(key)

    def _remind(self, key: bytes, now: float) -> None:
        if self.talk.is_reminder_due(key, now):
            self._send([Heard(self.talk.log.held, self._board.serials)], [key])

    def _own_presence(self, now: float) -> dict[int, Signed]:
        seat, match = self._replica.voter, self._replica.match
        if seat is None:
            return {}
        own = Presence(match.id, seat, self._limiter.serial, match.page.position, self._own_addresses())
        signed = self._limiter.sign(self._replica.seats[seat].identity, own, now)
        return {seat: signed} if signed else {}

    def _fed(self) -> list[bytes]:
        """Who may be sent messages. A spectator passes them on only to spectators."""
        return [
            key for key, other in self._linked.items() if self._replica.seats or other.role == "spectator"
        ]

    def _mark(self, key: bytes, now: float, *, is_linked: bool, has_quit: bool = False) -> None:
        seat = self._genesis.seat_of(key)
        if seat is not None and seat in self.presence.peers:
            self.presence.set_linked(seat, now, is_linked=is_linked)
            self.presence.peers[seat].has_quit = has_quit

    def _tell_progress(self, key: bytes) -> None:
        progress = progress_of(self._replica.match)
        self._linked[key].told_position = progress.position
        self._send([progress], [key])

    def _send(self, frames: Iterable[Frame], to: Sequence[bytes]) -> None:
        if to:
            self._letters += [Letter(frame, to) for frame in frames]
