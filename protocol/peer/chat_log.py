"""The latest lines of chat, kept so that those who missed them can be told.

Each seat numbers its lines one after another, so a gap shows that one is missing. No clock is involved.
"""

from collections.abc import Iterable
from contextlib import suppress

from protocol.errors import ProtocolError
from protocol.files.match_file import Header, Note, pack_records, salvage
from protocol.history.match import Match
from protocol.history.messages import Chat, Message, Signed, authenticate
from protocol.peer.catch_up import fingerprints_in
from protocol.rate_limit import TokenBucket
from protocol.versions import CHAT_FORMAT, RELEASE

KEPT_LINES = 32
"""Of each seat."""
FIRST_SERIAL = 2**42
"""Release 1.0.0 numbered its lines by the milliseconds since 1970, and takes only higher numbers."""
LINES_A_SECOND = 1.0


class ChatLog:
    def __init__(self, match: Match) -> None:
        self.lines: list[Message[Chat]] = []
        """In the order in which they came."""
        self._genesis = match.genesis
        self._peek = match.peek
        self._buckets = [TokenBucket(KEPT_LINES, LINES_A_SECOND) for _ in match.genesis.seats]

    def restore(self, stored: bytes) -> None:
        """From what `pack` gave. Whatever is damaged is left for the peers to send again."""
        for note in (record for record in salvage(stored) if isinstance(record, Note)):
            with suppress(ProtocolError):
                if isinstance(body := self._peek(note.message), Chat) and self._is_new(body, note.message):
                    authenticate(self._genesis, body, note.message)
                    self.keep(body, note.message)

    def pack(self) -> bytes:
        return pack_records([Header(CHAT_FORMAT, RELEASE), *(Note(line.signed) for line in self.lines)])

    @property
    def held(self) -> bytes:
        return b"".join(line.signed.fingerprint for line in self.lines)

    def lacking_from(self, held: bytes) -> list[Signed]:
        theirs = fingerprints_in(held)
        return [line.signed for line in self.lines if line.signed.fingerprint not in theirs]

    def next_serial(self, seat: int) -> int:
        return max([FIRST_SERIAL, *(serial + 1 for serial in self._serials(seat))])

    def follows(self, body: Chat) -> bool:
        """Whether no earlier line of its seat is known to be missing."""
        return body.serial <= self.next_serial(body.seat)

    def admit(self, body: Chat, signed: Signed, now: float) -> bool:
        """False if it is old, or over its seat's limit. Raises `Forged`."""
        if not self._is_new(body, signed) or self._buckets[body.seat].wait_for(1, now):
            return False
        authenticate(self._genesis, body, signed)
        self._buckets[body.seat].spend(1)
        self.keep(body, signed)
        return True

    def keep(self, body: Chat, signed: Signed) -> None:
        self.lines.append(Message(body, signed))
        own = [line for line in self.lines if line.body.seat == body.seat]
        if len(own) > KEPT_LINES:
            self.lines.remove(min(own, key=lambda line: line.body.serial))

    def _serials(self, seat: int) -> Iterable[int]:
        return (line.body.serial for line in self.lines if line.body.seat == seat)

    def _is_new(self, body: Chat, signed: Signed) -> bool:
        serials = list(self._serials(body.seat))
        has_passed = len(serials) >= KEPT_LINES and body.serial <= min(serials)
        return not has_passed and all(line.signed.body != signed.body for line in self.lines)
