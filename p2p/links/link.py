"""One authenticated connection to a peer.

A link has a reader and a writer. The writer drains a queue, and pings when there is nothing to say, so a
long silence means that the link is dead. Both are shielded from outer cancellation for a moment, in order
that a peer who quits still delivers its last moves and a `Goodbye`.
"""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from itertools import count

import trio
from msgspec import Struct

from p2p.transport.framing import BROKEN, FrameReader, framed
from protocol.address import Address
from protocol.exchange.frames import (
    MAX_FRAME_BYTES,
    Echo,
    FirstFrame,
    Frame,
    Goodbye,
    Gossip,
    LinkRole,
    Ping,
    read_frame,
)
from protocol.rate_limit import TokenBucket
from protocol.versions import FIRST_RELEASE

PING_SECONDS = 3.0
SILENCE_SECONDS = 10.0
GOODBYE_SECONDS = 1.0
RETIRING_SECONDS = 3.0
ECHO_SECONDS = 10.0
MAX_QUEUED_BYTES = 4 * 1024 * 1024
# Burst and rate a second, of frames and the messages in them. Beyond it, reading slows.
PLAYER_RATE = (5000, 2000.0)
ONLOOKER_RATE = (20, 5.0)


class Greeted(Struct, frozen=True):
    """What the handshake has shown of the other end."""

    key: bytes
    role: LinkRole
    """One that we dialed counts as a player: it can only pass on what seats signed."""
    release: str
    salt: bytes | None = None
    """Behind the nonce with which we challenged the peer. None if it was we who dialed."""


class Link:
    """Frames to and from one peer. Sending never waits, and reading slows down for a peer that floods."""

    def __init__(self, stream: trio.abc.Stream, reader: FrameReader, peer: Greeted, via: Address) -> None:
        self.key, self.role, self.release, self.salt = peer.key, peer.role, peer.release, peer.salt
        self.via = via
        """The address that was dialed, theirs or ours."""
        self.opened_at = trio.current_time()
        self.queued_bytes = 0
        self.heard_goodbye = False
        self._stream = stream
        self._reader = reader
        self._queue: list[bytes] = []
        self._has_mail = trio.Event()
        self._drained = trio.Event()
        self._scope = trio.CancelScope()
        self._is_parting = False
        self._ended = trio.Event()
        self._echo: tuple[int, float] | None = None
        self._round_trips: deque[float] = deque(maxlen=3)

    @property
    def is_open(self) -> bool:
        return not (self._scope.cancel_called or self._is_parting)

    @property
    def was_dialed_here(self) -> bool:
        return self.salt is None

    @property
    def takes_later_frames(self) -> bool:
        return self.release != FIRST_RELEASE

    @property
    def delay(self) -> float | None:
        """Seconds there and back: the least of the last few, since a busy peer answers late."""
        return min(self._round_trips, default=None)

    def send(self, frame: Frame) -> None:
        send_to_all([self], frame)

    def send_framed(self, data: bytes) -> None:
        """Never waits. A peer that has fallen too far behind is cut off, and catches up when it returns."""
        if self.queued_bytes + len(data) > MAX_QUEUED_BYTES:
            self.cut()
        elif self.is_open:
            self.queued_bytes += len(data)
            self._queue.append(data)
            self._has_mail.set()

    async def wait_until_sent(self) -> None:
        """For one who has much to send. It never returns if the link ends first."""
        while self.queued_bytes:
            self._drained = trio.Event() if self._drained.is_set() else self._drained
            await self._drained.wait()

    def cut(self) -> None:
        self._scope.cancel()

    def retire(self) -> None:
        """A better link has taken over. What is under way on this one still arrives."""
        self._scope.deadline = min(self._scope.deadline, trio.current_time() + RETIRING_SECONDS)

    def part(self) -> None:
        """Close once the peer has read what is queued. Closing at once could make its system discard that."""
        if self.is_open:
            self.send(Goodbye())
            self._is_parting = True
            self._scope.relative_deadline = GOODBYE_SECONDS

    async def run(self, deliver: Callable[[Frame], Awaitable[None]]) -> None:
        """Serve the link until it ends. If cancelled, it still takes a moment to say goodbye."""
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._carry, deliver, nursery.cancel_scope)
                try:
                    await trio.sleep_forever()
                finally:
                    self.part()
        finally:
            self._ended.set()
            await trio.aclose_forcefully(self._stream)

    async def wait_for_end(self) -> None:
        await self._ended.wait()

    async def _carry(self, deliver: Callable[[Frame], Awaitable[None]], outer: trio.CancelScope) -> None:
        self._scope.shield = True
        with self._scope:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write)
                nursery.start_soon(self._measure)
                with suppress(*BROKEN):
                    await self._read(deliver)
                self.cut()
        outer.cancel()

    async def _read(self, deliver: Callable[[Frame], Awaitable[None]]) -> None:
        as_player, as_onlooker = TokenBucket(*PLAYER_RATE), TokenBucket(*ONLOOKER_RATE)
        while True:
            frame = read_frame(await self._reader.read_payload(MAX_FRAME_BYTES, SILENCE_SECONDS))
            if isinstance(frame, Goodbye):
                self.heard_goodbye = True
                return
            if isinstance(frame, Echo):
                self._hear_echo(frame)
            elif frame and self.is_open and not isinstance(frame, Ping):
                await deliver(frame)
            cost = 1 + len(frame.messages) if isinstance(frame, Gossip) else 1
            bucket = as_player if self.role == "player" else as_onlooker  # A stranger may have been admitted.
            if delay := bucket.wait_for(cost, trio.current_time()):
                await trio.sleep(delay)
            bucket.spend(cost)

    async def _measure(self) -> None:
        for number in count():
            self._echo = number, trio.current_time()
            self.send(Echo(number, is_reply=False))
            await trio.sleep(ECHO_SECONDS)

    def _hear_echo(self, echo: Echo) -> None:
        if not echo.is_reply:
            self.send(Echo(echo.number, is_reply=True))
        elif self._echo and self._echo[0] == echo.number:
            self._round_trips.append(trio.current_time() - self._echo[1])
            self._echo = None

    async def _write(self) -> None:
        # A failed write leaves the reader running, for the peer's last words.
        with suppress(*BROKEN):
            while True:
                with trio.move_on_after(PING_SECONDS):
                    await self._has_mail.wait()
                self._has_mail = trio.Event()
                data, self._queue = b"".join(self._queue), []
                await self._stream.send_all(data or framed(Ping()))
                self.queued_bytes -= len(data)
                self._drained.set()


def send_to_all(links: Iterable[Link], frame: Frame) -> None:
    """Encodes the frame once."""
    data, is_known_to_all = framed(frame), isinstance(frame, FirstFrame)
    for link in links:
        if is_known_to_all or link.takes_later_frames:
            link.send_framed(data)
