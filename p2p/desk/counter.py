"""The desk's end: its visitors' slips come in, and the records and its replies go out."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count

import trio
from msgspec import Struct, field

from p2p.errors import NetworkError
from p2p.links.endpoint import Endpoint
from p2p.links.inbox import Linked, QueuedCall, Received, Unlinked
from p2p.links.link import SILENCE_SECONDS, Link
from p2p.links.pool import Capacity, Gate
from p2p.transport.framing import framed
from protocol.desk.door import MAX_AT_DESK, MAX_WAITING
from protocol.exchange.desk_frames import PIECE_BYTES, Board, Fetch, Piece, Reply, Slip, piece_of
from protocol.exchange.frames import Frame, Join, Rejection, Watch
from protocol.versions import RELEASE

CAPACITY = Capacity(
    handshakes=128, links={"player": MAX_AT_DESK + MAX_WAITING, "spectator": 128, "stranger": 0}
)
MAX_FILE_BYTES = 16 * 1024 * 1024
FETCH_SECONDS = 120.0
NAMELESS_SECONDS = 60.0
"""How long a player's link may go without a name, and so take a waiting place for nothing."""
BOARD_SECONDS = 2.0


class _Visitor(Struct):
    link: Link
    slip: Slip | None = None
    reply: Reply | None = None
    sending: trio.CancelScope = field(default_factory=trio.CancelScope)
    board: bytes = b""
    upload: trio.MemorySendChannel[Piece] | None = None


class Counter:
    """What arrives is only noted, so that no flood of frames makes work. `serve` does the rest."""

    def __init__(self, endpoint: Endpoint, nursery: trio.Nursery) -> None:
        self.records = 0
        self._endpoint, self._nursery = endpoint, nursery
        self._has_more = trio.Event()
        self._visitors: dict[str, _Visitor] = {}
        self._pieces: list[bytes] = []
        self._board, self._board_due = b"", 0.0
        endpoint.make_room(CAPACITY)

    @property
    def slips(self) -> dict[str, Slip]:
        """Of those who have the players' code, by key, in the order in which they came."""
        visitors = self._visitors.items()
        return {key: v.slip for key, v in visitors if v.slip and v.link.role == "player" and v.link.is_open}

    @property
    def player_keys(self) -> list[str]:
        return [key for key, visitor in self._visitors.items() if visitor.link.role == "player"]

    @property
    def is_empty(self) -> bool:
        return not self._visitors

    async def run(self, gate: Gate) -> None:
        with self._endpoint.admitting(gate):
            while True:
                match await self._endpoint.inbox.take():
                    case QueuedCall(run):
                        run()
                    case Linked(link):
                        self._see_off(link.key.hex())
                        self._visitors[link.key.hex()] = _Visitor(link)
                    case Received(link, frame) if visitor := self._visitor_on(link):
                        self._receive(visitor, frame)
                    case Unlinked(link) if self._visitor_on(link):
                        self._see_off(link.key.hex())

    def add_record(self, document: bytes) -> None:
        self.records += 1
        self._pieces += [framed(piece_of(document, at)) for at in range(0, len(document), PIECE_BYTES)]
        self._has_more.set()
        self._has_more = trio.Event()

    def serve(self, reply_to: Callable[[str, Slip], Reply], board: Callable[[], Board]) -> None:
        """Send each visitor what is new to it."""
        now = trio.current_time()
        if now >= self._board_due:
            self._board, self._board_due = framed(board()), now + BOARD_SECONDS
        for key, visitor in self._visitors.items():
            link, slip = visitor.link, visitor.slip
            if link.role == "player" and not (slip and slip.name) and now - link.opened_at > NAMELESS_SECONDS:
                link.cut()
            if slip:
                self._send_news(visitor, reply_to(key, slip))

    def turn_away(self, key: str, reason: str) -> None:
        if visitor := self._visitors.get(key):
            visitor.link.send(Rejection(reason))
            visitor.link.part()

    async def fetch(self, key: str, sha256: bytes) -> bytes:
        """One at a time from each key. Raises `NetworkError` if it is too large or slow, or breaks off."""
        visitor = self._visitors.get(key)
        if visitor is None:
            raise NetworkError("its sender has gone")
        data, is_whole = bytearray(), False
        visitor.upload, pieces = trio.open_memory_channel[Piece](1)
        with trio.move_on_after(FETCH_SECONDS), suppress(trio.EndOfChannel, trio.TooSlowError):
            while not is_whole and len(data) <= MAX_FILE_BYTES:
                visitor.link.send(Fetch(sha256, len(data)))
                with trio.fail_after(SILENCE_SECONDS):
                    piece = await pieces.receive()
                data += piece.data
                is_whole = piece.is_last or len(piece.data) < PIECE_BYTES
        visitor.upload = None
        if not is_whole or len(data) > MAX_FILE_BYTES:
            raise NetworkError(f"it broke off, or is over the limit of {MAX_FILE_BYTES // 2**20} MiB")
        return bytes(data)

    def _see_off(self, key: str) -> None:
        if visitor := self._visitors.pop(key, None):
            visitor.sending.cancel()
            if visitor.upload:
                visitor.upload.close()

    def _visitor_on(self, link: Link) -> _Visitor | None:
        visitor = self._visitors.get(link.key.hex())
        return visitor if visitor and visitor.link is link else None

    def _receive(self, visitor: _Visitor, frame: Frame) -> None:
        match frame:
            case Slip():
                visitor.slip = frame
            case Piece() if visitor.upload:
                with suppress(trio.WouldBlock):  # It was not asked for.
                    visitor.upload.send_nowait(frame)
            case Join() | Watch() if visitor.link.takes_later_frames:
                visitor.link.send(Reply(self.records))  # By which it learns that this is no table.
            case Join() | Watch():
                self.turn_away(
                    visitor.link.key.hex(), f"This is a tournament's desk. Upgrade to {RELEASE} to use it."
                )

    def _send_news(self, visitor: _Visitor, reply: Reply) -> None:
        link = visitor.link
        if visitor.reply is None:
            self._nursery.start_soon(self._send_records, visitor)
        if reply != visitor.reply:
            visitor.reply = reply
            link.send(reply)
        is_in_hall = not (visitor.slip and visitor.slip.sitting)
        if visitor.board != self._board and is_in_hall and link.queued_bytes < PIECE_BYTES:
            visitor.board = self._board
            link.send_framed(self._board)

    async def _send_records(self, visitor: _Visitor) -> None:
        """At the link's own pace, so that a slow visitor costs no memory."""
        with visitor.sending:
            for number in count():
                while number == len(self._pieces):
                    await self._has_more.wait()
                if visitor.link.queued_bytes >= PIECE_BYTES:
                    await visitor.link.wait_until_sent()
                visitor.link.send_framed(self._pieces[number])
