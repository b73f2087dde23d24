"""A match on the network: passing messages on, catching peers up, chat and presence."""

import time
from collections.abc import Callable, Mapping, Sequence

import trio
from msgspec import Struct, field

from p2p.framing import framed
from p2p.link import Link
from p2p.redialing import Redialer
from p2p.roll_call import HEARTBEAT_SECONDS, RollCall
from p2p.station import Station
from protocol.address import Address
from protocol.catch_up import Item, Standing, difference, has_caught_up, standing_of
from protocol.chatter import Chatter, TokenBucket
from protocol.invite import Invite
from protocol.messages import Chat, Presence, Signed
from protocol.replica import Replica
from protocol.wire import Astray, Begin, Gossip, LinkRole, as_gossip

CATCH_UP_RATE = (10, 2.0)
"""How often one link may have a difference worked out and sent: a burst, and then a second."""
BUSY_BYTES = 64 * 1024
STUCK_SECONDS = 3 * HEARTBEAT_SECONDS


class _Neighbour(Struct):
    standing: Standing | None = None
    """The last that it sent."""
    advanced_at: float = field(default_factory=trio.current_time)
    told_position: int = -1
    allowance: TokenBucket = field(default_factory=lambda: TokenBucket(*CATCH_UP_RATE))

    @property
    def position(self) -> int:
        return self.standing.position if self.standing else 0


class Mesh:
    def __init__(
        self,
        station: Station,
        replica: Replica,
        addresses: Mapping[int, tuple[Address, ...]],
        invite: Invite | None = None,
    ) -> None:
        self.station = station
        self.replica = replica
        self.on_chat: Callable[[Chat], None] = lambda chat: None
        match = replica.match
        others = {entry.runner for entry in match.genesis.seats} - {replica.voter}
        self.roll_call = RollCall(
            {seat: addresses.get(seat, ()) for seat in sorted(others)}, trio.current_time()
        )
        self._redialer = Redialer(station, match.genesis, match.id, self.roll_call, self.is_playing, invite)
        self._chatter = Chatter(match, time.time_ns() // 1_000_000)
        self._neighbours: dict[Link, _Neighbour] = {}
        self._last_heartbeat = -HEARTBEAT_SECONDS
        station.switchboard.objection = self._objection

    def start(self) -> None:
        self._redialer.start(at_once=self.replica.is_listening_first)
        for link in self.station.switchboard.links.values():
            self.greet(link)

    def is_playing(self, runner: int) -> bool:
        return runner in self.replica.match.page.ballots.voters(())

    def playing_peers(self) -> list[int]:
        return [seat for seat in self.roll_call.peers if self.is_playing(seat)]

    def has_heard_everyone(self) -> bool:
        """Whether we hold all that the players within reach have."""
        linked = {self._seat_of(link): neighbour.standing for link, neighbour in self._neighbours.items()}
        keys = self.station.switchboard.links
        for seat in self.playing_peers():
            if self.replica.match.genesis.seats[seat].key in keys:
                if not (standing := linked.get(seat)) or not has_caught_up(self.replica.match, standing):
                    return False
            elif seat not in self._redialer.tried:
                return False
        return True

    def spectators_are_catching_up(self) -> bool:
        """Whether any is behind, and yet getting on."""
        position, now = self.replica.match.page.position, trio.current_time()
        return any(
            link.role == "spectator" and other.position < position and now - other.advanced_at < STUCK_SECONDS
            for link, other in self._neighbours.items()
        )

    def greet(self, link: Link) -> None:
        if link.is_open and link not in self._neighbours:
            if link.role == "stranger" or (link.salt and self._objection(link.key, link.role)):
                link.part()  # It linked during the lobby, and never took a seat.
                return
            self._neighbours = {other: n for other, n in self._neighbours.items() if other.is_open}
            self._neighbours[link] = _Neighbour()
            self._mark(link, is_linked=True)
            self._tell_standing(link)
            self._last_heartbeat = min(self._last_heartbeat, trio.current_time() - HEARTBEAT_SECONDS + 0.5)

    def see_off(self, link: Link) -> None:
        self._neighbours.pop(link, None)
        if link.key not in self.station.switchboard.links:
            self._mark(link, is_linked=False)

    def show_genesis(self, link: Link) -> None:
        """For a spectator, or a player who has lost its file."""
        match = self.replica.match
        if link in self._neighbours and self._neighbours[link].allowance.allows(trio.current_time()):
            known = self.roll_call.addresses() | {self.replica.voter: self.station.addresses}
            link.send(
                Begin(match.signed_genesis, tuple(known.get(s, ()) for s in range(len(match.genesis.seats))))
            )
            self._tell_standing(link)

    def hear(self, link: Link, item: Item) -> None:
        """Raises a `ProtocolError` for what no honest peer would have passed on."""
        body = self.replica.match.peek(item) if isinstance(item, Signed) else None
        if not isinstance(body, Chat | Presence):
            self.replica.hear(item, link, body)
            return
        assert isinstance(item, Signed)
        now = trio.current_time()
        if body.seat not in self.replica.seats and self._chatter.admit(body, item, now):
            if isinstance(body, Presence):
                self.roll_call.hear(body, item, now)
            else:
                self.on_chat(body)
            # Presence waits for the next heartbeat, unless peers are waiting for it in order to leave.
            if isinstance(body, Chat) or self.replica.match.is_finished:
                self.pass_on([(item, link)])

    def compare(self, link: Link, theirs: Standing) -> None:
        neighbour = self._neighbours.get(link)
        if neighbour is None:
            return
        if theirs.position > neighbour.position:
            neighbour.advanced_at = trio.current_time()
        neighbour.standing = theirs
        match = self.replica.match
        if (
            self._may_feed(link)
            and link.queued_bytes < BUSY_BYTES
            and neighbour.allowance.allows(trio.current_time())
        ):
            missing = difference(match, theirs)
            if missing.is_astray and link.role == "spectator":
                link.send(Astray())
            for frame in as_gossip(missing.items):
                link.send(frame)
            if missing.is_partial:
                self._tell_standing(link)
        if theirs.position > match.page.position != neighbour.told_position:
            self._tell_standing(link)

    def pass_on(self, items: Sequence[tuple[Item, object]]) -> None:
        """Send each item to every neighbour but its source."""
        sources = {source for _, source in items}
        everything = b"".join(map(framed, as_gossip(item for item, _ in items)))
        for link in self._neighbours:
            if self._may_feed(link):
                if link not in sources:
                    link.send_framed(everything)
                elif len(sources) > 1:
                    for frame in as_gossip(item for item, source in items if source is not link):
                        link.send(frame)

    def say(self, text: str, *, is_suggestion: bool) -> bool:
        """False if it is too soon after the last."""
        seat = self.replica.voter
        assert seat is not None
        chat = Chat(self.replica.match.id, seat, self._chatter.serial, text, is_suggestion)
        signed = self._chatter.sign(self.replica.seats[seat].identity, chat, trio.current_time())
        if signed:
            self.pass_on([(signed, None)])
        return signed is not None

    def beat(self, *, at_once: bool = False) -> None:
        """The heartbeat: tell each neighbour where we stand, and whom we have heard from."""
        now = trio.current_time()
        self.roll_call.update(now)
        if not at_once and now - self._last_heartbeat < HEARTBEAT_SECONDS:
            return
        self._last_heartbeat = now
        presences = self.roll_call.presences()
        if (seat := self.replica.voter) is not None:
            match = self.replica.match
            own = Presence(match.id, seat, self._chatter.serial, match.page.position, self.station.addresses)
            if signed := self._chatter.sign(self.replica.seats[seat].identity, own, now):
                presences.append(signed)
        for link in self._neighbours:
            if self._may_feed(link):
                link.send(Gossip(tuple(presences)))
            self._tell_standing(link)

    def _objection(self, key: bytes, role: LinkRole) -> str | None:
        is_player = self.replica.match.genesis.seat_of(key) in self.roll_call.peers
        if role == "spectator":
            return "A player's key cannot be used to watch." if is_player else None
        if role == "player" and is_player:
            return None
        return "The table is full, and its match has begun. Ask a player for an invite to watch."

    def _may_feed(self, link: Link) -> bool:
        """A spectator passes messages on only to spectators."""
        return bool(self.replica.seats) or link.role == "spectator"

    def _seat_of(self, link: Link) -> int | None:
        return self.replica.match.genesis.seat_of(link.key)

    def _mark(self, link: Link, *, is_linked: bool) -> None:
        seat = self._seat_of(link)
        if seat is not None and seat in self.roll_call.peers:
            self.roll_call.set_linked(seat, trio.current_time(), is_linked=is_linked)

    def _tell_standing(self, link: Link) -> None:
        standing = standing_of(self.replica.match)
        self._neighbours[link].told_position = standing.position
        link.send(standing)
