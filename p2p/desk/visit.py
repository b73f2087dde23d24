"""A visitor's end: it keeps a link to the desk, and says its slip again on each new one."""

from collections.abc import Callable, Mapping
from math import inf
from typing import Any

import trio
from msgspec.structs import replace

from p2p.errors import NetworkError, Rejected
from p2p.links.endpoint import Endpoint
from p2p.links.inbox import Received, Unlinked
from p2p.links.link import Link
from p2p.transport.backoff import Backoff
from protocol.exchange.desk_frames import Board, Fetch, Glimpse, Piece, Place, Reply, Slip, piece_of
from protocol.exchange.frames import Frame, Rejection
from protocol.exchange.invite import Invite
from protocol.text import inert
from protocol.tournament.documents import MAX_DOCUMENT_BYTES

REDIAL_SECONDS = (0.5, 8.0)
RELAY_REDIAL_SECONDS = (2.0, 60.0)
ANSWER_SECONDS = 15.0


class Visit:
    def __init__(self, endpoint: Endpoint, invite: Invite, hear_record: Callable[[int, bytes], None]) -> None:
        """`hear_record` is given each with its number, from the first on every new link."""
        self.slip = Slip()
        self.reply: Reply | None = None
        """None while the desk is away."""
        self.glimpses: Mapping[Place, Glimpse] = {}
        self.heard = 0
        """How many records have come on this link."""
        self.file = b""
        """The one that the slip says is held."""
        self._endpoint, self._invite, self._hear_record = endpoint, invite, hear_record
        self._link: Link | None = None
        self._record = bytearray()

    def say(self, **changes: Any) -> None:
        if (slip := replace(self.slip, **changes)) != self.slip:
            self.slip = slip
            if self._link:
                self._link.send(slip)

    async def run(self, patience: float, on_trouble: Callable[[NetworkError], None]) -> None:
        """`patience` is how long the first link may take. Raises `NetworkError`, also if turned away."""
        deadline = trio.current_time() + patience
        pauses, relay_pauses, relays_due = Backoff(*REDIAL_SECONDS), Backoff(*RELAY_REDIAL_SECONDS), 0.0
        while True:
            asks_relays = trio.current_time() >= relays_due
            addresses = [each for each in self._invite.addresses if asks_relays or not each.is_relay]
            try:
                link, _ = await self._endpoint.connect(addresses, self._invite.pin)
            except NetworkError as trouble:
                if trio.current_time() >= deadline or (isinstance(trouble, Rejected) and deadline < inf):
                    raise
                on_trouble(trouble)
            else:
                if await self._attend(link):
                    deadline = inf
                    pauses.reset()
                    relay_pauses.reset()
                elif deadline < inf:
                    raise NetworkError(
                        "What answers is no tournament's desk. For a table, use `saltledger join`."
                    )
            if asks_relays:
                relays_due = trio.current_time() + relay_pauses.next()
            await trio.sleep(pauses.next())

    async def leave(self) -> None:
        """Once it no longer runs. It never returns: the link closes only if its last frames are taken."""
        if self._link:
            self._link.part()
        while True:
            await self._endpoint.inbox.take()

    async def _attend(self, link: Link) -> bool:
        """Until the link ends. Returns whether a desk answered on it."""
        self._link, self._record, self.heard = link, bytearray(), 0
        link.send(self.slip)
        with trio.move_on_after(ANSWER_SECONDS) as waiting:
            while True:
                match await self._endpoint.inbox.take():
                    case Received(sender, frame) if sender is link:
                        self._receive(link, frame)
                    case Unlinked(gone) if gone is link:
                        break
                if self.reply:
                    waiting.deadline = inf
        link.cut()
        has_answered, self._link, self.reply, self.glimpses = bool(self.reply), None, None, {}
        return has_answered

    def _receive(self, link: Link, frame: Frame) -> None:
        match frame:
            case Rejection(reason):
                raise Rejected(inert(reason))
            case Reply():
                self.reply = frame
            case Board(glimpses):
                self.glimpses = {glimpse.place: glimpse for glimpse in glimpses}
            case Piece(data, is_last):
                self._record += data
                if is_last or len(self._record) > MAX_DOCUMENT_BYTES:  # Its reader names the limit.
                    record, self._record = bytes(self._record), bytearray()
                    self._hear_record(self.heard + 1, record)
                    self.heard += 1
            case Fetch(sha256, offset):
                is_held = self.slip.holding is not None and self.slip.holding.sha256 == sha256
                link.send(piece_of(self.file if is_held else b"", offset))
